// A verification as people and programs are shown it.

#include "events/evidence.hpp"
#include "events/support/text.hpp"
#include "rules/proof/excuses.hpp"
#include "rules/queries/cards.hpp"

namespace grid::rules {
namespace {

std::vector<GapView> gap_views(const std::vector<Finding>& findings,
                               const std::vector<Excuse>& excuses, const BlobReader& read) {
  std::vector<GapView> views;
  for (const Finding& found : findings) {
    const Excuse* excuse = excuse_for(found, excuses);
    views.push_back({found.kind, found.file, found.line, spell_out(found.reason, read),
                     excuse == nullptr ? "" : spell_out(excuse->reason, read),
                     found.reason.quote ? read(*found.reason.quote) : ""});
  }
  return views;
}

std::vector<std::string> names_in(const TestNames& tests, const BlobReader& read) {
  const std::string text = spell_out(tests.names, read);
  const std::vector<std::string_view> lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

EvidenceView evidence_of(const Verification& found, const BlobReader& read) {
  const Proof& proof = *found.proof;
  EvidenceView view{.summary = describe_evidence(found),
                    .runners = proof.runners,
                    .tests_passed = proof.passed,
                    .base_tests_passed = proof.base_passed,
                    .proving_tests = names_in(proof.proving, read),
                    .flaky_tests = names_in(proof.flaky, read),
                    .failing_on_base = names_in(proof.failing_on_base, read),
                    .changed_by_plan = proof.changed_by_plan,
                    .mutants_caught = proof.mutants_caught,
                    .mutants_tried = proof.mutants_tried};
  for (const Survivor& survivor : proof.survivors)
    view.survivors.push_back({survivor.file, survivor.line, spell_out(survivor.change, read)});
  for (const Omission omission : proof.not_shown) view.not_shown.emplace_back(describe(omission));
  return view;
}

}  // namespace

VerificationView view_of(const Verification& found, const BlobReader& read) {
  VerificationView view{.status = found.status,
                        .confidence = found.confidence,
                        .gaps = gap_views(found.gaps, found.excuses, read),
                        .warnings = gap_views(found.warnings, {}, read),
                        .tests = found.tests,
                        .commit = found.commit,
                        .excused = gap_views(found.excused, found.excuses, read)};
  if (found.proof) view.evidence = evidence_of(found, read);
  return view;
}

}  // namespace grid::rules
