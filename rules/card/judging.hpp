#pragma once
// What follows from a check's evidence, and from the verifier's verdict.

#include "rules/turn.hpp"

namespace grid::rules {

void take_evidence(Turn& turn, Evidence evidence);
void take_verdict(Turn& turn, const ReportFacts& report);

/// The executor has given a reason for every gap, so the verifier is to say which of them count.
bool awaits_excuses(const Card& card);
/// The verifier, or a person in its place, has passed the commit that was last checked.
bool is_verified(const Card& card);

}  // namespace grid::rules
