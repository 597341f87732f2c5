// Projects come, move and go.

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"
#include "rules/commands/firing.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

/// A project's name is a folder's too, and a part of settings keys.
Result<> check_name(const Workspace& workspace, const RegisterProject& action) {
  const std::string& name = action.name;
  if (name.empty() || name.size() > 100 || name != one_line(name) ||
      name.find_first_of("/.") != std::string::npos) {
    return bad_input("bad_name", fmt::format("\"{}\" cannot name a project", shorten(name, 40)),
                     fmt::format("leave out \"/\" and \".\", as in `--name {}`", slug_of(name)));
  }
  const ProjectEntry* holder = workspace.project_named(name);
  if (holder == nullptr || holder->root == action.root) return {};
  return refused("name_taken", fmt::format("another repository is the project {}", name),
                 fmt::format("choose another name with `gridctl init --name NAME`, or free this "
                             "one with `gridctl project remove {}`",
                             shell_quoted(name)));
}

std::string free_name(const Workspace& workspace, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; workspace.project_named(name) != nullptr; ++number) {
    name = fmt::format("{}-{}", wanted, number);
  }
  return name;
}

ProjectId enter_project(Decision& decision, const RegisterProject& action) {
  const ProjectEntry* known = decision.workspace().project_at(action.root);
  if (known == nullptr) {
    const ProjectId id = decision.workspace().projects.size() + 1;
    const std::string name = free_name(decision.workspace(), action.name);
    decision.emit({StreamKind::workspace},
                  ProjectRegistered{id, name, action.root, action.first_commit});
    return id;
  }
  const ProjectId id = known->id;
  if (action.name_is_chosen && known->name != action.name) {
    decision.emit({StreamKind::workspace}, ProjectRenamed{id, action.name});
  }
  return id;
}

Failure still_at_work(CardId card) {
  return refused("card_busy", fmt::format("card {} of that project is at work", card),
                 fmt::format("let it finish, or stop it first: `gridctl stop {}`", card));
}

/// The card that works in the main checkout, if any, goes along with that.
Result<> follow_checkout(Decision& decision, ProjectId project) {
  const Card* holder = decision.card(decision.ledger().checkout_holder(project));
  const std::string& root = decision.workspace().project(project).root;
  if (holder == nullptr || !holder->tree || holder->tree->place.path == root) return {};
  if (holder->is_busy()) return still_at_work(holder->id);
  decision.on(holder->id, [&] { decision.emit(ProjectLocated{project, root}); });
  return {};
}

/// It is busy, or will be without a person.
bool is_under_way(Decision& decision, const Card& card) {
  if (!card.is_active()) return false;
  const auto waits = [](const Card& member) { return member.checkpoint.has_value(); };
  const std::vector<CardId> family = decision.card(card.head())->family();
  return card.is_busy() || cards_among(decision, family, waits).empty();
}

void close_with_project(Decision& decision) {
  if (!decision.card().is_open()) return;
  move_card(decision, {.to = Stage::closed,
                       .reason = {"its project was removed"},
                       .resolution = Resolution::dropped,
                       .keep_branch = true});
}

bool is_being_put_away(const Card& card) {
  return card.is_busy() || (card.awaits_cleanup() && !card.cleanup_problem);
}

}  // namespace

Result<> handle(Decision& decision, const RegisterProject& action) {
  if (action.name_is_chosen) GRID_TRY(check_name(decision.workspace(), action));
  const ProjectId id = enter_project(decision, action);
  const Project* project = decision.project(id);
  if (project == nullptr || project->path != action.path) {
    decision.emit({StreamKind::project, id}, ProjectPathSet{action.path});
  }
  return {};
}

Result<> handle(Decision& decision, const LocateProject& action) {
  const ProjectLocated& located = action.located;
  GRID_TRY(decision.known_project(located.project));
  const ProjectEntry* holder = decision.workspace().project_at(located.root);
  if (holder != nullptr && holder->id != located.project) {
    return refused("project_exists",
                   fmt::format("{} is the project {} already", located.root, holder->name),
                   fmt::format("if that one is not needed: `gridctl project remove {}`",
                               shell_quoted(holder->name)));
  }
  if (holder != nullptr && holder->first_commit == located.first_commit) return {};
  decision.emit({StreamKind::workspace}, located);
  return follow_checkout(decision, located.project);
}

Result<> handle(Decision& decision, const RemoveProject& action) {
  GRID_TRY(decision.known_project(action.project));
  const std::vector<CardId> cards = decision.unfinished_cards(action.project);
  for (const CardId id : cards) {
    const Card& card = *decision.card(id);
    if (is_under_way(decision, card)) return still_at_work(card.head());
  }
  // First, so that the closing sets no trigger off.
  for (const CardId id : cards) decision.on(id, [&] { clear_schedule(decision); });
  for (const CardId id : cards) decision.on(id, [&] { close_with_project(decision); });
  if (!cards_among(decision, cards, is_being_put_away).empty()) return {};

  // No other project's name has a dot.
  const std::string& name = decision.workspace().project(action.project).name;
  decision.emit({StreamKind::workspace},
                ProjectRemoved{action.project, fmt::format("{}.removed-{}", name, action.project)});
  return {};
}

}  // namespace grid::rules
