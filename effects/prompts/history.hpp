#pragma once
// What has been said and tried on a card, as parts of a prompt. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

/// What the role has been sent back for: first what is open, then what the base fails too, and last
/// the rest.
Chapters feedback_for(const rules::Card& card, Role role, const BlobReader& read);
/// What its open pull request calls for, while a round is under way.
Chapters round_on(const rules::Card& card, Role role, const BlobReader& read);
Chapter messages_on(const rules::Card& card, std::string opening, const BlobReader& read);
Chapter hypotheses_on(const rules::Card& card, const BlobReader& read);
Chapter summary_of(const rules::Card& card, const BlobReader& read);
/// Of a card whose repairs are spent: its gaps, and every attempt at them.
Chapters failure_report(const rules::Card& stuck, const BlobReader& read);

}  // namespace grid
