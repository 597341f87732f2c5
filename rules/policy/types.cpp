#include "rules/policy/types.hpp"

#include <fmt/core.h>
#include <array>

#include "events/support/text.hpp"
#include "rules/capture/words.hpp"

namespace grid::rules {
namespace {

const std::vector<CardType>& built_in_types() {
  using enum Stage;
  static const std::vector<Stage> all{inbox, prepare, doing, review, deliver, verify, closed};
  static const std::vector<CardType> types{
      {.name = std::string(undecided_type), .stages = all},
      {.name = "feature", .stages = all},
      {.name = "bug", .stages = all},
      {.name = "chore", .stages = all, .asks = false},
      {.name = "research",
       .stages = {inbox, prepare, doing, review, closed},
       .manner = Manner::research,
       .asks = false},
      {.name = "agent", .stages = {inbox, doing, deliver, verify, closed}},
      {.name = "guided",
       .stages = {inbox, prepare, doing, deliver, closed},
       .manner = Manner::guided},
      {.name = "master", .stages = all, .role = TypeRole::master},
      {.name = "sub", .stages = {inbox, prepare, doing, closed}, .role = TypeRole::sub},
  };
  return types;
}

/// Other names that a built-in type goes by.
std::string_view usual_name(std::string_view name) {
  const std::string typed = normal_name(trim(name));
  if (typed == "recurring" || typed == "guard") return "agent";
  if (typed == "masterplan") return "master";
  return typed == "subcard" ? "sub" : name;
}

std::vector<Section> sections_of(const Card& card, Role role) {
  using enum Section;
  switch (base_role(role)) {
    case Role::planner:
      if (card.errand == Errand::refine || card.progress.waves.gaps) return {};
      if (card.config->manner == Manner::guided) return {goal, steps};
      return {plan, tasks, related};
    case Role::executor:
      if (!card.has_stage(Stage::review)) return {summary};
      return {review, review_summary, review_changes, review_how_to_verify, review_risks};
    case Role::verifier:
      return {verification};
    case Role::upscaler:
      return {directive};
    default:
      return {};
  }
}

/// A person's choice of type counts first, then the planner's word, then the goal's.
bool is_a_chore(const Card& card) {
  if (card.mission && card.mission->complexity == Complexity::trivial) return true;
  if (card.type == "feature" || card.type == "bug") return false;
  if (card.type == "chore") return true;
  return card.progress.plan ? card.progress.plan->is_chore : sounds_like_a_chore(card.title);
}

}  // namespace

std::vector<CardType> all_types(const Workspace& workspace) {
  std::vector<CardType> types = built_in_types();
  if (!workspace.settings) return types;
  for (const TypeSettings& edit : workspace.settings->card_types) {
    auto type = std::find_if(types.begin(), types.end(),
                             [&](const CardType& known) { return known.name == edit.name; });
    if (type == types.end())
      type = types.insert(type, {edit.name, built_in_types().front().stages});
    if (!edit.stages.empty()) type->stages = edit.stages;
    type->role = edit.role.value_or(type->role);
    type->asks = edit.asks.value_or(type->asks);
    // A subcard's work is reviewed, delivered and verified as a part of its masterplan's.
    const bool is_sub = type->role == TypeRole::sub;
    if (!is_sub && type->manner != Manner::research) continue;
    const Stage last = is_sub ? Stage::doing : Stage::review;
    std::erase_if(type->stages, [&](Stage stage) { return last < stage && stage < Stage::closed; });
  }
  return types;
}

Result<CardType> find_type(const Workspace& workspace, std::string_view name) {
  std::vector<CardType> types = all_types(workspace);
  std::vector<std::string> names;
  for (const CardType& type : types) names.push_back(type.name);
  const bool is_known = contains(names, normal_name(name));
  return std::move(types[GRID_TRY(find_name(is_known ? name : usual_name(name), names, "type"))]);
}

CardType type_of(const Workspace& workspace, const Card& card) {
  CardType type = find_type(workspace, card.type).value_or(built_in_types().front());
  type.name = card.type;
  if (card.parent != 0 && type.role != TypeRole::sub) type = built_in_types().back();
  if (card.is_project_branch()) {
    using enum Stage;
    type.stages = {inbox, doing, review, deliver, verify, closed};
  } else if (card.has_parts()) {
    type.role = TypeRole::master;
  }
  if (!card.is_active()) return type;
  return {card.type, card.config->stages, card.config->role, card.config->manner, type.asks};
}

Result<Stage> stage_to_start_in(const Workspace& workspace, const Card& card) {
  if (card.stage != Stage::inbox) {
    return refused("not_in_inbox",
                   fmt::format("card {} is in {}, and only a card in inbox can be started", card.id,
                               name_of(card.stage)),
                   fmt::format("see where it stands with: gridctl status {}", card.id));
  }
  // Every type has Doing, and only Prepare can come before it.
  return contains(type_of(workspace, card).stages, Stage::prepare) ? Stage::prepare : Stage::doing;
}

std::string resolve_type(std::string_view proposed) {
  const std::string name = normal_name(trim(proposed));
  if (name == "bug") return name;
  constexpr std::array chores{"chore",         "refactor", "refactoring", "docs",
                              "documentation", "test",     "tests"};
  return contains(chores, name) ? "chore" : "feature";
}

std::vector<Section> sections_owed(const CardType& type, Role role) {
  Card card;
  card.config.edit().stages = type.stages;
  card.config.edit().role = type.role;
  card.config.edit().manner = type.manner;
  return sections_of(card, role);
}

std::string missing_sections(const Card& card, Role role, const Outline& outline) {
  if (card.options.waives_contract) return {};
  std::vector<std::string> missing;
  for (const Section section : sections_of(card, role)) {
    if (!contains(outline.sections, section)) missing.emplace_back(name_of(section));
  }
  return join(missing, ", ");
}

ProofDemand proof_demand(const Card& card, const Card& head) {
  // A revert takes tests away, and brings back whatever was there before.
  if (card.settings().proof == ProofSetting::off || card.reverts) return ProofDemand::none;
  return is_a_chore(card) || is_a_chore(head) ? ProofDemand::old_tests : ProofDemand::new_tests;
}

bool sounds_like_a_chore(std::string_view title) {
  const std::string words = spaced(title);
  return has_phrase(words,
                    "^chore|^refactor*|^rename|^tidy|^clean up|^reformat|^bump|^upgrade|^document|"
                    "^docs|^remove unused|^remove dead|^update dependencies|^update the docs|"
                    "^update docs|^update the readme|typo|typos|docstring|docstrings") &&
         !has_phrase(words, "and add|and fix|and implement|then add|then fix");
}

}  // namespace grid::rules
