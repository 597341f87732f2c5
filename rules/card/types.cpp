#include "rules/card/types.hpp"

#include <fmt/core.h>

#include <array>

#include "events/text.hpp"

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
       .manner = Manner::research},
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

std::vector<Section> sections_owed(const Card& card, Role role) {
  using enum Section;
  switch (seat_of(role)) {
    case Role::planner:
      if (card.errand == Errand::refine || card.progress.waves.gaps) return {};
      if (card.fixed->manner == Manner::guided) return {goal, steps};
      return {plan, tasks, related};
    case Role::executor:
      if (!card.walks(Stage::review)) return {summary};
      return {review, review_summary, review_changes, review_how_to_verify, review_risks};
    case Role::verifier:
      return {verification};
    case Role::upscaler:
      return {directive};
    default:
      return {};
  }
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
    if (type->role == TypeRole::sub) {
      std::erase_if(type->stages,
                    [](Stage stage) { return Stage::doing < stage && stage < Stage::closed; });
    }
    if (type->manner == Manner::research) {
      std::erase_if(type->stages,
                    [](Stage stage) { return Stage::review < stage && stage < Stage::closed; });
    }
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
  if (!card.subcards.empty()) type.role = TypeRole::master;
  if (!card.is_on_its_way()) return type;
  return {card.type, card.fixed->stages, card.fixed->role, card.fixed->manner, type.asks};
}

Result<Stage> stage_to_start_in(const Workspace& workspace, const Card& card) {
  if (card.stage != Stage::inbox) {
    return refused("not_in_inbox",
                   fmt::format("card {} is in {}, and only a card in inbox can be started", card.id,
                               name_of(card.stage)),
                   fmt::format("see where it stands with: gridctl status {}", card.id));
  }
  // Every type walks Doing, and only Prepare can come before it.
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
  card.fixed.edit().stages = type.stages;
  card.fixed.edit().role = type.role;
  card.fixed.edit().manner = type.manner;
  return sections_owed(card, role);
}

std::string missing_sections(const Card& card, Role role, const Outline& outline) {
  if (card.options.waives_contract) return {};
  std::vector<std::string> missing;
  for (const Section section : sections_owed(card, role)) {
    if (!contains(outline.sections, section)) missing.emplace_back(name_of(section));
  }
  return join(missing, ", ");
}

}  // namespace grid::rules
