#include "rules/proof/demand.hpp"

#include "rules/capture/words.hpp"

namespace grid::rules {
namespace {

/// A person's choice of type counts first, then the planner's word, then the goal's.
bool is_a_chore(const Card& card) {
  if (card.mission && card.mission->complexity == Complexity::trivial) return true;
  if (card.type == "feature" || card.type == "bug") return false;
  if (card.type == "chore") return true;
  return card.progress.plan ? card.progress.plan->is_chore : sounds_like_a_chore(card.title);
}

}  // namespace

ProofDemand proof_demand(const Card& card, const Card& head) {
  // A revert takes tests away, and brings back whatever was there before.
  if (card.settings().proof == ProofSetting::off || card.reverts) return ProofDemand::none;
  return is_a_chore(card) || is_a_chore(head) ? ProofDemand::old_tests : ProofDemand::new_tests;
}

bool sounds_like_a_chore(std::string_view title) {
  const std::string words = spaced(title);
  return has_phrase(words,
                    "^chore|^refactor*|^rename|^tidy|^clean up|^reformat|^bump|^upgrade|^document|"
                    "^docs|^remove unused|^remove dead|^update dependencies|^update the docs|"
                    "^update docs|^update the readme|typo|typos|docstring|docstrings") &&
         !has_phrase(words, "and add|and fix|and implement|then add|then fix");
}

}  // namespace grid::rules
