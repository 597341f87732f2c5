#include "cli/render/spans.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/table.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string label_of(const Span& span) {
  switch (span.kind) {
    case SpanKind::run: {
      const auto role = parse_enum<Role>(span.name, "role");
      return role ? role_name(*role) : span.name;
    }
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

/// The time in which at least one of them went on.
Duration time_covered(std::vector<Span> spans) {
  std::sort(spans.begin(), spans.end(),
            [](const Span& a, const Span& b) { return a.start < b.start; });
  Duration covered{};
  Time reached = Time::min();
  for (const Span& span : spans) {
    const Time from = std::max(reached, span.start);
    reached = std::max(from, span.start + span.took);
    covered += reached - from;
  }
  return covered;
}

/// A card that waits for the others of its mission loses no time, so the queue counts only while
/// nothing else goes on.
std::vector<Span> with_idle_time_once(const std::vector<Span>& spans) {
  std::vector<Span> kept = spans;
  std::erase_if(kept, [](const Span& span) { return span.kind == SpanKind::queue; });
  const Duration idle = time_covered(spans) - time_covered(kept);
  if (idle > Duration{}) kept.push_back({.kind = SpanKind::queue, .took = idle});
  return kept;
}

std::string share_bar(std::int64_t percent) {
  constexpr std::int64_t percent_per_cell = 5;
  return repeated("█",
                  static_cast<std::size_t>((percent + percent_per_cell / 2) / percent_per_cell));
}

constexpr std::pair<SpanKind, std::string_view> tracks[] = {
    {SpanKind::run, "Agents"},
    {SpanKind::step, "Grid's steps"},
    {SpanKind::person, "Waiting for a person"},
    {SpanKind::queue, "Queued"}};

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

std::string render_spending(const std::vector<Span>& spans, const Layout& layout) {
  constexpr std::size_t columns_for_bars = 86;
  if (spans.empty()) return "No time or money has gone into it.\n";
  std::vector<Share> shares;
  Share total{"Summed"};
  for (const Span& span : with_idle_time_once(spans)) {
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
    add_row(share, Tone::plain, fmt::format("{:>3}%", percent), share_bar(percent));
  }
  add_row(total, Tone::strong, "", "");
  add_row({"Elapsed", time_covered(spans)}, Tone::strong, "", "");
  return layout.style.paint(Tone::strong, "Time and money") + "\n" +
         indented(render_table(std::move(rows), layout.style), "  ");
}

std::string render_trace(const Timeline& timeline) {
  const CardView& card = timeline.card;
  std::vector<std::string> events;
  const auto name_card = [&](CardId id, const std::string& title) {
    events.push_back(trace_name("process_name", id, 0, title));
    for (const auto& [kind, name] : tracks) {
      events.push_back(trace_name("thread_name", id, track_of(kind), name));
    }
  };
  name_card(card.id, fmt::format("#{} {}", card.id, card.title));
  for (const CardId id : card.subcards) name_card(id, fmt::format("Subcard #{}", id));
  for (const Span& span : timeline.spans) events.push_back(trace_event(span));
  return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + join(events, ",\n") + "\n]}\n";
}

}  // namespace grid::cli
