// The board in the terminal: once, or live.

#include "cli/render/board.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/commands/interrupt.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/digest.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/json.hpp"
#include "cli/syntax/values.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

Result<std::vector<CardView>> fetch_cards(Client& client, const ListRequest& request) {
  return GRID_TRY(client.call<CardList>(request)).cards;
}

/// Keeps a board up to date, and asks again only for what the news may have changed.
class BoardSource {
 public:
  void note(const LogPage& page) {
    for (const Record& record : page.records) {
      is_stale_ = true;
      if (may_change_what_is_to_land(record.event)) git_is_due_ = {};
    }
  }

  /// Nothing if it is as it was last given.
  Result<std::optional<Board>> fetch(Client& client) {
    if (!std::exchange(is_stale_, false)) return std::nullopt;
    Board board{.cards = GRID_TRY(fetch_cards(client, {}))};
    board.ideas = GRID_TRY(fetch_cards(client, {.ideas = true})).size();
    if (Clock::now() >= git_is_due_) {
      to_land_ = GRID_TRY(fetch_cards(client, {.to_land = true}));
      git_is_due_ = Clock::now() + std::chrono::minutes(1);  // A merge by hand leaves no event.
    }
    board.to_land = to_land_;
    return board;
  }

 private:
  static bool may_change_what_is_to_land(const Event& event) {
    const auto* moved = event.as<CardMoved>();
    if (moved != nullptr) return moved->from == Stage::closed || moved->to == Stage::closed;
    return is_one_of<WorktreeRemoved, BranchRemoved, CardDeleted, CardRestored>(event);
  }

  bool is_stale_ = true;
  Clock::time_point git_is_due_;
  std::vector<CardView> to_land_;
};

std::string board_json(const Board& board) {
  const std::vector<CardView>& cards = board.cards;
  std::vector<CardView> waiting;
  std::vector<CardView> running;
  for (const CardView& card : cards) {
    if (card.waiting) waiting.push_back(card);
    if (is_under_way(card)) running.push_back(card);
  }
  return json_object({{"waiting", to_json(waiting)},
                      {"running", to_json(running)},
                      {"cards", to_json(cards)},
                      {"to_land", to_json(board.to_land)}});
}

/// The board, and under it as much of the feed as there is room for.
class Screen {
 public:
  explicit Screen(Console& console) : console_(console) {}

  void add_news(const LogPage& page) {
    constexpr std::size_t most_lines = 100;
    const std::string text = render_feed(page, {console_.style(), true, console_.layout().columns});
    for (const std::string_view line : lines_of(text)) news_.emplace_back(line);
    while (news_.size() > most_lines) news_.pop_front();
  }

  void set_board(Board board) { board_ = std::move(board); }

  void draw() {
    if (!board_) return;
    // What the terminal showed goes into its scrollback.
    if (!drawn_) console_.print(std::string(console_.rows() - 1, '\n'));
    drawn_ = circumstances();
    const Layout layout = console_.layout();
    const std::size_t rows = std::max<std::size_t>(drawn_->rows, 4) - 1;  // One is the cursor's.
    const std::size_t for_board = rows - 2 - std::min(news_.size(), rows / 8);
    const std::string board = fitted_board(layout, for_board);
    std::vector<std::string_view> lines = lines_of(board);
    lines.resize(std::min(lines.size(), for_board));

    const std::string heading = layout.style.paint(Tone::faint, "Live. Ctrl+C only leaves.");
    lines.insert(lines.end(), {"", heading});
    const auto shown = static_cast<std::ptrdiff_t>(std::min(news_.size(), rows - lines.size()));
    lines.insert(lines.end(), news_.end() - shown, news_.end());
    console_.show_screen(lines);
  }

  void draw_if_outdated() {
    if (drawn_ != circumstances()) draw();
  }

 private:
  struct Circumstances {
    std::size_t columns;
    std::size_t rows;
    Time minute;  // Firings are counted down.

    bool operator==(const Circumstances&) const = default;
  };

  Circumstances circumstances() const {
    return {console_.layout().columns, console_.rows(),
            std::chrono::floor<std::chrono::minutes>(now())};
  }

  std::string fitted_board(const Layout& layout, std::size_t rows) const {
    for (std::size_t depth = usual_depth;; --depth) {
      std::string board = render_board(*board_, {layout, now(), depth});
      if (depth == 1 || lines_of(board).size() <= rows) return board;
    }
  }

  Console& console_;
  std::optional<Board> board_;
  std::deque<std::string> news_;
  std::optional<Circumstances> drawn_;
};

}  // namespace

Result<Exit> show_board(Context& context) {
  Client& client = context.client;
  Board board{.cards = GRID_TRY(fetch_cards(client, {}))};
  if (!context.json) board.ideas = GRID_TRY(fetch_cards(client, {.ideas = true})).size();
  board.to_land = GRID_TRY(fetch_cards(client, {.to_land = true}));
  context.console.print(context.json ? board_json(board) + "\n"
                                     : render_board(board, {context.console.layout(), now()}));
  return Exit::done;
}

Result<Exit> show_digest(Context& context) {
  const DigestRequest request{GRID_TRY(moment_of(context.arguments, "since"))};
  const auto digest = GRID_TRY(context.client.call<Digest>(request));
  return context.answer(digest, render_digest(digest, context.console.layout()));
}

Result<Exit> keep_board_live(Context& context) {
  const InterruptCatcher catcher;
  Screen screen(context.console);
  Follower follower(context, {.from_now = true, .with_activity = true}, Progress::hidden);
  follower.while_waiting = [&] { screen.draw_if_outdated(); };
  BoardSource source;
  std::optional<Error> problem;
  GRID_TRY(follower.follow([&](const LogPage& page) {
    screen.add_news(page);
    source.note(page);
    if (page.more) return false;
    auto board = source.fetch(context.client);
    if (!board) problem = board.error();
    if (!board) return true;
    if (*board) screen.set_board(std::move(**board));
    screen.draw();
    return false;
  }));
  if (problem) return Failure(*problem);
  context.console.print("\r");  // The prompt takes the place of the "^C".
  return Exit::interrupted;
}

}  // namespace grid::cli
