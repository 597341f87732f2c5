// The web board's address, and what it asks so that it need hold no rule.

#include "actors/desk/visit.hpp"
#include "rules/card/types.hpp"
#include "rules/models.hpp"

namespace grid::actors {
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

Result<Outcome> answer(Visit& visit, const BoardRequest& ask) {
  if (ask.port > UINT16_MAX) return bad_input("bad_port", "a port is a number up to 65535");
  if (!visit.desk.open_board) return bad_input("needs_the_present", "only a daemon has a board");
  return GRID_TRY(visit.desk.open_board(static_cast<std::uint16_t>(ask.port)));
}

Result<Outcome> answer(Visit& visit, const MovesRequest& ask) {
  const CardId id = GRID_TRY(visit.card_named(ask.ref));
  GRID_TRY(visit.require_settings(visit.world.card(id)->project));
  const rules::Card& card = *visit.world.card(id);
  MoveCard move{.shell = GRID_TRY(shell_settings(visit.request.variables))};
  if (card.tree) move.tip = card.tree->tip;
  MoveList list{.walk = rules::type_of(visit.world.workspace(), card).stages};
  for (std::size_t stage = 0; stage < std::size(Names<Stage>::all); ++stage) {
    move.to = static_cast<Stage>(stage);
    const auto decision = rules::decide(visit.world, {now(), id, move}, visit.author);
    list.moves.push_back({move.to, decision ? Box<Error>() : decision.error()});
  }
  return list;
}

Result<Outcome> answer(Visit& visit, const CatalogRequest& /*ask*/) {
  Catalog catalog;
  for (ProjectId id = 1; id <= visit.world.workspace().projects.size(); ++id) {
    // One project's broken settings must not hide the others.
    if (const auto read = visit.require_settings(id); !read) visit.warn(read.error().message);
    const rules::ProjectEntry& entry = visit.world.workspace().project(id);
    catalog.projects.push_back({entry.name, entry.root, visit.world.project(id)->settings});
  }
  const rules::Workspace& workspace = visit.world.workspace();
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

}  // namespace grid::actors
