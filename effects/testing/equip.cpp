#include <fcntl.h>
#include <fmt/core.h>

#include "effects/pattern.hpp"
#include "effects/testing/hook_files.hpp"
#include "effects/testing/layout.hpp"
#include "effects/testing/reports.hpp"
#include "effects/testing/selection.hpp"
#include "effects/testing/tree_scan.hpp"

namespace grid::testing {
namespace {

/// hooks/shim.sh says what it does for each.
constexpr std::array shimmed_programs{"go",     "cargo",   "ctest",  "mvn",     "gradle",
                                      "python", "python3", "pytest", "uv",      "poetry",
                                      "pipenv", "node",    "cmake",  "coverage"};

/// Replaces whatever is there, and never writes through a link.
Result<> write_new_file(const fs::path& path, std::string_view text,
                        fs::perms more = fs::perms::none) {
  std::error_code ignored;
  fs::remove(path, ignored);
  const Fd file = GRID_TRY(open_file(path, O_WRONLY | O_CREAT | O_EXCL));
  if (!write_all(file.get(), text)) return system_failure("write " + path.string());
  fs::permissions(path, more, fs::perm_options::add, ignored);
  return {};
}

Result<> write_hooks(const fs::path& folder) {
  GRID_TRY(make_folder(folder / layout::reports));
  GRID_TRY(make_folder(folder / layout::hooks));
  for (const HookFile& hook : hook_files()) {
    GRID_TRY(write_new_file(folder / layout::hooks / hook.name, hook.text));
  }
  return {};
}

/// For the programs on `path`, or else for all.
Result<> write_shims(const fs::path& folder, const std::optional<std::string>& path) {
  GRID_TRY(make_folder(folder / layout::shims));
  const std::string script = folder / layout::hooks / "shim.sh";
  for (const char* name : shimmed_programs) {
    if (path && !find_program(name, *path)) continue;
    const std::string text = fmt::format("#!/bin/sh\nexec /bin/sh '{}' {} \"$@\"\n", script, name);
    GRID_TRY(write_new_file(folder / layout::shims / name, text, fs::perms::owner_exec));
  }
  return {};
}

Result<> write_selection(const Harness& harness, const std::vector<SuiteResult>& only) {
  for (const auto& [name, text] : selection_files(real_path(harness.tree), only)) {
    GRID_TRY(make_folder(harness.folder / layout::selection));
    GRID_TRY(write_new_file(harness.folder / layout::selection / name, text));
  }
  return {};
}

/// Reports are noted and not removed, since a test may have one as its fixture.
Result<> prepare_tree(const Harness& harness) {
  const TreeScan scan = scan_tree(harness);
  GRID_TRY(clear_for_run(scan));
  std::string stamps;
  for (const ReportFile& report : scan.reports) stamps += report.stamp + "\n";
  return write_new_file(harness.folder / layout::old_reports, stamps);
}

void prepend(std::string& list, const std::string& item, char separator) {
  list = list.empty() ? item : item + separator + list;
}

void set_variables(Environment& environment, const fs::path& folder) {
  const std::string hooks = folder / layout::hooks;
  environment["GRID_TEST_HOOKS"] = hooks;
  environment.erase("GRID_IN_TEST");
  environment.erase("PYTHONPYCACHEPREFIX");  // Bytecode must lie where the next run removes it.
  prepend(environment["PYTHONPATH"], hooks, ':');
  prepend(environment["NODE_OPTIONS"], fmt::format("--require \"{}/node_hook.cjs\"", hooks), ' ');
  if (environment.contains("PATH")) prepend(environment["PATH"], folder / layout::shims, ':');
}

/// A program that the command names by its path passes no shim. So the command itself is made to
/// keep the hooks on a PYTHONPATH that it sets, and to start a build tool's wrapper by the shim.
std::string with_hooks_kept(std::string command) {
  // Each match starts at the start, and skips quotations whole: only bare commands are changed.
  static const std::string before =
      R"(^((?:(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*?[;&|(\n])??\s*)"
      R"((?:(?:env|export|exec|\w+=[^\s'"\\;&|]*) +)*?))";
  static const RE2 python_path("(?s)" + before + R"(PYTHONPATH=([\w./]|"?\$[^G]|"[^"$]|'[^']))");
  static const RE2 wrapper("(?s)" + before + R"(([\w./-]*/(?:mvnw|gradlew)(?:\s|$)))");
  if (command.find("<<") != std::string::npos) return command;  // A here-document is no command.
  while (RE2::Replace(&command, python_path, R"(\1PYTHONPATH="$GRID_TEST_HOOKS":\2)")) {
  }
  while (RE2::Replace(&command, wrapper, R"(\1/bin/sh "$GRID_TEST_HOOKS/shim.sh" \2)")) {
  }
  return command;
}

}  // namespace

Result<> equip(Program& program, const Harness& harness, const std::vector<SuiteResult>& only) {
  const fs::path folder = real_path(harness.folder);
  if (folder.native().find_first_of(":'\"\\\n") != std::string::npos) {
    return failed("unfit_folder",
                  fmt::format("test runners cannot be given the path {}", folder.string()),
                  "set GRID_HOME to a path with no colon, quotation mark or backslash");
  }
  GRID_TRY(write_hooks(folder));
  const std::string path = value_of(program.environment, "PATH");
  GRID_TRY(write_shims(folder, harness.is_remote ? std::nullopt : std::optional(path)));
  GRID_TRY(write_selection(harness, only));
  GRID_TRY(prepare_tree(harness));
  set_variables(program.environment, folder);
  if (program.argv.size() == 3) program.argv[2] = with_hooks_kept(program.argv[2]);
  return {};
}

}  // namespace grid::testing
