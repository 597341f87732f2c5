#pragma once
// Gaps in the proof, which the executor may explain and only someone else may excuse.

#include "events/schema/work.hpp"

namespace grid::rules {

/// Whether a verifier may excuse it. A person may override any gap.
bool is_excusable(FindingKind kind);

GapName name_of_gap(const Finding& gap);

/// The executor's reason for that gap, or null. One that names no file covers its whole kind.
const Excuse* excuse_for(const Finding& gap, const std::vector<Excuse>& excuses);

/// The earlier ones, with each that is given again replaced.
std::vector<Excuse> add_excuses(std::vector<Excuse> earlier, const std::vector<Excuse>& later);

}  // namespace grid::rules
