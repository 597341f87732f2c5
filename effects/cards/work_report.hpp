#pragma once
// An executor's report, read for what it has and not for the form of its headings.

#include "effects/cards/markdown.hpp"

namespace grid::markdown {

struct WorkReport {
  /// What stands under each of the four headings, if it is there.
  std::optional<std::string> summary, changes, how_to_verify, risks;
  std::vector<Part> others;  // Its other "##" sections.

  bool is_whole() const { return summary && changes && how_to_verify && risks; }
  /// The others, and then the four under "## Review", or else under "## Summary".
  std::vector<Part> sections(bool as_review) const;
};

/// Headings count at any level, and by their usual other names. With no summary, the opening
/// words are that.
WorkReport read_work_report(std::string_view prose);

}  // namespace grid::markdown
