#include "effects/cards/evidence.hpp"

#include <fmt/core.h>

#include "effects/cards/markdown.hpp"
#include "events/support/text.hpp"

namespace grid::markdown {
namespace {

/// A forge takes a body of a bounded size.
std::string fenced_items(const std::vector<std::string>& items, std::size_t most) {
  constexpr std::size_t longest_item = 300;
  std::vector<std::string> lines;
  for (const std::string& item : items) lines.push_back(shorten(one_line(item), longest_item));
  if (lines.size() > most) {
    lines.resize(most);
    lines.emplace_back("… and more");
  }
  return fenced(join(lines, "\n"), "text");
}

}  // namespace

std::string evidence_section(const VerificationView& found) {
  constexpr std::size_t most_items = 20;
  std::vector<EvidenceList> lists = list_evidence(found);
  EvidenceList gaps{"Open gaps"};
  for (const GapView& gap : found.gaps) {
    if (std::string item = describe_excuse(gap); !contains(gaps.items, item))
      gaps.items.push_back(std::move(item));
  }
  if (!gaps.items.empty()) lists.insert(lists.begin(), std::move(gaps));

  std::string text = fmt::format("## Evidence\nGrid checked commit {}: {}.\n",
                                 short_commit(found.commit), describe_evidence(found));
  for (const EvidenceList& list : lists)
    text += fmt::format("\n{}:\n{}", list.heading, fenced_items(list.items, most_items));
  return text;
}

std::string unfixed_section(const std::vector<FindingView>& findings) {
  const EvidenceList list = list_unfixed(findings);
  if (list.items.empty()) return "";
  return fmt::format("## {}\n{}", list.heading, fenced_items(list.items, list.items.size()));
}

}  // namespace grid::markdown
