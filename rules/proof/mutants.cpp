// Small faults are put into the changed lines, to see whether the tests notice.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "events/support/text.hpp"
#include "rules/proof/parts.hpp"

namespace grid::rules {
namespace {

using namespace std::chrono_literals;

constexpr Duration least_budget = 30s;
constexpr Duration time_to_kill = 2s;  // A mutant that is past its deadline.
constexpr std::size_t usual_count = 8;
/// These are tried even past the budget, while the verdict hangs on them.
constexpr std::size_t least_count = 3;

enum class Fate {
  noticed,  // A test found a wrong value.
  crashed,  // A test failed, as it would have with no assertion at all.
  survived,
  hung,
  useless,  // It did not build.
};

bool did_not_build(const std::string& output) {
  constexpr std::array marks{": error:",          ": fatal error:", "error[E",
                             "error TS",          "SyntaxError",    "syntax error",
                             "COMPILATION ERROR", "[build failed]"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return output.find(mark) != std::string::npos; });
}

Fate fate_by_status(const TrialResult& result) {
  if (is_green(result)) return Fate::survived;
  const bool has_run = result.ending == TrialEnding::exited && !did_not_build(result.output);
  return has_run ? Fate::noticed : Fate::useless;
}

Fate fate_by_name(const TrialResult& result, const Tests& proving) {
  const auto any_has = [&](TestOutcome outcome) {
    return std::any_of(proving.begin(), proving.end(), [&](const Test& test) {
      const auto there = find_in(result.report, test);
      return there && there->result->outcome == outcome;
    });
  };
  if (any_has(TestOutcome::failed)) return Fate::noticed;
  if (any_has(TestOutcome::crashed)) return Fate::crashed;
  const bool has_run = result.ending == TrialEnding::exited && result.report.problems.empty();
  return has_run && any_has(TestOutcome::passed) ? Fate::survived : Fate::useless;
}

Fate fate_of(const Examination& exam, const TrialResult& result, const Tests& proving) {
  const Fate fate = has_names(*exam.head) ? fate_by_name(result, proving) : fate_by_status(result);
  return fate == Fate::useless && result.ending == TrialEnding::timed_out ? Fate::hung : fate;
}

struct Tally {
  std::size_t noticed = 0;
  std::size_t crashed = 0;
  std::size_t hung = 0;
  std::size_t useless = 0;
  std::vector<Mutant> survivors;

  std::size_t judged() const { return noticed + crashed + survivors.size(); }
  /// Crashes alone will do where no mutant got past the tests.
  bool shows_a_test_notices() const { return noticed > 0 || (crashed > 0 && survivors.empty()); }

  void add(const Mutant& mutant, Fate fate) {
    if (fate == Fate::survived) survivors.push_back(mutant);
    if (fate == Fate::hung) ++hung;
    if (fate == Fate::hung || fate == Fate::useless) ++useless;
    if (fate == Fate::crashed || (fate == Fate::noticed && mutant.is_coarse)) ++crashed;
    if (fate == Fate::noticed && !mutant.is_coarse) ++noticed;
  }
};

/// The time that narrow runs may take together.
struct TimeBudget {
  Duration whole;
  Duration left;
  Duration pace;

  bool has_room() const { return left >= pace + std::max(pace / 2, time_to_kill); }
  /// So that a few that hang leave time for the others.
  Duration deadline() const {
    const Duration ample = std::max(3 * pace + 2s, whole / 6);
    return has_room() ? std::min(ample, left - time_to_kill) : ample;
  }

  void spend(const TrialResult& result) {
    left -= result.took;
    if (result.ending == TrialEnding::exited) pace = std::max(pace, result.took);
  }
};

Observation no_test_notices(const Examination& exam, const Tally& tally) {
  const SourceChange& source = exam.inquiry.survey.sources.front();
  if (tally.survivors.empty()) {
    return {FindingKind::unproved, source.path, source.line,
            "the new tests may fail without this change only for want of a name, and no mutant "
            "of it could be run to show more"};
  }
  std::vector<std::string> lines;
  for (const Mutant& mutant : tally.survivors)
    lines.push_back(fmt::format("{}:{}: {}", mutant.edit.path, mutant.line, mutant.change));
  const Mutant& first = tally.survivors.front();
  return {FindingKind::unproved, first.edit.path, first.line,
          "the new tests may fail without this change only for want of a name, and a mutant of it "
          "gets past them; add an assertion that catches one, or excuse the gap if none can:",
          list_some(lines, "\n", usual_count)};
}

}  // namespace

Pending<> try_mutants(Examination& exam, const ProvingTests& proving) {
  const Duration whole = std::max(least_budget, exam.head->took);
  TimeBudget budget{whole, whole - proving.spent, proving.pace};
  Tally tally;
  bool ran_out_of_time = false;
  for (const Mutant& mutant : exam.inquiry.survey.mutants) {
    const bool is_undecided = proving.may_lack_a_name && tally.noticed == 0;
    if (!is_undecided && tally.judged() + tally.useless >= usual_count) break;
    if (mutant.is_coarse && tally.judged() > 0) continue;
    const bool must_go_on =
        is_undecided && tally.judged() < least_count && tally.hung < least_count;
    ran_out_of_time = !budget.has_room() && !must_go_on;
    if (ran_out_of_time) break;

    Trial trial = proving.trial;
    trial.purpose = Purpose::mutant;
    trial.mutation = mutant.edit;
    trial.deadline = budget.deadline();
    const Outcome result = GRID_NEED(exam.trials.outcome_of(std::move(trial)));
    budget.spend(*result);
    tally.add(mutant, fate_of(exam, *result, proving.tests));
  }

  exam.found.proof.mutants_caught = static_cast<std::uint32_t>(tally.noticed + tally.crashed);
  exam.found.proof.mutants_tried = static_cast<std::uint32_t>(tally.judged());
  exam.found.survivors = tally.survivors;
  if (ran_out_of_time) {
    exam.omit(Omission::no_time_for_mutants);
  } else if (tally.judged() == 0) {
    exam.omit(Omission::nothing_to_mutate);
  }
  if (proving.may_lack_a_name && !tally.shows_a_test_notices()) {
    exam.found.gaps.push_back(no_test_notices(exam, tally));
    exam.found.proving.clear();
    exam.found.proof.fails_without = false;
  }
  return {};
}

}  // namespace grid::rules
