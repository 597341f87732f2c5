#pragma once
// What others have found out, as parts of a prompt. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

/// The scout's report, the project's learnings, and the lessons and notes of the whole mission.
Chapters background_for(const rules::Card& card, const Circumstances& around,
                        const BlobReader& read);

/// What each of a refinement's inspectors reported.
Chapter inspections_of(const Circumstances& around, const BlobReader& read);

}  // namespace grid
