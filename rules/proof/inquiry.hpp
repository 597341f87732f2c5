#pragma once
// What is run to check a commit, and what the results mean. Start here. Both rules are asked again
// after each trial that they want, until they have an answer.

#include "rules/proof/observation.hpp"
#include "rules/proof/trial.hpp"

namespace grid::rules {

/// All that is known of a commit before anything is run.
struct Inquiry {
  std::string commit;
  std::string base;
  ProofDemand demand = ProofDemand::none;
  std::string test_command;
  std::string setup_command;
  std::vector<std::string> task_commands;  // Of each task in the plan; some are empty.
  std::vector<std::string> check_commands;
  std::vector<std::string> changes_tests;  // From the plan.
  std::vector<std::string> added_paths;
  Survey survey;
  bool requires_commands = false;
};

struct Conclusion {
  Outcome unable;  // A run of the base that lacks what the work's did. Nothing else is known then.
  TestResult tests = TestResult::none;
  std::vector<Observation> gaps;
  Proof proof;  // Without the four lists below, which hold text that has yet to be stored.
  std::vector<std::string> proving;
  std::vector<std::string> flaky;
  std::vector<std::string> failing_on_base;
  std::vector<Mutant> survivors;
  Outcome suite;           // On the commit. Null if it was not run.
  Outcome without_source;  // In which the proving tests failed.
  /// Changed files whose tests a runner has accounted for, which says more than reading them can.
  std::vector<std::string> reported_files;
};

Pending<Conclusion> conclude(const Inquiry& inquiry, const Trials& trials);

/// Approved work, merged with a base that has moved on.
struct Merge {
  std::string commit;
  std::string base;
  std::string approved;
  std::string test_command;
  bool accepts_red = false;  // A person approved the work with its tests failing.
};

/// What keeps the merge from landing, if anything does.
Pending<std::optional<Observation>> fault_in(const Merge& merge, const Trials& trials);

}  // namespace grid::rules
