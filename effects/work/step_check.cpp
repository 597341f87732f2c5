// Gathers the recognizer's evidence on one commit.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/visiting.hpp"
#include "effects/recognizer/probes.hpp"
#include "effects/work/product.hpp"
#include "effects/work/step.hpp"
#include "events/text.hpp"
#include "rules/scoring.hpp"

namespace grid {
/// It may be a person's edit that goes, so they are told where it is.
Result<> Step::discard_changes(const git::Worktree& tree, const std::string& commit,
                               std::string_view when) {
  const std::string label = fmt::format("{}-step-{}", when, intent().step);
  const auto discarded = GRID_TRY(
      bench_.writing([&] { return git::discard_changes(bench_.repo(), tree, commit, label); }));
  if (!discarded) return {};
  warn(fmt::format(
      "The worktree had changes {} the checks that are no part of the work: {}. They were "
      "taken out, and are kept in {}.",
      when, shorten(join(discarded->paths, ", "), 300), short_commit(discarded->saved)));
  return {};
}

Result<std::string> Step::commit_to_check(const git::Worktree& tree) {
  // A repetition must not commit, or clear away, what the tests of the first attempt are writing.
  return bench_.once("commit", [&]() -> Result<std::string> {
    const git::Repo& repo = bench_.repo();
    if (!intent().commit.empty()) {
      GRID_TRY(move_to_landed(tree, intent().commit));
      return intent().commit;
    }
    // What has changed in the user's checkout since the run is the user's.
    if (tree.is_users() && !git::has_unsaved_work(repo)) return outcome_.tip;
    return bench_.writing([&] { return git::save_work(repo, tree, bench_.card().title); });
  });
}

/// Where the card's own work begins.
Result<std::string> Step::base_of(const git::Worktree& tree, const std::string& commit) const {
  const git::Repo& repo = bench_.repo();
  if (!intent().base.empty()) return git::merge_base(repo, intent().base, commit);
  git::Bases known = GRID_TRY(bases());
  if (tree.mode == WorkspaceMode::base) known.local = outcome_.worktree->base;
  return git::fork_point(repo, known, commit);
}

Result<bool> Step::is_base_red(const std::string& base) {
  const Place place{"base", bench_.scratch("base"), base};
  const std::string command = GRID_TRY(bench_.command(bench_.settings().test_command));
  GRID_TRY(bench_.writing([&] { return git::open_scratch(bench_.repo(), place.folder, base); }));
  const Result<Ran> ran = set_up(place).and_then(
      [&] { return run_command(place, "tests", Purpose::base_tests, command); });
  GRID_TRY(bench_.writing([&] { return git::close_scratch(bench_.repo(), place.folder); }));
  // A base that cannot be set up excuses nothing.
  if (!ran && ran.error().code == "setup_failed") return false;
  return !GRID_TRY(ran).passed;
}

Result<> Step::run_checks(const Place& place, const Plan& plan, Evidence& evidence) {
  const std::string test_command = GRID_TRY(bench_.command(bench_.settings().test_command));
  GRID_TRY(set_up(place));
  for (std::size_t number = 1; number <= plan.tasks.size(); ++number) {
    const std::string& command = plan.tasks[number - 1].verify;
    // The project's tests are about to run in any case.
    if (command.empty() || command == test_command) continue;
    const Ran ran =
        GRID_TRY(run_command(place, fmt::format("task-{}", number), Purpose::task, command));
    if (ran.passed) continue;
    const std::string words = fmt::format("the check of task {} fails ({}):", number, ran.ending);
    evidence.findings.push_back(
        {.kind = FindingKind::task_failed, .reason = blobs_.quote(words, ran.tail)});
  }

  const Tested tested = GRID_TRY(run_tests(place));
  evidence.tests = tested.result;
  if (tested.result != TestResult::failed) return {};
  if (GRID_TRY(is_base_red(evidence.base))) evidence.tests = TestResult::failed_on_base_too;
  const std::string words =
      fmt::format("the tests fail ({}){}:", tested.last.ending,
                  evidence.tests == TestResult::failed ? "" : ", and fail on the base too");
  evidence.findings.push_back(
      {.kind = FindingKind::tests_failed, .reason = blobs_.quote(words, tested.last.tail)});
  return {};
}

Result<> Step::check_in_worktree(const git::Worktree& tree, const Plan& plan, Evidence& evidence) {
  Result<> ran = run_checks({"work", tree.path, evidence.commit}, plan, evidence);
  // A commit made meanwhile stays. What the checks leave behind must not end up in the next one.
  outcome_.tip = intent().commit.empty() ? GRID_TRY(git::branch_tip(bench_.repo(), tree.branch))
                                         : evidence.commit;
  GRID_TRY(discard_changes(tree, outcome_.tip, "after"));
  return ran;
}

/// Nothing is cleared away in the user's checkout, so nothing is run there.
Result<> Step::check_in_scratch(const git::Worktree& tree, const Plan& plan, Evidence& evidence) {
  const git::Repo& repo = bench_.repo();
  const Place place{"work", bench_.scratch("check"), evidence.commit};
  Result<> ran = bench_.writing([&] { return git::open_scratch(repo, place.folder, place.commit); })
                     .and_then([&] { return run_checks(place, plan, evidence); });
  close_scratch(place.folder);
  outcome_.tip = GRID_TRY(git::branch_tip(repo, tree.branch));
  return ran;
}

Result<> Step::check() {
  const git::Repo& repo = bench_.repo();
  const git::Worktree tree = GRID_TRY(open_worktree());
  Evidence evidence{.commit = GRID_TRY(commit_to_check(tree))};
  if (intent().commit.empty() || !tree.is_users()) outcome_.tip = evidence.commit;
  evidence.base = GRID_TRY(base_of(tree, evidence.commit));

  const Result<Plan> plan = bench_.plan_with_subcards();
  if (!plan) {
    evidence.findings.push_back(
        {.kind = FindingKind::unreadable,
         .reason = blobs_.quote("the plan's checks cannot be read:", plan.error().message)});
  }
  const recognizer::Case subject{
      .base = evidence.base,
      .commit = evidence.commit,
      .plan = plan.value_or(Plan{}),
      .test_command = GRID_TRY(bench_.command(bench_.settings().test_command)),
      .copied_files = GRID_TRY(git::included_files(repo))};
  const bool is_verifying = !bench_.settings().skips_verification;
  for (const recognizer::Observation& seen : recognizer::examine(repo, subject)) {
    if (!is_verifying && !rules::guards_the_user(seen.kind)) continue;
    evidence.findings.push_back(
        {seen.kind, seen.file, seen.line, blobs_.quote(seen.reason, seen.quote)});
  }

  evidence.has_ui = bench_.card().mission && has_user_interface(repo, evidence.commit);
  if (is_verifying) {
    GRID_TRY(tree.is_users() ? check_in_scratch(tree, subject.plan, evidence)
                             : check_in_worktree(tree, subject.plan, evidence));
  }
  if (intent().commit.empty() && outcome_.tip != evidence.commit) {
    report(Obstacle::branch_moved,
           {fmt::format("{} moved while it was checked. {}", tree.branch, outcome_.detail.text)});
    return {};
  }
  outcome_.evidence = std::move(evidence);
  return {};
}

}  // namespace grid
