#pragma once
// The spans of a card's timeline: its runs, steps and waits.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// Where the time and the money went. Subcards work side by side, so less elapses than is summed.
std::string render_spending(const std::vector<Span>& spans, const Layout& layout);
/// In Chrome's trace event format.
std::string render_trace(const Timeline& timeline);

}  // namespace grid::cli
