#include "rules/commands/outcomes/refusals.hpp"

#include <fmt/core.h>

#include "events/refusals.hpp"
#include "events/support/text.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

bool is_known(const Card& card, const AccessRefused& refused) {
  const std::vector<AccessRefused>& known = card.progress.history.refusals;
  return std::any_of(known.begin(), known.end(), [&](const AccessRefused& other) {
    return other.refusal.kind == refused.refusal.kind &&
           other.refusal.name == refused.refusal.name && (other.stops || !refused.stops);
  });
}

Note ask_to_allow(const std::vector<AccessRefused>& causes) {
  std::vector<std::string> things;
  std::vector<std::string> commands;
  for (const AccessRefused& cause : causes) {
    things.push_back(what_was_refused(cause.refusal));
    commands.push_back("`" + command_that_allows(cause) + "`");
  }
  const auto is_a_read = [](const AccessRefused& cause) {
    return cause.refusal.kind == RefusalKind::read;
  };
  const std::string_view caution =
      std::any_of(causes.begin(), causes.end(), is_a_read)
          ? " Allow no key, login or other secret: every agent of this account could read it and "
            "send it on. A project's `.env` belongs in its `.worktreeinclude`."
          : "";
  return {fmt::format(
      "The work failed after the sandbox refused {}. If you trust it with that, run {}. Then "
      "retry: what is still refused then counts as the work's own fault.{}",
      join(things, ", and "), join(commands, " and "), caution)};
}

bool take_refusals(Decision& decision, const std::vector<Refusal>& refusals,
                   const std::string& account, bool has_failed) {
  constexpr std::size_t most_shown = 50;
  std::vector<AccessRefused> causes;
  for (const Refusal& refusal : refusals) {
    const Card& card = decision.card();
    const AccessRefused refused{refusal, account, has_failed && refusal.explains_failure};
    const bool has_room = refused.stops || card.progress.history.refusals.size() < most_shown;
    if (!has_room || is_known(card, refused)) continue;
    decision.emit(refused);
    if (refused.stops) causes.push_back(refused);
  }
  if (!causes.empty()) halt(decision, CheckpointKind::human_action, ask_to_allow(causes));
  return !causes.empty();
}

/// What fails on the base too counts, since the sandbox would have taken that check away.
bool has_a_failed_command(const Evidence& evidence) {
  const auto is_of_a_command = [](const Finding& found) {
    using enum FindingKind;
    return contains(std::array{tests_failed, task_failed, check_failed, old_tests_fail},
                    found.kind);
  };
  using enum TestResult;
  return contains(std::array{failed, failed_on_base_too, known_failures}, evidence.tests) ||
         (evidence.proof && evidence.proof->checks_failing_on_base > 0) ||
         std::any_of(evidence.findings.begin(), evidence.findings.end(), is_of_a_command);
}

bool is_of_a_command(Obstacle obstacle) {
  using enum Obstacle;
  return contains(
      std::array{setup_failed, hook_refused, merged_tests_failed, cannot_run, message_refused},
      obstacle);
}

}  // namespace

bool stop_for_refusals(Decision& decision, const EndRun& ended, const std::string& account) {
  const bool has_failed = ended.ending == Ending::failed || (ended.report && ended.report->failure);
  // An inspector must not hold it up.
  const bool may_stop = !decision.card().is_inspector() && decision.card().server_url.empty();
  return take_refusals(decision, ended.refusals, account, has_failed && may_stop);
}

bool stop_for_refusals(Decision& decision, const EndStep& ended) {
  const bool has_failed = ended.obstacle ? is_of_a_command(*ended.obstacle)
                                         : ended.evidence && has_a_failed_command(*ended.evidence);
  const std::string account = decision.card().settings().account;
  return take_refusals(decision, ended.refusals, account, has_failed);
}

}  // namespace grid::rules
