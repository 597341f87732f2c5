// The commands that speak of gridctl itself, and need no daemon.

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/json.hpp"
#include "cli/setup/man.hpp"
#include "cli/syntax/help.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {

Result<Exit> show_help(Context& context) {
  if (const auto folder = context.arguments.value("man")) {
    const std::vector<std::string> names = GRID_TRY(write_man_pages(*folder));
    return context.answer(names, join(names, "\n") + "\n");
  }
  const Style style = context.json ? Style{} : context.console.style();
  const Extent extent = context.arguments.is_on("all") ? Extent::all : Extent::daily;
  const std::string page =
      GRID_TRY(help_page(join(context.arguments.operands, " "), style, extent));
  return context.answer_with(json_object({{"help", json_string(page)}}), page);
}

Result<Exit> show_version(Context& context) {
  const std::string version(grid_version());
  return context.answer_with(json_object({{"version", json_string(version)}}),
                             "gridctl " + version + "\n");
}

}  // namespace grid::cli
