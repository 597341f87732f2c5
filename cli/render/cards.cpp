#include "cli/render/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/render/phrases.hpp"
#include "cli/render/table.hpp"
#include "events/json.hpp"
#include "events/text.hpp"

namespace grid::cli {
namespace {

std::string number_of(const CardView& card) {
  return fmt::format("#{}", card.id);
}

/// Where it stands within its stage.
Cell state_of(const CardView& card) {
  if (card.deleted) return {"deleted", Tone::faint};
  if (card.resolution) {
    const bool is_done = card.resolution == Resolution::done;
    return {std::string(name_of(*card.resolution)), is_done ? Tone::good : Tone::faint};
  }
  if (card.waiting) {
    return {fmt::format("needs you ({})", name_of(card.waiting->kind)), Tone::attention};
  }
  if (!card.problem.empty()) return {"has a problem", Tone::bad};
  return {card.activity.empty() && card.running ? "running" : card.activity, Tone::faint};
}

void add_outcome(Facts& facts, const CardView& card) {
  if (const auto& landed = card.delivered) {
    facts.add("Delivery", delivery_phrase(landed->delivery, landed->target, landed->commit));
  } else {
    facts.add("Branch", card.branch);
  }
  if (const auto& found = card.verification) {
    facts.add("Checks", verification_phrase(found->status, found->confidence, found->tests));
  }
  const bool is_partial = card.cost_usd && card.cost_is_partial;
  facts.add("Cost", cost_phrase(card.cost_usd) + (is_partial ? ", plus runs of unknown cost" : ""));
}

std::string findings(std::string_view heading, const std::vector<GapView>& gaps, Style style) {
  if (gaps.empty()) return "";
  std::string text = "\n" + style.paint(Tone::strong, heading) + "\n";
  for (const GapView& gap : gaps) {
    const std::string finding = printable(finding_phrase(gap.file, gap.line, gap.reason));
    text += "  - " + std::string(trim(indented(finding, "    "))) + "\n";
  }
  return text;
}

std::string question_of(const WaitingView& waiting) {
  std::string text = indented(printable(trim(waiting.message)), "  ");
  for (const std::string& option : waiting.options) text += "    - " + safe_line(option) + "\n";
  return text;
}

std::string ways_on(const WaitingView& waiting, Style style) {
  std::string text;
  for (const std::string& command : waiting.commands) {
    text += "    " + style.paint(Tone::accent, safe_line(command)) + "\n";
  }
  return text;
}

std::string waiting_section(const WaitingView& waiting, Style style) {
  const std::string heading = fmt::format("Waiting for you: {}", checkpoint_phrase(waiting.kind));
  return "\n" + style.paint(Tone::attention, heading) + "\n" + question_of(waiting) +
         ways_on(waiting, style);
}

std::string needs_section(const std::vector<CardView>& cards, Style style) {
  std::string text;
  for (const CardView& card : cards) {
    if (!card.waiting && card.problem.empty()) continue;
    std::string entry = headline(card, style);
    if (card.waiting) {
      constexpr std::size_t longest_message = 400;  // The card's own status has all of it.
      WaitingView waiting = *card.waiting;
      waiting.message = shorten(waiting.message, longest_message);
      entry += fmt::format(" · {}\n", checkpoint_phrase(waiting.kind)) + question_of(waiting) +
               ways_on(waiting, style);
    } else {
      entry += "\n" + indented(printable(card.problem), "  ");
    }
    text += indented(entry, "  ") + "\n";
  }
  return text.empty() ? "" : style.paint(Tone::attention, "Needs you") + "\n" + text;
}

std::string under_way_section(const std::vector<CardView>& cards, Style style) {
  std::vector<Row> rows;
  for (const CardView& card : cards) {
    if (!is_under_way(card)) continue;
    rows.push_back(
        {{number_of(card), Tone::accent}, {card.title}, {stage_name(card.stage)}, state_of(card)});
  }
  if (rows.empty()) return "";
  return style.paint(Tone::strong, "Under way") + "\n" + indented(render_table(rows, style), "  ") +
         "\n";
}

std::string counts_line(const std::vector<CardView>& cards) {
  std::map<Stage, std::size_t> counts;
  for (const CardView& card : cards) ++counts[card.stage];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [stage, count] : counts) {
    parts.push_back(fmt::format("{} in {}", count, stage_name(stage)));
  }
  return fmt::format("{}: {}\n", counted(cards.size(), "open card"), join(parts, ", "));
}

}  // namespace

std::string headline(const CardView& card, Style style) {
  return style.paint(Tone::accent, number_of(card)) + " " +
         style.paint(Tone::strong, safe_line(card.title));
}

bool is_under_way(const CardView& card) {
  return card.running || (!card.waiting && !card.activity.empty());
}

std::string render_card(const CardView& card, Style style) {
  Facts facts;
  facts.add("Stage", stage_name(card.stage));
  const Cell state = state_of(card);
  facts.add("State", state.text, state.tone == Tone::faint ? Tone::plain : state.tone);
  facts.add("Problem", card.problem, Tone::bad);
  facts.add("Project", card.project);
  facts.add("Type", card.type);
  facts.add("Difficulty", std::string(name_of(card.difficulty)));
  if (card.mission) facts.add("Mission", card.mission->id);
  if (const auto& origin = card.origin) {
    facts.add("Fork of", fmt::format("#{} as of event {}", origin->card, origin->seq));
  }
  if (card.tasks_total > 0) {
    facts.add("Tasks", fmt::format("{} of {} ticked", card.tasks_done, card.tasks_total));
  }
  if (card.stage != Stage::inbox || card.cost_usd) add_outcome(facts, card);
  facts.add("Worktree", card.worktree);
  facts.add("File", card.path);

  std::string text = headline(card, style) + "\n" + facts.render({style});
  if (card.body && !trim(*card.body).empty()) text += "\n" + printable(trim(*card.body)) + "\n";
  if (card.verification) {
    text += findings("Gaps", card.verification->gaps, style);
    text += findings("Warnings", card.verification->warnings, style);
  }
  if (card.waiting) text += waiting_section(*card.waiting, style);
  return text;
}

std::string render_card_list(const std::vector<CardView>& cards, Style style) {
  if (cards.empty()) return "No cards.\n";
  const bool spans_projects = std::any_of(cards.begin(), cards.end(), [&](const CardView& card) {
    return card.project != cards.front().project;
  });
  std::vector<Row> rows;
  rows.reserve(cards.size());
  for (const CardView& card : cards) {
    rows.push_back({{number_of(card), Tone::accent},
                    {spans_projects ? card.project : ""},
                    {stage_name(card.stage)},
                    {card.type, Tone::faint},
                    {card.title},
                    state_of(card)});
  }
  return render_table(std::move(rows), style);
}

std::string render_board(const std::vector<CardView>& cards, Style style) {
  if (cards.empty()) return "No open cards. Start something with: gridctl run \"GOAL\"\n";
  return needs_section(cards, style) + under_way_section(cards, style) + counts_line(cards);
}

std::string render_change(std::string_view done, const CardView& card, Style style) {
  const std::string text =
      fmt::format("{} {} {}\n", style.paint(Tone::good, "✓"), done, headline(card, style));
  if (card.deleted) {
    const std::string undo = fmt::format("gridctl card restore {}", card.id);
    return text + "  Its history stays. Bring it back with: " + style.paint(Tone::accent, undo) +
           "\n";
  }
  if (card.resolution) return text + fmt::format("  Closed as {}.\n", name_of(*card.resolution));
  if (card.waiting) return text + waiting_section(*card.waiting, style);
  const bool is_idle = card.stage == Stage::inbox;
  const std::string command = is_idle ? fmt::format("gridctl card move {} prepare", card.id)
                                      : fmt::format("gridctl watch {}", card.id);
  return text + fmt::format("  It is in {}. {} it with: {}\n", stage_name(card.stage),
                            is_idle ? "Start" : "Follow", style.paint(Tone::accent, command));
}

std::string render_summary(const CardView& card, Style style) {
  Cell result{"· In " + stage_name(card.stage) + ":"};
  if (card.resolution == Resolution::done) {
    result = {"✓ Done:", Tone::good};
  } else if (card.resolution) {
    result = {fmt::format("✗ {}:", capitalised(name_of(*card.resolution))), Tone::bad};
  } else if (card.waiting) {
    result = {"! Paused in " + stage_name(card.stage) + ":", Tone::attention};
  }
  Facts facts;
  add_outcome(facts, card);
  const std::string text = style.paint(result.tone, result.text) + " " + headline(card, style) +
                           "\n" + facts.render({style});
  return card.waiting ? text + waiting_section(*card.waiting, style) : text;
}

std::string json_list(const std::vector<CardView>& cards) {
  std::vector<std::string> documents;
  documents.reserve(cards.size());
  for (const CardView& card : cards) documents.push_back(to_json(card));
  return "[" + join(documents, ",") + "]";
}

std::string with_member(std::string object, std::string_view key, std::string_view value) {
  object.insert(object.size() - 1, fmt::format(",{}:{}", json_string(key), value));
  return object;
}

}  // namespace grid::cli
