#pragma once
// The one way in which a step runs a command of the project's.

#include "effects/context/effect_context.hpp"
#include "effects/runners/job.hpp"
#include "effects/testing/reports.hpp"
#include "rules/proof/pace.hpp"

namespace grid {

namespace warm {
class Recording;
}

struct Place {
  std::string name;  // Sets the jobs in this tree apart from the step's others.
  fs::path folder;
  std::string commit;
  std::string tree;
};

struct Invocation {
  Purpose purpose = Purpose::tests;
  std::string command;
  Duration deadline{};                 // Where it is shorter than the project's.
  std::vector<SuiteResult> only;       // The tests to run; empty is all.
  std::uint16_t port = 0;              // Of a dev server.
  std::optional<rules::Pace> pace;     // Of the test command, if it is known.
  std::function<void()> before_start;  // Is called once all is ready for a job that is new.
};

struct Ran {
  int status = 0;
  bool timed_out = false;
  Duration took{};
  Duration cpu{};
  std::uint64_t memory = 0;
  std::string ending;  // "exit 1", "no end within 30m"
  std::string output;
  std::string tail;  // The command, and the end of its output.
  fs::path reports;  // What its test runners have written.

  bool passed() const { return status == 0 && !timed_out; }
};

struct CommandJob {
  JobHandle job;
  fs::path reports;
};

/// A place runs a command once for each purpose. Asking again looks that job up.
class Commands {
 public:
  /// Each command that ends is added to `ran`, and its texts to `blobs`.
  Commands(const EffectContext& context, std::stop_token stop, std::vector<CommandRun>& ran,
           Blobs& blobs)
      : context_(context), stop_(std::move(stop)), ran_(ran), blobs_(blobs) {}

  Result<Ran> run(const Place& place, const Invocation& call);
  /// Records it if an earlier attempt at the step ran it, and starts nothing.
  void recall(const Place& place, const Invocation& call);

  enum class Need { if_dependencies_changed, always };
  /// Fails with the code "setup_failed" if the command does. In the card's own worktree, the
  /// tracked files that it changes are put back. Unless it is needed `always`, a new tree may be
  /// given what an earlier set-up made instead.
  Result<> set_up(const Place& place, Need need = Need::if_dependencies_changed);
  Result<> recall_set_up(const Place& place);
  /// Until the card's runner, if it has one, is ready for a run in that tree. So no agent's time is
  /// spent in a scheduler's queue.
  Result<> await_worker(const Place& place);

  // For a job that must not be started a second time, or that outlives the step.
  CommandJob job_for(const Place& place, Purpose purpose, int start = 1) const;
  Result<JobSpec> spec_for(const Place& place, const Invocation& call,
                           const fs::path& reports = {}) const;
  /// Fails with the code "cancelled" if the step is stopped.
  Result<JobExit> see_through(const Job& job, const JobSpec& spec) const;
  Ran record(const Place& place, const Invocation& call, const Job& job, const JobExit& exit);

  /// The output of those that failed and were not meant to.
  const std::string& complaints() const { return complaints_; }
  /// Names the files that were put back after set-up. Empty if there were none.
  const std::string& warning() const { return warning_; }

  /// Hears of each command that `run` is about to see through.
  std::function<void(Purpose)> on_start = [](Purpose /*purpose*/) {};

 private:
  using Paths = std::vector<std::string>;

  /// What a tree had before its set-up.
  struct Before {
    Paths untracked;
    Paths edited;
  };

  using Recording = std::unique_ptr<warm::Recording>;

  Result<bool> warm_up(const Place& place, Need need, Recording& recording) const;
  Result<> run_set_up(const Place& place, const std::string& command, const Before& before,
                      const Recording& recording);
  bool is_cards_own(const Place& place) const;
  Result<Before> look_before_set_up(const Place& place) const;
  Result<> keep_products_out(const Place& place, const Before& before) const;
  Result<Paths> find_churn(const Place& place, const Before& before) const;
  Result<> put_back(const Paths& churn);
  Failure set_up_failure(const Place& place, const Ran& ran) const;

  const EffectContext& context_;
  std::stop_token stop_;
  std::vector<CommandRun>& ran_;
  Blobs& blobs_;
  std::string complaints_;
  std::string warning_;
};

/// For a command whose runners write to `reports`.
testing::Harness harness_for(const EffectContext& context, const Place& place, Purpose purpose,
                             const fs::path& reports);

/// One that went down with the machine says nothing about the work.
inline bool has_a_result(const JobExit& exit) {
  return exit.how == JobExit::How::exited || exit.how == JobExit::How::timed_out;
}

}  // namespace grid
