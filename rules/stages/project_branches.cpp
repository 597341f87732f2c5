#include "rules/stages/project_branches.hpp"

#include <fmt/core.h>

#include <set>

#include "events/support/text.hpp"
#include "rules/policy/gates.hpp"
#include "rules/proof/scoring.hpp"
#include "rules/stages/admission.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

bool is_out(const Card& card) {
  return card.progress.delivered || card.progress.awaits_forge;
}

/// Nothing is left to do for its work but to deliver it, if that.
bool has_passed_its_gates(const Card& card) {
  const Progress& progress = card.progress;
  if (!card.is_open() || is_out(card)) return true;
  const auto& found = progress.verification;
  if (progress.reported && progress.checked && found->is_empty && !has_gaps(*found)) return true;
  if (!progress.approval) return false;
  if (card.has_stage(Stage::deliver)) return card.stage == Stage::deliver;
  return is_verified(card) || !card.has_stage(Stage::verify);
}

/// Whether the projects that need its work may follow it.
bool has_made_way(const Card& card) {
  const auto& delivered = card.progress.delivered;
  if (!card.is_open() || card.stage != Stage::deliver) return true;
  return delivered && (!card.settings().deploy_command || !reaches_base(delivered->delivery) ||
                       !card.progress.deployed.empty());
}

using Needs = std::map<ProjectId, std::set<ProjectId>>;

/// The projects that each one follows. Where blockers run both ways, the earlier link holds.
Needs needs_of_projects(Decision& decision) {
  Needs needs;
  const auto add = [&](ProjectId project, ProjectId needed) {
    if (project == needed || needs[needed].contains(project)) return;
    std::set<ProjectId> further = needs[needed];
    further.insert(needed);
    needs[project].insert(needed);
    for (auto& [other, its] : needs) {
      if (other == project || its.contains(project)) its.insert(further.begin(), further.end());
    }
  };
  for (const CardId id : head_of(decision).subcards) {
    const Card& part = *decision.card(id);
    if (!part.is_part() || part.resolution != Resolution::done) continue;
    for (const CardId blocker : part.blocked_by) {
      const Card& before = *decision.card(blocker);
      if (before.parent == part.parent) add(part.project, before.project);
    }
  }
  return needs;
}

std::string name_branch(Decision& decision, const Card& card) {
  return fmt::format("the work in {} (card {})", decision.workspace().project(card.project).name,
                     card.id);
}

}  // namespace

std::string why_not_project(Decision& decision, const std::string& name) {
  const auto is_usable = [&](const ProjectEntry& entry) {
    return entry.has_a_folder() && decision.project(entry.id)->settings.has_value();
  };
  std::vector<std::string> names;
  for (const ProjectEntry& entry : decision.workspace().current_projects()) {
    if (is_usable(entry)) names.push_back(entry.name);
  }
  if (contains(names, name)) return {};
  return fmt::format("A subcard's `project` must be one of: {}.", join(names, ", "));
}

const Card* branch_card_for(Decision& decision) {
  const Card& master = head_of(decision);
  const ProjectId project = decision.card().project;
  if (project == master.project) return &master;
  for (const CardId id : master.project_branches) {
    const Card* branch = decision.card(id);
    if (branch->project == project && branch->is_open()) return branch;
  }
  return nullptr;
}

void file_project_branch(Decision& decision) {
  const Card& master = head_of(decision);
  CardFiled filed{.project = decision.card().project,
                  .title = master.title,
                  .difficulty = master.difficulty,
                  .options = {.skip_human_review = master.options.skip_human_review,
                              .pins = master.options.pins},
                  .errand = Errand::project_branch};
  decision.on(master.id, [&] { file_subcard(decision, std::move(filed)); });
}

bool has_new_parts(Decision& decision) {
  return !is_out(decision.card()) && !decision.card().progress.was_done &&
         !open_parts(decision).empty();
}

Due gather_parts(Decision& decision) {
  const Card& card = decision.card();
  if (!has_new_parts(decision)) {
    const bool is_untouched = !card.tree || card.tree->tip == card.tree->place.base;
    if (card.stage != Stage::doing || !is_untouched) return {};
    return closing_as_done(card, {"nothing had to change"});
  }
  if (card.stage != Stage::doing)
    return CardMoved{.from = card.stage, .to = Stage::doing, .reason = {"it has new subcards"}};
  if (!card.tree) return admit_tree(decision);
  return Hold{"waiting for its subcards: " + name_cards(decision, open_parts(decision))};
}

std::optional<Hold> hold_for_other_projects(Decision& decision) {
  const Card& card = decision.card();
  if (!card.spans_projects() || has_open_pull_request(card)) return std::nullopt;
  std::vector<CardId> others = head_of(decision).project_branches;
  others.push_back(card.head());
  std::erase(others, card.id);
  for (const CardId id : others) {
    const Card& other = *decision.card(id);
    if (!has_passed_its_gates(other))
      return Hold{fmt::format("waiting until {} has passed", name_branch(decision, other))};
  }
  const std::set<ProjectId> needed = needs_of_projects(decision)[card.project];
  for (const CardId id : others) {
    const Card& other = *decision.card(id);
    if (needed.contains(other.project) && !has_made_way(other))
      return Hold{fmt::format("waiting until {} has landed", name_branch(decision, other))};
  }
  return std::nullopt;
}

std::vector<CardId> in_order_of_landing(Decision& decision) {
  std::vector<CardId> cards = decision.card().project_branches;
  cards.push_back(decision.card().id);
  Needs needs = needs_of_projects(decision);
  // A project needs all that those before it need, and them too.
  std::stable_sort(cards.begin(), cards.end(), [&](CardId one, CardId other) {
    return needs[decision.card(one)->project].size() < needs[decision.card(other)->project].size();
  });
  return cards;
}

Due wait_for_project_branches(Decision& decision) {
  const auto open = cards_among(decision, decision.card().project_branches, &Card::is_open);
  if (open.empty()) return {};
  return Hold{"waiting for " + name_branch(decision, *decision.card(open.front()))};
}

}  // namespace grid::rules
