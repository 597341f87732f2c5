#include "cli/render/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/render/evidence.hpp"
#include "cli/render/table.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string link_to(CardId card) {
  return card == 0 ? "" : fmt::format("#{}", card);
}

/// Of a guided card, and the person's to take.
bool is_a_step(const WaitingView& waiting) {
  return waiting.subject == Subject::step;
}

void add_kind(Facts& facts, const CardView& card) {
  facts.add("Project", card.project);
  facts.add("Type", card.type);
  facts.add("Difficulty", fmt::format("{}{}", name_of(card.difficulty),
                                      card.difficulty_is_suggested ? " (suggested)" : ""));
  if (card.overrides) facts.add("Overrides", options_phrase(*card.overrides));
  if (!card.mission) return;
  facts.add("Mission", card.mission->id);
  facts.add("Route", route_phrase(*card.mission));
}

bool has_work_to_land(const CardView& card) {
  const std::vector<ProjectBranchView>& others = card.project_branches;
  return card.may_land ||
         (card.resolution &&
          std::any_of(others.begin(), others.end(), [](const auto& one) { return one.may_land; }));
}

void add_links(Facts& facts, const CardView& card) {
  if (card.parent != card.attempt_of) facts.add("Masterplan", link_to(card.parent));
  facts.add("Attempt at", link_to(card.attempt_of));
  if (card.wave != 0) facts.add("Wave", std::to_string(card.wave));
  if (!card.attempts.empty()) {
    const std::string chosen =
        card.chosen_attempt == 0 ? "" : fmt::format(" (#{} is chosen)", card.chosen_attempt);
    facts.add("Attempts", cards_phrase(card.attempts) + chosen);
  }
  if (card.subcards.size() > card.attempts.size()) {
    facts.add("Subcards",
              fmt::format("{} ({} open)", cards_phrase(card.subcards), card.open_subcards));
  }
  std::vector<CardId> closed_blockers = card.blocked_by;
  std::erase_if(closed_blockers, [&](CardId id) { return contains(card.open_blockers, id); });
  facts.add("Blocked by", cards_phrase(card.open_blockers));
  facts.add("Came after", cards_phrase(closed_blockers));
  facts.add("Run of", link_to(card.run_of));
  facts.add("Follows up", link_to(card.follows));
  facts.add("Reverts", link_to(card.reverts));
  if (const auto& origin = card.origin) {
    facts.add("Fork of", fmt::format("#{} as of event {}", origin->card, origin->seq));
  }
}

void add_schedule(Facts& facts, const ScheduleView& fires) {
  facts.add("Fires", schedule_phrase(fires.schedule));
  if (fires.next_at != Time{}) facts.add("Next", local_time(fires.next_at));
  facts.add("On overlap", std::string(name_of(fires.schedule.on_overlap)));
  if (fires.queued > 0) facts.add("Queued", counted(fires.queued, "firing"));
  if (fires.run_count == 0) return;
  facts.add("Runs",
            fmt::format("{}, the last at {}", fires.run_count, local_time(fires.last_run_at)));
}

std::string project_branch_phrase(const ProjectBranchView& branch) {
  std::string state =
      branch.stage == Stage::closed ? "Nothing was delivered" : "In " + stage_name(branch.stage);
  if (branch.delivered) state = delivery_phrase(*branch.delivered);
  return fmt::format("{} (#{})", state, branch.card);
}

void add_outcome(Facts& facts, const CardView& card) {
  add_evidence(facts, card);
  if (const auto& landed = card.delivered) {
    facts.add("Delivery", delivery_phrase(*landed));
  } else {
    facts.add("Branch", card.branch);
  }
  for (const ProjectBranchView& branch : card.project_branches)
    facts.add("In " + branch.project, project_branch_phrase(branch));
  facts.add("Commit message", card.commit_message.substr(0, card.commit_message.find('\n')));
  if (card.pull_request) facts.add("Pull request", pull_request_phrase(*card.pull_request));
  facts.add("Deployed", short_commit(card.deployed));
  if (const auto& gate = card.ux_gate) {
    facts.add("UX gate", ux_phrase(gate->threshold, gate->score),
              gate->passed ? Tone::good : Tone::bad);
  }
  facts.add("Refinement", link_to(card.refinement));
  const bool is_partial = card.cost_usd && card.cost_is_partial;
  facts.add("Cost", cost_phrase(card.cost_usd) + (is_partial ? ", plus runs of unknown cost" : ""));
}

std::string findings_section(const CardView& card, Style style) {
  if (card.findings.empty()) return "";
  std::string text = "\n" + style.paint(Tone::strong, "Findings") + "\n";
  for (const FindingView& found : card.findings) {
    const Tone tone = found.choice == Choice::fix ? Tone::attention : Tone::faint;
    text += fmt::format("  {:>2}  {}  {}  {}\n", found.number,
                        style.paint(tone, padded(name_of(found.choice), 5)),
                        style.paint(found.severity == Severity::critical ? Tone::bad : Tone::plain,
                                    padded(name_of(found.severity), 8)),
                        safe_line(finding_phrase(found.file, found.line, found.title)));
    if (found.follow_up != 0) text += fmt::format("        Left to #{}.\n", found.follow_up);
    text += indented(printable(trim(found.detail)), "        ");
  }
  if (card.stage != Stage::review) return text;
  return text +
         "  Choose otherwise with --finding N=fix|later|drop, on approve or request-changes.\n";
}

std::string ux_section(const CardView& card, Style style) {
  if (!card.ux_gate || trim(card.ux_gate->reasons).empty()) return "";
  return "\n" + style.paint(Tone::strong, "The UX auditor's reasons") + "\n" +
         indented(printable(trim(card.ux_gate->reasons)), "  ");
}

std::string drift_section(const CardView& card, Style style) {
  if (card.drift.empty()) return "";
  std::string text = "\n" + style.paint(Tone::strong, "Drift from the approved plan") + "\n";
  for (const std::string& line : card.drift) {
    text +=
        "  " + style.paint(line.starts_with('+') ? Tone::good : Tone::bad, safe_line(line)) + "\n";
  }
  return text;
}

std::string checkpoint_section(const CardView& card, const WaitingView& waiting, Style style) {
  const bool is_a_subcards = contains(card.subcards, waiting.card);
  const std::string whose = is_a_subcards ? " on subcard " + link_to(waiting.card) : "";
  const std::string heading = fmt::format("Waiting for you{}: {}", whose, waiting_phrase(waiting));
  std::string text = "\n" + style.paint(Tone::attention, heading) + "\n" +
                     indented(printable(trim(waiting.message)), "  ");
  for (const std::string& option : waiting.options) {
    const char* mark = option == waiting.default_answer ? " (default)" : "";
    text += "    - " + safe_line(option) + mark + "\n";
  }
  for (const std::string& command : ways_on(card, waiting)) {
    text += "    " + style.paint(Tone::accent, safe_line(command)) + "\n";
  }
  return text;
}

struct Advice {
  std::string words;
  std::string command;  // After "gridctl".
};

Advice advice_in_inbox(const CardView& card) {
  const auto on_it = [&](std::string_view verb) { return fmt::format("{} {}", verb, card.id); };
  if (card.idea) return {"It is in the backlog. Put it on the board with", on_it("card promote")};
  if (const auto& fires = card.fires) {
    return {fmt::format("It fires {}. Fire it now with", schedule_phrase(fires->schedule)),
            on_it("card fire")};
  }
  if (card.parent != 0) {
    return {"It is in Inbox, and starts with its masterplan",
            fmt::format("card start {}", card.parent)};
  }
  if (card.blocked) {
    return {fmt::format("It is in Inbox, blocked by {}. Queue it with",
                        cards_phrase(card.open_blockers)),
            on_it("card start")};
  }
  return {"It is in Inbox. Start it with", on_it("card start")};
}

Advice advice_when_closed(const CardView& card) {
  const auto on_it = [&](std::string_view verb) { return fmt::format("{} {}", verb, card.id); };
  if (!is_done(card)) return {"See why with", on_it("why")};
  if (has_work_to_land(card)) return {"Merge it into its base with", on_it("land")};
  if (card.refinement != 0) {
    return {fmt::format("#{} refines it. Follow that with", card.refinement),
            fmt::format("watch {}", card.refinement)};
  }
  if (card.delivered && !card.delivered->is_empty)
    return {"See what changed with", on_it("card diff")};
  return {"Read its result with", on_it("card show")};
}

Advice advice_for(const CardView& card) {
  if (card.deleted) {
    const std::string others =
        card.subcards.empty() ? "" : counted(card.subcards.size(), "subcard") + " went with it. ";
    return {others + "Its history stays. Bring it back with",
            fmt::format("card restore {}", card.id)};
  }
  if (card.resolution) return advice_when_closed(card);
  if (card.stage == Stage::inbox) return advice_in_inbox(card);
  std::string held = card.activity.starts_with("queued ") ? ", " + card.activity : "";
  if (card.blocked) held = ", blocked by " + cards_phrase(card.open_blockers);
  return {fmt::format("It is in {}{}. Follow it with", stage_name(card.stage), held),
          fmt::format("watch {}", card.id)};
}

std::string advice_line(const Advice& advice, Style style) {
  return fmt::format("{}: {}\n", safe_line(advice.words),
                     style.paint(Tone::accent, "gridctl " + advice.command));
}

}  // namespace

std::string number_of(const CardView& card) {
  return fmt::format("#{}", card.id);
}

std::string headline(CardId card, std::string_view title, Style style) {
  return style.paint(Tone::accent, fmt::format("#{}", card)) + " " +
         style.paint(Tone::strong, safe_line(title));
}

std::string headline(const CardView& card, Style style) {
  return headline(card.id, card.title, style);
}

Cell state_of(const CardView& card) {
  if (card.deleted) return {"deleted", Tone::faint};
  if (card.resolution) {
    return {std::string(name_of(*card.resolution)), is_done(card) ? Tone::good : Tone::faint};
  }
  if (card.waiting && is_a_step(*card.waiting)) return {"your turn", Tone::attention};
  if (card.waiting) {
    return {fmt::format("needs you ({})", name_of(card.waiting->kind)), Tone::attention};
  }
  if (!card.problem.empty()) return {"has a problem", Tone::bad};
  if (card.fires) return {"fires " + schedule_phrase(card.fires->schedule), Tone::faint};
  if (card.blocked && !card.running)
    return {"blocked by " + cards_phrase(card.open_blockers), Tone::faint};
  return {card.activity.empty() && card.running ? "running" : card.activity, Tone::faint};
}

std::string_view waiting_phrase(const WaitingView& waiting) {
  return checkpoint_phrase(waiting.kind, waiting.subject);
}

std::vector<std::string> ways_on(const CardView& card, const WaitingView& waiting) {
  std::vector<std::string> commands = waiting.commands;
  if (is_a_step(waiting) && !card.body) {
    commands.insert(commands.begin(), fmt::format("gridctl card show {}", waiting.card));
  }
  return commands;
}

bool is_under_way(const CardView& card) {
  return card.running || (!card.waiting && !card.activity.empty());
}

std::string render_excerpt(std::string_view text, const Layout& layout) {
  constexpr std::size_t most_characters = 240;
  return paragraph(shorten(safe_line(text), most_characters), "    ", layout);
}

std::string render_commands(const std::vector<std::string>& commands, const Layout& layout) {
  const std::size_t room = std::min<std::size_t>(layout.columns, 120);
  std::string text;
  std::string line;
  for (const std::string& command : commands) {
    const std::string next = "    " + safe_line(command);
    if (!line.empty() && width_of(line + next) > room)
      text += layout.style.paint(Tone::accent, std::exchange(line, {})) + "\n";
    line += next;
  }
  return line.empty() ? text : text + layout.style.paint(Tone::accent, line) + "\n";
}

std::string render_waiting(const CardView& card, Style style) {
  constexpr std::size_t most = 5;
  if (!card.waiting) return "";
  std::string text = checkpoint_section(card, *card.waiting, style);
  for (std::size_t i = 1; i < std::min(card.checkpoints.size(), most); ++i) {
    text += checkpoint_section(card, card.checkpoints[i], style);
  }
  if (card.checkpoints.size() <= most) return text;
  return text + fmt::format("\n{} more wait: gridctl card list --waiting\n",
                            card.checkpoints.size() - most);
}

std::string render_next_step(const CardView& card, Style style) {
  return advice_line(advice_for(card), style);
}

std::string render_card(const CardView& card, Style style) {
  Facts facts;
  facts.add("Stage", card.idea ? "Backlog" : stage_name(card.stage));
  if (card.resolution || card.deleted || card.waiting || is_under_way(card)) {
    const Cell state = state_of(card);
    facts.add("State", state.text, state.tone == Tone::faint ? Tone::plain : state.tone);
  }
  facts.add("Problem", card.problem, Tone::bad);
  add_kind(facts, card);
  add_links(facts, card);
  if (card.fires) add_schedule(facts, *card.fires);
  if (card.tasks_total > 0) {
    facts.add(card.type == "guided" ? "Steps" : "Tasks",
              fmt::format("{} of {} ticked", card.tasks_done, card.tasks_total));
  }
  if (card.stage != Stage::inbox || card.cost_usd != Money{}) add_outcome(facts, card);
  if (const auto& context = card.context; context && !card.resolution) {
    facts.add("Context", context_phrase(*context),
              context->level == ContextLevel::normal ? Tone::plain : Tone::attention);
    facts.add("Left out", join(context->left_out, "; "));
  }
  facts.add("Worktree", card.worktree);
  facts.add("File", card.path);
  for (const std::string& path : card.attachments) facts.add("Attached", path);

  std::string text = headline(card, style) + "\n" + facts.render({style});
  if (card.body && !trim(*card.body).empty()) text += "\n" + printable(trim(*card.body)) + "\n";
  return text + render_evidence(card, style) + render_refused(card, style) +
         ux_section(card, style) + drift_section(card, style) + findings_section(card, style) +
         render_waiting(card, style) +
         (has_work_to_land(card) ? "\n" + render_next_step(card, style) : "");
}

void CardTable::add(const CardView& card) {
  rows_.push_back({{number_of(card), Tone::accent},
                   {card.project},
                   {card.idea ? "Backlog" : stage_name(card.stage)},
                   {card.type, Tone::faint},
                   {card.title},
                   state_of(card)});
}

std::string CardTable::render(Style style) && {
  constexpr std::size_t project = 1;
  if (rows_.empty()) return "No cards.\n";
  const bool spans_projects = std::any_of(rows_.begin(), rows_.end(), [&](const Row& row) {
    return row[project].text != rows_.front()[project].text;
  });
  if (!spans_projects) {
    for (Row& row : rows_) row[project].text.clear();
  }
  return render_table(std::move(rows_), style);
}

std::string render_card_list(const std::vector<CardView>& cards, Style style) {
  CardTable table;
  for (const CardView& card : cards) table.add(card);
  return std::move(table).render(style);
}

std::string render_change(std::string_view done, const CardView& card, Style style) {
  const std::string text =
      fmt::format("{} {} {}\n", style.paint(Tone::good, "✓"), done, headline(card, style));
  if (card.waiting && !card.resolution) return text + render_waiting(card, style);
  Advice advice = advice_for(card);
  if (card.resolution && !card.deleted) {
    // Whoever has just closed it knows why.
    if (!is_done(card) && card.parent == 0)
      advice = {"Reopen it with", fmt::format("card move {} inbox", card.id)};
    advice.words = fmt::format("Closed as {}. {}", name_of(*card.resolution), advice.words);
  }
  return text + "  " + advice_line(advice, style);
}

std::string render_summary(const CardView& card, Style style) {
  Cell result{"· In " + stage_name(card.stage) + ":"};
  const bool misses_gate = misses_ux_gate(card);
  if (is_done(card) && misses_gate) {
    result = {"! Done, but below its UX gate:", Tone::attention};
  } else if (is_done(card)) {
    result = {"✓ Done:", Tone::good};
  } else if (card.resolution) {
    result = {fmt::format("✗ {}:", capitalised(name_of(*card.resolution))), Tone::bad};
  } else if (card.waiting) {
    result = {"! Paused in " + stage_name(card.stage) + ":", Tone::attention};
  }
  Facts facts;
  add_outcome(facts, card);
  const std::string text = style.paint(result.tone, result.text) + " " + headline(card, style) +
                           "\n" + facts.render({style}) + render_evidence_in_short(card, style) +
                           render_refused(card, style);
  if (!card.waiting) {
    return text + (misses_gate ? ux_section(card, style) : "") + render_unfixed(card, style) +
           "\n" + render_next_step(card, style);
  }
  return text + drift_section(card, style) + findings_section(card, style) +
         render_waiting(card, style);
}

}  // namespace grid::cli
