// A person goes on with an agent's conversation. The daemon starts it, so that its keys stay here
// and all that it runs counts as an agent's.

#include "effects/runs/takeover.hpp"

#include "rules/policy/takeover.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Result<> converse_on(RequestContext& context, CardId id, const std::string& terminal) {
  const OperationStarted intent{OperationKind::take_over, context.world.card(id)->project, id};
  return context.operate(intent, [&](const rules::Operation& operation) -> Result<> {
    const EffectContext effect(context.workspace, context.world, operation, {});
    const Result<> opened = open_conversation(effect, terminal, context.shell());
    const Result<> ended = attend_conversation(effect);
    return opened ? ended : opened;
  });
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const TakeoverRequest& ask) {
  const CardId id = GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(ask.terminal.empty() ? rules::require_a_worktree(*context.world.card(id))
                                : converse_on(context, id, ask.terminal));
  const rules::Workspace& workspace = context.world.workspace();
  const rules::Card& card = *context.world.card(id);
  Takeover found{.card = context.view(card), .role = rules::role_to_take_over(workspace, card)};
  if (found.role) {
    const Account& account =
        *workspace.account(card.progress.of(*found.role).conversation->account);
    found.is_sandboxed = account.sandbox != Sandbox::off;
  }
  found.may_recheck = rules::require_work_to_recheck(card) && found.card.open_subcards == 0;
  return found;
}

}  // namespace grid::server
