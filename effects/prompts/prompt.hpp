#pragma once

#include "effects/cards/report.hpp"
#include "effects/prompts/circumstances.hpp"
#include "events/note.hpp"

namespace grid {

/// The prompt of the card's live run. It is self-contained, also where a conversation goes on.
std::string prompt_for(const rules::Card& card, const Plan& plan, const Circumstances& around,
                       const BlobReader& read);

}  // namespace grid
