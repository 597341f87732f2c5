#include "cli/render/feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/render/sentence.hpp"
#include "cli/render/table.hpp"
#include "events/quotations.hpp"
#include "events/sentences/news.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

constexpr std::size_t most_points = 10;
constexpr std::size_t opening_lines = 2;
constexpr std::size_t most_quoted_lines = 4;

std::string log_line(const Record& record, const BlobReader& read, Style style) {
  constexpr std::size_t author_columns = 12;
  const Sentence sentence = describe_event(record.event, read);
  const std::string card = record.card == 0 ? "" : fmt::format("#{}", record.card);
  return fmt::format(
      "{}  {}  {}  {}\n",
      style.paint(Tone::faint, fmt::format("{:>5}  {}", record.seq, local_time(record.time))),
      style.paint(Tone::accent, padded(card, 4)),
      padded(fitted(author_name(record.author), author_columns), author_columns),
      style.paint(mark_of(sentence.mood).tone, line_of(sentence)));
}

/// The first lines of a text, and the last few after them: a gap names its test at the start, and
/// output says what went wrong at its end.
std::vector<std::string> excerpt(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(trim(text));
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i < opening_lines || i + most_quoted_lines >= lines.size()) {
      if (!trim(lines[i]).empty()) kept.push_back(brief(lines[i]));
    } else if (i == opening_lines) {
      kept.emplace_back("…");
    }
  }
  return kept;
}

/// An approval, a repair and an escalation each quote the check that stands above them.
void drop_what_the_check_said(const Event& event, Sentence& sentence) {
  const bool repeats_it = event.visit(Match{
      [](const WorkApproved& approved) { return !approved.is_override; },
      [](const FeedbackGiven& given) { return !given.details.empty() && !given.message.quote; },
      [](const GapsEscalated& gaps) { return !gaps.gaps.empty() && !gaps.message.quote; },
      [](const auto& /*event*/) { return false; }});
  if (repeats_it) sentence = {sentence.mood, sentence.text};
}

/// Why a run or a step failed, which all that follows from it in the same batch quotes again.
class Cause {
 public:
  void tell_once(const Record& record, Sentence& sentence) {
    const std::pair place(record.batch_first, record.card);
    if (std::exchange(place_, place) != place) told_.clear();
    std::string& detail = sentence.detail;
    const bool follows = is_one_of<CardMoved, FeedbackGiven, CheckpointOpened>(record.event);
    if (follows && !told_.empty() && detail.ends_with(told_)) {
      detail.resize(detail.size() - told_.size());
    } else if (is_one_of<StepEnded, RunEnded, CardMoved>(record.event)) {
      told_ = detail;
    }
  }

 private:
  std::pair<Seq, CardId> place_;
  std::string told_;
};

class FeedWriter {
 public:
  FeedWriter(const LogPage& page, const FeedLayout& layout)
      : followed_(page.card), read_(reader_of(page.quotations)), layout_(layout) {}

  void add(const Record& record) {
    card_ = record.card;
    Sentence sentence = describe_event(record.event, read_);
    const bool is_routine = !is_news(record.event, sentence) || is_carried_along(record);
    if (is_routine && !layout_.is_verbose) return;
    if (is_one_of<RunHeartbeat, CardWritten>(record.event)) return;
    drop_what_the_check_said(record.event, sentence);
    cause_.tell_once(record, sentence);
    if (const auto* moved = record.event.as<CardMoved>()) {
      add_stage(*moved, sentence);
      return;
    }
    // The feed of one card ends in a summary, which has the whole message.
    const bool is_checkpoint = record.event.is<CheckpointOpened>();
    if (is_checkpoint && !layout_.names_cards) sentence.detail.clear();
    add_sentence(sentence);
    if (sentence.mood == Mood::bad && record.event.is<CommandRan>()) {
      add_aside(fmt::format("its output: gridctl log --output {}", record.seq));
    }
  }

  void add(const Activity& activity) {
    card_ = activity.card;
    const std::string line = safe_line(activity.text);
    if (line.empty()) return;
    const std::size_t columns = layout_.activity_columns;
    const std::size_t room = columns - std::min(columns, label().size());
    add_wrapped({}, fitted("    │ " + line, room), Tone::faint);
  }

  std::string take() { return std::move(text_); }

 private:
  /// A subcard's joining its masterplan, and following it to Doing.
  bool is_carried_along(const Record& record) const {
    if (!followed_ || !contains(followed_->subcards, record.card)) return false;
    const auto* moved = record.event.as<CardMoved>();
    if (moved == nullptr) return record.event.is<CardParented>();
    return moved->from < moved->to && moved->to <= Stage::doing;
  }

  std::string label() const {
    if (!layout_.names_cards) return "";
    return padded(card_ == 0 ? "" : fmt::format("#{} ", card_), 5);
  }

  /// What does not fit goes on below its start.
  void add_wrapped(const Line& lead, std::string_view text, Tone tone = Tone::plain) {
    constexpr std::size_t narrowest = 16;
    const std::size_t margin = width_of(painted(lead, Layout::endless, {}));
    const std::size_t taken = label().size() + margin;
    const Style style = layout_.style;
    std::string start = style.paint(Tone::accent, label()) + painted(lead, margin, style);
    for (const std::string& line :
         wrapped(text, std::max(layout_.columns, taken + narrowest) - taken)) {
      text_ += std::exchange(start, std::string(taken, ' ')) + style.paint(tone, line) + "\n";
    }
  }

  void add_aside(const std::string& line) { add_wrapped({{"      "}}, line, Tone::faint); }

  void add_stage(const CardMoved& moved, const Sentence& sentence) {
    Line lead{{moved.resolution ? sentence.text : stage_name(moved.to), Tone::strong}};
    if (!sentence.detail.empty()) lead.push_back({" · ", Tone::faint});
    add_wrapped(lead, brief(sentence.detail), Tone::faint);
  }

  void add_sentence(const Sentence& sentence) {
    const std::string head = brief(sentence.text) + (trim(sentence.detail).empty() ? "" : ": ");
    add_excerpt({{"  "}, mark_of(sentence.mood), {" "}}, head, sentence.detail);
    for (std::size_t i = 0; i < std::min(sentence.points.size(), most_points); ++i) {
      add_excerpt({{"    - "}}, "", sentence.points[i]);
    }
    if (sentence.points.size() > most_points) {
      add_aside(fmt::format("and {} more", sentence.points.size() - most_points));
    }
  }

  void add_excerpt(const Line& lead, const std::string& head, std::string_view text) {
    const std::vector<std::string> lines = excerpt(text);
    add_wrapped(lead, lines.empty() ? head : head + lines.front());
    for (std::size_t i = 1; i < lines.size(); ++i) add_aside(lines[i]);
  }

  const Box<CardView>& followed_;
  BlobReader read_;
  FeedLayout layout_;
  CardId card_ = 0;
  Cause cause_;
  std::string text_;
};

}  // namespace

std::string render_log(const LogPage& page, Style style) {
  const BlobReader read = reader_of(page.quotations);
  std::string text;
  for (const Record& record : page.records) text += log_line(record, read, style);
  return text;
}

std::string render_json_lines(const LogPage& page) {
  const BlobReader read = reader_of(page.quotations);
  std::string text;
  for (const Record& record : page.records) text += to_json(record, read) + "\n";
  return text;
}

std::string render_feed(const LogPage& page, const FeedLayout& layout) {
  FeedWriter writer(page, layout);
  auto activity = page.activity.begin();
  for (const Record& record : page.records) {
    for (; activity != page.activity.end() && activity->after_seq < record.seq; ++activity) {
      writer.add(*activity);
    }
    writer.add(record);
  }
  for (; activity != page.activity.end(); ++activity) writer.add(*activity);
  return writer.take();
}

std::string_view spinner_frame(Duration elapsed) {
  constexpr std::array<std::string_view, 4> frames = {"◐", "◓", "◑", "◒"};
  return frames[static_cast<std::size_t>(elapsed / Duration(200)) % frames.size()];
}

std::string render_spinner(std::string_view activity, Duration elapsed, std::size_t columns,
                           Style style) {
  using namespace std::chrono_literals;
  const std::string_view frame = spinner_frame(elapsed);
  const std::string clock =
      elapsed < 1s ? ""
                   : " · " + format_duration(std::chrono::floor<std::chrono::seconds>(elapsed));

  const std::size_t taken = width_of(frame) + 1 + width_of(clock) + 1;  // The last column is spare.
  if (columns <= taken) return style.paint(Tone::accent, frame);
  return style.paint(Tone::accent, frame) + " " + fitted(safe_line(activity), columns - taken) +
         style.paint(Tone::faint, clock);
}

std::string render_progress(std::string_view activity, std::uint64_t done, std::uint64_t total,
                            const Layout& layout) {
  constexpr std::size_t cells = 20;
  const std::uint64_t percent = total == 0 ? 0 : std::min(done, total) * 100 / total;
  const std::string line = fmt::format("{} {:>3}% {}", activity, percent, bar_of(percent, cells));
  return layout.style.paint(Tone::accent, fitted(line, layout.columns - 1));
}

}  // namespace grid::cli
