// Running each attempt's tests on the code of the others.

#include "effects/git/parts/status.hpp"
#include "effects/recognizer/proof/survey.hpp"
#include "effects/steps/check/trial_runner.hpp"
#include "effects/steps/kinds.hpp"
#include "events/support/text.hpp"
#include "rules/proof/comparison.hpp"
#include "rules/stages/attempts.hpp"

namespace grid {
namespace {

Result<rules::Entrant> entrant_of(const git::Repo& repo, const rules::Card& attempt) {
  const Verification& found = *attempt.progress.verification;
  const git::Paths written = GRID_TRY(git::paths_between(repo, found.base, found.commit, "AM"));
  const rules::Survey survey = GRID_TRY(recognizer::survey(repo, found.base, found.commit));
  rules::Entrant entrant{attempt.id, found.commit};
  for (const rules::FileEdit& edit : survey.old_tests) {
    // One that comes with a text has its tests among its source, which must not come along.
    if (edit.text || !contains(written, edit.path)) continue;
    const git::Arguments reading{"cat-file", "blob", found.commit + ":" + edit.path};
    if (auto text = git::read(repo, repo.root, reading))  // Or it is a submodule.
      entrant.tests.push_back({edit.path, std::move(*text)});
  }
  return entrant;
}

}  // namespace

Result<> compare_attempts(StepContext& step) {
  const std::string command = GRID_TRY(step.command(step.settings().test_command));
  std::vector<rules::Entrant> entrants;
  if (!command.empty() && !step.settings().skips_verification) {
    for (const CardId id : rules::passed_attempts(step.world(), step.card()))
      entrants.push_back(GRID_TRY(entrant_of(step.repo(), *step.world().card(id))));
  }
  const rules::Tree& tree = *step.card().tree;
  TrialRunner runner(step, step.commands, step.stop, {tree.tip, tree.place.base});
  const std::vector<rules::CrossFailure> found = GRID_TRY(runner.settle(
      [&](const rules::Trials& trials) { return rules::cross_test(command, entrants, trials); }));
  AttemptsCompared& compared = step.facts.compared.emplace();
  for (const rules::CrossFailure& one : found)
    compared.failures.push_back(
        {one.code, one.tests, step.blobs.quote("", valid_utf8(one.failures))});
  return {};
}

}  // namespace grid
