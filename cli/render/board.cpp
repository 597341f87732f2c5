#include "cli/render/board.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "cli/render/cards.hpp"
#include "cli/render/digest.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

using Cards = std::vector<const CardView*>;

constexpr std::size_t gutter = 2;
constexpr std::size_t narrowest_column = 24;
constexpr std::size_t widest_column = 44;
constexpr std::size_t open_stages = static_cast<std::size_t>(Stage::closed);

/// Lower comes first.
int urgency_of(const CardView& card) {
  if (card.waiting || !card.problem.empty()) return 0;
  if (card.running) return 1;
  return card.blocked ? 3 : 2;
}

void sort_by_urgency(Cards& cards) {
  std::stable_sort(cards.begin(), cards.end(), [](const CardView* a, const CardView* b) {
    return urgency_of(*a) < urgency_of(*b);
  });
}

/// A masterplan shows its subcards' checkpoints too, and these are on the board themselves.
const WaitingView* own_checkpoint(const CardView& card) {
  for (const WaitingView& waiting : card.checkpoints) {
    if (waiting.card == card.id) return &waiting;
  }
  return nullptr;
}

/// The cards, sorted into the parts of the board.
struct BoardParts {
  explicit BoardParts(const std::vector<CardView>& cards) {
    std::map<CardId, const CardView*> masterplans;
    for (const CardView& card : cards) {
      if (!card.subcards.empty()) masterplans[card.id] = &card;
    }
    for (const CardView& card : cards) {
      spans_projects = spans_projects || card.project != cards.front().project;
      if (own_checkpoint(card) != nullptr || !card.problem.empty()) needs.push_back(&card);
      if (card.fires) {
        definitions.push_back(&card);
      } else if (masterplans.contains(card.parent)) {
        subcards[card.parent].push_back(&card);
      } else if (card.stage != Stage::closed) {
        stages.at(static_cast<std::size_t>(card.stage)).push_back(&card);
      }
    }
    std::reverse(stages.front().begin(), stages.front().end());  // What was just filed is seen.
    for (Cards& stage : stages) sort_by_urgency(stage);
    for (auto& [masterplan, folded] : subcards) sort_by_urgency(folded);
  }

  Cards needs;
  std::array<Cards, open_stages> stages;
  std::map<CardId, Cards> subcards;
  Cards definitions;
  bool spans_projects = false;
};

std::size_t line_width(const Line& line) {
  std::size_t width = 0;
  for (const Cell& piece : line) width += width_of(piece.text);
  return width;
}

Cell marked_state(const CardView& card) {
  Cell state = state_of(card);
  state.text = safe_line(state.text);
  // The subcards that a masterplan waits for stand right under it.
  if (card.open_subcards > 0) state.text = state.text.substr(0, state.text.find(':'));
  if (state.tone != Tone::faint) return {"! " + state.text, state.tone};
  if (card.running) return {"◐ " + state.text, Tone::good};
  return state;
}

class Painter {
 public:
  Painter(const Board& board, const BoardLayout& layout)
      : parts_(board.cards), layout_(layout), style_(layout.style) {}

  std::string paint() {
    add_needs();
    if (const std::size_t width = column_width(); width > 0) {
      add_columns(width);
    } else {
      for (std::size_t stage = 0; stage < open_stages; ++stage) add_list(stage);
    }
    add_definitions();
    return std::move(text_);
  }

 private:
  void add(const Line& line) { text_ += painted(line, layout_.columns, style_) + "\n"; }

  Cards first_of(const Cards& cards, std::size_t most) const {
    return {cards.begin(),
            cards.begin() + static_cast<std::ptrdiff_t>(std::min(cards.size(), most))};
  }

  void add_the_rest(const Cards& cards, std::size_t shown, const std::string& command) {
    if (cards.size() <= shown) return;
    add({{fmt::format("  … {} more: {}", cards.size() - shown, command), Tone::faint}});
  }

  // What needs a person.

  void add_needs() {
    if (parts_.needs.empty()) return;
    add({{"Needs you", Tone::attention}});
    const std::size_t most = (layout_.depth + 1) / 2 + 1;
    for (const CardView* card : first_of(parts_.needs, most)) add_need(*card);
    add_the_rest(parts_.needs, most, "gridctl card list --waiting");
    add({});
  }

  void add_need(const CardView& card) {
    const WaitingView* waiting = own_checkpoint(card);
    std::string why(waiting == nullptr ? "it has a problem" : waiting_phrase(*waiting));
    if (card.parent != 0) why += fmt::format(" (part of #{})", card.parent);
    add({{"  " + number_of(card) + " ", Tone::accent},
         {safe_line(card.title), Tone::strong},
         {" · " + why}});
    text_ += render_excerpt(card.problem, layout_);
    if (waiting == nullptr) {
      text_ += render_commands({fmt::format("gridctl status {}", card.id)}, layout_);
      return;
    }
    text_ += render_excerpt(waiting->message, layout_);
    if (!waiting->options.empty())
      text_ += render_excerpt("Options: " + join(waiting->options, " | "), layout_);
    text_ += render_commands(ways_on(card, *waiting), layout_);
  }

  // What columns and lists both say of a card.

  Line heading_of(std::size_t stage) const {
    const std::string name = stage_name(static_cast<Stage>(stage));
    const std::size_t count = parts_.stages.at(stage).size();
    if (count == 0) return {{name, Tone::faint}};
    return {{name, Tone::strong}, {fmt::format(" {}", count), Tone::faint}};
  }

  std::string facts_of(const CardView& card) const {
    std::vector<std::string> facts;
    if (parts_.spans_projects) facts.push_back(card.project);
    if (card.type != "auto" && card.subcards.empty()) facts.push_back(card.type);
    if (card.run_of != 0) facts.push_back(fmt::format("run of #{}", card.run_of));
    if (!card.subcards.empty()) {
      facts.push_back(
          fmt::format("{}, {} open", counted(card.subcards.size(), "subcard"), card.open_subcards));
    } else if (card.tasks_total > 0) {
      facts.push_back(fmt::format("{}/{}", card.tasks_done, card.tasks_total));
    }
    if (card.cost_usd && card.cost_usd->micros > 0) facts.push_back(format_money(*card.cost_usd));
    return safe_line(join(facts, " · "));
  }

  Cards folded_under(const CardView& card) const {
    const auto folded = parts_.subcards.find(card.id);
    return folded == parts_.subcards.end() ? Cards{} : first_of(folded->second, layout_.depth / 2);
  }

  // Columns.

  /// Of those that hold cards; an empty stage takes only its name. 0 if they do not fit.
  std::size_t column_width() const {
    std::size_t taken = gutter * (open_stages - 1);
    std::size_t filled = 0;
    for (std::size_t stage = 0; stage < open_stages; ++stage) {
      if (parts_.stages.at(stage).empty()) {
        taken += line_width(heading_of(stage));
      } else {
        ++filled;
      }
    }
    const bool fits = filled > 0 && taken + filled * narrowest_column <= layout_.columns;
    if (!fits || layout_.columns == Layout::endless) return 0;
    return std::min((layout_.columns - taken) / filled, widest_column);
  }

  void add_tile(std::vector<Line>& column, const CardView& card, std::size_t width) const {
    const std::string number = number_of(card) + " ";
    const std::string margin(number.size(), ' ');
    const std::string title = safe_line(card.title);
    const std::string first = wrapped(title, width - number.size()).front();
    column.push_back({{number, Tone::accent}, {first}});
    if (first != title)
      column.push_back({{margin}, {std::string(trim(title.substr(first.size())))}});
    for (const Cell& said : {marked_state(card), Cell{facts_of(card), Tone::faint}}) {
      if (!said.text.empty()) column.push_back({{margin}, said});
    }
    for (const CardView* subcard : folded_under(card)) {
      const Cell state = marked_state(*subcard);
      const Cell mark = state.tone == Tone::faint
                            ? Cell{"· ", Tone::faint}
                            : Cell{subcard->waiting || !subcard->running ? "! " : "◐ ", state.tone};
      column.push_back(
          {{margin}, mark, {number_of(*subcard) + " ", Tone::accent}, {safe_line(subcard->title)}});
    }
  }

  std::vector<Line> column_of(std::size_t stage, std::size_t width) const {
    std::vector<Line> column{heading_of(stage), {{repeated("─", width), Tone::faint}}};
    const Cards& cards = parts_.stages.at(stage);
    for (const CardView* card : first_of(cards, layout_.depth)) add_tile(column, *card, width);
    if (cards.size() > layout_.depth) {
      column.push_back({{fmt::format("… {} more", cards.size() - layout_.depth), Tone::faint}});
    }
    return column;
  }

  void add_columns(std::size_t filled_width) {
    std::vector<std::string> rows;
    std::vector<std::size_t> reached;  // How wide each row is so far.
    std::size_t left = 0;
    for (std::size_t stage = 0; stage < open_stages; ++stage) {
      const std::size_t width =
          parts_.stages.at(stage).empty() ? line_width(heading_of(stage)) : filled_width;
      const std::vector<Line> column = column_of(stage, width);
      rows.resize(std::max(rows.size(), column.size()));
      reached.resize(rows.size());
      for (std::size_t row = 0; row < column.size(); ++row) {
        rows[row].append(left - reached[row], ' ').append(painted(column[row], width, style_));
        reached[row] = left + width_of(painted(column[row], width, {}));
      }
      left += width + gutter;
    }
    text_ += join(rows, "\n") + "\n\n";
  }

  // Lists.

  struct Entry {
    std::string number;  // With its margin.
    std::string title;
    Cell state;
    std::string facts;
  };

  /// Titles give way first, so that every card's state is seen.
  void add_entries(const std::vector<Entry>& entries) {
    std::size_t longest = 0;
    for (const Entry& entry : entries)
      longest = std::max(longest, width_of(entry.number + entry.title));
    const std::size_t width =
        std::min(longest, std::max<std::size_t>(layout_.columns * 11 / 20, 20));
    for (const Entry& entry : entries) {
      Line line{{entry.number, Tone::accent}, {entry.title}};
      if (!entry.state.text.empty() || !entry.facts.empty()) {
        const std::size_t room = width - std::min(width, width_of(entry.number));
        line.back().text = padded(fitted(entry.title, room), room + gutter);
        const bool has_both = !entry.state.text.empty() && !entry.facts.empty();
        line.insert(line.end(),
                    {entry.state, {(has_both ? " · " : "") + entry.facts, Tone::faint}});
      }
      add(line);
    }
  }

  void add_list(std::size_t stage) {
    const Cards& cards = parts_.stages.at(stage);
    if (cards.empty()) return;
    add(heading_of(stage));
    std::vector<Entry> entries;
    for (const CardView* card : first_of(cards, layout_.depth)) {
      entries.push_back({"  " + number_of(*card) + " ", safe_line(card->title), marked_state(*card),
                         facts_of(*card)});
      for (const CardView* subcard : folded_under(*card)) {
        entries.push_back({"    " + number_of(*subcard) + " ", safe_line(subcard->title),
                           marked_state(*subcard), ""});
      }
    }
    add_entries(entries);
    end_list(cards, static_cast<Stage>(stage));
  }

  /// Where rows are scarce, the count in the heading has to do.
  void end_list(const Cards& cards, Stage stage) {
    if (layout_.depth <= usual_depth / 2) return;
    add_the_rest(cards, layout_.depth, fmt::format("gridctl card list --stage {}", name_of(stage)));
    add({});
  }

  void add_definitions() {
    if (parts_.definitions.empty()) return;
    add({{"Schedules", Tone::strong},
         {fmt::format(" {}", parts_.definitions.size()), Tone::faint}});
    std::vector<Entry> entries;
    for (const CardView* card : first_of(parts_.definitions, layout_.depth)) {
      const ScheduleView& fires = *card->fires;
      std::string facts = safe_line(schedule_phrase(fires.schedule));
      if (fires.queued > 0) facts += fmt::format(" · {} queued", fires.queued);
      const std::string next =
          fires.next_at == Time{} ? "" : "fires " + due_phrase(fires.next_at, layout_.now);
      entries.push_back({"  " + number_of(*card) + " ", safe_line(card->title), {next}, facts});
    }
    add_entries(entries);
    end_list(parts_.definitions, Stage::inbox);
  }

  BoardParts parts_;
  BoardLayout layout_;
  Style style_;
  std::string text_;
};

}  // namespace

std::string render_board(const Board& board, const BoardLayout& layout) {
  std::string totals = board.cards.empty()
                           ? "No open cards. Start something with: gridctl run \"GOAL\""
                           : counted(board.cards.size(), "open card") + ".";
  if (board.ideas > 0) {
    totals += fmt::format("{}{} in the backlog: gridctl card list --ideas",
                          board.cards.empty() ? "\n" : " ", counted(board.ideas, "idea"));
  }
  return Painter(board, layout).paint() + render_to_land(board.to_land, layout) +
         paragraph(totals, "", layout);
}

}  // namespace grid::cli
