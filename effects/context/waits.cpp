#include "effects/context/waits.hpp"

#include <fmt/core.h>

namespace grid {

Wait wait_for_room(const std::string& holding) {
  return {"waiting for room on a full disk",
          fmt::format("The disk that holds {} is full. Free some space, and the work goes on.",
                      holding)};
}

Wait wait_for_log(const Error& error) {
  if (error.code == "disk_full") return wait_for_room("the log");
  return {"waiting until the log can be written",
          fmt::format("Grid {}. Check the disk; it keeps trying.", error.message)};
}

Wait wait_for_turn(const rules::Card& card, TestRuns tests, const Job& job) {
  const char* activity = tests == TestRuns::side_by_side
                             ? "waiting for cores or memory that other cards' tests use"
                             : "waiting for another card's tests (parallel_tests is off)";
  if (card.is_in(StepKind::deploy)) activity = "waiting for another card's deployment";
  return {.ask = [&job, activity] { return std::string(job.awaits_turn() ? activity : ""); }};
}

Wait wait_for_runner(const Job& job) {
  return {.ask = [&job] { return job.hindrance(); }};
}

Waits::Noted Waits::note(CardId card, Wait wait) {
  const std::lock_guard lock(mutex_);
  const auto entry = waits_.emplace(card, std::move(wait));
  return {nullptr, [self = shared_from_this(), entry](void* /*none*/) {
            const std::lock_guard ending(self->mutex_);
            self->waits_.erase(entry);
          }};
}

std::optional<Wait> Waits::of(CardId card) const {
  const std::lock_guard lock(mutex_);
  for (auto [first, end] = waits_.equal_range(card); end != first;) {
    const Wait& wait = (--end)->second;
    std::string activity = wait.ask ? wait.ask() : wait.activity;
    if (!activity.empty()) return Wait{std::move(activity), wait.problem};
  }
  return std::nullopt;
}

}  // namespace grid
