#pragma once
// Pages of the log as people read them: in full, or as the live feed.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// One line for each event: its number, time, card, author and sentence.
std::string render_log(const LogPage& page, Style style);
/// One JSON document for each event.
std::string render_json_lines(const LogPage& page);

struct FeedLayout {
  Style style;
  bool names_cards = false;               // For a feed of several cards.
  std::size_t activity_columns;           // What an agent is doing is cut off there.
  bool is_verbose = false;                // Shows the bookkeeping too.
  std::size_t columns = Layout::endless;  // All else is wrapped there.
};

/// What is worth watching, with the agents' activity between the events.
std::string render_feed(const LogPage& page, const FeedLayout& layout);

std::string_view spinner_frame(Duration elapsed);
/// "◐ what is going on · 1m 5s", narrower than `columns` so that it never wraps.
std::string render_spinner(std::string_view activity, Duration elapsed, std::size_t columns,
                           Style style);

/// "Verifying ████░░░░ 50%", likewise.
std::string render_progress(std::string_view activity, std::uint64_t done, std::uint64_t total,
                            const Layout& layout);

}  // namespace grid::cli
