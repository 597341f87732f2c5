#pragma once
// Cards as people read them.

#include "cli/render/table.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// "#12"
std::string number_of(const CardView& card);
/// "#12 Its title"
std::string headline(const CardView& card, Style style);
std::string headline(CardId card, std::string_view title, Style style);
/// Where it stands within its stage.
Cell state_of(const CardView& card);
/// "its plan needs approval"
std::string_view waiting_phrase(const WaitingView& waiting);
/// The commands that go on from one of its checkpoints.
std::vector<std::string> ways_on(const CardView& card, const WaitingView& waiting);
/// Whether something is being done for it, or is queued.
bool is_under_way(const CardView& card);
inline bool is_done(const CardView& card) {
  return card.resolution == Resolution::done;
}
inline bool misses_ux_gate(const CardView& card) {
  return card.ux_gate && !card.ux_gate->passed;
}

// What stands under a card's headline in a list of several.

/// The start of a text. The card's own status has all of it.
std::string render_excerpt(std::string_view text, const Layout& layout);
/// Side by side. A command is never cut, since it is there to be copied.
std::string render_commands(const std::vector<std::string>& commands, const Layout& layout);

/// A line for each card. It keeps no more of a card than that line shows.
class CardTable {
 public:
  void add(const CardView& card);
  std::string render(Style style) &&;

 private:
  std::vector<Row> rows_;
};

/// All that is known of it, with its body if it came with one.
std::string render_card(const CardView& card, Style style);
std::string render_card_list(const std::vector<CardView>& cards, Style style);
/// After a command changed it: `done` ("Approved"), the card, and what comes next.
std::string render_change(std::string_view done, const CardView& card, Style style);
/// How it closed or what it waits for, and the commands that go on.
std::string render_summary(const CardView& card, Style style);
/// That last part alone, after an empty line. Nothing if it does not wait.
std::string render_waiting(const CardView& card, Style style);
/// Of a card that does not wait: one line, which ends in the command that is likely to be next.
std::string render_next_step(const CardView& card, Style style);

}  // namespace grid::cli
