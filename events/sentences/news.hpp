#pragma once
// Which events a feed shows: in the terminal, and on the board's page.

#include "events/sentences/sentence.hpp"

namespace grid {

/// Whether someone who follows the work wants to read `sentence`, which is that of `event`.
bool is_news(const Event& event, const Sentence& sentence);

}  // namespace grid
