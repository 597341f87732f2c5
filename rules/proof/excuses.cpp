#include "rules/proof/excuses.hpp"

#include <array>

namespace grid::rules {
namespace {

/// An executor that removes a test cannot know which of the two gaps that will be.
bool covers(FindingKind excused, FindingKind gap) {
  constexpr std::array removals{FindingKind::tests_removed, FindingKind::tests_missing};
  return excused == gap || (contains(removals, excused) && contains(removals, gap));
}

}  // namespace

bool is_excusable(FindingKind kind) {
  using enum FindingKind;
  return contains(std::array{tests_removed, tests_missing, old_tests_fail, unproved}, kind);
}

GapName name_of_gap(const Finding& gap) {
  return {gap.kind, gap.file};
}

const Excuse* excuse_for(const Finding& gap, const std::vector<Excuse>& excuses) {
  // After a run that ended early nothing was proved, so no one gap stands for all that is lacking.
  const bool is_of_the_run = gap.kind == FindingKind::tests_missing && gap.file.empty();
  if (!is_excusable(gap.kind) || is_of_the_run) return nullptr;
  const Excuse* for_its_kind = nullptr;
  for (const Excuse& excuse : excuses) {
    if (!covers(excuse.gap.kind, gap.kind)) continue;
    if (excuse.gap.file == gap.file) return &excuse;
    if (excuse.gap.file.empty()) for_its_kind = &excuse;
  }
  return for_its_kind;
}

std::vector<Excuse> add_excuses(std::vector<Excuse> earlier, const std::vector<Excuse>& later) {
  constexpr std::ptrdiff_t most_remembered = 200;
  for (const Excuse& excuse : later) {
    std::erase_if(earlier, [&](const Excuse& other) { return other.gap == excuse.gap; });
    earlier.push_back(excuse);
  }
  if (std::ssize(earlier) > most_remembered)
    earlier.erase(earlier.begin(), earlier.end() - most_remembered);
  return earlier;
}

}  // namespace grid::rules
