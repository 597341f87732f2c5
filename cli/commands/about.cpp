// The commands that speak of gridctl itself, and need no daemon.

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/setup/man.hpp"
#include "cli/syntax/help.hpp"
#include "events/home.hpp"
#include "events/json.hpp"
#include "events/text.hpp"

namespace grid::cli {

Result<Exit> show_help(Context& context) {
  if (const auto folder = context.arguments.value("man")) {
    const std::vector<std::string> names = GRID_TRY(write_man_pages(*folder));
    context.console.print((context.json ? to_json(names) : join(names, "\n")) + "\n");
    return Exit::done;
  }
  const Style style = context.json ? Style{} : context.console.style();
  const std::string page = GRID_TRY(help_page(join(context.arguments.operands, " "), style));
  context.console.print(context.json ? R"({"help":)" + json_string(page) + "}\n" : page);
  return Exit::done;
}

Result<Exit> show_version(Context& context) {
  const std::string version(grid_version());
  context.console.print(context.json ? R"({"version":)" + json_string(version) + "}\n"
                                     : "gridctl " + version + "\n");
  return Exit::done;
}

}  // namespace grid::cli
