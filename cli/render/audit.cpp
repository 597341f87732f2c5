#include "cli/render/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/sentence.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

Mood mood_of(Health health) {
  if (health == Health::ok) return Mood::good;
  return health == Health::warning ? Mood::attention : Mood::bad;
}

/// `text` after a start that is `columns` wide, and wrapped in line with itself.
std::string hanging(const std::string& start, std::size_t columns, std::string_view text,
                    const Layout& layout) {
  return start + std::string(trim(paragraph(text, std::string(columns, ' '), layout))) + "\n";
}

std::string marked(Mood mood, std::string_view text, const Layout& layout) {
  const Cell mark = mark_of(mood);
  return hanging(layout.style.paint(mark.tone, mark.text) + " ", 2, text, layout);
}

}  // namespace

std::string render_verified(const Verified& verified, const Layout& layout) {
  const bool is_export = !verified.fingerprint.empty();
  Facts facts;
  const std::string part =
      verified.partial ? fmt::format(" of {}: the export is partial", verified.size) : "";
  facts.add("Events", std::to_string(verified.events) + part);
  const std::string erased =
      verified.erased == 0 ? "" : fmt::format(", {} erased", verified.erased);
  facts.add("Texts", std::to_string(verified.texts) + erased);
  facts.add("Root", hex(verified.root));
  facts.add("Signed by", verified.fingerprint + (verified.signer_checked ? ", the given key" : ""));
  if (verified.extends_seal) {
    facts.add("Extends", "the seal of " + counted(*verified.extends_seal, "event"));
  }
  std::string text =
      marked(Mood::good, is_export ? "The export is as it was signed." : "The log is whole.",
             layout) +
      facts.render(layout);
  if (!is_export || verified.signer_checked) return text;
  return text + marked(Mood::attention,
                       "The signer was not checked, and anyone can sign with a key of their own. "
                       "Pass --key with the output of `gridctl audit key`.",
                       layout);
}

std::string render_redaction(const Redaction& redaction, const Layout& layout) {
  std::vector<std::string> cards;
  for (const CardId card : redaction.cards) cards.push_back(fmt::format("#{}", card));
  std::string text =
      marked(Mood::good,
             fmt::format("Erased {}{}. Event {} records it.", counted(redaction.texts, "text"),
                         cards.empty() ? "" : " of " + join(cards, ", "), redaction.seq),
             layout);
  if (redaction.out_of_reach.empty()) return text;
  text += marked(Mood::attention, "Out of Grid's reach, so see to these yourself:", layout);
  for (const std::string& place : redaction.out_of_reach) text += hanging("  - ", 4, place, layout);
  return text;
}

std::string render_checkup(const Checkup& checkup, const Layout& layout) {
  constexpr std::size_t narrowest_message = 40;
  std::size_t widest = 0;
  for (const Diagnosis& found : checkup.checks) {
    widest = std::max(widest, width_of(safe_line(found.subject)));
  }
  const bool is_narrow = widest + 4 + narrowest_message > layout.columns;
  const std::size_t margin = is_narrow ? 4 : widest + 4;
  std::string text;
  for (const Diagnosis& found : checkup.checks) {
    const Cell mark = mark_of(mood_of(found.health));
    const std::string subject = safe_line(found.subject);
    const std::string start = layout.style.paint(mark.tone, mark.text) + " " +
                              (is_narrow ? subject + "\n    " : padded(subject, widest + 2));
    text += hanging(start, margin, found.message + "\n" + found.hint, layout);
  }
  return text;
}

std::string render_tried(const Tried& tried, Style style) {
  const Cell mark = mark_of(mood_of(tried.health));
  std::string text =
      fmt::format("{} {}\n", style.paint(mark.tone, mark.text), safe_line(tried.message));
  if (!tried.output.empty()) text += indented(printable(tried.output) + "\n", "    ");
  for (const std::string& hint : tried.hints) text += "  " + safe_line(hint) + "\n";
  return text;
}

std::string render_repair(const Repair& repair, Style style) {
  if (!repair.repaired) {
    return fmt::format("{} The log is whole, with {}. Nothing was changed.\n",
                       style.paint(Tone::good, "✓"), counted(repair.kept, "event"));
  }
  Facts facts;
  const std::string until =
      repair.last_kept == Time{} ? "" : ", up to " + local_time(repair.last_kept);
  facts.add("Kept", counted(repair.kept, "event") + until);
  const std::string events =
      repair.lost_events ? counted(*repair.lost_events, "event") : "an unknown number of events";
  facts.add("Lost", events + " and " + counted(repair.lost_texts, "text"), Tone::attention);
  facts.add("Damaged copy", repair.aside);
  return style.paint(Tone::good, "✓") + " The log is repaired.\n" + facts.render({style});
}

}  // namespace grid::cli
