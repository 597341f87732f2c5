#include "cli/render/mission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/cards.hpp"
#include "cli/render/evidence.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/task_tree.hpp"
#include "events/evidence.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

constexpr std::size_t bar_cells = 20;

Duration runtime_of(const MissionView& mission, Time now) {
  if (mission.started == Time{}) return {};
  const Time end = mission.ended == Time{} ? now : mission.ended;
  return std::max(end - mission.started, Duration{});
}

std::string whole_seconds(Duration duration) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
  return seconds.count() == 0 ? "0s" : format_duration(seconds);
}

/// "$0.42 of $5.00"
Cell cost_of(const MissionView& mission) {
  const CardView& card = mission.head.card;
  Cell cost{cost_phrase(card.cost_usd, card.cost_is_partial)};
  if (!mission.budget_usd || mission.budget_usd->micros == 0) return cost;
  cost.text += " of " + format_money(*mission.budget_usd);
  cost.tone = spending_tone(card.cost_usd.value_or(Money{}), *mission.budget_usd);
  return cost;
}

std::string wave_phrase(const MissionView& mission) {
  return mission.wave == 0 ? "" : fmt::format(" · wave {} of {}", mission.wave, mission.waves);
}

std::string estimate_of(const MissionView& mission) {
  using namespace std::chrono;
  if (mission.remaining <= Duration{} || mission.head.card.resolution) return "";
  const Duration left = mission.remaining < 1min ? ceil<seconds>(mission.remaining)
                                                 : seconds(round<minutes>(mission.remaining));
  return "about " + format_duration(left);
}

/// What matters most comes first, since its end may be cut off.
Line progress_line(const MissionView& mission, std::size_t columns) {
  const Cell cost = cost_of(mission);
  const std::string estimate = estimate_of(mission);
  return {{bar_of(mission.percent, std::min(bar_cells, columns / 5)), Tone::accent},
          {fmt::format(" {}% · ", mission.percent)},
          {mission.head.card.cost_usd ? cost.text : "cost " + cost.text, cost.tone},
          {wave_phrase(mission), Tone::faint},
          {estimate.empty() ? "" : " · " + estimate + " left", Tone::faint}};
}

Cell status_of(const MissionView& mission) {
  const CardView& card = mission.head.card;
  const std::string name(name_of(mission.status));
  if (mission.status == MissionStatus::complete) return {name, Tone::good};
  if (card.resolution) return {fmt::format("closed as {}", name_of(*card.resolution)), Tone::bad};
  if (mission.status == MissionStatus::checkpoint) return {"waiting for you", Tone::attention};
  if (mission.status == MissionStatus::stopped) return {name, Tone::attention};
  return {card.activity.empty() || card.activity == name ? name : name + ": " + card.activity};
}

Facts facts_of(const MissionView& mission, Time now) {
  const CardView& card = mission.head.card;
  Facts facts;
  if (card.mission) facts.add("Mission", card.mission->id);
  const Cell status = status_of(mission);
  facts.add("Status", status.text, status.tone);
  if (card.mission) facts.add("Route", route_phrase(*card.mission));
  facts.add("Progress", fmt::format("{} {}%{}", bar_of(mission.percent, bar_cells), mission.percent,
                                    wave_phrase(mission)));
  if (mission.started != Time{}) facts.add("Runtime", whole_seconds(runtime_of(mission, now)));
  facts.add("Remaining", estimate_of(mission));
  const Cell cost = cost_of(mission);
  facts.add("Cost", cost.text, cost.tone);
  add_evidence(facts, card);
  facts.add("Commits", std::to_string(mission.commits));
  if (card.running && mission.last_heartbeat != Time{}) {
    facts.add("Heartbeat", whole_seconds(std::max(now - mission.last_heartbeat, {})) + " ago");
  }
  if (card.context && !card.resolution) facts.add("Context", context_phrase(*card.context));
  return facts;
}

/// Each with its mark.
std::vector<std::pair<Cell, std::string>> tally_of(const MissionView& mission) {
  const auto sign = [](bool is_good) {
    return is_good ? Cell{"✓", Tone::good} : Cell{"✗", Tone::bad};
  };
  const CardView& card = mission.head.card;
  std::vector<std::pair<Cell, std::string>> tally;
  if (const std::size_t parts = mission.parts.size(); parts > 0) {
    std::size_t done = 0;
    for (const PartView& part : mission.parts) done += is_done(part.card) ? 1 : 0;
    tally.emplace_back(sign(done == parts),
                       fmt::format("{} of {} done", done, counted(parts, "subcard")));
  }
  tally.emplace_back(mission.commits > 0 ? sign(true) : Cell{"·"},
                     counted(mission.commits, "commit"));
  const TestResult tests = card.verification ? card.verification->tests : TestResult::none;
  const bool is_unsure = tests == TestResult::none || tests == TestResult::flaky ||
                         tests == TestResult::known_failures;
  tally.emplace_back(is_unsure ? Cell{"!", Tone::attention} : sign(tests == TestResult::passed),
                     card.verification ? describe(tests) : "no tests were run");
  return tally;
}

std::string boxed(const Cell& title, const std::vector<Line>& rows, const Layout& layout) {
  constexpr std::size_t widest = 44;
  constexpr std::size_t frame = 4;
  const std::size_t room = std::clamp(layout.columns, frame + 1, widest + frame) - frame;
  const auto paint = [&](const std::string& text) { return layout.style.paint(title.tone, text); };
  const std::string rule = repeated("═", room + 2);
  const auto row = [&](const Line& line) {
    const std::string padding(room - width_of(painted(line, room, {})), ' ');
    return paint("║") + " " + painted(line, room, layout.style) + padding + " " + paint("║") + "\n";
  };
  std::string text = paint("╔" + rule + "╗") + "\n" + row({title}) + paint("╠" + rule + "╣") + "\n";
  for (const Line& line : rows) text += row(line);
  return text + paint("╚" + rule + "╝") + "\n";
}

}  // namespace

std::string render_mission(const MissionView& mission, const Layout& layout, Time now) {
  constexpr std::size_t most_rows = 60;
  const CardView& card = mission.head.card;
  std::string text = headline(card, layout.style) + "\n" + facts_of(mission, now).render(layout);
  const std::vector<Line> tree = task_tree(mission, most_rows, "◐");
  if (!tree.empty()) text += "\n";
  for (const Line& line : tree) {
    text += "  " + painted(line, std::max<std::size_t>(layout.columns, 3) - 2, layout.style) + "\n";
  }
  return text + render_unfixed(card, layout.style) + render_waiting(card, layout.style);
}

std::string render_panel(const MissionView& mission, const Layout& layout, std::size_t rows,
                         Time now) {
  constexpr std::size_t fixed_rows = 3;  // A blank one, the activity and the progress.
  const CardView& card = mission.head.card;
  const Duration elapsed = runtime_of(mission, now);
  std::string activity = card.activity.empty() ? "Working" : capitalised(card.activity);
  // The subcards that a masterplan waits for stand right under it.
  if (card.open_subcards > 0) activity = activity.substr(0, activity.find(':'));
  if (card.waiting && !card.running) activity = "Waiting for you";
  std::string spinner = render_spinner(activity, elapsed, layout.columns, layout.style);
  if (rows < fixed_rows || layout.columns < 12) return spinner;

  std::vector<Line> lines = task_tree(mission, rows - fixed_rows, spinner_frame(elapsed));
  lines.push_back(progress_line(mission, layout.columns));
  std::string text = "\n" + spinner;
  for (const Line& line : lines) text += "\n  " + painted(line, layout.columns - 3, layout.style);
  return text;
}

std::string render_closing(const MissionView& mission, const Layout& layout) {
  const CardView& card = mission.head.card;
  if (!card.resolution) return "";
  Cell title{"Mission complete", Tone::good};
  if (misses_ux_gate(card)) title = {"Mission below its UX gate", Tone::attention};
  if (!is_done(card)) title = {fmt::format("Mission {}", name_of(*card.resolution)), Tone::bad};
  title.text += " after " + whole_seconds(runtime_of(mission, mission.started));

  std::vector<std::string> words;
  std::vector<Line> rows;
  for (const auto& [mark, text] : tally_of(mission)) {
    words.push_back(text);
    rows.push_back({mark, {" " + capitalised(text)}});
  }
  if (layout.columns == Layout::endless) return title.text + ": " + join(words, ", ") + "\n";
  return boxed(title, rows, layout);
}

}  // namespace grid::cli
