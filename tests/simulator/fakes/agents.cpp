// The fake world's jobs, and its agents.

#include <stdexcept>
#include <utility>

#include "tests/simulator/fakes/fake_effects.hpp"
#include "tests/simulator/fakes/reports.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {

class FakeEffects::Run final : public LiveRun {
 public:
  Run(FakeEffects& effects, const rules::World& world, CardId card)
      : effects_(effects),
        card_(*world.card(card)),
        projects_(world.workspace().projects),
        run_(card_.run->intent),
        name_("run " + std::to_string(run_.run)),
        was_launched_(world.run(run_.run)->launched),
        stop_wanted_(card_.stopping) {}

  Proposal attend() override {
    if (is_orphan_) return {};
    if (!std::exchange(has_begun_, true)) begin();
    if (job() == nullptr) return cut_short(was_launched_ ? Ending::lost : Ending::stopped);
    if (stop_wanted_) end_job();
    effects_.wait_for(card_.id, {});
    if (!job()->result) job()->result = result();
    return *job()->result;
  }

  News poll() override {
    if (std::exchange(effects_.poll_throws, false)) {
      is_orphan_ = true;
      throw std::runtime_error("a bug");
    }
    News news{.activity = std::exchange(effects_.activity, {}), .is_over = effects_.is_over};
    if (!has_begun_ || job() == nullptr) return news;
    news.has_output = !job()->is_silent;
    news.has_identity = !std::exchange(launch_was_said_, true);
    return news;
  }

  bool on_news(const Callback& callback) override {
    if (effects_.has_callbacks) callback_ = callback;
    return effects_.has_callbacks;
  }

  Proposal observe() override { return {identity()}; }

  void stop() override {
    ++effects_.stops;
    stop_wanted_ = true;
    if (job() != nullptr) end_job();
  }

  void launch_is_recorded() override {}

 private:
  Job* job() { return effects_.find_job(card_.id, name_); }
  void end_job() { job()->was_stopped |= effects_.is_alive(*job()); }

  void begin() {
    effects_.deeds.push_back({Deed::Kind::taken_up, card_.id, card_.run->seq});
    effects_.attended.push_back(run_.run);
    if (job() != nullptr) {
      ++effects_.adoptions;
    } else if (!was_launched_ && !stop_wanted_) {
      effects_.launch(card_.id, name_, card_.run->seq);
    }
    if (callback_) std::exchange(callback_, {})();
  }

  ObserveRun identity() {
    if (job() == nullptr) return {.run = run_.run};
    return {.run = run_.run,
            .last_activity = job()->is_silent ? Time{} : effects_.time_,
            .launch = RunLaunched{.run = run_.run},
            .session = "session " + std::to_string(run_.conversation)};
  }

  Proposal cut_short(Ending how) { return {EndRun{.run = run_.run, .ending = how}}; }

  Ending how_it_ended() {
    if (job()->was_lost) return Ending::lost;
    if (job()->was_stopped) return Ending::stopped;
    Dice& dice = effects_.dice_;
    return effects_.ending.value_or(dice.percent(effects_.trouble) ? dice.any<Ending>()
                                                                   : Ending::reported);
  }

  Proposal result() {
    Dice& dice = effects_.dice_;
    const Ending how = how_it_ended();
    Proposal proposal = how == Ending::reported
                            ? any_report(card_, projects_, dice, effects_.trouble)
                            : cut_short(how);
    auto& ended = proposal.action.edit<EndRun>();
    ended.seen = identity();
    ended.signature = static_cast<std::uint32_t>(dice.below(3));
    ended.resets_at = effects_.time_ + dice.up_to(20min) - 1min;
    ended.limits_one_model = dice.one_in(3);
    if (how == Ending::over_budget) {
      ended.usage.cost_usd = run_.cap_usd;
    } else if (how != Ending::lost) {
      ended.usage.cost_usd = Money{static_cast<std::int64_t>(dice.below(2000))};
    }
    if (card_.is_being_executed()) {
      if (!dice.percent(effects_.trouble)) effects_.commit_to(card_.id);
      ended.commit = effects_.tip_of(card_.id);
    }
    return proposal;
  }

  FakeEffects& effects_;
  const rules::Card card_;
  const std::vector<rules::ProjectEntry> projects_;
  const RunStarted run_;
  const std::string name_;
  const bool was_launched_;
  Callback callback_;
  bool stop_wanted_;
  bool has_begun_ = false;
  bool launch_was_said_ = false;
  bool is_orphan_ = false;  // Its executor has failed, so nobody hears of it.
};

std::shared_ptr<LiveRun> FakeEffects::open_run(const rules::World& world, CardId card,
                                               TakeGitLease /*turn*/) {
  return std::make_shared<Run>(*this, world, card);
}

FakeEffects::Job* FakeEffects::find_job(CardId card, const std::string& name) {
  const auto found = jobs_.find(card);
  return found != jobs_.end() && found->second.name == name ? &found->second : nullptr;
}

FakeEffects::Job& FakeEffects::launch(CardId card, const std::string& name, Seq intent) {
  Job& job = jobs_[card];
  if (is_alive(job)) deeds.push_back({Deed::Kind::overlapped, card, intent});
  deeds.push_back({Deed::Kind::launched, card, intent});
  job = {.name = name, .ends = elapsed, .is_silent = !takes_time || dice_.one_in(3)};
  if (takes_time && dice_.one_in(3)) job.ends += dice_.up_to(dice_.one_in(4) ? 30min : 1min);
  return job;
}

bool FakeEffects::is_alive(const Job& job) const {
  return elapsed < job.ends && !job.was_stopped && !job.was_lost;
}

void FakeEffects::wait_for(CardId card, const std::stop_token& stop) {
  Job& job = jobs_.at(card);
  if (stop.stop_requested()) job.was_stopped |= is_alive(job);
  if (!is_alive(job)) return;
  throw Blocked{[this, &job, stop] { return !is_alive(job) || stop.stop_requested(); }, job.ends};
}

void FakeEffects::lose_power() {
  for (auto& [card, job] : jobs_) {
    // What is in git or on a forge stays.
    const auto* step = job.result ? job.result->action.as<EndStep>() : nullptr;
    if (step != nullptr && (step->delivered || step->pull_request || step->removed)) continue;
    if (!is_alive(job) && dice_.one_in(2)) continue;
    job.was_lost = true;
    job.result.reset();
  }
}

}  // namespace grid::test
