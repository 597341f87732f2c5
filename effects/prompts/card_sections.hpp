#pragma once
// A card's text as parts of a prompt. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

/// Its whole body, section by section. The goal, the directive, the plan and the tasks are
/// essential.
Chapter body_chapter(const rules::Card& card, const BlobReader& read);
/// Only what binds the work: those, and the decisions.
Chapter binding_chapter(const rules::Card& card, const BlobReader& read);

/// What was asked for, with nothing that an agent has made of it.
std::string goal_of(const rules::Card& card, const BlobReader& read);

}  // namespace grid
