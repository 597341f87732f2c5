#pragma once
// What Grid's checks found, for those who judge the work. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

/// The evidence in full. A verifier also gets each open gap with the executor's reason.
Chapters evidence_for(const rules::Card& card, Role role, const BlobReader& read);

}  // namespace grid
