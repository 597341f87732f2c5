#include "events/evidence_lists.hpp"

#include "events/evidence.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

std::string_view fate_of(Choice choice) {
  switch (choice) {
    case Choice::fix:
      return "still to be fixed";
    case Choice::later:
      return "left to a follow-up card";
    case Choice::drop:
      break;
  }
  return "dropped";
}

}  // namespace

std::string describe_evidence(const VerificationView& found) {
  return found.evidence ? found.evidence->summary : std::string(describe(found.tests));
}

std::vector<EvidenceList> list_evidence(const VerificationView& found) {
  const EvidenceView evidence = found.evidence.value_or(EvidenceView{});
  std::vector<std::string> survivors;
  for (const SurvivorView& survivor : evidence.survivors)
    survivors.push_back(finding_phrase(survivor.file, survivor.line, survivor.change));
  std::vector<std::string> excused;
  for (const GapView& gap : found.excused) {
    if (std::string item = describe_excuse(gap); !contains(excused, item))
      excused.push_back(std::move(item));
  }
  std::vector<EvidenceList> lists{{"Tests that prove the change", evidence.proving_tests},
                                  {"Tests that fail on the base too", evidence.failing_on_base},
                                  {"Flaky tests", evidence.flaky_tests},
                                  {"Tests that the plan let change", evidence.changed_by_plan},
                                  {"Mutants that the proving tests missed", std::move(survivors)},
                                  {"Gaps that the verifier excused", std::move(excused)},
                                  {"Not shown", evidence.not_shown}};
  std::erase_if(lists, [](const EvidenceList& list) { return list.items.empty(); });
  for (EvidenceList& list : lists) {
    for (std::string& item : list.items) item = one_line(item);
  }
  return lists;
}

EvidenceList list_unfixed(const std::vector<FindingView>& findings) {
  EvidenceList list{"Findings that were not fixed"};
  for (const FindingView& found : findings) {
    const std::string lead =
        std::string(name_of(found.severity)) + ", " + std::string(fate_of(found.choice));
    list.items.push_back(lead + ": " +
                         one_line(finding_phrase(found.file, found.line, found.title)));
  }
  return list;
}

DeliveryView delivery_view(const WorkDelivered& delivered) {
  const bool is_empty = !delivered.base.empty() && delivered.approved == delivered.base;
  return {delivered.delivery, delivered.target, delivered.landed, is_empty, delivered.tested};
}

std::string describe_excuse(const GapView& gap) {
  const std::string name = name_of(GapName{gap.kind, gap.file});
  return gap.excuse.empty() ? name : name + ", for which the executor says: " + gap.excuse;
}

}  // namespace grid
