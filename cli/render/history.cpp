#include "cli/render/history.hpp"

#include <fmt/core.h>

#include <dtl/dtl.hpp>
#include <sstream>

#include "cli/render/cards.hpp"
#include "cli/render/evidence.hpp"
#include "cli/render/sentence.hpp"
#include "cli/render/timeline.hpp"
#include "events/quotations.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string person_phrase(const Author& author) {
  const std::string name = author_name(author);
  return author.email.empty() ? name : fmt::format("{} <{}>", name, author.email);
}

std::string approval_phrase(const Attribution& found) {
  if (!found.approver) return "not yet";
  const bool is_automatic = found.approver->kind == AuthorKind::engine;
  return fmt::format("{} {} at {}{}", short_commit(found.approved_commit),
                     is_automatic ? "automatically" : "by " + person_phrase(*found.approver),
                     local_time(found.approved_at),
                     found.is_override ? ", overriding the checks" : "");
}

std::string check_phrase(const Box<VerificationView>& found) {
  if (!found) return "not yet";
  return short_commit(found->commit) + ": " + verification_phrase(*found);
}

std::string render_attribution(const Attribution& found, const Layout& layout) {
  const Style style = layout.style;
  const std::string head = style.paint(Tone::attention, safe_line(short_commit(found.commit))) +
                           " " + style.paint(Tone::strong, safe_line(found.subject)) + "\n";
  if (found.card == 0) return head + style.paint(Tone::faint, "  No card made it.") + "\n";
  Facts facts;
  facts.add("Card", fmt::format("#{} {}", found.card, found.title));
  if (found.asked_by) facts.add("Asked by", person_phrase(*found.asked_by));
  if (found.run != 0) {
    facts.add("Written in", fmt::format("run {} ({}, account {})", found.run,
                                        model_phrase(found.model), found.account));
  }
  facts.add("Checked", check_phrase(found.verification));
  facts.add("Approved", approval_phrase(found), found.is_override ? Tone::attention : Tone::plain);
  facts.add("Delivered", found.landed.empty() ? "no" : "in " + short_commit(found.landed));
  return head + facts.render(layout);
}

Facts run_facts(const Disc& disc) {
  Facts facts;
  facts.add("Account", disc.account);
  facts.add("Model", fmt::format("{}, {} effort", model_phrase(disc.model), name_of(disc.effort)));
  facts.add("Chosen by", disc.reason);
  if (disc.answered_by != disc.model) facts.add("Answered by", disc.answered_by);
  if (disc.conversation != 0 && disc.conversation != disc.run) {
    facts.add("Continues", fmt::format("the conversation of run {}", disc.conversation));
  }
  facts.add("Started", local_time(disc.started));
  if (disc.ending) {
    facts.add("Outcome",
              fmt::format("{} after {}", ending_phrase(*disc.ending),
                          format_duration(disc.ended - disc.started)),
              disc.ending == Ending::reported ? Tone::good : Tone::bad);
    facts.add("Because", shorten(one_line(disc.detail), 300));
    facts.add("Cost", cost_phrase(disc.cost_usd));
  } else {
    facts.add("Outcome", "still running");
  }
  if (const Tokens& tokens = disc.tokens; tokens != Tokens{}) {
    facts.add("Tokens", fmt::format("{} in ({} cached), {} out", tokens.input, tokens.cached_input,
                                    tokens.output));
  }
  std::vector<std::string> commits;
  for (const std::string& commit : disc.commits) commits.push_back(short_commit(commit));
  facts.add("Commits", join(commits, ", "));
  return facts;
}

/// Both sides in words, or as data where the words would be the same.
std::string render_sides(const Divergence& found, std::string_view other, const Layout& layout) {
  const BlobReader read = reader_of(found.quotations);
  const auto words = [&](const Box<Record>& record) {
    return record ? line_of(describe_event(record->event, read)) : "nothing";
  };
  const bool read_alike = words(found.recorded) == words(found.replayed);
  const auto side = [&](std::string_view label, const Box<Record>& record) {
    const std::string text = record && read_alike ? to_json(*record, read) : words(record);
    return "  " + layout.style.paint(Tone::strong, label) + "\n" + paragraph(text, "    ", layout);
  };
  if (!found.recorded && !found.replayed) return "";
  return side("What happened", found.recorded) + side(other, found.replayed);
}

std::vector<std::string> owned_lines(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

}  // namespace

std::string render_why(const Explanation& why, const Layout& layout) {
  const Style style = layout.style;
  std::string text = headline(why.card, style) + "\n";
  for (const std::string& sentence : why.sentences) text += paragraph(sentence, "  ", layout);
  if (!why.causes.records.empty()) {
    text += "\n" + style.paint(Tone::strong, "What led here") + "\n";
    text += indented(render_records(why.causes, {style, layout.columns - 2}), "  ");
  }
  if (why.commands.empty()) return text;
  const bool needs_nobody = is_under_way(why.card) && why.card.stage != Stage::inbox;
  text += "\n" + style.paint(Tone::strong, needs_nobody ? "To follow it" : "To move it on") + "\n";
  for (const std::string& command : why.commands) {
    text += "  " + style.paint(Tone::accent, safe_line(command)) + "\n";
  }
  return text;
}

std::string render_state(const Explanation& why, Style style) {
  CardView card = why.card;
  // Its commands would act on the present.
  if (card.waiting) card.waiting->commands.clear();
  for (WaitingView& waiting : card.checkpoints) waiting.commands.clear();
  return style.paint(Tone::strong, fmt::format("After event {}:", why.seq)) + " " +
         render_card(card, style) + "\n" + style.paint(Tone::strong, "The engine wanted next:") +
         " " + safe_line(why.wanted) + "\n";
}

std::string render_blame(const Blame& blame, const Layout& layout) {
  std::vector<std::string> entries;
  for (const Attribution& found : blame.commits)
    entries.push_back(render_attribution(found, layout));
  return join(entries, "\n");
}

std::string render_section(std::string_view heading, std::string_view text, Style style) {
  if (trim(text).empty()) return "";
  return "\n" + style.paint(Tone::accent, fmt::format("── {} ──", heading)) + "\n" +
         indented(printable(text), "");
}

std::string render_disc(const Disc& disc, const Layout& layout) {
  const Style style = layout.style;
  const std::string title =
      fmt::format("Run {}: the {} of #{}", disc.run, name_of(disc.role), disc.card);
  return style.paint(Tone::strong, title) + "\n" + run_facts(disc).render(layout) +
         render_section("Prompt", disc.prompt, style) +
         render_section("Transcript", disc.transcript, style) +
         render_section("Standard error", disc.errors, style) +
         render_section("Report", disc.report, style);
}

std::string render_check(const CheckResult& result, const std::vector<std::string>& supposed,
                         const Layout& layout) {
  const std::string settings = join(supposed, " and ");
  std::string text;
  if (const auto& found = result.divergence) {
    const std::string opening = supposed.empty()
                                    ? "✗ The replay differs from the log"
                                    : "! With " + settings + ", it would first have differed";
    text =
        paragraph(fmt::format("{} at event {}: {}.", opening, found->seq, found->message), "",
                  layout) +
        render_sides(*found, supposed.empty() ? "What the rules give" : "What would have happened",
                     layout);
  } else {
    const std::string verdict = supposed.empty()
                                    ? "✓ The rules decide as the log says"
                                    : "✓ With " + settings + ", nothing would have differed";
    text = paragraph(fmt::format("{}: {}, {}.", verdict, counted(result.commands, "command"),
                                 counted(result.events, "event")),
                     "", layout);
  }
  if (result.skipped == 0) return text;
  return text + fmt::format("  Skipped {} that other rules decided.\n",
                            counted(result.skipped, "command"));
}

std::string line_diff(std::string_view before, std::string_view after) {
  dtl::Diff<std::string> diff(owned_lines(before), owned_lines(after));
  diff.onHuge();
  diff.compose();
  diff.composeUnifiedHunks();
  std::ostringstream hunks;
  diff.printUnifiedFormat(hunks);
  return hunks.str();
}

}  // namespace grid::cli
