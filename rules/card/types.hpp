#pragma once
// The types of card, and the sections that each stage owes.

#include "events/error.hpp"
#include "rules/card/card.hpp"

namespace grid::rules {

struct CardType {
  std::string name;
  std::vector<Stage> stages;
  bool plan_is_preapproved = false;
  bool planner_may_choose = false;
};

inline constexpr std::string_view undecided_type = "auto";

/// In any letter case. The error suggests the right spelling.
Result<CardType> find_type(std::string_view name);

/// What an undecided card becomes, given what its planner said.
std::string resolve_type(std::string_view proposed);

/// The headings that `role` owes this card and that `outline` lacks; empty if there are none.
std::string missing_sections(const Card& card, Role role, const Outline& outline);

}  // namespace grid::rules
