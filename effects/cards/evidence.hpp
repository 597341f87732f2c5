#pragma once
// Grid's evidence as Markdown. What anyone else wrote stands in code fences, and so stays text.

#include "events/evidence_lists.hpp"

namespace grid::markdown {

/// "## Evidence", with the open gaps by name. No command's output is in it.
std::string evidence_section(const VerificationView& found);

/// The major and critical findings that were not fixed. Empty if there is none.
std::string unfixed_section(const std::vector<FindingView>& findings);

}  // namespace grid::markdown
