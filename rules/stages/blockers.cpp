#include "rules/stages/blockers.hpp"

#include <fmt/core.h>
#include <deque>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/guards.hpp"

namespace grid::rules {
namespace {

bool holds_checkout(const Card& card) {
  return card.tree && card.tree->place.mode != WorkspaceMode::worktree;
}

/// What must close before this card can: a subcard cannot start while its masterplan is blocked.
std::vector<CardId> awaited_by(Decision& decision, CardId id) {
  const Card& card = *decision.card(id);
  std::vector<CardId> awaited = card.blocked_by;
  awaited.insert(awaited.end(), card.subcards.begin(), card.subcards.end());
  if (card.parent == 0) return awaited;
  const std::vector<CardId>& inherited = decision.card(card.parent)->blocked_by;
  awaited.insert(awaited.end(), inherited.begin(), inherited.end());
  return awaited;
}

/// The shortest way from `start` back to it, with both ends; empty if there is none.
std::vector<CardId> cycle_through(Decision& decision, CardId start) {
  std::map<CardId, CardId> came_from;
  for (std::deque<CardId> queue{start}; !queue.empty() && !came_from.contains(start);
       queue.pop_front()) {
    for (const CardId next : awaited_by(decision, queue.front())) {
      if (came_from.emplace(next, queue.front()).second) queue.push_back(next);
    }
  }
  if (!came_from.contains(start)) return {};
  std::vector<CardId> cycle{start};
  do {
    cycle.push_back(came_from.at(cycle.back()));
  } while (cycle.back() != start);
  std::reverse(cycle.begin(), cycle.end());
  return cycle;
}

/// The other projects' work was planned to go with these, and cannot be seen to do without them.
std::vector<CardId> turned_down_across_projects(Decision& decision) {
  const Card& card = decision.card();
  if (card.project_branches.empty()) return {};
  return cards_among(decision, card.subcards, [](const Card& subcard) {
    if (subcard.is_project_branch()) return subcard.resolution != Resolution::with_masterplan;
    return subcard.is_part() && subcard.resolution == Resolution::rejected;
  });
}

}  // namespace

std::string name_cards(Decision& decision, const std::vector<CardId>& cards) {
  constexpr std::size_t most = 8;
  std::vector<std::string> names(cards.size());
  for (std::size_t at = 0; at < std::min(cards.size(), most); ++at) {
    const Card& card = *decision.card(cards[at]);
    const std::string what = card.is_project_branch()
                                 ? "its work in " + decision.workspace().project(card.project).name
                                 : card.title;
    names[at] = fmt::format("{} ({})", card.id, what);
  }
  return list_some(std::move(names), ", ", most);
}

Result<> refuse_cycle(Decision& decision) {
  for (const CardId start : decision.card().family()) {
    std::vector<std::string> numbers;
    for (const CardId id : cycle_through(decision, start)) numbers.push_back(std::to_string(id));
    if (numbers.empty()) continue;
    return refused("cycle",
                   "these cards would wait for each other for ever: " + join(numbers, " -> "),
                   "take one of those links away");
  }
  return {};
}

Result<> set_blockers(Decision& decision, const std::vector<CardId>& blockers) {
  std::vector<CardId> distinct;
  for (const CardId id : blockers) {
    const Card* blocker = decision.card(id);
    if (blocker == nullptr) return no_such_card(id);
    const bool is_new = !contains(decision.card().blocked_by, id);
    if (is_new && blocker->is_deleted()) return deleted_card(id);
    if (is_new && blocker->is_definition()) {
      return refused("definition", fmt::format("card {} is a definition, which never closes", id),
                     "name one of its run cards");
    }
    if (!contains(distinct, id)) distinct.push_back(id);
  }
  if (distinct == decision.card().blocked_by) return {};
  decision.emit(BlockersSet{distinct});
  return refuse_cycle(decision);
}

std::vector<CardId> open_blockers(Decision& decision) {
  return cards_among(decision, decision.card().blocked_by, holds_others_up);
}

std::vector<CardId> undone_blockers(Decision& decision) {
  const Card& card = decision.card();
  std::vector<CardId> awaited = turned_down_across_projects(decision);
  awaited.insert(awaited.end(), card.blocked_by.begin(), card.blocked_by.end());
  return cards_among(decision, awaited, [&](const Card& blocker) {
    return !holds_others_up(blocker) && blocker.resolution != Resolution::done &&
           !contains(decision.card().progress.waived_blockers, blocker.id);
  });
}

void waive_undone_blockers(Decision& decision) {
  for (const CardId blocker : undone_blockers(decision)) decision.emit(BlockerWaived{blocker});
}

Result<> refuse_while_blocked(Decision& decision) {
  const std::vector<CardId> open = open_blockers(decision);
  if (open.empty()) return {};
  const CardId id = decision.card().id;
  return refused(
      "blocked", fmt::format("card {} is blocked by {}", id, name_cards(decision, open)),
      fmt::format(
          "{}finish that first, or take the link away: `gridctl card edit {} --blocked-by ''`",
          decision.card().stage == Stage::inbox
              ? fmt::format("queue it with `gridctl card start {}`, ", id)
              : "",
          id));
}

bool blocker_has_gone_on(Decision& decision) {
  const Card& card = decision.card();
  return std::any_of(card.blocked_by.begin(), card.blocked_by.end(), [&](CardId id) {
    const Card& lander = carrier_of(decision, *decision.card(id));
    return lander.last_seq > card.checkpoint_seq && lander.progress.landed;
  });
}

Due wait_for_blockers(Decision& decision) {
  if (const auto undone = undone_blockers(decision); !undone.empty()) {
    const std::string text =
        fmt::format("It was waiting for {}, which will not be done. Approve to go on all the same.",
                    name_cards(decision, undone));
    return numbered(
        decision.card(),
        {.kind = CheckpointKind::human_action, .subject = Subject::blocker, .message = {text}});
  }
  const std::vector<CardId> open = open_blockers(decision);
  if (open.empty()) return {};
  const Card& card = decision.card();
  const auto is_outside = [&](CardId id) { return decision.card(id)->head() != card.head(); };
  const bool has_checkout = holds_checkout(*decision.card(card.head()));
  if (!has_checkout || (card.parent != 0 && std::none_of(open.begin(), open.end(), is_outside)))
    return Hold{"blocked by " + name_cards(decision, open)};
  const std::string holder = card.parent == 0 ? "it" : "its masterplan";
  const std::string text = fmt::format(
      "It waits for {0} while {1} holds the main checkout, which that may need. Take the link away "
      "and retry, or move {1} to inbox.",
      name_cards(decision, open), holder);
  return numbered(card, {.kind = CheckpointKind::conflict, .message = {text}});
}

}  // namespace grid::rules
