// The whole suite on a commit: when it is run again, and which failures are not the work's.

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"
#include "rules/proof/parts.hpp"
#include "rules/proof/runnable.hpp"

namespace grid::rules {
namespace {

Trial first_run(Purpose purpose, const std::string& command, const std::string& commit) {
  return {.purpose = purpose, .command = command, .commit = commit, .tree_use = TreeUse::fresh};
}

/// In a fresh tree too, or a test might pass on what its own failure left behind.
Trial second_run(Trial trial) {
  trial.run = 2;
  return trial;
}

/// One that hangs would only take as long again.
Pending<Outcome> run_again(const Trials& trials, const Trial& trial, const Outcome& first) {
  if (first->ending != TrialEnding::exited) return first;
  return combine(first, GRID_NEED(trials.outcome_of(second_run(trial))));
}

/// With its second run, if it had one when it was itself under test.
Pending<Outcome> as_known(const Trials& trials, const Trial& trial) {
  const Outcome first = GRID_NEED(trials.outcome_of(trial));
  if (is_green(*first)) return first;
  Trial second = second_run(trial);
  second.only_if_known = true;
  return combine(first, GRID_NEED(trials.outcome_of(second)));
}

Tests new_failures(const TrialResult& result, const TrialResult& before) {
  return tests_in(result.report, [&](const Test& test) {
    return test.failed() && !fails_in(before.report, test);
  });
}

/// A run in which nothing passes shows nothing, whatever the base did.
bool has_only_known_failures(const TrialResult& result, const TrialResult& before) {
  return result.ending == TrialEnding::exited && !failures_in(result.report).empty() &&
         new_failures(result, before).empty() && !tests_in(result.report, &Test::passed).empty();
}

/// Where no test can be blamed for the one that fails, and neither for the other.
bool fails_alike(const TrialResult& head, const TrialResult& base) {
  if (base.ending == TrialEnding::not_set_up || is_green(base)) return false;
  return new_failures(head, base).empty() &&
         failures_in(head.report).empty() == failures_in(base.report).empty();
}

/// Empty unless the run was ended before the project's own deadline.
std::string why_ended_early(const TrialResult& result) {
  if (result.ending != TrialEnding::timed_out || result.usual == Duration{}) return {};
  return fmt::format(
      ". That deadline follows from the suite's usual time, {}; `gridctl retry` gives it all of "
      "test_timeout_seconds",
      format_duration(std::chrono::ceil<std::chrono::seconds>(result.usual)));
}

Observation failure_of(const TrialResult& result, const Tests& failures, std::string_view when) {
  const std::string names = describe_tests(failures);
  return {.kind = FindingKind::tests_failed,
          .reason = fmt::format("the tests fail ({}){}{}:", ending_of(result), when,
                                why_ended_early(result)),
          .quote = names.empty() ? result.output : names + "\n\n" + result.output};
}

/// Runs the commit or its base a second time, where that could change who is to blame.
Pending<> test_commit_and_base(Examination& exam) {
  const Inquiry& inquiry = exam.inquiry;
  const Trial on_head = first_run(Purpose::tests, inquiry.test_command, inquiry.commit);
  const Trial on_base = first_run(Purpose::base_tests, inquiry.test_command, inquiry.base);
  const Outcome first = exam.head = GRID_NEED(exam.trials.outcome_of(on_head));
  const bool has_named_failures = !failures_in(first->report).empty();
  if (!is_green(*first) && !has_named_failures)
    exam.head = GRID_NEED(run_again(exam.trials, on_head, first));
  exam.base = GRID_NEED(as_known(exam.trials, on_base));
  if (!has_named_failures) return {};

  // If some of the base's failures are gone, they may have been the machine's, and so may the rest.
  if (has_only_known_failures(*first, *exam.base) && !new_failures(*exam.base, *first).empty()) {
    const Outcome base_at_first = GRID_NEED(exam.trials.outcome_of(on_base));
    exam.base = GRID_NEED(run_again(exam.trials, on_base, base_at_first));
  }
  if (!has_only_known_failures(*first, *exam.base))
    exam.head = GRID_NEED(run_again(exam.trials, on_head, first));
  return {};
}

/// Whether the commit is about to be blamed for a test that fails or is skipped.
bool is_worse(const TrialResult& head, const TrialResult& base) {
  const auto has_stopped_passing = [&](const Test& test) {
    return !test.passed() && test.result->outcome != TestOutcome::flaky &&
           passes_in(base.report, test);
  };
  if (!has_names(head))
    return head.ending == TrialEnding::exited && !is_green(head) && is_green(base);
  return !tests_in(head.report, has_stopped_passing).empty();
}

/// The date or the machine may have changed since the base passed.
Pending<> doubt_the_base(Examination& exam) {
  Trial trial = first_run(Purpose::base_tests, exam.inquiry.test_command, exam.inquiry.base);
  const Outcome known = GRID_NEED(exam.trials.outcome_of(trial));
  if (known->at >= exam.head->at || !is_worse(*exam.head, *exam.base)) return {};
  trial.must_be_recent = true;
  const Outcome recent = GRID_NEED(exam.trials.outcome_of(trial));
  if (recent->at != known->at && recent->ending == TrialEnding::exited) exam.base = recent;
  return {};
}

/// Null unless the tests cannot run, with the work or without it.
Pending<Outcome> base_if_unable(const Examination& exam) {
  if (!exam.inquiry.requires_commands || why_cannot_run(*exam.head).empty()) return nullptr;
  const Trial on_base =
      first_run(Purpose::base_tests, exam.inquiry.test_command, exam.inquiry.base);
  Outcome base = exam.base;
  // The program may have gone since the base ran.
  if (why_cannot_run(*base).empty() && exam.head->ending == TrialEnding::exited)
    base = GRID_NEED(exam.trials.outcome_of(second_run(on_base)));
  return why_cannot_run(*base).empty() ? nullptr : base;
}

TestResult result_of(const TrialResult& head, const TrialResult& base, bool was_green_at_once) {
  if (is_green(head)) return was_green_at_once ? TestResult::passed : TestResult::flaky;
  if (has_only_known_failures(head, base)) return TestResult::known_failures;
  return fails_alike(head, base) ? TestResult::failed_on_base_too : TestResult::failed;
}

void count_tests(Examination& exam) {
  const TestReport& head = exam.head->report;
  const TestReport& base = exam.base->report;
  const auto count = [&](const std::function<bool(const Test&)>& is_counted) {
    return static_cast<std::uint32_t>(tests_in(head, is_counted).size());
  };
  Conclusion& found = exam.found;
  found.suite = exam.head;
  found.proof.runners = head.runners;
  found.proof.passed = count(&Test::passed);
  // Otherwise they are not known to be the base's until they have been run as it had them.
  if (exam.inquiry.survey.old_tests.empty()) {
    found.proof.base_passed =
        count([&](const Test& test) { return test.passed() && find_in(base, test); });
  }
  found.flaky = names_of(
      tests_in(head, [](const Test& test) { return test.result->outcome == TestOutcome::flaky; }));
  found.failing_on_base = names_of(
      tests_in(head, [&](const Test& test) { return test.failed() && fails_in(base, test); }));
}

}  // namespace

Pending<> run_suite(Examination& exam) {
  GRID_NEED(test_commit_and_base(exam));
  exam.found.unable = GRID_NEED(base_if_unable(exam));
  if (exam.found.unable) return {};
  GRID_NEED(doubt_the_base(exam));
  const TrialResult& head = *exam.head;
  const TrialResult& base = *exam.base;
  const Outcome first = GRID_NEED(exam.trials.outcome_of(
      first_run(Purpose::tests, exam.inquiry.test_command, exam.inquiry.commit)));
  const TestResult result = exam.found.tests = result_of(head, base, is_green(*first));
  count_tests(exam);

  if (result == TestResult::failed)
    exam.found.gaps.push_back(failure_of(head, new_failures(head, base), ""));
  if (result == TestResult::failed_on_base_too)
    exam.found.gaps.push_back(failure_of(head, {}, ", and fail on the base too"));
  if (!has_names(head) && !has_names(base)) {
    exam.omit(Omission::exit_status_only);
  } else if (base.ending != TrialEnding::exited || !base.report.problems.empty()) {
    exam.omit(Omission::no_baseline);
  }
  return {};
}

Pending<std::optional<Observation>> fault_in(const Merge& merge, const Trials& trials) {
  const Trial trial = first_run(Purpose::tests, merge.test_command, merge.commit);
  const auto is_sound = [](const TrialResult& result) {
    return is_green(result) && result.report.problems.empty();
  };
  Outcome merged = GRID_NEED(trials.outcome_of(trial));
  if (is_sound(*merged) || (merge.accepts_red && !has_names(*merged))) return std::nullopt;

  // What was approved may fail as it did then, and the base as it does now.
  std::vector<Outcome> before;
  const auto is_new = [&](const Test& test) {
    const auto failed_there = [&](const Outcome& other) { return fails_in(other->report, test); };
    return test.failed() && std::none_of(before.begin(), before.end(), failed_there);
  };
  const auto is_no_worse = [&] {
    if (is_sound(*merged)) return true;
    if (before.empty() || !tests_in(merged->report, is_new).empty()) return false;
    const bool is_accounted_for = is_green(*merged) || !failures_in(merged->report).empty();
    return (is_accounted_for || merge.accepts_red) &&
           (merged->report.problems.empty() || !before.front()->report.problems.empty());
  };
  for (const std::string& commit : {merge.approved, merge.base}) {
    if (!has_names(*merged) || commit == merge.commit || is_no_worse()) continue;
    before.push_back(
        GRID_NEED(as_known(trials, first_run(Purpose::base_tests, merge.test_command, commit))));
  }
  if (!is_no_worse()) merged = GRID_NEED(run_again(trials, trial, merged));
  if (is_no_worse()) return std::nullopt;
  return failure_of(*merged, tests_in(merged->report, is_new),
                    merged->report.problems.empty() ? "" : ", or end early");
}

}  // namespace grid::rules
