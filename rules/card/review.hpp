#pragma once
// The reviewer's findings, and what a person makes of each.

#include "rules/turn.hpp"

namespace grid::rules {

/// From Hard upwards, or as a mission's policy says, a fresh agent reads the work before the review
/// gate.
bool awaits_reviewer(const Card& card);

/// A critical finding starts on `fix`, and any other on `drop`. Where no person will choose,
/// a major one starts on `fix` too, and these start a repair by themselves.
void take_findings(Turn& turn, std::vector<ReviewFinding> findings);

std::vector<ReviewFinding> findings_on(const Card& card, Choice choice);

/// Records the final choices, and files one follow-up card for all that are for later.
Result<> decide_findings(Turn& turn, const std::vector<FindingChoice>& choices);
Result<> refuse_while_fixes_are_due(const Card& card);

}  // namespace grid::rules
