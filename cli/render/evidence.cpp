#include "cli/render/evidence.hpp"

#include <fmt/core.h>

#include "cli/render/sentence.hpp"
#include "events/evidence_lists.hpp"
#include "events/refusals.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

/// No card closes as done with a gap on anyone else's word.
constexpr std::string_view overridden = "Gaps that a person accepted";

std::string heading_of(std::string_view words, Style style) {
  return "\n" + style.paint(Tone::strong, words) + "\n";
}

std::string render_list(const EvidenceList& list, Style style) {
  if (list.items.empty()) return "";
  std::string text = heading_of(list.heading, style);
  for (const std::string& item : list.items) text += "  - " + safe_line(item) + "\n";
  return text;
}

std::string render_gaps(std::string_view heading, const std::vector<GapView>& gaps, Style style) {
  if (gaps.empty()) return "";
  std::string text = heading_of(heading, style);
  for (const GapView& gap : gaps) {
    std::string finding(trim(finding_phrase(gap.file, gap.line, gap.reason)));
    if (!gap.excuse.empty()) finding += "\nThe executor says: " + gap.excuse;
    text += "  - " + std::string(trim(indented(printable(finding), "    "))) + "\n";
  }
  return text;
}

}  // namespace

std::string verification_phrase(const VerificationView& found) {
  return fmt::format("{} ({})", describe_evidence(found),
                     status_phrase(found.status, found.confidence));
}

void add_evidence(Facts& facts, const CardView& card) {
  if (card.verification) facts.add("Evidence", verification_phrase(*card.verification));
}

std::string render_evidence(const CardView& card, Style style) {
  if (!card.verification) return "";
  const VerificationView& found = *card.verification;
  const bool is_done = card.resolution == Resolution::done;
  std::string text = render_gaps(is_done ? overridden : "Gaps", found.gaps, style);
  for (const EvidenceList& list : list_evidence(found)) text += render_list(list, style);
  return text + render_gaps("Warnings", found.warnings, style);
}

std::string render_evidence_in_short(const CardView& card, Style style) {
  constexpr std::size_t most_items = 8;
  if (!card.verification) return "";
  std::vector<EvidenceList> lists = list_evidence(*card.verification);
  const bool is_done = card.resolution == Resolution::done;
  EvidenceList& gaps = *lists.insert(lists.begin(), {is_done ? overridden : "Excuses"});
  for (const GapView& gap : card.verification->gaps) {
    if (is_done || !gap.excuse.empty()) gaps.items.push_back(describe_excuse(gap));
  }
  std::string text;
  for (EvidenceList& list : lists) {
    if (list.items.size() > most_items) {
      list.items.resize(most_items - 1);
      list.items.push_back(fmt::format("and more: gridctl card show {}", card.id));
    }
    for (std::string& item : list.items) item = brief(item);
    text += render_list(list, style);
  }
  return text;
}

std::string render_refused(const CardView& card, Style style) {
  if (card.resolution) return "";  // Nothing is left to allow.
  EvidenceList list{"The sandbox refused"};
  for (const RefusalView& refused : card.refused) {
    list.items.push_back(fmt::format(
        "{}; to allow it: {}", what_was_refused({refused.kind, refused.name}), refused.allow_with));
  }
  return render_list(list, style);
}

std::string render_unfixed(const CardView& card, Style style) {
  return render_list(list_unfixed(card.unfixed), style);
}

}  // namespace grid::cli
