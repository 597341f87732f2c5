#include "cli/render/reports.hpp"

#include <fmt/core.h>

#include "cli/render/table.hpp"
#include "events/text.hpp"

namespace grid::cli {
namespace {

std::string delivery_plan(const Briefing& briefing) {
  if (briefing.delivery == Delivery::branch) return "branch (you merge it yourself)";
  return fmt::format("merge (into {}; nothing is pushed)", briefing.base_ref);
}

std::string account_of(const Briefing& briefing) {
  if (briefing.account.empty()) return "none";
  if (briefing.paid_by.empty()) return briefing.account;
  return fmt::format("{}, paid by {}", briefing.account, briefing.paid_by);
}

Tone tone_in_diff(std::string_view line) {
  if (line.starts_with("diff ") || line.starts_with("+++ ") || line.starts_with("--- ")) {
    return Tone::strong;
  }
  if (line.starts_with("@@")) return Tone::accent;
  if (line.starts_with('+')) return Tone::good;
  return line.starts_with('-') ? Tone::bad : Tone::plain;
}

}  // namespace

std::string render_briefing(const Briefing& briefing, Style style) {
  std::vector<Row> rows;
  const auto add = [&](std::string label, const std::string& value) {
    if (!value.empty()) rows.push_back({{std::move(label), Tone::faint}, {value}});
  };
  add("Project", fmt::format("{} ({})", briefing.project, briefing.root));
  add("Base", briefing.base_ref);
  add("Delivery", delivery_plan(briefing));
  add("Tests", briefing.test_command.empty() ? "none" : briefing.test_command);
  add("Set-up", briefing.setup_command);
  add("Model", briefing.model);
  add("Account", account_of(briefing));

  std::string text = render_table(rows, style);
  if (!briefing.notices.empty()) text += "\n";
  for (const std::string& notice : briefing.notices) {
    const std::string lines = indented(printable(notice), "  ");
    text += fmt::format("{} {}\n", style.paint(Tone::attention, "!"), trim(lines));
  }
  return text;
}

std::string render_server(const ServerStatus& status) {
  if (!status.running) return "The daemon is not running.\n";
  return fmt::format("The daemon is running: pid {}, version {}, {}, {}.\n", status.pid,
                     safe_line(status.version), counted(status.seq.value_or(0), "event"),
                     counted(status.live_runs, "live run"));
}

std::string render_settings(const std::vector<SettingView>& settings, Style style) {
  std::vector<Row> rows;
  rows.reserve(settings.size());
  for (const SettingView& setting : settings) {
    rows.push_back({{setting.key, Tone::accent}, {setting.value}, {setting.source, Tone::faint}});
  }
  return render_table(std::move(rows), style);
}

std::string render_diff(std::string_view diff, Style style) {
  const std::string safe = printable(diff);
  std::string text;
  for (const std::string_view line : lines_of(safe)) {
    text += style.paint(tone_in_diff(line), line) + "\n";
  }
  return text;
}

}  // namespace grid::cli
