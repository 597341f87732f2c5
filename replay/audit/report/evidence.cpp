// The report's parts on what Grid ran to prove one change, and on what its reviewer found.

#include "events/evidence.hpp"
#include "events/evidence_lists.hpp"
#include "events/support/text.hpp"
#include "replay/audit/report/page.hpp"
#include "replay/audit/report/words.hpp"
#include "rules/queries/cards.hpp"

namespace grid::replay::audit {

void put_evidence(Page& page, const Change& change) {
  if (!change.verification) return;
  const VerificationView found =
      rules::view_of(change.verification->event, page.job.reader(change.verification->seq));
  page.put("<dt>Evidence</dt><dd><p>On commit <code>{}</code>: {}.</p>", short_commit(found.commit),
           describe_evidence(found));
  EvidenceList gaps{"Gaps with which it was delivered"};
  for (const GapView& gap : found.gaps) gaps.items.push_back(describe_excuse(gap));
  std::vector<EvidenceList> lists = list_evidence(found);
  lists.insert(lists.begin(), std::move(gaps));
  for (const EvidenceList& list : lists) {
    if (list.items.empty()) continue;
    page.put("<p>{}:</p><ul>", list.heading);
    for (const std::string& item : list.items) page.put("<li>{}</li>", item);
    page.put("</ul>");
  }
  page.put("</dd>\n");
}

void put_review(Page& page, const Change& change) {
  if (change.findings.empty()) return;
  page.put("<dt>Findings</dt><dd>");
  for (const auto& one : change.findings) {
    const ReviewFinding& found = one.event;
    const BlobReader read = page.job.reader(one.seq);
    const bool is_open = found.choice != Choice::fix && found.severity != Severity::minor;
    page.put("<p>");
    page.put_badge(is_open ? Tone::warning : Tone::neutral, name_of(found.severity));
    page.put(R"( {} <span class="quiet">· {}, event {}</span></p>)",
             finding_phrase(found.file, found.line, spell_out(found.title, read)),
             in_words(found.choice), one.seq);
    page.put_quotation(spell_out(found.detail, read));
  }
  page.put("</dd>\n");
}

}  // namespace grid::replay::audit
