#include "rules/policy/guards.hpp"

#include <fmt/core.h>

namespace grid::rules {

Failure no_such_card(CardId card) {
  return bad_input("unknown_card", fmt::format("there is no card {}", card),
                   "see the cards with `gridctl card list --all`");
}

Failure deleted_card(CardId card) {
  return bad_input("card_deleted", fmt::format("card {} has been deleted", card),
                   fmt::format("`gridctl card restore {}` brings it back", card));
}

Result<> refuse_to_start(const Card& card) {
  if (card.is_definition()) {
    const std::string_view what = card.schedule.cadence != Cadence::none ? "cadence" : "trigger";
    return refused(
        "definition",
        fmt::format("card {} has a {}, so it stays in inbox and files run cards", card.id, what),
        fmt::format("run it now with `gridctl card fire {0}`, or clear its {1} with `gridctl card "
                    "edit {0} --{1} none`",
                    card.id, what));
  }
  if (!card.is_idea) return {};
  return refused("idea", fmt::format("card {} is an idea, in the backlog", card.id),
                 fmt::format("put it on the board first: `gridctl card promote {}`", card.id));
}

Result<> refuse_while_delivering(const Card& card) {
  if (!card.is_being_delivered()) return {};
  return refused("being_delivered", fmt::format("card {} is being delivered", card.id),
                 fmt::format("wait for that, or end it with `gridctl stop {}`", card.id));
}

Failure cleanup_pending(const Card& card) {
  return refused("card_busy", fmt::format("the work on card {} is still being cleaned up", card.id),
                 "try again in a moment");
}

Result<> require_live(const Card& card, RunId run) {
  if (card.run && card.run->intent.run == run) return {};
  return refused("run_superseded", fmt::format("run {} is over", run));
}

Result<> require_checkpoint(const Card& card, std::uint32_t number) {
  if (card.checkpoint && card.checkpoint->checkpoint == number) return {};
  return refused("checkpoint_gone",
                 fmt::format("card {} has gone on, and no longer waits for that answer", card.id),
                 "look at it again");
}

bool may_lose_its_work(const Card& card, const Card& head) {
  const auto is_put_away = [](const Card& one) {
    return one.stage == Stage::closed && !one.tree && one.kept_branch.empty();
  };
  const auto was_turned_down = [&](const Card& one) {
    return is_put_away(one) && !one.progress.delivered &&
           (one.resolution == Resolution::rejected || one.resolution == Resolution::dropped);
  };
  return is_put_away(card) && (was_turned_down(card) || was_turned_down(head));
}

}  // namespace grid::rules
