#include "rules/card/types.hpp"

#include "events/text.hpp"

namespace grid::rules {
namespace {

const std::vector<CardType>& built_in_types() {
  using enum Stage;
  static const std::vector<Stage> all{inbox, prepare, doing, review, deliver, verify, closed};
  static const std::vector<CardType> types{
      {.name = std::string(undecided_type), .stages = all},
      {.name = "feature", .stages = all, .planner_may_choose = true},
      {.name = "bug", .stages = all, .planner_may_choose = true},
      {.name = "chore", .stages = all, .plan_is_preapproved = true, .planner_may_choose = true},
      {.name = "agent", .stages = {inbox, doing, deliver, verify, closed}},
  };
  return types;
}

std::vector<Section> sections_owed(const Card& card, Role role) {
  using enum Section;
  switch (role) {
    case Role::planner:
      return {plan, tasks, related};
    case Role::executor:
      if (!card.walks(Stage::review)) return {summary};
      return {review, review_summary, review_changes, review_how_to_verify, review_risks};
    case Role::verifier:
      return {verification};
  }
  return {};
}

}  // namespace

Result<CardType> find_type(std::string_view name) {
  std::vector<std::string> names;
  for (const CardType& type : built_in_types()) names.push_back(type.name);
  return built_in_types()[GRID_TRY(find_name(name, names, "type"))];
}

std::string resolve_type(std::string_view proposed) {
  const auto type = find_type(proposed);
  return type && type->planner_may_choose ? type->name : "feature";
}

std::string missing_sections(const Card& card, Role role, const Outline& outline) {
  std::vector<std::string> missing;
  for (const Section section : sections_owed(card, role)) {
    if (!contains(outline.sections, section)) missing.emplace_back(name_of(section));
  }
  return join(missing, ", ");
}

}  // namespace grid::rules
