#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/commands/editing.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/commands/launching.hpp"
#include "rules/commands/permissions.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/mission.hpp"
#include "rules/policy/options.hpp"
#include "rules/policy/types.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/background.hpp"
#include "rules/stages/family.hpp"
#include "rules/stages/project_branches.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

/// Of work that has not landed on the base.
std::string way_to_undo(const Card& card) {
  if (!card.delivers_itself())
    return fmt::format("revert its masterplan: `gridctl revert {}`", card.parent);
  if (card.is_open()) return fmt::format("drop its work with `gridctl reject {}`", card.id);
  return fmt::format("see what became of it with `gridctl why {}`", card.id);
}

std::string_view usual_type(const FileCard& action) {
  if (action.launch) return type_for(action.launch->mission.route);
  if (action.errand == Errand::refine) return "master";
  if (action.errand == Errand::debug) return "bug";
  return action.changes.parent.value_or(0) != 0 ? "sub" : undecided_type;
}

Result<CardFiled> describe_new_card(Decision& decision, const FileCard& action) {
  const CardChanges& changes = action.changes;
  const std::string_view usual = usual_type(action);
  CardFiled filed{
      .project = action.project,
      .title = action.title,
      .stem = action.stem,
      .type = GRID_TRY(find_type(decision.workspace(), changes.type.empty() ? usual : changes.type))
                  .name,
      .difficulty = changes.difficulty ? changes.difficulty : action.suggested_difficulty,
      .options = GRID_TRY(change_options(decision.workspace(), {}, changes)),
      .text = action.text,
      .origin = action.origin,
      .is_idea = action.is_idea,
      .difficulty_is_suggested = !changes.difficulty && action.suggested_difficulty,
      .errand = action.errand,
      .is_autonomous = action.is_autonomous};
  if (action.is_mission) filed.mission = Mission{};
  // Left undecided, a planner could make it a chore, whose plan nobody approves.
  if (is_an_assistant(decision.author()) && !action.is_mission && filed.type == undecided_type) {
    filed.type = resolve_type("");
  }
  if (action.launch) describe_mission(*action.launch, filed);
  if (action.errand == Errand::refine) filed.options.workspace_mode = WorkspaceMode::worktree;
  return filed;
}

CardFiled describe_revert(const Card& card) {
  const WorkDelivered& landed = *card.progress.landed;
  return {.project = card.project,
          .title = shorten("Revert: " + card.title, limits::title_characters),
          .type = "agent",
          .options = {.account = card.options.account,
                      .base_ref = landed.target,
                      .delivery = landed.delivery,
                      .workspace_mode = WorkspaceMode::worktree,
                      .runner = card.options.runner},
          .reverts = Reversal{card.id, landed.base, landed.approved, landed.landed}};
}

/// It waits for the card `after`, if that is given.
Result<> start_revert(Decision& decision, CardId landed, CardId after, const ShellSettings& shell) {
  file_card(decision, describe_revert(*decision.card(landed)));
  if (after != 0) decision.emit(BlockersSet{{after}});
  return start(decision, shell, "filed to start");
}

Result<> refuse_second_revert(Decision& decision, const Card& card) {
  for (const CardId id : decision.unfinished_cards(card.project)) {
    const Card& other = *decision.card(id);
    if (!other.is_open() || !other.reverts || other.reverts->card != card.id) continue;
    return refused("being_reverted", fmt::format("card {} reverts card {} already", id, card.id),
                   "let that finish, or reject it first");
  }
  return {};
}

Result<> close_as_reverted(Decision& decision) {
  const Card& card = decision.card();
  if (card.stage == Stage::closed) return {};
  GRID_TRY(refuse_while_delivering(card));
  for (const CardId id : card.project_branches)
    GRID_TRY(refuse_while_delivering(*decision.card(id)));
  move_card(decision,
            {.to = Stage::closed,
             .reason = {fmt::format("card {} reverts it", decision.next_number())},
             .resolution = Resolution::rejected,
             .keep_branch = card.works_on_base()},
            Settlement::rejected);
  return {};
}

}  // namespace

Result<> handle(Decision& decision, const FileCard& action) {
  GRID_TRY(decision.known_project(action.project));
  GRID_TRY(check_title(action.title));
  file_card(decision, GRID_TRY(describe_new_card(decision, action)));
  if (const auto& launch = action.launch) {
    decision.emit(
        MissionTriaged{launch->mission.route, launch->mission.complexity, launch->reason});
  }
  const CardChanges& changes = action.changes;
  GRID_TRY(apply_changes(decision, {.type = decision.card().type,
                                    .schedule = changes.schedule,
                                    .blocked_by = changes.blocked_by,
                                    .parent = changes.parent}));
  attach(decision, action.attachments);
  if (action.plan) decision.emit(*action.plan);
  file_forked_parts(decision, action.parts);
  if (!action.parts.empty()) GRID_TRY(check_family(decision));
  if (!action.start) return {};

  GRID_TRY(refuse_to_start(decision.card()));
  // An agent's variables would lift its own budget.
  const bool is_by_an_agent = decision.author().kind == AuthorKind::agent;
  GRID_TRY(start(decision, is_by_an_agent ? ShellSettings{} : action.shell, "filed to start"));
  queue_if_no_room(decision);
  return check_attempts(decision);
}

Result<> handle(Decision& decision, const RevertCard& action) {
  const Card& card = decision.card();
  std::vector<CardId> landed =
      cards_among(decision, in_order_of_landing(decision),
                  [](const Card& one) { return one.progress.landed.has_value(); });
  if (landed.empty() || !card.delivers_itself()) {
    return refused("not_landed",
                   fmt::format("card {} has landed nothing on its project's base", card.id),
                   way_to_undo(card));
  }
  for (const CardId id : landed) GRID_TRY(refuse_second_revert(decision, *decision.card(id)));
  GRID_TRY(close_as_reverted(decision));
  const CardId first = decision.next_number();
  decision.answer_with(first);
  // What has landed last is undone first.
  for (CardId after = 0; !landed.empty(); landed.pop_back()) {
    const CardId id = decision.next_number();
    GRID_TRY(
        decision.on(0, [&] { return start_revert(decision, landed.back(), after, action.shell); }));
    after = id;
    if (id == first) continue;
    const std::string& project = decision.workspace().project(decision.card(id)->project).name;
    const Note news{fmt::format("Card {} then reverts the masterplan's work in {}.", id, project)};
    decision.on(first, [&] { decision.emit(WarningRaised{news}); });
  }
  return {};
}

}  // namespace grid::rules
