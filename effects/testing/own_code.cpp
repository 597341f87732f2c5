#include "effects/testing/own_code.hpp"

#include <fmt/core.h>

#include "effects/pattern.hpp"
#include "effects/testing/own_code/checkouts.hpp"
#include "effects/testing/own_code/shared_places.hpp"
#include "effects/testing/reports.hpp"
#include "events/support/text.hpp"

namespace grid::testing {
namespace {

/// A checkout may be the user's home, and the workspace may lie in one.
bool is_never_moved(std::string_view variable) {
  return variable == "HOME" || variable.starts_with("GRID_");
}

bool is_better_in_the_tree(const Mention& mention) {
  return mention.kind == Mention::Kind::code ||
         (mention.kind == Mention::Kind::node_packages && is_there(mention.twin));
}

std::string pointed_at_the_tree(std::string value, const OtherCheckouts& others) {
  const std::vector<Mention> mentions = others.mentions_in(value);
  for (auto mention = mentions.rbegin(); mention != mentions.rend(); ++mention) {
    if (!is_better_in_the_tree(*mention)) continue;
    value.replace(mention->start, mention->size, mention->twin.native());
  }
  return value;
}

/// The command with its paths as the shell will see them. It is only read, never run.
std::string with_plain_paths(const Program& program) {
  static const RE2 quote(R"(["'\\])");
  static const RE2 home_folder(R"((^|[\s=:])(?:~|\$HOME|\$\{HOME\})/)");
  std::string command = program.argv.back();
  RE2::GlobalReplace(&command, quote, "");
  if (const auto home = program.environment.find("HOME"); home != program.environment.end()) {
    RE2::GlobalReplace(&command, home_folder, "\\1" + home->second + "/");
  }
  return command;
}

/// Neither a file that output goes to nor a question to git runs any code.
bool runs_nothing_there(std::string_view before) {
  static const RE2 harmless(R"((?:>|\btee(?: +-a)?|\bgit +-C) *$)");
  return partial_match(before, harmless);
}

Result<> refuse_named_code(const Program& program, const OtherCheckouts& others) {
  const std::string command = with_plain_paths(program);
  for (const Mention& mention : others.mentions_in(command)) {
    if (mention.kind != Mention::Kind::code) continue;
    if (runs_nothing_there(std::string_view(command).substr(0, mention.start))) continue;
    return failed("foreign_code",
                  fmt::format("the command names {}, so it would use the code of that checkout "
                              "and not the work's",
                              printable(command.substr(mention.start, mention.size))),
                  "commands start at the top of the project: give the path from there with "
                  "`gridctl config set`, then retry");
  }
  return {};
}

}  // namespace

Result<> keep_to_tree(Program& program, const fs::path& tree,
                      const std::vector<fs::path>& other_checkouts, Installs installs) {
  const fs::path root = real_path(tree);
  const OtherCheckouts others(root, other_checkouts, program.environment);
  GRID_TRY(refuse_named_code(program, others));
  GRID_TRY(unshare_build_folders(program, root));
  for (auto& [name, value] : program.environment) {
    if (!is_never_moved(name)) value = pointed_at_the_tree(value, others);
  }
  program.environment.erase("CDPATH");  // With it, `cd api` could lead into another checkout.
  GRID_TRY(shield_python_environment(program, root, installs));

  // For the hooks.
  program.environment["GRID_OWN_TREE"] = root;
  program.environment["GRID_OTHER_CHECKOUTS"] =
      join({others.roots().begin(), others.roots().end()}, "\n");
  return {};
}

Result<> keep_agent_to_tree(Program& agent, const fs::path& folder,
                            const std::vector<fs::path>& other_checkouts) {
  Program shell{{"/bin/sh", "-c", ":"}, agent.folder, agent.environment};
  GRID_TRY(keep_to_tree(shell, agent.folder, other_checkouts));
  GRID_TRY(make_folder(folder));
  GRID_TRY(equip(shell, {agent.folder, folder}, {}));
  agent.environment = std::move(shell.environment);
  agent.environment["GRID_IN_TEST"] = "1";  // As for a runner that a test has started.
  return {};
}

}  // namespace grid::testing
