#include "rules/transitions/rounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

bool is_a_conflict(const Concern& concern) {
  return concern.kind == ConcernKind::conflict;
}

/// "1 failed check, 2 comments"
std::string count_concerns(const std::vector<Concern>& concerns) {
  std::vector<std::string> parts;
  const auto add = [&](ConcernKind kind, std::string_view noun) {
    const auto count = std::count_if(concerns.begin(), concerns.end(),
                                     [&](const Concern& concern) { return concern.kind == kind; });
    if (count > 0) parts.push_back(counted(static_cast<std::size_t>(count), noun));
  };
  add(ConcernKind::check, "failed check");
  add(ConcernKind::remark, "comment");
  add(ConcernKind::conflict, "conflict");
  return join(parts, ", ");
}

bool has_a_round_left(const Card& card) {
  return card.progress.rounds.count < card.settings().max_pr_rounds;
}

std::string rounds_are_spent(const Card& card) {
  return fmt::format("the card has had its {} (max_pr_rounds)",
                     counted(card.progress.rounds.count, "round"));
}

void leave_to_a_person(Decision& decision, const std::string& news, const std::string& why) {
  const Card& card = decision.card();
  halt(decision, CheckpointKind::failure,
       {fmt::format("{} has {}, and {}. Retry to have Grid look again, with new rounds; or say "
                    "what to do with `gridctl request-changes {} -m NOTE`.",
                    card.pull_request->url, news, why, card.id)});
}

}  // namespace

bool is_on_offer(const Card& card) {
  return card.stage == Stage::deliver && card.progress.awaits_forge;
}

void take_concerns(Decision& decision, const std::vector<Concern>& concerns) {
  const Card& card = decision.card();
  const Rounds& rounds = card.progress.rounds;
  const std::string news = count_concerns(concerns);
  const auto was_tried = [&](const Concern& concern) {
    return contains(rounds.tried, concern.key);
  };
  if (std::all_of(concerns.begin(), concerns.end(), was_tried))
    return leave_to_a_person(decision, news, "the agent has changed nothing for that");
  if (!has_a_round_left(card)) return leave_to_a_person(decision, news, rounds_are_spent(card));

  decision.emit(RoundStarted{rounds.count + 1, card.progress.verification->commit, concerns});
  send_back(decision, {.role = Role::executor,
                       .kind = FeedbackKind::forge,
                       .message = {fmt::format("Its pull request has {}.", news)},
                       .merge_base = std::any_of(concerns.begin(), concerns.end(), is_a_conflict)});
}

void take_new_commits(Decision& decision) {
  const Card& card = decision.card();
  if (!has_a_round_left(card))
    return leave_to_a_person(decision, "new commits", rounds_are_spent(card));
  decision.emit(RoundStarted{.round = card.progress.rounds.count + 1});
  sync_approved_work(decision, "its pull request has new commits");
}

void begin_round_by_hand(Decision& decision) {
  const Card& card = decision.card();
  if (is_on_offer(card)) decision.emit(RoundStarted{.offered = card.progress.verification->commit});
}

}  // namespace grid::rules
