#include "rules/policy/unwanted.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/proof/scoring.hpp"

namespace grid::rules {
namespace {

const Finding* first_of(const std::vector<Finding>& gaps, FindingKind kind) {
  const auto found =
      std::find_if(gaps.begin(), gaps.end(), [&](const Finding& gap) { return gap.kind == kind; });
  return found == gaps.end() ? nullptr : &*found;
}

/// Only a commit's message is in no file.
std::string how_to_keep(const Card& card, const Finding& gap) {
  if (gap.file.empty()) return "reword the commit";
  return fmt::format(
      "run `git config --add grid.keep {}` in your checkout, then `gridctl retry {} -m \"Keep "
      "it\"`",
      shell_quoted(gap.file), card.id);
}

}  // namespace

bool is_unwanted(FindingKind kind) {
  using enum FindingKind;
  return kind == secret || kind == junk || kind == mass_deletion;
}

Result<> require_fit_to_leave(const Card& card) {
  if (!card.progress.verification) return {};
  const std::vector<Finding>& gaps = card.progress.verification->gaps;
  if (const Finding* marker = first_of(gaps, FindingKind::conflict_marker)) {
    return refused(
        "holds_a_conflict",
        fmt::format("the work of card {} has conflict markers in {}", card.id, marker->file),
        fmt::format("resolve them in its worktree and run `gridctl recheck {0}`, or have "
                    "an agent do so with `gridctl retry {0}`",
                    card.id));
  }
  const Finding* secret = first_of(gaps, FindingKind::secret);
  if (secret == nullptr) return {};
  return refused("holds_a_secret", fmt::format("the work of card {} has a secret", card.id),
                 fmt::format("send it back to have that taken out, or if it is meant, {}",
                             how_to_keep(card, *secret)));
}

std::string advice_on_unwanted(const Card& card, const std::vector<Finding>& gaps) {
  if (const Finding* gap = first_of(gaps, FindingKind::secret)) {
    return fmt::format("Work with a secret cannot be approved. If it is meant to be public, {}.",
                       how_to_keep(card, *gap));
  }
  if (const Finding* gap = first_of(gaps, FindingKind::junk)) {
    return fmt::format("Approve to land the commit without what was left out. To have {} land, {}.",
                       gap->file, how_to_keep(card, *gap));
  }
  return first_of(gaps, FindingKind::mass_deletion) ? "Approve if the deletion is meant." : "";
}

}  // namespace grid::rules
