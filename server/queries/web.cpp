// The web board's address, and what it asks so that it need hold no rule.

#include "rules/policy/models.hpp"
#include "rules/policy/types.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

TypeView view_of(const rules::CardType& type) {
  TypeView view{type.name, type.stages, type.role, type.manner, type.asks};
  for (StageSections owed :
       {StageSections{Stage::prepare, Role::planner}, StageSections{Stage::doing, Role::executor},
        StageSections{Stage::verify, Role::verifier}}) {
    if (!contains(type.stages, owed.stage)) continue;
    owed.sections = rules::sections_owed(type, owed.role);
    view.sections.push_back(std::move(owed));
  }
  return view;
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
    const auto decision = rules::decide(context.world, {now(), id, move}, context.author);
    list.moves.push_back({move.to, decision ? Box<Error>() : decision.error()});
  }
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
  if (workspace.settings) catalog.accounts = workspace.settings->accounts;
  for (std::size_t rung = 0; rung < std::size(Names<Difficulty>::all); ++rung) {
    const auto difficulty = static_cast<Difficulty>(rung);
    catalog.efforts.push_back({difficulty, rules::effort_for(difficulty)});
  }
  return catalog;
}

}  // namespace grid::server
