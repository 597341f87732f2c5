#pragma once
// The goal and the policy flags of a mission.

#include "cli/syntax/command.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// The words before the first flag, and those after "--". Any other word is an error.
Result<std::string> goal_of(const Arguments& arguments);
Result<PolicyFlags> policy_of(const Arguments& arguments);
/// Whether `--prompt on` was given.
Result<bool> only_previews(const Arguments& arguments);
/// "5", "2.50" or "$2.50". `what` names it in an error.
Result<Money> parse_dollars(std::string_view typed, std::string_view what);

/// A line for a POSIX shell: `command` with one operand and the flags that were given, but those
/// in `without`.
std::string command_line(std::string_view command, const std::string& operand,
                         const Arguments& arguments, const std::vector<std::string_view>& without);

}  // namespace grid::cli
