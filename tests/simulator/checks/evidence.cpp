#include "tests/simulator/checks/evidence.hpp"

#include "tests/simulator/checks/violation.hpp"

namespace grid::test {

void Proofs::take(const rules::Card& card, const Record& record) {
  Cases& cases = cards_[card.id];
  const bool by_person = record.author.kind == AuthorKind::person;
  cases.masterplan = card.parent;
  record.event.visit(Match{
      [&](const StepEnded& ended) { cases.has_just_checked = ended.kind == StepKind::check; },
      [&](const WorkChecked& checked) { take_check(card, checked.verification); },
      [&](const WorkReported& reported) {
        for (const Excuse& excuse : reported.excuses) cases.excuses.push_back(excuse.gap);
      },
      [&](const WorkJudged& judged) {
        Case& known = cases.by_commit[cases.last_checked];
        expect(judged.is_override == by_person, promise::evidence, card.id,
               "a verdict names the wrong kind of author");
        known.is_passed = judged.verdict == Verdict::pass;
        for (const GapName& gap : judged.accepted) {
          expect(contains(cases.excuses, gap) || contains(cases.excuses, GapName{gap.kind}),
                 promise::evidence, card.id, "an excuse is accepted that nobody gave");
          known.accepted.push_back(gap);
        }
      },
      [&](const WorkSquashed& squashed) {
        cases.by_commit[squashed.commit] = cases.by_commit[squashed.approved];
        if (cases.last_checked == squashed.approved) cases.last_checked = squashed.commit;
      },
      [&](const WorkApproved& approval) {
        cases.by_commit[approval.commit].is_approved_by_a_person = by_person;
      },
      [&](const StepStarted& step) {
        if (step.kind == StepKind::deliver) expect_fit_to_land(card, cases.by_commit[step.commit]);
      },
      [](const auto& /*event*/) {},
  });
}

/// Any other `work.checked` only restates the last, so it may make no gap go away.
void Proofs::take_check(const rules::Card& card, const Verification& found) {
  Cases& cases = cards_[card.id];
  if (!std::exchange(cases.has_just_checked, false)) return;
  cases.last_checked = found.commit;
  Case& known = cases.by_commit[found.commit];
  known.has_evidence = found.proof.has_value();
  known.gaps.clear();
  for (const Finding& gap : found.gaps) known.gaps.push_back({gap.kind, gap.file});
  for (const Finding& gap : found.excused) {
    const GapName name{gap.kind, gap.file};
    if (!is_accepted_in_a_subcard(card, name)) known.gaps.push_back(name);
  }
}

bool Proofs::is_accepted_in_a_subcard(const rules::Card& card, const GapName& gap) {
  if (!card.has_parts()) return false;
  for (const auto& [id, cases] : cards_) {
    if (cases.masterplan != card.head()) continue;
    for (const auto& [commit, known] : cases.by_commit) {
      if (contains(known.accepted, gap)) return true;
    }
  }
  return false;
}

void Proofs::expect_fit_to_land(const rules::Card& card, const Case& known) {
  const auto require = [&](bool holds, const char* otherwise) {
    expect(holds, promise::evidence, card.id, otherwise);
  };
  require(known.has_evidence, "a commit is delivered on which nothing was run");
  if (known.is_approved_by_a_person) return;
  for (const GapName& gap : known.gaps)
    require(contains(known.accepted, gap), "a commit is delivered with a gap that nobody excused");
  // A subcard's work is judged as a part of its masterplan's.
  require(known.is_passed || card.is_part() || card.settings().skips_verification,
          "a commit is delivered that neither a person nor the verifier has passed");
}

}  // namespace grid::test
