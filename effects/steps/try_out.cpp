#include "effects/steps/try_out.hpp"

#include <fmt/core.h>

#include "effects/steps/check/trial_runner.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"
#include "rules/proof/runnable.hpp"

namespace grid {
namespace {

/// Whatever the tree: a program that one commit has, the next has too.
Result<std::string> key_of_try(const EffectContext& context) {
  const std::string command = GRID_TRY(context.command(context.settings().test_command));
  return hex(sha256({"try\n", GRID_TRY(describe_set_up(context)), command}));
}

ResultCache results_of(const EffectContext& context) {
  return ResultCache(context.workspace().home.results());
}

}  // namespace

Result<TrialResult> try_commands(const EffectContext& context, Commands& commands,
                                 const std::stop_token& stop, const std::string& base) {
  const std::string tests = GRID_TRY(context.command(context.settings().test_command));
  const std::string command = tests.empty() ? "true" : tests;  // Set-up is tried all the same.
  TrialRunner runner(context, commands, stop, {.base = base});
  const rules::Outcome outcome = GRID_TRY(runner.settle(
      [&](const rules::Trials& trials) { return rules::try_base(command, base, trials); }));
  results_of(context).keep(GRID_TRY(key_of_try(context)), *outcome);
  return *outcome;
}

std::optional<TrialResult> last_try(const EffectContext& context) {
  const Result<std::string> key = key_of_try(context);
  return key ? results_of(context).find(*key) : std::nullopt;
}

Result<> require_commands(StepContext& step, const std::string& base) {
  // A repetition goes on with the job that the first attempt began.
  const std::string is_known = GRID_TRY(step.once("known-to-run", [&] {
    const std::optional<TrialResult> known = last_try(step);
    return std::string(known && rules::why_cannot_run(*known).empty() ? "yes" : "no");
  }));
  if (is_known == "yes") return {};
  const TrialResult result = GRID_TRY(try_commands(step, step.commands, step.stop, base));
  if (rules::why_cannot_run(result).empty()) return {};
  return cannot_run(result);
}

Failure cannot_run(const TrialResult& result) {
  constexpr std::size_t quoted_bytes = 1500;
  return failed("cannot_run", fmt::format("{}.\n{}", capitalised(rules::why_cannot_run(result)),
                                          trim(tail_of(result.output, quoted_bytes))));
}

}  // namespace grid
