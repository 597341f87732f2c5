#pragma once
// Agents, git, a forge and a place to deploy to, in memory. They outlive the daemon, and are looked
// up as the real ones are.

#include <map>
#include <optional>

#include "effects/context/effects.hpp"
#include "tests/simulator/fakes/dice.hpp"

namespace grid::test {

/// Thrown where the real call would block. The same call goes on from there once it `may_go_on`.
struct Blocked {
  std::function<bool()> may_go_on;
  Duration until{};  // By `FakeEffects::elapsed`, unless it is stopped before.
};

/// What was done outside, for the checks to judge.
struct Deed {
  enum class Kind {
    taken_up,    // A worker has begun on the intent, if only to look it up.
    launched,    // An agent, or a step's own process.
    overlapped,  // While an earlier one of the card's was still alive.
    merged,
    deployed,  // It has begun, however it ends.
    operated,  // An operation has been done, or looked up.
  };

  Kind kind = Kind::taken_up;
  CardId card = 0;
  Seq intent = 0;
  std::string commit;
};

/// By default it asks for no round, which would count as work.
struct FakeProjection final : Projection {
  Delay begin(const rules::World& /*world*/) override { return delay; }
  Delay hear(const rules::World& world, const std::vector<Record>& records) override {
    for (const Record& record : records) {
      if (record.card != 0) shown[record.card] = world.card(record.card)->stage;
    }
    return delay;
  }
  Next work() override {
    ++rounds;
    return next;
  }

  Delay delay;
  Next next;
  std::map<CardId, Stage> shown;
  int rounds = 0;
};

class FakeEffects final : public Effects {
 public:
  FakeEffects(Dice& dice, const Time& time) : dice_(dice), time_(time) {}

  std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                    TakeGitLease turn) override;
  Proposal perform(const rules::World& world, CardId card, TakeGitLease turn,
                   std::stop_token stop) override;
  std::vector<Proposal> merge(const std::vector<StepOrder>& batch, TakeGitLease turn) override;
  Proposal operate(const rules::World& world, const rules::Operation& operation,
                   TakeGitLease turn) override;
  Result<> find_repository(const rules::World& /*world*/, ProjectId /*project*/) override {
    return repository;
  }
  std::vector<Projection*> projections() override { return {&projection}; }

  /// Live jobs die with no result, and those of others may not have reached the disk.
  void lose_power();
  /// Where the card's branch is; empty if it has none.
  std::string tip_of(CardId card) const;
  /// Someone commits to that.
  void commit_to(CardId card);

  // How it behaves. By default all goes well, and nothing blocks.
  std::size_t trouble = 0;  // In how many of a hundred jobs.
  bool takes_time = false;
  bool has_callbacks = false;
  Duration elapsed{};  // The test's to advance. Unlike the time of day, it never jumps.
  std::optional<Ending> ending;
  Result<> repository;
  std::vector<std::string> activity;  // For the next poll.
  bool is_over = false;
  bool poll_throws = false;  // Once.

  // What has happened.
  std::vector<Deed> deeds;
  std::vector<RunId> attended;
  std::size_t adoptions = 0;
  int stops = 0;
  FakeProjection projection;

 private:
  class Run;

  /// A job's folder. A card keeps only that of its latest run or step.
  struct Job {
    std::string name;
    Duration ends{};
    bool is_silent = false;
    bool was_stopped = false;
    bool was_lost = false;
    std::string onto;  // The base of a merge's candidate.
    std::optional<Proposal> result;
    std::optional<std::stop_token> worker;  // Of a step.
  };

  Job* find_job(CardId card, const std::string& name);
  Job& launch(CardId card, const std::string& name, Seq intent);
  bool is_alive(const Job& job) const;
  void wait_for(CardId card, const std::stop_token& stop);

  Job& begin_step(const rules::Card& card, const std::string& name, const std::stop_token& stop);
  Job& await_step(const StepOrder& order);
  static void conclude(Job& job, const EndStep& ended);
  void compare(const rules::Card& card, EndStep& ended);
  EndStep end_step(const rules::Card& card, const Job& job, bool is_stopped);
  void open_tree(const rules::Card& card, EndStep& ended);
  void deliver(const rules::Card& card, const Job& job, EndStep& ended);
  void squash(const rules::Card& card, EndStep& ended);
  void follow(const rules::Card& card, EndStep& ended);
  EndOperation carry_out(const rules::World& world, const OperationStarted& intent);
  std::string land(const rules::Card& card, std::string& base);
  std::string& base_of(const rules::Card& card);
  std::string new_commit() { return "c" + std::to_string(++commits_); }

  Dice& dice_;
  const Time& time_;
  std::map<CardId, Job> jobs_;
  std::map<Seq, EndOperation> operations_;  // What each has done.
  std::map<CardId, std::string> branches_;  // Their tips.
  std::map<ProjectId, std::string> bases_;
  std::size_t commits_ = 0;
};

}  // namespace grid::test
