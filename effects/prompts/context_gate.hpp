#pragma once
// Fits a prompt to a context window. Private to this folder.

#include "effects/prompts/draft.hpp"

namespace grid {

struct Room {
  std::uint32_t window = default_context_window;  // In tokens.
  bool has_overflowed = false;                    // The agent has run out of it before.
  bool may_cut_history = false;                   // Failures and decisions may give way too.
};

Prompt fit(Draft draft, const Room& room);

}  // namespace grid
