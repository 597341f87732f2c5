// A virtual environment in the tree that sees all the packages of the active one. Installers leave
// alone what lies outside their own environment.

#include <fmt/core.h>
#include <re2/re2.h>

#include "effects/testing/own_code/shared_places.hpp"
#include "events/json.hpp"
#include "events/limits.hpp"

namespace grid::testing {
namespace {

constexpr std::size_t largest_script = 64 * limits::kib;

bool installs_packages(const std::string& command) {
  static const RE2 installer(
      R"((?:^|[^/\w])(?:(?:pip[\d.]*|poetry|pipenv|pdm|flit|maturin|setup\.py)\s+(?:-\S+\s+)*)"
      R"((?:install|sync|develop)\b|pip-sync\b))");
  return RE2::PartialMatch(command, installer);
}

/// Empty if `python3` is of no virtual environment.
fs::path active_environment(const std::string& path) {
  const fs::path folder = find_program("python3", path).value_or("").parent_path().parent_path();
  return !folder.empty() && is_there(folder / "pyvenv.cfg") ? folder : fs::path();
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
    if (RE2::FullMatch(program.filename().native(), python)) {
      fs::create_symlink(program, own, ignored);
    } else if (fs::file_size(program, ignored) <= largest_script) {
      const std::string script = read_file(program).value_or("");
      if (!RE2::PartialMatch(script, python_script)) continue;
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
  std::error_code ignored;
  fs::remove_all(layer, ignored);
  GRID_TRY(link_packages(active, layer));
  GRID_TRY(link_programs(active, layer));
  // Last, since it says that the layer is whole.
  return replace_file(layer / "pyvenv.cfg", GRID_TRY(read_file(active / "pyvenv.cfg")));
}

}  // namespace

Result<> shield_python_environment(Program& program, const fs::path& tree) {
  std::string& path = program.environment["PATH"];
  const fs::path active = active_environment(path);
  if (active.empty() || is_within(real_path(active), tree)) return {};
  const fs::path layer = tree / ".grid/python";
  if (!is_there(layer / "pyvenv.cfg")) {
    if (!installs_packages(program.argv.back())) return {};
    GRID_TRY(make_layer(active, layer));
  }
  path = (layer / "bin").string() + ":" + path;
  program.environment["VIRTUAL_ENV"] = layer;
  return {};
}

}  // namespace grid::testing
