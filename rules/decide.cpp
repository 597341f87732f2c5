#include "rules/decide.hpp"

#include "rules/commands/consequences.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/commands/permissions.hpp"
#include "rules/policy/guards.hpp"

namespace grid::rules {
namespace {

bool needs_a_card(const Action& action) {
  return !is_one_of<ConfigureWorkspace, RegisterProject, ConfigureProject, TrustFile, Redact,
                    RecordRepair, FileCard, ResetBudget, AddLearning, ForgetLearning, ImportCards,
                    StartOperation, EndOperation, MarkDigest, LocateProject, RemoveProject,
                    TakeIssue, WarnProject>(action);
}

}  // namespace

Result<DecisionResult> decide(const World& world, const Command& command, const Author& author) {
  if (needs_a_card(command.action) && world.card(command.card) == nullptr)
    return no_such_card(command.card);
  Decision decision(world, command, author);
  GRID_TRY(permit(decision, command, author));
  if (needs_a_card(command.action) && decision.card().is_deleted() &&
      !is_one_of<RestoreCard>(command.action)) {
    return deleted_card(command.card);
  }
  if (needs_a_card(command.action) && command.checkpoint != 0)
    GRID_TRY(require_checkpoint(decision.card(), command.checkpoint));
  GRID_TRY(command.action.visit([&](const auto& action) {
    if constexpr (requires { handle(decision, action, command.text); }) {
      return handle(decision, action, command.text);
    } else {
      return handle(decision, action);
    }
  }));

  // What is imported has happened elsewhere, and triggers nothing here.
  if (!command.action.is<ImportCards>()) add_consequences(decision);
  return std::move(decision).finish();
}

}  // namespace grid::rules
