// The report's part on what Grid ran to prove one change.

#include "events/evidence_lists.hpp"
#include "events/support/text.hpp"
#include "replay/audit/report/page.hpp"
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

}  // namespace grid::replay::audit
