#include "rules/proof/excuses.hpp"

#include <array>

namespace grid::rules {

bool is_excusable(FindingKind kind) {
  using enum FindingKind;
  return contains(std::array{tests_removed, tests_missing, old_tests_fail, unproved}, kind);
}

GapName name_of_gap(const Finding& gap) {
  return {gap.kind, gap.file};
}

const Excuse* excuse_for(const Finding& gap, const std::vector<Excuse>& excuses) {
  if (!is_excusable(gap.kind)) return nullptr;
  const Excuse* for_its_kind = nullptr;
  for (const Excuse& excuse : excuses) {
    if (excuse.gap == name_of_gap(gap)) return &excuse;
    if (excuse.gap == GapName{gap.kind}) for_its_kind = &excuse;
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
