#include "cli/syntax/policy.hpp"

#include <fmt/core.h>

#include "cli/render/style.hpp"
#include "cli/syntax/values.hpp"
#include "events/money.hpp"

namespace grid::cli {
namespace {

Result<std::optional<std::uint32_t>> ux_gate_of(const Arguments& arguments) {
  constexpr std::uint32_t best = 100;
  const auto typed = arguments.value("ux-gate");
  if (!typed) return std::nullopt;
  if (normal_name(*typed) == "off") return 0U;
  if (const auto score = parse_positive(*typed, best)) return score;
  return bad_input("bad_ux_gate", "cannot read the UX gate " + in_quotes(*typed),
                   "give --ux-gate a score from 1 to 100, or off");
}

Result<std::uint32_t> parallel_of(const Arguments& arguments) {
  constexpr std::uint32_t most = 1000;
  const auto typed = arguments.value("parallel");
  if (!typed) return 0U;
  if (const auto count = parse_positive(*typed, most)) return *count;
  return bad_input("bad_count", "cannot run " + in_quotes(*typed) + " subcards at once",
                   fmt::format("give --parallel a number from 1 to {}", most));
}

}  // namespace

Result<std::string> goal_of(const Arguments& arguments) {
  if (!arguments.stray) return join(arguments.operands, " ");
  return bad_input("extra_argument", in_quotes(*arguments.stray) + " belongs to no flag",
                   "put all of the text before the flags; a switch takes no value");
}

Result<PolicyFlags> policy_of(const Arguments& arguments) {
  PolicyFlags flags{.skip_scout = arguments.is_on("skip-scout"),
                    .force_scout = arguments.is_on("force-scout"),
                    .handoff = arguments.is_on("handoff"),
                    .confirm = arguments.is_on("confirm"),
                    .verbose = arguments.is_on("verbose"),
                    .autopilot = arguments.is_on("autopilot"),
                    .full_auto = arguments.is_on("full-auto"),
                    .eager = arguments.is_on("eager"),
                    .as_is = arguments.is_on("as-is"),
                    .preset = arguments.text("preset"),
                    .reasoning = arguments.text("reasoning"),
                    .capability_recovery = arguments.text("capability-recovery")};
  flags.route = GRID_TRY(enum_of<RouteChoice>(arguments, "route"));
  flags.mode = GRID_TRY(enum_of<Mode>(arguments, "mode"));
  flags.scout = GRID_TRY(enum_of<Scouting>(arguments, "scout"));
  flags.commit = GRID_TRY(enum_of<CommitPolicy>(arguments, "commit"));
  flags.review = GRID_TRY(enum_of<ReviewPolicy>(arguments, "review"));
  flags.kanban = GRID_TRY(enum_of<Kanban>(arguments, "kanban"));
  flags.ux_gate = GRID_TRY(ux_gate_of(arguments));
  flags.parallel = GRID_TRY(parallel_of(arguments));
  if (const auto typed = arguments.value("budget"))
    flags.budget = GRID_TRY(parse_dollars(*typed, "the budget"));
  if (const auto typed = arguments.value("output-dir"))
    flags.output_dir = GRID_TRY(absolute_path(*typed));
  return flags;
}

Result<bool> only_previews(const Arguments& arguments) {
  GRID_TRY(check_apart(arguments, "dry-run", {"prompt"}));
  if (arguments.is_on("dry-run")) return true;
  const auto typed = arguments.value("prompt");
  return typed && GRID_TRY(find_name(*typed, {"off", "on"}, "--prompt value")) == 1;
}

Result<Money> parse_dollars(std::string_view typed, std::string_view what) {
  const auto dollars = read_dollars(typed, highest_limit);
  if (!dollars) {
    return bad_input("bad_amount", fmt::format("cannot read {} {}", what, in_quotes(typed)),
                     "give a number of dollars, such as 2.50; 0 is no limit");
  }
  return limit_from_dollars(*dollars);
}

std::string command_line(std::string_view command, const std::string& operand,
                         const Arguments& arguments, const std::vector<std::string_view>& without) {
  std::string flags;
  for (const Arguments::Given& given : arguments.flags) {
    if (contains(without, given.flag)) continue;
    const bool is_bare = given.is_switch && given.value == "true";
    flags += " --" + given.flag + (is_bare ? "" : "=" + shell_quoted(given.value));
  }
  if (operand.empty()) return fmt::format("gridctl {}{}", command, flags);
  // After "--" it is neither a flag nor, as the one word of `daemon`, a slip.
  if (operand.starts_with('-') || arguments.has_dashes)
    return fmt::format("gridctl {}{} -- {}", command, flags, shell_quoted(operand));
  return fmt::format("gridctl {} {}{}", command, shell_quoted(operand), flags);
}

}  // namespace grid::cli
