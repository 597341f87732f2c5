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

}  // namespace grid::rules
