// The user's hooks, as they are inside. Where one names the checkout, it gets the tree instead.

#include "effects/git/hooks/finding.hpp"
#include "effects/git/hooks/named_paths.hpp"
#include "effects/git/own_state/parts.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/limits.hpp"

namespace grid::git {
namespace {

/// A package manager put it there, so another tree may well lack it.
bool is_installed(const fs::path& file) {
  return std::find(file.begin(), file.end(), "node_modules") != file.end() ||
         is_there(file.parent_path().parent_path() / "pyvenv.cfg");
}

class HookCopies {
 public:
  HookCopies(const Copying& copying, const fs::path& tree)
      : copying_(copying), root_(real_path(copying.repo.root)), tree_(tree) {}

  Result<> copy_folder(const fs::path& from, const fs::path& to) {
    GRID_TRY(make_folder(to));
    for (const fs::path& path : paths_in(from)) {
      const fs::file_type kind = kind_of_file(path);
      const fs::path place = to / path.filename();
      if (path.extension() == ".sample") continue;
      if (kind == fs::file_type::directory) GRID_TRY(copy_folder(path, place));
      if (kind == fs::file_type::symlink) GRID_TRY(copy_link(path, place));
      if (kind == fs::file_type::regular) GRID_TRY(copy_script(path, place));
    }
    return {};
  }

  /// For a folder of hooks that shows as it is.
  void note_programs_of(const fs::path& folder) {
    for (const char* name : hook_names) {
      if (!find_program((folder / name).native(), "")) continue;
      copying_.state.hooks_programs.push_back(folder / name);
      note_programs(read_file(folder / name, limits::mib).value_or(""));
    }
  }

 private:
  bool is_the_projects(const fs::path& path) const {
    return is_within(path, root_) && !is_within(path, copying_.common) && !is_installed(path);
  }

  void note_programs(const std::string& script) {
    const Paths prefixes{root_, value_of(copying_.repo.environment, "HOME")};
    for (const fs::path& path : paths_named_in(script, prefixes)) {
      if (!is_the_projects(path) && (is_installed(path) || find_program(path.native(), "")))
        copying_.state.hooks_programs.push_back(path);
    }
  }

  Result<> copy_script(const fs::path& file, const fs::path& place) {
    GRID_TRY(copy_beneath(file, place.parent_path(), place.filename()));
    const std::string script = GRID_TRY(read_file(place));
    if (script.find('\0') != std::string::npos) return {};
    note_programs(script);
    const std::string moved = with_paths_moved(
        script, root_, tree_, [&](const fs::path& path) { return is_the_projects(path); });
    return moved == script ? Result<>{} : replace_file(place, moved);
  }

  /// A script may look for others beside what the link leads to.
  Result<> copy_link(const fs::path& link, const fs::path& place) {
    std::error_code error;
    fs::path target = fs::read_symlink(link, error);
    target = (link.parent_path() / target).lexically_normal();
    if (!is_within(target, tree_)) {  // Else a run may have changed where it leads on to.
      target = real_path(target);
      if (!fs::is_regular_file(target, error)) return {};
      if (is_within(target, copying_.common)) return copy_script(target, place);
      if (is_the_projects(target)) {
        const fs::path inner = target.lexically_relative(root_);
        if (read_beneath(tree_, inner, limits::mib) != GRID_TRY(read_file(target)))
          return copy_script(target, place);
        target = tree_ / inner;
      } else {
        copying_.state.hooks_programs.push_back(target);
      }
    }
    fs::create_symlink(target, place, error);
    if (!error) return {};
    return failed("system_error", "cannot create " + place.string() + ": " + error.message());
  }

  const Copying& copying_;
  fs::path root_;
  const fs::path& tree_;
};

}  // namespace

Result<fs::path> copy_hooks(const Copying& copying, const fs::path& tree) {
  const HooksFolder folder = hooks_folder(copying.repo, copying.config, copying.common);
  HookCopies copies(copying, tree);
  GRID_TRY(copies.copy_folder(copying.common / "hooks", copying.copy / "hooks"));
  for (const fs::path& adopted : paths_in(adopted_hooks(copying.git_folder))) {
    const fs::path inner = "hooks" / adopted.filename();
    if (!find_program((copying.common / inner).native(), ""))
      GRID_TRY(copy_beneath(adopted, copying.copy, inner));
  }
  if (folder.kind == HooksFolder::Kind::usual) return fs::path();
  if (folder.kind == HooksFolder::Kind::elsewhere &&
      kind_of_file(real_path(folder.path)) == fs::file_type::directory) {
    copying.state.mounts.push_back({folder.path, sandbox::Use::read, folder.path});
    copies.note_programs_of(folder.path);
  }
  return folder.path;
}

}  // namespace grid::git
