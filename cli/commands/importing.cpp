// Bringing in the work that another tool has kept.

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

std::string render_import(const Imported& imported, Style style) {
  std::string text = fmt::format("{} {}", imported.dry_run ? "Would import" : "Imported",
                                 counted(imported.added, "card"));
  if (imported.added > 0) {
    text +=
        fmt::format(": {} in Inbox, {} closed", imported.added - imported.closed, imported.closed);
  }
  text += ".\n";
  if (imported.known > 0)
    text += fmt::format("  {} had been imported before.\n", counted(imported.known, "item"));
  if (imported.skipped > 0) {
    text += fmt::format("  Skipped {}: readmes, other documents and tombstones.\n",
                        counted(imported.skipped, "item"));
  }
  for (const std::string& notice : imported.notices) text += "  " + safe_line(notice) + "\n";
  for (const ImportProblem& problem : imported.problems) {
    text += fmt::format(
        "{} {}{}: {}\n", style.paint(Tone::bad, "Not imported:"), safe_line(problem.file),
        problem.line == 0 ? "" : fmt::format(":{}", problem.line), safe_line(problem.message));
  }
  if (!imported.problems.empty())
    return text + "Fix those and import again; nothing comes twice.\n";
  if (imported.dry_run || imported.added == imported.closed) return text;
  return text + fmt::format("Nothing has started. See what can: {}\n",
                            style.paint(Tone::accent, "gridctl card list --ready"));
}

}  // namespace

Result<Exit> import_cards(Context& context) {
  const Arguments& arguments = context.arguments;
  const fs::path path = GRID_TRY(absolute_path(arguments.operand(1)));
  const ImportRequest request{GRID_TRY(parse_enum<ImportKind>(arguments.operand(0), "format")),
                              path, arguments.is_on("dry-run")};
  const auto imported =
      GRID_TRY(context.client.call<Imported>(request, {.outlet = context.progress("Importing")}));
  context.answer(imported, render_import(imported, context.console.style()));
  return imported.problems.empty() ? Exit::done : Exit::failed;
}

}  // namespace grid::cli
