#include "tests/simulator/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "tests/simulator/checks/waiting.hpp"
#include "tests/simulator/clients.hpp"
#include "tests/simulator/entropy.hpp"
#include "tests/simulator/fakes/people.hpp"
#include "tests/simulator/machine.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {
namespace {

using Ailment = Machine::Ailment;

constexpr std::size_t steps_of_overload = 20'000;
constexpr std::size_t most_steps_to_rest = 200'000;
/// No timer of a card's is set for longer.
constexpr Duration longest_timer = 1min;

enum class Fault {
  crash,
  power_loss,
  death_in_a_write,
  failed_syncs,
  full_disk,
  clock_forward,
  clock_back,
  failed_executor,
};

class Simulation {
 public:
  Simulation(const Trial& trial, Tally& tally) : trial_(trial), narrator_{tally, trial.trace} {}

  Outcome run() {
    Outcome outcome;
    try {
      begin();
      for (std::size_t spells = dice_.among({1, 1, 1, 2}); spells > 0; --spells) {
        storm(2 + dice_.below(dice_.one_in(20) ? 80 : 10));
        calm();
      }
      witness_.expect_same_cards(life_->world());
      if (dice_.one_in(4)) restart(dice_.among({Fault::crash, Fault::power_loss}));
      Witness::expect_same_replay(machine_.log(), life_->world());
    } catch (const Violation& violation) {
      outcome.violation = violation;
    }
    outcome.steps = narrator_.steps;
    outcome.digest = hex(witness_.digest());
    narrator_.tally["step"] += narrator_.steps;
    narrator_.tally["adoption"] += effects_.adoptions;
    return outcome;
  }

 private:
  struct Worker {
    std::function<void()> job;
    Blocked blocked;
  };

  /// Each seed has a temper of its own, so that rare mixtures come up too.
  void begin() {
    seed_entropy(trial_.seed);
    machine_.disk.ignore_syncs(trial_.disk_ignores_syncs);
    if (dice_.one_in(4)) time_ = std::chrono::sys_days{std::chrono::December / 31 / 2026} + 1430min;
    effects_.takes_time = true;
    effects_.has_callbacks = dice_.one_in(2);
    effects_.trouble = dice_.among({0, 5, 15, 30});
    snapshot_interval_ = dice_.among<Seq>({10, 40, replay::Snapshotter::usual_interval});
    steps_to_a_fault_ = dice_.among({100, 300, 1000});
    steps_to_a_wish_ = dice_.among({10, 40, 150});
    is_unfair_ = dice_.one_in(3);
    log_may_close_ = dice_.one_in(20);
    for (std::size_t kinds = 1 + dice_.below(4); kinds > 0; --kinds)
      faults_.push_back(static_cast<Fault>(dice_.below(1 + int(Fault::failed_executor))));

    open_log(std::nullopt);
    come_to_life();
    for (actors::Submit& command : people_.found_workspace()) {
      clients_.send(*life_, std::move(command));
      while (step()) {
      }
    }
    for (actors::Submit& command : people_.rush()) clients_.send(*life_, std::move(command));
  }

  void storm(std::size_t wishes) {
    clients_.lose_replies = dice_.one_in(2);
    while (wishes > 0 || (life_->ready() > 0 && !dice_.one_in(steps_to_a_wish_))) {
      if (dice_.one_in(steps_to_a_fault_)) strike(dice_.among(faults_));
      if (machine_.ailment() != Ailment::none && dice_.one_in(40)) heal();
      if (dice_.one_in(10)) clients_.resend(*life_);
      if (dice_.one_in(200)) pass(dice_.up_to(3s));
      if (!dice_.one_in(steps_to_a_wish_) && (step() || pass_idly())) continue;
      if (wishes == 0) return;
      // Several at once race each other.
      for (std::size_t count = dice_.one_in(5) ? 3 : 1; count > 0 && wishes > 0; --count, --wishes)
        clients_.send(*life_, people_.wish(witness_.world()));
    }
  }

  /// Returns whether any time has passed.
  bool pass_idly() {
    if (!dice_.percent(workers_.empty() ? 15 : 75)) return false;
    pass(workers_.empty() || dice_.one_in(3) ? dice_.up_to(dice_.one_in(4) ? 1h : 1min)
                                             : until_a_job_ends());
    return true;
  }

  /// With no fault and no person, the actors must do all that is left to do.
  void calm() {
    narrator_.note("calm");
    if (machine_.ailment() == Ailment::dying) restart(Fault::crash);
    heal();
    clients_.lose_replies = effects_.poll_throws = false;
    time_ = std::max(time_, witness_.world().time());
    const std::size_t last_step = narrator_.steps + most_steps_to_rest;
    std::size_t overload = narrator_.steps + steps_of_overload;
    for (bool has_waited = false; true;) {
      if (narrator_.steps > overload) {
        delete_definitions();
        overload += steps_of_overload;
      }
      const Seq before = witness_.world().seq();
      while (clients_.resend(*life_)) {
      }
      while (narrator_.steps < last_step && step()) {
      }
      expect(++narrator_.steps < last_step, promise::way_on, 0, "the work never comes to rest");
      const bool is_still = workers_.empty() && witness_.world().seq() == before;
      if (is_still && has_waited) break;
      const Duration until_due = first_due(witness_.world(), time_).value_or(time_) - time_;
      has_waited = workers_.empty() && until_due <= Duration{};
      pass(workers_.empty() ? std::max(until_due, longest_timer) : until_a_job_ends());
    }
    expect(!clients_.are_waiting(), promise::way_on, 0, "a command is never answered");
    expect_at_rest(witness_.world(), time_);
    witness_.effects.expect_all_recorded();
  }

  /// Schedules may fairly file more work than gets done.
  void delete_definitions() {
    for (const rules::Card* card : witness_.world().cards_in_memory()) {
      if (!card->is_definition() || card->is_deleted()) continue;
      const std::string id = fmt::format("deletion {} at {}", card->id, narrator_.steps);
      clients_.send(*life_, {id, person(), card->id, 0, {DeleteCard{}}});
    }
  }

  /// One message or one piece of blocking work, and then the checks. False if there is none.
  bool step() {
    const auto may_go_on = [](const Worker& worker) { return worker.blocked.may_go_on(); };
    for (auto worker = workers_.begin(); worker != workers_.end();) {
      if (!may_go_on(*worker)) {
        ++worker;
        continue;
      }
      life_->work.push_back(std::move(worker->job));
      worker = workers_.erase(worker);
    }
    const std::size_t choices = life_->work.size() + life_->ready();
    if (choices == 0) return false;
    ++narrator_.steps;
    // The newest goes first, so that the oldest falls far behind.
    const std::size_t choice = is_unfair_ && !dice_.one_in(5) ? choices - 1 : dice_.below(choices);
    if (choice < life_->work.size()) {
      work(life_->work.begin() + static_cast<std::ptrdiff_t>(choice));
    } else {
      life_->run_one(choice - life_->work.size());
    }
    check();
    if (machine_.ailment() == Ailment::dying && machine_.disk.has_died())
      restart(dice_.among({Fault::crash, Fault::power_loss}));
    return true;
  }

  void work(const std::deque<std::function<void()>>::iterator& chosen) {
    std::function<void()> job = std::move(*chosen);
    life_->work.erase(chosen);
    try {
      job();
    } catch (const Blocked& blocked) {
      workers_.push_back({std::move(job), blocked});
    }
  }

  void check() {
    witness_.follow(machine_.log(), life_->world(), [this](const Record& record) { see(record); });
    for (const Deed& deed : std::exchange(effects_.deeds, {})) {
      narrator_.say("deed {} of card {} for event {}", int(deed.kind), deed.card, deed.intent);
      witness_.effects.judge(witness_.world(), deed);
    }
    for (const std::string& complaint : std::exchange(life_->complaints, {})) {
      narrator_.say("complaint: {}", complaint);
      if (complaint.find("the log") != std::string::npos) continue;  // Its disk is ailing.
      if (!complaint.starts_with("an actor ended") || failed_executors_ == 0)
        throw Violation{promise::no_failure, complaint};
      --failed_executors_;
      witness_.effects.forget_workers();
    }
    clients_.listen(witness_);
  }

  void see(const Record& record) {
    narrator_.count(type_of(record.event));
    if (trial_.trace != nullptr)
      narrator_.say("{}", to_json(record, [](const Blob&) { return "…"; }));
    if (const auto* ended = record.event.as<OperationEnded>())
      narrator_.count(fmt::format("operation: {}", name_of(ended->kind)));
    count_company(record);
    const auto* judged = record.event.as<WorkJudged>();
    if (judged != nullptr && !judged->accepted.empty()) narrator_.count("excuse accepted");
    const auto* moved = record.event.as<CardMoved>();
    if (moved == nullptr || moved->resolution != Resolution::done) return;
    if (const auto& mission = witness_.world().card(record.card)->mission)
      narrator_.count(fmt::format("mission done: {}", name_of(mission->route)));
  }

  /// What takes more than one card, account or project.
  void count_company(const Record& record) {
    const rules::Card* card = witness_.world().card(record.card);
    const auto* run = record.event.as<RunStarted>();
    if (run != nullptr && run->account != card->settings().account)
      narrator_.count("run on a fallback");
    const auto* delivered = record.event.as<WorkDelivered>();
    if (delivered == nullptr) return;
    if (!delivered->tested.empty()) narrator_.count("landing in a batch");
    if (card->is_project_branch()) narrator_.count("landing in another project");
  }

  void strike(Fault fault) {
    switch (fault) {
      case Fault::crash:
      case Fault::power_loss:
        return restart(fault);
      case Fault::death_in_a_write:
        return sicken(Ailment::dying, "fault: death in a write");
      case Fault::failed_syncs:
        return sicken(Ailment::failing_syncs, "fault: failed syncs");
      case Fault::full_disk:
        return sicken(Ailment::full, "fault: full disk");
      case Fault::clock_forward:
        time_ += dice_.up_to(dice_.among<Duration>({1min, 3h, 24h * 40}));
        return narrator_.note("fault: clock forward");
      case Fault::clock_back:
        time_ -= dice_.up_to(dice_.among<Duration>({1min, 3h, 24h * 40}));
        return narrator_.note("fault: clock back");
      case Fault::failed_executor:
        if (!std::exchange(effects_.poll_throws, true)) ++failed_executors_;
        return narrator_.note("fault: failed executor");
    }
  }

  void sicken(Ailment ailment, const char* name) {
    if (machine_.ailment() != Ailment::none) return;
    narrator_.note(name);
    log_is_in_doubt_ = true;
    machine_.suffer(ailment, dice_.below(4));
  }

  void heal() {
    if (machine_.ailment() == Ailment::none || machine_.ailment() == Ailment::dying) return;
    narrator_.say("the disk is well again");
    machine_.suffer(Ailment::none);
  }

  void restart(Fault fault) {
    narrator_.note(fault == Fault::crash ? "fault: crash" : "fault: power loss");
    workers_.clear();
    life_.reset();
    clients_.hang_up();
    witness_.effects.forget_workers();
    if (fault == Fault::power_loss) {
      effects_.lose_power();
      open_log(dice_.one_in(2) ? 0 : dice_.roll());
    } else if (log_is_in_doubt_ || dice_.one_in(4)) {
      open_log(std::nullopt);  // It costs more than all else, and mostly finds the log as it was.
    }
    if (dice_.one_in(2)) elapse(dice_.up_to(10min));
    come_to_life();
  }

  void open_log(std::optional<std::uint64_t> power_loss) {
    Result<> opened = machine_.reopen(power_loss);
    if (!opened && machine_.ailment() != Ailment::none) {
      heal();
      opened = machine_.reopen();
    }
    if (!opened) throw Violation{promise::nothing_lost, opened.error().message};
    log_is_in_doubt_ = machine_.ailment() != Ailment::none;
    witness_.expect_all_kept(machine_.log());
  }

  void come_to_life() {
    auto recovered = replay::recover(machine_.log(), snapshot_interval_, /*kept=*/0);
    if (!recovered) throw Violation{promise::same_state, recovered.error().message};
    life_.emplace(machine_.log(), std::move(*recovered), effects_, time_);
    check();
    witness_.expect_same_cards(life_->world());
  }

  Duration until_a_job_ends() const {
    Duration first = Duration::max();
    for (const Worker& worker : workers_) first = std::min(first, worker.blocked.until);
    return std::max(first - effects_.elapsed, Duration{1});
  }

  void elapse(Duration duration) {
    time_ += duration;
    effects_.elapsed += duration;
  }

  void pass(Duration duration) {
    elapse(duration);
    narrator_.say("it is {}", trial_.trace == nullptr ? "" : format_time(time_));
    // Using the log keeps it from closing when idle, which is as costly as a restart.
    if (!log_may_close_) std::ignore = machine_.log().database(store::Log::Use::read);
    life_->pass(duration);
  }

  const Trial trial_;
  Narrator narrator_;
  Dice dice_{trial_.seed};
  Time time_ = noon;

  std::vector<Fault> faults_;
  std::size_t steps_to_a_fault_ = 0;
  std::size_t steps_to_a_wish_ = 0;
  Seq snapshot_interval_ = 0;
  bool is_unfair_ = false;
  bool log_may_close_ = false;
  bool log_is_in_doubt_ = false;  // It may hold more than was acknowledged.
  std::size_t failed_executors_ = 0;

  Machine machine_;
  FakeEffects effects_{dice_, time_};
  People people_{dice_, effects_};
  Witness witness_;
  Clients clients_{dice_, narrator_};
  std::optional<Life> life_;
  std::vector<Worker> workers_;  // They hold handles to actors, and so must go first.
};

}  // namespace

Outcome simulate(const Trial& trial, Tally& tally) {
  return Simulation(trial, tally).run();
}

}  // namespace grid::test
