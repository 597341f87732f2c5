#include "cli/render/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/phrases.hpp"
#include "cli/render/sentence.hpp"
#include "events/json.hpp"
#include "events/quotations.hpp"
#include "events/text.hpp"

namespace grid::cli {
namespace {

constexpr std::size_t date_columns = 10;
constexpr std::size_t clock_columns = 8;
constexpr std::size_t widest_author = 16;
constexpr std::size_t narrowest_sentence = 50;

std::string date_of(const Frame& frame) {
  return local_time(frame.records.front().time).substr(0, date_columns);
}

std::string clock_of(const Frame& frame) {
  return local_time(frame.records.front().time).substr(date_columns + 1);
}

std::string change_phrase(const Difference& change) {
  if (change.before.empty()) return fmt::format("{}: {}", change.what, change.after);
  return fmt::format("{}: {} → {}", change.what, change.before,
                     change.after.empty() ? "none" : change.after);
}

std::string changes_phrase(const std::vector<Difference>& changes) {
  std::vector<std::string> parts;
  for (const Difference& change : changes) parts.push_back(brief(change_phrase(change)));
  return join(parts, " · ");
}

/// Here a run also has its number, by which `disc` knows it.
Sentence sentence_of(const Record& record, const BlobReader& read) {
  Sentence sentence = describe_event(record.event, read);
  if (const auto* started = record.event.as<RunStarted>()) {
    sentence.text += fmt::format(" as run {}", started->run);
  }
  return sentence;
}

std::string label_of(const Span& span) {
  switch (span.kind) {
    case SpanKind::run:
      return capitalised(span.name);
    case SpanKind::step: {
      const auto step = parse_enum<StepKind>(span.name, "step");
      return step ? std::string(step_phrase(*step)) : span.name;
    }
    case SpanKind::person:
      return fmt::format("Waiting for a person ({})", span.name);
    case SpanKind::queue:
      break;
  }
  return "Queued";
}

/// The sum of some spans.
struct Share {
  std::string label;
  Duration took{};
  std::size_t runs = 0;
  std::size_t priced_runs = 0;
  Money cost;

  void add(const Span& span) {
    took += span.took;
    runs += span.kind == SpanKind::run ? 1 : 0;
    priced_runs += span.cost_usd ? 1 : 0;
    cost.micros += span.cost_usd.value_or(Money{}).micros;
  }

  std::string money() const {
    if (priced_runs == 0) return runs == 0 ? "" : "cost unknown";
    return format_money(cost) + (priced_runs < runs ? " + unknown" : "");
  }
};

std::string bar_of(std::int64_t percent) {
  constexpr std::int64_t percent_per_cell = 5;
  std::string bar;
  for (auto left = percent; left > percent_per_cell / 2; left -= percent_per_cell) bar += "█";
  return bar;
}

std::string track_name(SpanKind kind) {
  switch (kind) {
    case SpanKind::run:
      return "Agents";
    case SpanKind::step:
      return "Grid's steps";
    case SpanKind::person:
      return "Waiting for a person";
    case SpanKind::queue:
      break;
  }
  return "Queued";
}

std::int64_t microseconds_of(Duration duration) {
  return std::chrono::microseconds(duration).count();
}

int track_of(SpanKind kind) {
  return static_cast<int>(kind) + 1;
}

std::string trace_event(const Span& span) {
  std::vector<std::string> facts = {R"("start":)" + json_string(format_time(span.start))};
  if (span.run != 0) facts.push_back(fmt::format(R"("run":{})", span.run));
  if (span.cost_usd) facts.push_back(R"("cost":)" + json_string(format_money(*span.cost_usd)));
  return fmt::format(
      R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
      json_string(label_of(span)), name_of(span.kind), span.card, track_of(span.kind),
      microseconds_of(span.start.time_since_epoch()), microseconds_of(span.took), join(facts, ","));
}

std::string trace_name(std::string_view what, CardId card, int track, std::string_view name) {
  return fmt::format(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"ts":0,"args":{{"name":{}}}}})",
                     what, card, track, json_string(name));
}

}  // namespace

Chronicle::Chronicle(const Timeline& timeline, const Layout& layout)
    : timeline_(timeline), layout_(layout), read_(reader_of(timeline.quotations)) {
  for (const Frame& frame : timeline.frames) {
    command_columns_ = std::max(command_columns_, width_of(safe_line(frame.command)));
    for (const Record& record : frame.records) {
      seq_columns_ = std::max(seq_columns_, std::to_string(record.seq).size());
      author_columns_ = std::max(author_columns_, width_of(author_name(record.author)));
    }
  }
  author_columns_ = std::min(author_columns_, widest_author);
  is_narrow_ = seq_columns_ + no_heading().size() + narrowest_sentence > layout.columns;
}

std::string Chronicle::heading(std::string_view clock, const Author* author,
                               std::string_view command) const {
  const Style style = layout_.style;
  const std::string name = author == nullptr ? "" : fitted(author_name(*author), author_columns_);
  const auto cell = [&](Tone tone, std::string_view text, std::size_t columns) {
    if (is_narrow_) return text.empty() ? "" : style.paint(tone, text) + "  ";
    if (columns == 0) return std::string();
    return style.paint(tone, text) + std::string(columns - width_of(text) + 2, ' ');
  };
  const bool is_person = author != nullptr && author->kind == AuthorKind::person;
  return cell(Tone::faint, clock, clock_columns) +
         cell(is_person ? Tone::strong : Tone::faint, name, author_columns_) +
         cell(Tone::accent, normal_name(safe_line(command)), command_columns_);
}

std::string Chronicle::row(std::string_view seq, const std::string& head, const Cell& mark,
                           const Cell& words) const {
  const Style style = layout_.style;
  const std::size_t number_columns = seq_columns_ + 2;
  std::string lines = is_narrow_ && !head.empty() ? std::string(trim(head)) + "\n" : "";
  std::string start = std::string(number_columns - seq.size(), ' ') +
                      style.paint(Tone::faint, seq) + "  " + (is_narrow_ ? "" : head) +
                      style.paint(mark.tone, mark.text) + " ";
  const std::string margin(number_columns + 2 + no_heading().size() + width_of(mark.text) + 1, ' ');
  const std::size_t room = layout_.columns - std::min(layout_.columns, margin.size());
  for (const std::string& line : wrapped(words.text, room)) {
    lines += std::exchange(start, margin) + style.paint(words.tone, line) + "\n";
  }
  return lines;
}

std::string Chronicle::event_rows(const Record& record, const std::string& head) const {
  constexpr std::size_t most_points = 5;
  Sentence sentence = sentence_of(record, read_);
  if (contains(timeline_.card.subcards, record.card)) {
    sentence.text = fmt::format("#{} {}", record.card, sentence.text);
  }
  std::vector<std::string> points = std::exchange(sentence.points, {});
  if (points.size() > most_points + 1) {
    points[most_points] = fmt::format("and {} more", points.size() - most_points);
    points.resize(most_points + 1);
  }
  const Tone tone = sentence.mood == Mood::bookkeeping ? Tone::faint : Tone::plain;
  std::string text =
      row(std::to_string(record.seq), head, mark_of(sentence.mood), {line_of(sentence), tone});
  for (const std::string& point : points) text += row("", no_heading(), {"  -"}, {brief(point)});
  return text;
}

std::string Chronicle::render(const Frame& frame) const {
  std::string text;
  if (frame.heartbeats > 0) {
    text += row("", no_heading(), {"⋮", Tone::faint},
                {counted(frame.heartbeats, "heartbeat"), Tone::faint});
  }
  const Author* last = nullptr;
  for (const Record& record : frame.records) {
    std::string head = no_heading();
    if (last == nullptr) {
      head = heading(clock_of(frame), &record.author, frame.command);
    } else if (*last != record.author) {  // What the rules add to someone's command.
      head = heading(is_narrow_ ? clock_of(frame) : "", &record.author, "");
    }
    last = &record.author;
    text += event_rows(record, head);
  }
  // Everything about a card is new when it is filed.
  if (frame.changes.empty() || is_one_of<CardFiled>(frame.records.front().event)) return text;
  return text +
         row("", no_heading(), {"↳", Tone::accent}, {changes_phrase(frame.changes), Tone::accent});
}

std::string Chronicle::render_all() const {
  std::string text;
  std::string date;
  for (const Frame& frame : timeline_.frames) {
    if (std::exchange(date, date_of(frame)) != date_of(frame)) {
      text += layout_.style.paint(Tone::faint, date) + "\n";
    }
    text += render(frame);
  }
  return text;
}

std::string render_records(const LogPage& page, const Layout& layout) {
  Timeline timeline{.quotations = page.quotations};
  const Record* last = nullptr;
  for (const Record& record : page.records) {
    if (last == nullptr || last->batch_first != record.batch_first) timeline.frames.emplace_back();
    timeline.frames.back().records.push_back(record);
    last = &record;
  }
  return Chronicle(timeline, layout).render_all();
}

std::string render_spending(const std::vector<Span>& spans, const Layout& layout) {
  constexpr std::size_t columns_for_bars = 86;
  if (spans.empty()) return "No time or money has gone into it.\n";
  std::vector<Share> shares;
  Share total{"Total"};
  for (const Span& span : spans) {
    const std::string label = label_of(span);
    const auto share = std::find_if(shares.begin(), shares.end(),
                                    [&](const Share& known) { return known.label == label; });
    (share == shares.end() ? shares.emplace_back(Share{label}) : *share).add(span);
    total.add(span);
  }
  std::stable_sort(shares.begin(), shares.end(),
                   [](const Share& a, const Share& b) { return a.took > b.took; });

  std::vector<Row> rows;
  const auto add_row = [&](const Share& share, Tone tone, const std::string& percent,
                           const std::string& bar) {
    const std::string runs = share.runs == 0 ? "" : ", " + counted(share.runs, "run");
    rows.push_back({{share.label + runs, tone},
                    {format_duration(share.took), tone},
                    {percent, Tone::faint},
                    {layout.columns >= columns_for_bars ? bar : "", Tone::accent},
                    {share.money(), tone}});
  };
  const Duration whole = std::max(total.took, Duration{1});
  for (const Share& share : shares) {
    const std::int64_t percent = (share.took * 100 + whole / 2) / whole;
    add_row(share, Tone::plain, fmt::format("{:>3}%", percent), bar_of(percent));
  }
  add_row(total, Tone::strong, "", "");
  return layout.style.paint(Tone::strong, "Time and money") + "\n" +
         indented(render_table(std::move(rows), layout.style), "  ");
}

std::string render_trace(const Timeline& timeline) {
  const CardView& card = timeline.card;
  std::vector<std::string> events = {
      trace_name("process_name", card.id, 0, fmt::format("#{} {}", card.id, card.title))};
  const auto name_tracks = [&](CardId id) {
    for (const SpanKind kind : {SpanKind::run, SpanKind::step, SpanKind::person, SpanKind::queue}) {
      events.push_back(trace_name("thread_name", id, track_of(kind), track_name(kind)));
    }
  };
  name_tracks(card.id);
  for (const CardId id : card.subcards) {
    events.push_back(trace_name("process_name", id, 0, fmt::format("Subcard #{}", id)));
    name_tracks(id);
  }
  for (const Span& span : timeline.spans) events.push_back(trace_event(span));
  return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + join(events, ",\n") + "\n]}\n";
}

}  // namespace grid::cli
