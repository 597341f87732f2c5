#pragma once
// Putting a card's programs in the sandbox, where that is on.

#include "effects/context/effect_context.hpp"

namespace grid {

/// Grid's folder for the card's agent in that role.
fs::path agents_state(const EffectContext& context, Role role);

/// One that judges the work is also kept to the code of its own tree.
Result<Program> confine_agent(const EffectContext& context, Role role, const AgentAccount& account,
                              const AgentOrder& order, Program program);

/// For the project's own commands, which run what the card's agents wrote. They may also write to
/// the folder `reports`, if there is one. A server on `served_port` is reached from outside.
Result<Program> confine_code(const EffectContext& context, Program program, const fs::path& reports,
                             std::uint16_t served_port = 0);
/// Where and how the hooks that Grid's git sets off for the card are to run.
std::shared_ptr<const git::HookContext> hook_context_for(const EffectContext& context);
/// Holds the git state of the program that this intent has last started in `folder`.
fs::path own_git_folder(const EffectContext& context, const fs::path& folder);

/// Stands in for the user's home when those commands run in `folder`. Empty without a sandbox.
fs::path sandbox_home(const EffectContext& context, const fs::path& folder);
/// A file in such a home, which no run sees. It is there once an agent or a command has had it.
inline constexpr const char* home_use_note = "used";
/// Whether those commands share no folder and no port with another card's.
bool keeps_cards_apart(const EffectContext& context);

/// Differs whenever those commands would be allowed something else.
std::string describe_sandbox(const EffectContext& context);

/// What the sandbox has kept from the programs of this run or step. `complaints` is the output of
/// those that failed.
std::vector<Refusal> refusals_of(const EffectContext& context, std::string_view complaints);

/// Removes all that the card's programs have written outside their trees, and its worker.
void remove_homes(const WorkspaceContext& workspace, CardId card);

}  // namespace grid
