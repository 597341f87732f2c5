#pragma once
// The parts of an inquiry, in the order in which they are made. Private to this folder.

#include "rules/proof/inquiry.hpp"
#include "rules/proof/reports.hpp"

namespace grid::rules {

/// An inquiry under way. Each part adds to `found`.
struct Examination {
  const Inquiry& inquiry;
  const Trials& trials;
  Conclusion found;
  Outcome head;       // The suite on the commit,
  Outcome base;       // on its base,
  Outcome old_tests;  // and as the base had it on the new code, if that differs.

  /// The test command on the commit, in the worktree that has tested it.
  Trial trial_for(Purpose purpose) const;
  void omit(Omission omission) { found.proof.not_shown.push_back(omission); }
};

/// Sets `head`, `base` and `found.tests`.
Pending<> run_suite(Examination& exam);
void find_missing_tests(Examination& exam);
Pending<> run_old_tests(Examination& exam);
Pending<> run_new_tests(Examination& exam);
Pending<> run_task_commands(Examination& exam);
Pending<> run_check_commands(Examination& exam);

/// Tests that fail without the new source.
struct ProvingTests {
  Trial trial;                   // Runs them on the commit.
  Tests tests;                   // None is known by name if the runner is unknown.
  Outcome without;               // The run in which they failed.
  bool may_lack_a_name = false;  // That may be all that they fail for.
  Duration pace{};               // Of one such trial.
  Duration spent{};              // On narrow runs so far.
};

Pending<> try_mutants(Examination& exam, const ProvingTests& proving);

/// Whether the plan lists that file, or a folder above it, under `changes_tests`.
bool plan_changes_file(const Inquiry& inquiry, std::string_view path);
/// Whether it lists the test, or its file.
bool plan_changes_test(const Inquiry& inquiry, const Test& test);

/// One gap for each file that has some of these tests, with `words` for a count of them.
void add_gap_by_file(Examination& exam, FindingKind kind, const Tests& tests,
                     const std::function<std::string(std::size_t)>& words);

}  // namespace grid::rules
