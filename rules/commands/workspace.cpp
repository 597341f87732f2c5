// Settings, and the upkeep of the log.

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/commands/handlers.hpp"

namespace grid::rules {
namespace {

constexpr Stream workspace_stream{StreamKind::workspace};

}  // namespace

Result<> handle(Decision& decision, const ConfigureWorkspace& action) {
  const Workspace& known = decision.workspace();
  if (known.settings != action.settings || known.listing.digest != action.listing.digest) {
    decision.emit(workspace_stream, WorkspaceConfigured{action.settings, action.listing});
  }
  return {};
}

Result<> handle(Decision& decision, const ConfigureProject& action) {
  const Project& known = *GRID_TRY(decision.known_project(action.project));
  if (known.settings != action.settings || known.listing.digest != action.listing.digest) {
    decision.emit({StreamKind::project, action.project},
                  ProjectConfigured{action.settings, action.listing});
  }
  return {};
}

Result<> handle(Decision& decision, const Redact& action) {
  for (const CardId id : action.cards) {
    // A live run has the text in its prompt, and would bring it back with its transcript.
    const Card* card = decision.card(id);
    if (card == nullptr || !card->is_busy()) continue;
    return refused("card_busy", fmt::format("card {} holds that text and is being worked on", id),
                   fmt::format("stop it first: `gridctl stop {}`", id));
  }
  decision.emit(workspace_stream, action.redaction);
  return {};
}

Result<> handle(Decision& decision, const RecordRepair& action) {
  decision.emit(workspace_stream, action.repair);
  return {};
}

Result<> handle(Decision& decision, const TrustFile& action) {
  const ProjectTrusted trusted{action.file, action.digest};
  if (!contains(GRID_TRY(decision.known_project(action.project))->trusted, trusted)) {
    decision.emit({StreamKind::project, action.project}, trusted);
  }
  return {};
}

Result<> handle(Decision& decision, const ResetBudget& action) {
  if (action.project != 0) GRID_TRY(decision.known_project(action.project));
  decision.emit(workspace_stream, BudgetReset{action.project});
  return {};
}

Result<> handle(Decision& decision, const MarkDigest& action) {
  decision.emit(workspace_stream, action.read);
  return {};
}

}  // namespace grid::rules
