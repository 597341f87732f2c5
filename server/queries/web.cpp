// The web board's address, and what it asks so that it need hold no rule.

#include <algorithm>

#include "rules/policy/models.hpp"
#include "rules/policy/types.hpp"
#include "rules/queries/answers.hpp"
#include "rules/transitions/rounds.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

TypeView view_of(const rules::CardType& type) {
  TypeView view{type.name, type.stages, type.role, type.manner, type.asks};
  view.is_built_in = rules::find_type({}, type.name).has_value();
  for (StageSections owed :
       {StageSections{Stage::prepare, Role::planner}, StageSections{Stage::doing, Role::executor},
        StageSections{Stage::verify, Role::verifier}}) {
    if (!contains(type.stages, owed.stage)) continue;
    owed.sections = rules::sections_owed(type, owed.role);
    view.sections.push_back(std::move(owed));
  }
  return view;
}

template <class Kind>
bool has_event(const Result<rules::DecisionResult>& decision) {
  return decision &&
         std::any_of(decision->events.begin(), decision->events.end(),
                     [](const auto& decided) { return decided.event.template is<Kind>(); });
}

Result<rules::DecisionResult> dry_run(const RequestContext& context, CardId id, Action action) {
  return rules::decide(context.world, {now(), id, std::move(action)}, context.author);
}

MoveView view_of(const RequestContext& context, const rules::Card& card, const MoveCard& move) {
  const auto decision = dry_run(context, card.id, move);
  if (!decision) return {move.to, decision.error()};
  if (move.to == card.stage) return {move.to};
  if (!has_event<WorkApproved>(decision))
    return {.to = move.to, .effect = rules::effect_of_move(context.world, card, move.to)};
  return {.to = move.to,
          .effect = rules::describe_answer(context.world, card, {Verb::approve}).effect,
          .approves_work = true};
}

std::vector<AnswerView> actions_on(const RequestContext& context, const rules::Card& card) {
  std::vector<AnswerView> actions;
  const auto offer = [&](Verb verb) {
    actions.push_back(rules::describe_answer(context.world, card, {verb}));
  };
  if (!card.checkpoint && has_event<CheckpointOpened>(dry_run(context, card.id, Stop{})))
    offer(Verb::stop);
  if (card.is_active() && has_event<CheckpointResolved>(dry_run(context, card.id, ResumeMission{})))
    offer(Verb::resume);
  const bool has_work = card.tree && card.tree->tip != card.tree->place.base;
  if (card.checkpoint && card.checkpoint->subject != Subject::work && has_work &&
      dry_run(context, card.id, Recheck{}))
    offer(Verb::recheck);
  if (!card.checkpoint && rules::is_on_offer(card)) offer(Verb::request_changes);
  if (dry_run(context, card.id, Land{})) offer(Verb::land);
  if (dry_run(context, card.id, RevertCard{})) offer(Verb::revert);
  return actions;
}

}  // namespace

Result<Outcome> answer(RequestContext& /*context*/, const BoardRequest& ask,
                       BoardOpener& open_board) {
  if (ask.port > UINT16_MAX) return bad_input("bad_port", "a port is a number up to 65535");
  if (!open_board) return bad_input("needs_the_present", "only a daemon has a board");
  return GRID_TRY(open_board(static_cast<std::uint16_t>(ask.port)));
}

Result<Outcome> answer(RequestContext& context, const MovesRequest& ask) {
  const CardId id = GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(context.require_settings(context.world.card(id)->project));
  const rules::Card& card = *context.world.card(id);
  MoveCard move{.shell = GRID_TRY(shell_settings(context.request.variables))};
  if (card.tree) move.tip = card.tree->tip;
  MoveList list{.walk = rules::type_of(context.world.workspace(), card).stages};
  for (std::size_t stage = 0; stage < std::size(Names<Stage>::all); ++stage) {
    move.to = static_cast<Stage>(stage);
    list.moves.push_back(view_of(context, card, move));
  }
  list.actions = actions_on(context, card);
  return list;
}

Result<Outcome> answer(RequestContext& context, const CatalogRequest& /*ask*/) {
  Catalog catalog;
  for (const rules::ProjectEntry& entry : context.world.workspace().current_projects()) {
    // One project's broken settings must not hide the others.
    if (const auto read = context.require_settings(entry.id); !read)
      context.warn(read.error().message);
    catalog.projects.push_back({entry.name, entry.root, context.world.project(entry.id)->settings});
  }
  const rules::Workspace& workspace = context.world.workspace();
  for (const rules::CardType& type : rules::all_types(workspace)) {
    catalog.types.push_back(view_of(type));
  }
  if (workspace.settings) {
    catalog.accounts = workspace.settings->accounts;
    catalog.runners = workspace.settings->runners;
  }
  for (std::size_t rung = 0; rung < std::size(Names<Difficulty>::all); ++rung) {
    const auto difficulty = static_cast<Difficulty>(rung);
    catalog.efforts.push_back({difficulty, rules::effort_for(difficulty)});
  }
  return catalog;
}

}  // namespace grid::server
