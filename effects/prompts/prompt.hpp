#pragma once

#include "effects/cards/report.hpp"
#include "events/note.hpp"
#include "rules/card/card.hpp"

namespace grid {

/// The prompt of the card's live run. It is self-contained, also where a conversation goes on.
std::string prompt_for(const rules::Card& card, const Plan& plan, const BlobReader& read);

}  // namespace grid
