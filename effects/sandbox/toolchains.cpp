#include "effects/sandbox/toolchains.hpp"

#include <set>

#include "effects/sandbox/places.hpp"
#include "events/support/text.hpp"

namespace grid::sandbox {
namespace {

/// What the programs on a PATH use, though no path or link leads there.
constexpr std::array managers_folders = {
    Place{"RUSTUP_HOME", ".rustup"},
    Place{"NVM_DIR", ".nvm"},
    Place{"VOLTA_HOME", ".volta"},
    Place{"PYENV_ROOT", ".pyenv"},
    Place{"RBENV_ROOT", ".rbenv"},
    Place{"ASDF_DATA_DIR", ".asdf"},
    Place{"MISE_DATA_DIR", ".local/share/mise"},
    Place{"SDKMAN_DIR", ".sdkman", "candidates"},
    Place{"UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"},
    Place{"OPAMROOT", ".opam"},
    Place{"GEM_HOME", ".gem/ruby"},
    in_data("gem/ruby"),
    in_data("mise"),
    in_home(".ghcup"),
    in_home(".jdks"),
    in_home(".rvm"),
};

constexpr std::array managers_settings = {
    in_config("mise"),         Place{"MISE_GLOBAL_CONFIG_FILE", ".mise.toml"},
    in_home(".tool-versions"), in_home(".asdfrc"),
    in_home(".nvmrc"),         in_home(".python-version"),
    in_home(".ruby-version"),
};

/// Each holds folders of installed software.
constexpr std::array installations_variables = {
    "JAVA_HOME",   "GOROOT",    "MAVEN_HOME",   "M2_HOME",          "GRADLE_HOME",
    "DOTNET_ROOT", "CUDA_HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT", "FLUTTER_ROOT",
    "VIRTUAL_ENV", "GEM_PATH",  "CONDA_PREFIX", "LD_LIBRARY_PATH",  "PKG_CONFIG_PATH"};

/// Beside a `bin`, one of these shows that all around it is installed software.
constexpr std::array installations_marks = {
    "pyvenv.cfg",  "conda-meta",  "shims",       "Cellar",       "pkg/tool",
    "lib/modules", "bin/m2.conf", "lib/rustlib", "include/node", "packages/flutter"};

constexpr std::array usual_neighbours = {"lib", "lib64", "libexec", "include", "share"};

/// The program that a script's first line names.
fs::path interpreter_of(const fs::path& file) {
  if (kind_of_file(file) != fs::file_type::regular) return {};
  const std::string start = read_file(file, 256).value_or("");
  if (!start.starts_with("#!")) return {};
  const std::string_view line = trim(std::string_view(start).substr(2));
  return line.substr(0, line.find_first_of(" \t\r\n"));
}

/// Node looks for a package's dependencies in every node_modules above it.
fs::path outermost_node_modules(const fs::path& path) {
  fs::path reached;
  for (const fs::path& name : path) {
    reached /= name;
    if (name == "node_modules") return reached;
  }
  return {};
}

class Toolchains {
 public:
  Toolchains(View& view, const Bounds& bounds, const Environment& variables)
      : view_(view),
        personal_{real_path(bounds.home.folder())},
        writable_{real_path(bounds.home.worktrees()), real_path(bounds.home.homes())} {
    for (const Place& place : {in_home(""), in_home(".local"), in_data(""), in_config("")})
      personal_.push_back(real_path(path_of(place, variables)));
    if (!bounds.checkout.empty()) personal_.push_back(real_path(bounds.checkout));
    for (const Mount& mount : bounds.mounts) {
      if (mount.use == Use::write) writable_.push_back(real_path(mount.path));
    }
  }

  void add_whole(const fs::path& folder) {
    const fs::path real = real_path(folder);
    if (folder.is_absolute() && !is_personal(real) && !is_a_runs(folder))
      view_.offer(folder, fs::is_directory(real, ignored_) ? Look::toolchain : Look::read);
  }

  void add_folder_of_programs(const fs::path& folder) {
    const fs::path real = real_path(folder);
    if (!folder.is_absolute() || is_a_runs(folder) || is_personal(real)) return;
    add_whole(folder);
    if (!seen_.insert(real).second || is_within(real, "/usr/bin") || is_within(real, "/usr/sbin"))
      return;
    const bool is_whole = add_installation(real);
    for (fs::directory_iterator at(real, ignored_), end; at != end; at.increment(ignored_)) {
      if (at->is_symlink(ignored_)) {
        add_program(at->path());
      } else if (!is_whole) {
        add_program(interpreter_of(at->path()));
      }
    }
  }

  void add_program(const fs::path& file) {
    if (!file.is_absolute() || is_a_runs(file) || !seen_.insert(file).second) return;
    if (!fs::is_regular_file(file, ignored_)) return;
    view_.offer(file, Look::read);
    // An environment's Python is a link, and finds its packages by where the link lies.
    if (is_there(file.parent_path().parent_path() / "pyvenv.cfg"))
      add_folder_of_programs(file.parent_path());
    const fs::path real = real_path(file);
    if (!add_installation(real.parent_path())) add_program(interpreter_of(real));
    if (is_there(real.parent_path().parent_path() / "pyvenv.cfg"))
      add_folder_of_programs(real.parent_path());
  }

 private:
  /// It is, or holds, a folder of which only parts may show.
  bool is_personal(const fs::path& real) const {
    return std::any_of(personal_.begin(), personal_.end(),
                       [&](const fs::path& folder) { return is_within(folder, real); });
  }

  /// A link that a run has left could lead to what is hidden.
  bool is_a_runs(const fs::path& path) const {
    for (const fs::path& spelling : {path.lexically_normal(), real_path(path)}) {
      const auto holds_it = [&](const fs::path& folder) { return is_within(spelling, folder); };
      if (std::any_of(writable_.begin(), writable_.end(), holds_it)) return true;
    }
    return false;
  }

  /// For a folder that holds a program. Returns whether all that it came with is known.
  bool add_installation(const fs::path& folder) {
    const auto [known, is_new] = installations_.try_emplace(folder, true);
    if (!is_new) return known->second;
    const fs::path prefix = folder.parent_path();
    const auto is_marked = [&](const char* mark) { return is_there(prefix / mark); };
    if (const fs::path packages = outermost_node_modules(folder); !packages.empty()) {
      add_whole(packages);
    } else if (is_there(folder / "host/fxr")) {  // .NET keeps its program beside all the rest.
      add_whole(folder);
    } else if (!contains(std::array{"bin", "sbin", "shims", "libexec"}, folder.filename())) {
      known->second = false;
    } else if (!is_personal(prefix) &&
               std::any_of(installations_marks.begin(), installations_marks.end(), is_marked)) {
      add_whole(prefix);
    } else {
      known->second = false;
      if (is_there(prefix / ".git") && is_personal(prefix)) return false;
      for (const char* name : usual_neighbours) add_whole(prefix / name);
    }
    return known->second;
  }

  View& view_;
  std::vector<fs::path> personal_;
  std::vector<fs::path> writable_;
  std::set<fs::path> seen_;
  std::map<fs::path, bool> installations_;
  std::error_code ignored_;
};

}  // namespace

void add_toolchains(View& view, const Bounds& bounds, const Environment& variables) {
  Toolchains toolchains(view, bounds, variables);
  for (const Place& place : managers_settings) view.offer(path_of(place, variables), Look::read);
  for (const Place& place : managers_folders) toolchains.add_whole(path_of(place, variables));
  for (const char* name : installations_variables) {
    const std::string folders = value_of(variables, name);
    for (const std::string_view folder : split(folders, ':')) toolchains.add_whole(folder);
  }
  const std::string path = value_of(variables, "PATH");
  for (const std::string_view folder : split(path, ':')) toolchains.add_folder_of_programs(folder);
  for (const fs::path& program : bounds.programs) toolchains.add_program(program);
}

}  // namespace grid::sandbox
