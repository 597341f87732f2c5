#include "rules/proof/comparison.hpp"

#include <algorithm>
#include <set>

#include "rules/proof/reports.hpp"

namespace grid::rules {
namespace {

Trial suite_of(const std::string& command, const Entrant& entrant) {
  return {.command = command, .commit = entrant.commit, .tree_use = TreeUse::fresh};
}

/// Empty if the code passes. Tests that do not load show only that they use other names.
std::string blame(const TrialResult& crossed, const TrialResult& at_home) {
  if (is_green(crossed) || crossed.ending == TrialEnding::not_set_up) return {};
  if (!has_names(at_home) || crossed.ending == TrialEnding::timed_out)
    return is_green(at_home) ? ending_of(crossed) + "\n" + crossed.output : "";
  return describe_tests(tests_in(crossed.report, [&](const Test& test) {
    return test.failed() && passes_in(at_home.report, test);
  }));
}

Pending<std::string> failures_of(const std::string& command, const Entrant& code,
                                 const Entrant& tests, const Trials& trials) {
  Trial trial = suite_of(command, code);
  trial.purpose = Purpose::other_tests;
  trial.edits = tests.tests;
  const Outcome first = GRID_NEED(trials.outcome_of(trial));
  if (is_green(*first)) return "";
  const Outcome at_home = GRID_NEED(trials.outcome_of(suite_of(command, tests)));
  if (first->ending != TrialEnding::exited || blame(*first, *at_home).empty())
    return blame(*first, *at_home);
  trial.run = 2;  // A flaky test must not choose.
  return blame(*combine(first, GRID_NEED(trials.outcome_of(trial))), *at_home);
}

}  // namespace

Pending<std::vector<CrossFailure>> cross_test(const std::string& test_command,
                                              const std::vector<Entrant>& entrants,
                                              const Trials& trials) {
  std::vector<CrossFailure> found;
  for (const Entrant& code : entrants) {
    for (const Entrant& tests : entrants) {
      if (code.card == tests.card || tests.tests.empty()) continue;
      std::string failures = GRID_NEED(failures_of(test_command, code, tests, trials));
      if (!failures.empty()) found.push_back({code.card, tests.card, std::move(failures)});
    }
  }
  return found;
}

std::vector<CardId> unbeaten(const std::vector<CardId>& attempts,
                             const std::vector<CrossTest>& failures) {
  std::map<CardId, std::set<CardId>> failed;
  for (const CrossTest& failure : failures) failed[failure.code].insert(failure.tests);
  std::vector<CardId> best = attempts;
  std::erase_if(best, [&](CardId attempt) {
    const std::set<CardId>& own = failed[attempt];
    return std::any_of(attempts.begin(), attempts.end(), [&](CardId rival) {
      const std::set<CardId>& its = failed[rival];
      return its != own && std::includes(own.begin(), own.end(), its.begin(), its.end());
    });
  });
  return best;
}

}  // namespace grid::rules
