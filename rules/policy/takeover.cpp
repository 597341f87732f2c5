#include "rules/policy/takeover.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "rules/policy/roles.hpp"

namespace grid::rules {

Result<> require_a_worktree(const Card& card) {
  if (card.has_live_tree()) return {};
  return refused("no_worktree", fmt::format("card {} has no worktree to take over", card.id),
                 fmt::format("see where it is with `gridctl status {}`", card.id));
}

std::optional<Role> role_to_take_over(const Workspace& workspace, const Card& card) {
  // Those who come after the executor leave no work in the worktree.
  const bool is_past_its_work = card.stage > Stage::doing || judges_the_work(role_in(card));
  const Role role = role_for(card, is_past_its_work ? Role::executor : role_in(card));
  const auto& conversation = card.progress.of(role).conversation;
  if (!conversation || conversation->session.empty()) return std::nullopt;
  const Account* account = workspace.account(conversation->account);
  const bool can_open = account != nullptr && (account->kind == AccountKind::claude ||
                                               account->kind == AccountKind::codex);
  return can_open ? std::optional(role) : std::nullopt;
}

bool is_taken_over(const Workspace& workspace, const Card& card) {
  const std::vector<Operation>& open = workspace.operations;
  return std::any_of(open.begin(), open.end(), [&](const Operation& each) {
    return each.intent.kind == OperationKind::take_over && each.intent.card == card.id;
  });
}

Result<> permit_takeover(const Workspace& workspace, const Card& card) {
  GRID_TRY(require_a_worktree(card));
  const std::string shell = fmt::format("open a shell: `gridctl takeover {} --shell`", card.id);
  if (card.is_busy() || !card.checkpoint) {
    return refused("card_busy", fmt::format("card {} has been set going again", card.id),
                   fmt::format("run `gridctl takeover {}` once more", card.id));
  }
  if (is_taken_over(workspace, card)) {
    return refused("taken_over",
                   fmt::format("the conversation of card {} is open in another terminal", card.id),
                   "leave that one, or " + shell);
  }
  if (role_to_take_over(workspace, card)) return {};
  return refused("no_conversation", fmt::format("card {} has no conversation to open", card.id),
                 shell);
}

Result<> require_work_to_recheck(const Card& card) {
  if (!card.has_live_tree() || card.stage < Stage::doing || !card.is_written_by(Role::executor)) {
    return refused("nothing_to_check", fmt::format("card {} has no work to check", card.id),
                   fmt::format("see where it is with `gridctl status {}`", card.id));
  }
  if (card.progress.delivered || card.progress.awaits_forge) {
    return refused("delivered", fmt::format("the work of card {} has been delivered", card.id),
                   fmt::format("take it back first: `gridctl card move {} doing`", card.id));
  }
  if (!card.is_busy()) return {};
  return refused("card_busy", fmt::format("card {} is being worked on", card.id),
                 fmt::format("stop it first: `gridctl stop {}`", card.id));
}

}  // namespace grid::rules
