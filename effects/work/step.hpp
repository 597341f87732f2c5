#pragma once

#include "effects/process/job.hpp"
#include "effects/work/bench.hpp"

namespace grid {

/// One performance of a card's step. It reports facts; what follows from them is for the rules.
class Step {
 public:
  Step(Bench bench, std::stop_token stop) : bench_(std::move(bench)), stop_(std::move(stop)) {}

  Proposal perform();

 private:
  struct Place {
    std::string name;  // Sets the jobs in this tree apart from the step's others.
    fs::path folder;
    std::string commit;
  };

  const StepStarted& intent() const { return bench_.card().step->intent; }

  // step.cpp
  Result<> perform_kind();
  Result<> make_ready();
  Result<git::Worktree> open_worktree();
  Result<> clean_up();
  void report(Obstacle obstacle, Note detail);

  // step_check.cpp
  Result<> check();
  Result<std::string> commit_to_check(const git::Worktree& tree);
  Result<> run_checks(const git::Worktree& tree, const Plan& plan, Evidence& evidence);
  Result<> discard_changes(const git::Worktree& tree, const std::string& commit,
                           std::string_view when);
  Result<bool> is_base_red(const std::string& base);

  // step_delivery.cpp
  Result<> deliver();
  Result<> merge();
  Result<bool> test_merge(const Place& place);
  Result<bool> branch_has_moved();
  Result<bool> base_was_rewritten();

  // step_commands.cpp
  struct Ran {
    bool passed = false;
    std::string ending;  // "exit 1", "no end within 30m"
    std::string tail;    // Of its output.
  };
  struct Tested {
    TestResult result = TestResult::none;
    Ran last;
  };
  Result<Ran> run_command(const Place& place, const std::string& name, Purpose purpose,
                          const std::string& command);
  Ran record(const Place& place, Purpose purpose, const std::string& command, const Job& job,
             const JobExit& exit);
  /// Records the set-up and the tests that an earlier attempt ran there, and starts none.
  Result<> recall_commands(const Place& place);
  Job job_for(const Place& place, const std::string& name, int start) const;
  Result<> set_up(const Place& place);
  Result<Tested> run_tests(const Place& place);

  Bench bench_;
  std::stop_token stop_;
  EndStep outcome_;
  Blobs blobs_;
};

}  // namespace grid
