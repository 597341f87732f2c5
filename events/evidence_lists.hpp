#pragma once
// What every summary of checked work lists, under the same headings.

#include "events/schema/rpc.hpp"

namespace grid {

struct EvidenceList {
  std::string_view heading;
  std::vector<std::string> items;  // One line each, which may hold anyone's text.
};

/// The evidence in a sentence, or else what the tests came to.
std::string describe_evidence(const VerificationView& found);

/// The tests by name, surviving mutants, excused gaps and what was not shown. None is empty.
std::vector<EvidenceList> list_evidence(const VerificationView& found);

/// Those findings, and what became of each.
EvidenceList list_unfixed(const std::vector<FindingView>& findings);

/// Its name, and the executor's reason if it gave one.
std::string describe_excuse(const GapView& gap);

DeliveryView delivery_view(const WorkDelivered& delivered);

}  // namespace grid
