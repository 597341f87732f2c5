#include <fmt/core.h>

#include "effects/cards/evidence.hpp"
#include "effects/cards/front_matter.hpp"
#include "effects/cards/markdown.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/views/texts.hpp"
#include "events/evidence.hpp"
#include "events/sentences/phrases.hpp"
#include "events/sentences/sentence.hpp"
#include "events/support/text.hpp"

namespace grid::views {
namespace {

using Lines = std::vector<std::string>;

std::string sections(std::string_view body, std::initializer_list<std::string_view> headings) {
  std::string text;
  for (const std::string_view heading : headings) {
    if (const auto part = markdown::last_section(body, heading)) {
      text += fmt::format("\n{}\n", trim(part->text));
    }
  }
  return text;
}

std::string titled(const rules::Card& card, const std::string& text) {
  return text.empty() ? "" : fmt::format("# Card {}: {}\n{}", card.id, card.title, text);
}

std::string spaced(const std::string& text) {
  return text.empty() ? text : "\n" + text;
}

std::string list_section(std::string_view heading, const Lines& items) {
  return fmt::format("\n## {}\n{}\n", heading,
                     items.empty() ? "None." : "- " + join(items, "\n- "));
}

void add_gaps(Lines& lines, const std::vector<GapView>& gaps) {
  for (const GapView& gap : gaps)
    lines.push_back(finding_phrase(gap.file, gap.line, one_line(gap.reason)));
}

std::string name_of_card(const CardView& card) {
  return fmt::format("Card {}: {}", card.id, card.title);
}

/// What the executor wrote under that heading of its review.
std::string reported_risks(std::string_view body) {
  const std::string review = sections(body, {"Review"});
  std::string risks;
  bool is_inside = false;
  for (const std::string_view line : lines_of(review)) {
    if (line.starts_with("### ")) {
      is_inside = lower_ascii(first_heading(line)) == "risks";
    } else if (is_inside) {
      risks.append(line) += ' ';
    }
  }
  return one_line(risks);
}

Lines risks_of(const CardView& card, std::string_view body) {
  Lines risks;
  if (std::string reported = reported_risks(body); !reported.empty()) risks.push_back(reported);
  if (card.verification) {
    add_gaps(risks, card.verification->gaps);
    add_gaps(risks, card.verification->warnings);
  }
  if (card.ux_gate && !card.ux_gate->passed) {
    risks.push_back("It did not pass its UX gate: " + one_line(card.ux_gate->reasons));
  }
  return risks;
}

std::string done_and_pending(const MissionView& mission, std::string_view body) {
  const CardView& head = mission.head.card;
  Lines done;
  Lines pending;
  for (const PartView& part : mission.parts) {
    (part.card.resolution == Resolution::done ? done : pending).push_back(name_of_card(part.card));
  }
  const Lines tasks = mission.parts.empty() ? markdown::task_titles(body) : Lines{};
  const std::vector<bool> ticks = markdown::outline_of(body).tasks;
  for (std::size_t i = 0; i < std::min(tasks.size(), ticks.size()); ++i) {
    (ticks[i] || head.resolution == Resolution::done ? done : pending).push_back(tasks[i]);
  }
  if (const auto& landed = head.delivered) {
    done.push_back(delivery_phrase(*landed));
  } else if (!head.branch.empty()) {
    pending.push_back("Delivering the branch " + head.branch);
  }
  return list_section("Done", done) + list_section("Pending", pending);
}

std::string output_entry(const Record& record, std::string_view output, const BlobReader& read) {
  constexpr std::size_t most_bytes = std::size_t{32} * 1024;
  const std::string what = describe_event(record.event, read, Zone::utc).text;
  std::string text = fmt::format("{} card {}: {}\n", format_time(record.time), record.card, what);
  if (output.size() > most_bytes) {
    text += fmt::format("    (all of it: gridctl log --output {})\n", record.seq);
  }
  const std::string tail = tail_of(trim(output), most_bytes);
  for (const std::string_view line : lines_of(tail)) text += fmt::format("    {}\n", line);
  return text;
}

}  // namespace

std::string plan_text(const rules::Card& card, std::string_view body) {
  return titled(card, sections(body, {"Directive", "Plan", "Tasks", "Related"}));
}

std::string summary_text(const rules::Card& card, std::string_view body, const BlobReader& read) {
  return titled(card, spaced(evidence_on(card, read)) + sections(body, {"Summary", "Review"}));
}

std::string verification_text(const rules::Card& card, std::string_view body,
                              const BlobReader& read) {
  std::string text;
  if (card.progress.verification) {
    const VerificationView found = rules::view_of(*card.progress.verification, read);
    Lines gaps;
    Lines warnings;
    add_gaps(gaps, found.gaps);
    add_gaps(warnings, found.warnings);
    text = spaced(markdown::evidence_section(found)) +
           list_section("Checks", {fmt::format("Status: {}", name_of(found.status)),
                                   fmt::format("Confidence: {:.2f}", found.confidence),
                                   fmt::format("Tests: {}", name_of(found.tests)),
                                   "Commit: " + found.commit}) +
           list_section("Gaps", gaps) + list_section("Warnings", warnings);
  }
  return titled(card, text + sections(body, {"Verification"}));
}

std::string attention_text(const MissionView& mission) {
  Lines parts;
  for (const WaitingView& waiting : mission.head.card.checkpoints) {
    std::string text = fmt::format("Card {} waits for you ({}).\n\n{}\n\n", waiting.card,
                                   name_of(waiting.kind), trim(waiting.message));
    for (const std::string& option : waiting.options) text += "- " + one_line(option) + "\n";
    if (!waiting.options.empty()) text += "\n";
    for (const std::string& command : waiting.commands) text += "    " + command + "\n";
    parts.push_back(std::move(text));
  }
  return join(parts, "\n");
}

std::string output_text(const Record& record, const BlobReader& read) {
  if (record.event.is<RunStarted>()) return output_entry(record, "", read);
  if (const auto* ended = record.event.as<RunEnded>()) {
    std::string output = ended->errors ? read(*ended->errors) : "";
    output += ended->report ? read(*ended->report) : spell_out(ended->detail, read);
    return output_entry(record, output, read);
  }
  if (const auto* ran = record.event.as<CommandRan>())
    return output_entry(record, read(ran->run.output), read);
  return "";
}

std::string handoff_text(const MissionView& mission, std::string_view body,
                         const std::vector<DecisionMade>& decisions, const BlobReader& read) {
  const CardView& card = mission.head.card;
  Lines blocked;
  for (const WaitingView& waiting : card.checkpoints) {
    blocked.push_back(fmt::format("Card {} ({}): {}", waiting.card, name_of(waiting.kind),
                                  one_line(waiting.message)));
  }
  Lines decided;
  for (const DecisionMade& made : decisions) {
    decided.push_back(fmt::format("{} — {}{}", one_line(spell_out(made.question, read)),
                                  one_line(spell_out(made.answer, read)),
                                  made.automatic ? " (by default)" : ""));
  }
  const bool has_way_on = card.waiting && !card.waiting->commands.empty();
  return fmt::format("\n{} ({}, {}%)\n", name_of_card(card), name_of(mission.status),
                     mission.percent) +
         spaced(card.verification ? markdown::evidence_section(*card.verification) : "") +
         spaced(markdown::unfixed_section(card.unfixed)) + done_and_pending(mission, body) +
         list_section("Blocked", blocked) + list_section("Decisions", decided) +
         list_section("Risks", risks_of(card, body)) +
         fmt::format("\n## Next command\n    {}\n",
                     has_way_on ? card.waiting->commands.front()
                                : fmt::format("gridctl card show {}", card.id));
}

}  // namespace grid::views
