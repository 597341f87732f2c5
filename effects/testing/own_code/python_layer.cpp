// A virtual environment in the tree that sees all the packages of the active one. Installers leave
// alone what lies outside their own environment.

#include <fmt/core.h>

#include "effects/pattern.hpp"
#include "effects/testing/own_code/shared_places.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"

namespace grid::testing {
namespace {

constexpr std::size_t largest_script = 64 * limits::kib;

bool installs_packages(const std::string& command) {
  static const RE2 installer(
      R"((?:^|[^/\w])(?:(?:pip[\d.]*|poetry|pipenv|pdm|flit|maturin|setup\.py)\s+(?:-\S+\s+)*)"
      R"((?:install|sync|develop)\b|pip-sync\b))");
  return partial_match(command, installer);
}

bool is_an_environment(const fs::path& folder) {
  return folder.is_absolute() && is_there(folder / "bin/python3") &&
         (is_there(folder / "pyvenv.cfg") || is_there(folder / "conda-meta"));
}

/// Empty if there is none. pip goes by PATH, and most other installers by the variables.
fs::path active_environment(const Environment& variables) {
  const fs::path python = find_program("python3", value_of(variables, "PATH")).value_or("");
  for (const fs::path& folder :
       {python.parent_path().parent_path(), fs::path(value_of(variables, "VIRTUAL_ENV")),
        fs::path(value_of(variables, "CONDA_PREFIX"))}) {
    if (is_an_environment(folder)) return folder;
  }
  return {};
}

/// One of conda's is a whole installation of Python.
Result<std::string> settings_of_layer(const fs::path& active) {
  if (is_there(active / "pyvenv.cfg")) return read_file(active / "pyvenv.cfg");
  return fmt::format("home = {}\ninclude-system-site-packages = true\n", (active / "bin").native());
}

/// These would send an installer past the layer.
void drop_detours(Environment& variables, const fs::path& active) {
  for (const char* name : {"PIP_PYTHON", "PIP_PREFIX", "PIP_TARGET", "UV_PYTHON", "PDM_PYTHON"}) {
    if (is_within(value_of(variables, name), active)) variables.erase(name);
  }
  variables.erase("UV_SYSTEM_PYTHON");
}

Result<> link_packages(const fs::path& active, const fs::path& layer) {
  for (const fs::path& version : paths_in(active / "lib")) {
    if (!is_there(version / "site-packages")) continue;
    const fs::path own = layer / "lib" / version.filename() / "site-packages";
    GRID_TRY(make_folder(own));
    // Such files are read in the order of their names, and the layer's own must come first.
    GRID_TRY(replace_file(own / "zz_active_environment.pth",
                          fmt::format("import site; site.addsitedir({})\n",
                                      json_string((version / "site-packages").native()))));
  }
  return {};
}

/// A script names the Python that it was installed for, so it is copied to run with the layer's.
Result<> link_programs(const fs::path& active, const fs::path& layer) {
  static const RE2 python("(?:python|pypy)[\\d.]*");
  static const RE2 python_script("^#!(?:.*|/bin/sh\n'''exec'.*)/(?:python|pypy)", RE2::Latin1);
  GRID_TRY(make_folder(layer / "bin"));
  for (const fs::path& program : paths_in(active / "bin")) {
    const fs::path own = layer / "bin" / program.filename();
    std::error_code ignored;
    if (full_match(program.filename().native(), python)) {
      fs::create_symlink(program, own, ignored);
    } else if (program.filename() == "conda" || program.filename() == "mamba") {
      continue;  // They find their installation by the Python that runs them.
    } else if (fs::file_size(program, ignored) <= largest_script) {
      const std::string script = read_file(program).value_or("");
      if (!partial_match(script, python_script)) continue;
      GRID_TRY(replace_file(own, "#!/usr/bin/env python3\n" + script));
      fs::permissions(own, fs::perms::owner_all, ignored);
    }
  }
  return {};
}

Result<> make_layer(const fs::path& active, const fs::path& layer) {
  if (real_path(layer) != layer) {
    return failed("foreign_code", fmt::format("{} leads out of the tree", layer.string()),
                  "take the link out of the project, then retry");
  }
  remove_tree(layer);
  GRID_TRY(link_packages(active, layer));
  GRID_TRY(link_programs(active, layer));
  // Last, since it says that the layer is whole.
  return replace_file(layer / "pyvenv.cfg", GRID_TRY(settings_of_layer(active)));
}

}  // namespace

Result<> shield_python_environment(Program& program, const fs::path& tree, Installs installs) {
  std::string& path = program.environment["PATH"];
  const fs::path active = active_environment(program.environment);
  if (active.empty() || is_within(real_path(active), tree)) return {};
  const fs::path layer = tree / ".grid/python";
  if (!is_there(layer / "pyvenv.cfg")) {
    if (installs == Installs::if_it_says_so && !installs_packages(program.argv.back())) return {};
    GRID_TRY(make_layer(active, layer));
  }
  path = (layer / "bin").string() + ":" + path;
  program.environment["VIRTUAL_ENV"] = layer;
  drop_detours(program.environment, active);
  return {};
}

}  // namespace grid::testing
