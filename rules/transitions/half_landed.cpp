#include "rules/transitions/half_landed.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"

namespace grid::rules {

std::string describe_half_landed(Decision& decision) {
  if (!decision.card().spans_projects()) return {};
  std::vector<CardId> cards = head_of(decision).project_branches;
  cards.insert(cards.begin(), decision.card().head());
  std::vector<std::string> landed;
  std::vector<std::string> lacking;
  for (const CardId id : cards) {
    const Card& card = *decision.card(id);
    const std::string& project = decision.workspace().project(card.project).name;
    const auto& found = card.progress.verification;
    if (const auto& done = card.progress.landed) {
      landed.push_back(fmt::format("{} (card {}, on {} as {})", project, id, done->target,
                                   short_commit(done->landed)));
    } else if (found && !found->is_empty && card.resolution != Resolution::with_masterplan) {
      lacking.push_back(fmt::format("{} (card {})", project, id));
    }
  }
  if (landed.empty() || lacking.empty()) return {};
  return fmt::format("The masterplan has landed in {}, and not in {}.", join(landed, " and "),
                     join(lacking, " or "));
}

}  // namespace grid::rules
