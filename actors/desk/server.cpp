// Requests about the daemon itself.

#include <unistd.h>

#include "actors/desk/visit.hpp"

namespace grid::actors {
namespace {

Failure offline_only() {
  return bad_input("offline_only", "that is a request for `gridd --offline`");
}

ServerStatus status_of(const rules::World& world) {
  return {.running = true,
          .pid = static_cast<std::uint32_t>(::getpid()),
          .seq = world.seq(),
          .version = std::string(grid_version()),
          .live_runs = static_cast<std::uint32_t>(world.live_runs().size())};
}

std::vector<CardId> cards_where(const rules::World& world, bool (rules::Card::*is_so)() const) {
  std::vector<CardId> cards;
  for (const rules::Card* card : world.cards_at_hand()) {
    if ((card->*is_so)()) cards.push_back(card->id);
  }
  return cards;
}

Result<> stop_all_work(Visit& visit) {
  const Time deadline = now() + std::chrono::seconds(30);
  // A slot that comes free lets a queued card in, so this goes round until none is busy.
  for (auto busy = cards_where(visit.world, &rules::Card::is_busy); !busy.empty();
       busy = cards_where(visit.world, &rules::Card::is_busy)) {
    if (now() > deadline) {
      return failed("still_busy", "some work has not ended yet",
                    "see `gridctl status`, and try again");
    }
    for (const CardId card : cards_where(visit.world, &rules::Card::is_on_its_way)) {
      GRID_TRY(visit.submit_also(visit.author, card, Stop{}));
    }
    const AwaitNews wish{.after = visit.world.seq(), .patience = Duration{200}};
    visit.catch_up(GRID_TRY(visit.desk.engine.await_news(wish)).world);
  }
  return {};
}

}  // namespace

Failure daemon_stopping() {
  return failed("daemon_stopping", "the daemon has been stopped",
                "`gridctl server start` starts it again");
}

Result<Outcome> answer(Visit& visit, const ServerStatusRequest& /*ask*/) {
  return status_of(visit.world);
}

Result<Outcome> answer(Visit& visit, const ServerStopRequest& ask) {
  if (ask.stop_runs) GRID_TRY(stop_all_work(visit));
  visit.desk.is_stopping = true;
  visit.desk.engine.dismiss_followers();
  return status_of(visit.world);
}

Result<Outcome> answer(Visit& /*visit*/, const VerifyExportRequest& /*ask*/) {
  return offline_only();
}

Result<Outcome> answer(Visit& /*visit*/, const CronRequest& /*ask*/) {
  return offline_only();
}

Result<Outcome> answer(Visit& /*visit*/, const RepairRequest& /*ask*/) {
  return offline_only();
}

}  // namespace grid::actors
