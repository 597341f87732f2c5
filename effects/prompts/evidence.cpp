#include "effects/prompts/evidence.hpp"

#include <fmt/core.h>

#include "effects/prompts/templates.hpp"
#include "events/evidence.hpp"
#include "events/evidence_lists.hpp"
#include "events/support/text.hpp"
#include "rules/policy/roles.hpp"
#include "rules/queries/cards.hpp"

namespace grid {
namespace {

std::string name_in(const GapView& gap) {
  return name_of(GapName{gap.kind, gap.file});
}

Passage passage_of(std::string_view label, const GapView& gap, Priority priority) {
  const std::string line = gap.line == 0 ? "" : fmt::format(", at line {}", gap.line);
  return quotation(priority, "Grid's evidence",
                   fmt::format("{} `{}`{}:", label, name_in(gap), line), gap.reason);
}

Chapter findings_in(const VerificationView& found, const std::vector<GapView>& gaps) {
  Chapter chapter = essential(fmt::format("# Grid's evidence\n\nGrid checked commit {}: {}.\n\n",
                                          short_commit(found.commit), describe_evidence(found)));
  std::vector<Passage>& passages = chapter.passages;
  for (const EvidenceList& list : list_evidence(found)) {
    passages.push_back(quotation(Priority::failure, "Grid's evidence",
                                 fmt::format("{}:", list.heading), join(list.items, "\n")));
  }
  for (const GapView& gap : gaps) passages.push_back(passage_of("Gap", gap, Priority::failure));
  for (const GapView& warning : found.warnings)
    passages.push_back(passage_of("Warning", warning, Priority::change));
  if (found.evidence && !found.evidence->survivors.empty()) {
    passages.push_back(
        {Priority::failure, "Grid's evidence", "",
         "A mutant is a small fault that Grid put into the changed lines. Only the tests that "
         "fail without this change were run on it, so one that they missed is advice on where to "
         "look, and no defect by itself.\n"});
  }
  return chapter;
}

Chapter excuses_for(const std::vector<GapView>& gaps) {
  if (gaps.empty()) return {};
  Chapter chapter{fill_template("excuses", {{"example", name_in(gaps.front())}}) + "\n"};
  for (const GapView& gap : gaps) {
    chapter.passages.push_back(passage_of("Gap", gap, Priority::checkpoint));
    chapter.passages.push_back(quotation(Priority::checkpoint, "excuses",
                                         fmt::format("The author's reason for `{}`:", name_in(gap)),
                                         gap.excuse));
  }
  return chapter;
}

}  // namespace

Chapters evidence_for(const rules::Card& card, Role role, const BlobReader& read) {
  if (!rules::judges_the_work(role) || !card.progress.verification) return {};
  const VerificationView found = rules::view_of(*card.progress.verification, read);
  // Past Doing, a gap that is left is one that a person has accepted.
  const bool hears_excuses = role == Role::verifier && card.stage == Stage::doing;
  std::vector<GapView> to_decide;
  std::vector<GapView> others;
  for (const GapView& gap : found.gaps)
    (hears_excuses && !gap.excuse.empty() ? to_decide : others).push_back(gap);
  return {findings_in(found, others), excuses_for(to_decide)};
}

}  // namespace grid
