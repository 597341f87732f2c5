#include "cli/render/reports.hpp"

#include <fmt/core.h>

#include "cli/render/cards.hpp"
#include "cli/render/table.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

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

std::string branch_phrase(const BranchView& branch) {
  std::vector<std::string> parts;
  if (branch.merged) parts.push_back("merged into " + branch.base);
  if (branch.ahead > 0) parts.push_back(fmt::format("{} ahead", branch.ahead));
  if (branch.behind > 0) parts.push_back(fmt::format("{} behind {}", branch.behind, branch.base));
  if (parts.empty()) parts.push_back("level with " + branch.base);
  if (branch.dirty) parts.emplace_back("uncommitted changes");
  return join(parts, ", ");
}

}  // namespace

std::string render_branches(const std::vector<BranchView>& branches, Style style) {
  std::vector<Row> rows;
  for (const BranchView& branch : branches) {
    rows.push_back({{fmt::format("#{}", branch.card), Tone::accent},
                    {stage_name(branch.stage)},
                    {branch.branch},
                    {branch_phrase(branch), Tone::faint},
                    {branch.pull_request}});
  }
  return render_table(std::move(rows), style);
}

std::string render_branch(const BranchView& branch, Style style) {
  Facts facts;
  facts.add("Stage", stage_name(branch.stage));
  facts.add("Branch", branch.branch);
  facts.add("Base", branch.base);
  facts.add("State", branch_phrase(branch));
  facts.add("Worktree", branch.worktree);
  facts.add("Pull request", branch.pull_request);
  return headline(branch.card, branch.title, style) + "\n" + facts.render({style});
}

std::string overlap_phrase(const SimilarCard& card) {
  return card.files.empty() ? "the same files" : shorten(safe_line(join(card.files, ", ")), 120);
}

std::string render_suggestions(const Suggestions& guesses, Style style) {
  Facts facts;
  facts.add("Project", guesses.project);
  facts.add("Type", guesses.type);
  if (guesses.difficulty) facts.add("Difficulty", std::string(name_of(*guesses.difficulty)));
  if (guesses.start_now) facts.add("Start", *guesses.start_now ? "now" : "later");
  for (const SimilarCard& card : guesses.duplicates) {
    facts.add("Asked before", fmt::format("#{} {}", card.id, card.title));
  }
  for (const SimilarCard& card : guesses.overlaps) {
    facts.add("Overlaps", fmt::format("#{} {} ({})", card.id, card.title, overlap_phrase(card)));
  }
  const std::string text = facts.render({style});
  if (text.empty()) return "That text suggests nothing.\n";
  return style.paint(Tone::strong, "Suggested") + "\n" + text;
}

std::string render_briefing(const Briefing& briefing, Style style) {
  std::vector<Row> rows;
  const auto add = [&](std::string label, const std::string& value) {
    if (!value.empty()) rows.push_back({{std::move(label), Tone::faint}, {value}});
  };
  add("Project", fmt::format("{} ({})", briefing.project, briefing.root));
  add("Base", briefing.base_ref);
  add("Delivery", fmt::format("{} ({})", name_of(briefing.delivery),
                              delivery_promise(briefing.delivery, briefing.base_ref)));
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
