#include "effects/steps/check/evidence.hpp"

#include <fmt/core.h>

#include "effects/git/parts/status.hpp"
#include "effects/recognizer/probes.hpp"
#include "effects/recognizer/proof/survey.hpp"
#include "effects/steps/check/ignored_source.hpp"
#include "effects/steps/check/test_list.hpp"
#include "effects/steps/check/unwanted.hpp"
#include "effects/steps/product.hpp"
#include "effects/steps/try_out.hpp"
#include "events/support/text.hpp"
#include "rules/proof/inquiry.hpp"
#include "rules/proof/scoring.hpp"

namespace grid {
namespace {

using Observations = std::vector<rules::Observation>;

Result<rules::Inquiry> inquiry_into(const EffectContext& context, const Range& range,
                                    const Plan& plan) {
  const Settings& settings = context.settings();
  rules::Inquiry inquiry{.commit = range.commit,
                         .base = range.base,
                         .demand = context.card().step->intent.proof,
                         .test_command = GRID_TRY(context.command(settings.test_command)),
                         .setup_command = GRID_TRY(context.command(settings.setup_command)),
                         .changes_tests = plan.changes_tests,
                         .requires_commands = context.card().step->intent.requires_commands};
  for (const PlannedTask& task : plan.tasks) inquiry.task_commands.push_back(task.verify);
  for (const Blob& command : settings.check_commands)
    inquiry.check_commands.push_back(GRID_TRY(context.command(command)));
  return inquiry;
}

Result<Observations> read_work(const EffectContext& context, const rules::Inquiry& inquiry,
                               const Plan& plan) {
  const recognizer::Case subject{
      .base = inquiry.base,
      .commit = inquiry.commit,
      .plan = plan,
      .test_command = inquiry.test_command,
      .copied_files = GRID_TRY(git::private_files(context.repo())),
      .check_commands = inquiry.check_commands,
      .named = named_paths(context.workspace(), context.world(), context.card())};
  Observations seen;
  for (recognizer::Observation& one : recognizer::examine(context.repo(), subject)) {
    if (!context.settings().skips_verification || rules::guards_the_user(one.kind))
      seen.push_back({one.kind, one.file, one.line, one.reason, one.quote});
  }
  return seen;
}

Result<> find_ignored_source(const EffectContext& context, const Range& range, Observations& seen) {
  constexpr std::size_t most_named = 20;
  const IgnoredSource ignored =
      GRID_TRY(save_ignored_source(context, context.worktree(), range.base, range.commit));
  for (std::size_t at = 0; at < std::min(ignored.paths.size(), most_named); ++at) {
    seen.push_back(
        {FindingKind::ignored_source, valid_utf8(ignored.paths[at]), 0,
         fmt::format("git ignores this source, so the commit lacks it (it is saved in {}); take it "
                     "out of .gitignore, move it, or delete it if it is no part of the work",
                     short_commit(ignored.saved))});
  }
  return {};
}

/// What cannot be read is a gap, and the commands still run.
void survey_work(const git::Repo& repo, rules::Inquiry& inquiry, Observations& seen) {
  const auto read = [&]() -> Result<> {
    inquiry.added_paths = GRID_TRY(git::paths_between(repo, inquiry.base, inquiry.commit, "A"));
    inquiry.survey = GRID_TRY(recognizer::survey(repo, inquiry.base, inquiry.commit));
    return {};
  };
  if (const Result<> done = read(); !done) {
    seen.push_back({.kind = FindingKind::unreadable,
                    .reason = "the work's tests could not be told from its source:",
                    .quote = done.error().message});
  }
}

TestNames stored(std::vector<std::string> names, Blobs& blobs) {
  constexpr std::size_t most_named = 100;
  const auto count = static_cast<std::uint32_t>(names.size());
  names.resize(std::min(names.size(), most_named));
  return {count, blobs.quote("", join(names, "\n"))};
}

Proof stored(const rules::Conclusion& found, Blobs& blobs) {
  Proof proof = found.proof;
  proof.proving = stored(found.proving, blobs);
  proof.flaky = stored(found.flaky, blobs);
  proof.failing_on_base = stored(found.failing_on_base, blobs);
  if (const TestList list = list_tests(found); !list.tests.empty())
    proof.results = blobs.add(write_test_list(list));
  for (std::string& path : proof.changed_by_plan) path = valid_utf8(path);
  for (const rules::Mutant& mutant : found.survivors) {
    proof.survivors.push_back(
        {valid_utf8(mutant.edit.path), mutant.line, blobs.quote("", valid_utf8(mutant.change))});
  }
  return proof;
}

}  // namespace

Result<Evidence> gather_evidence(const EffectContext& context, Commands& commands,
                                 const std::stop_token& stop, const Range& range, Blobs& blobs) {
  const Result<Plan> plan = context.plan_with_subcards();
  rules::Inquiry inquiry = GRID_TRY(inquiry_into(context, range, plan.value_or(Plan{})));
  Observations seen = GRID_TRY(read_work(context, inquiry, plan.value_or(Plan{})));
  if (!plan) {
    seen.push_back({.kind = FindingKind::unreadable,
                    .reason = "the plan's checks cannot be read:",
                    .quote = plan.error().message});
  }
  if (!context.card().progress.delivered) GRID_TRY(find_ignored_source(context, range, seen));

  Evidence evidence{
      .commit = range.commit,
      .base = range.base,
      .has_ui = context.card().mission && has_user_interface(context.repo(), range.commit)};
  if (!context.settings().skips_verification) {
    survey_work(context.repo(), inquiry, seen);
    TrialRunner runner(context, commands, stop, range);
    const rules::Conclusion found = GRID_TRY(runner.settle(
        [&](const rules::Trials& trials) { return rules::conclude(inquiry, trials); }));
    if (found.unable) return cannot_run(*found.unable);
    std::erase_if(seen, [&](const rules::Observation& one) {
      return one.kind == FindingKind::tests_removed && contains(found.reported_files, one.file);
    });
    seen.insert(seen.end(), found.gaps.begin(), found.gaps.end());
    evidence.tests = found.tests;
    evidence.proof = stored(found, blobs);
  }
  for (const rules::Observation& one : seen) {
    evidence.findings.push_back({one.kind, valid_utf8(one.file), one.line,
                                 blobs.quote(valid_utf8(one.reason), valid_utf8(one.quote))});
  }
  return evidence;
}

}  // namespace grid
