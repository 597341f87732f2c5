#include "cli/render/phrases.hpp"

#include <fmt/core.h>

#include "cli/render/style.hpp"
#include "events/text.hpp"

namespace grid::cli {

std::string stage_name(Stage stage) {
  return capitalised(name_of(stage));
}

std::string cost_phrase(const std::optional<Money>& cost) {
  return cost ? format_money(*cost) : "unknown";
}

std::string_view tests_phrase(TestResult tests) {
  switch (tests) {
    case TestResult::passed:
      return "tests passed";
    case TestResult::flaky:
      return "tests passed only on a second try";
    case TestResult::failed:
      return "tests failed";
    case TestResult::failed_on_base_too:
      return "tests failed, as they do on the base";
    case TestResult::none:
      break;
  }
  return "no tests";
}

std::string verification_phrase(Status status, double confidence, TestResult tests) {
  return fmt::format("{}, confidence {:.2f}, {}", name_of(status), confidence, tests_phrase(tests));
}

std::string finding_phrase(std::string_view file, std::uint32_t line, std::string_view reason) {
  if (file.empty()) return std::string(reason);
  if (line == 0) return fmt::format("{}: {}", file, reason);
  return fmt::format("{}:{}: {}", file, line, reason);
}

std::string_view checkpoint_phrase(CheckpointKind kind) {
  switch (kind) {
    case CheckpointKind::plan:
      return "its plan needs approval";
    case CheckpointKind::review:
      return "its work needs review";
    case CheckpointKind::decision:
      return "it needs a decision";
    case CheckpointKind::human_verify:
      return "its work needs a look";
    case CheckpointKind::human_action:
      return "it needs a person to act";
    case CheckpointKind::conflict:
      return "it ran into a conflict";
    case CheckpointKind::failure:
      return "it ran into a failure";
    case CheckpointKind::stale:
      return "its agent has gone quiet";
    case CheckpointKind::budget:
      return "it reached a budget";
    case CheckpointKind::stopped:
      break;
  }
  return "it was stopped";
}

std::string delivery_phrase(Delivery delivery, std::string_view target, std::string_view commit) {
  if (delivery == Delivery::branch) {
    return fmt::format("Left on branch {} at {}", target, short_commit(commit));
  }
  return fmt::format("Landed on {} as {}", target, short_commit(commit));
}

std::string_view ending_phrase(Ending ending) {
  switch (ending) {
    case Ending::reported:
      return "finished";
    case Ending::passing_fault:
      return "met a passing fault";
    case Ending::usage_limit:
      return "reached the account's usage limit";
    case Ending::bad_credentials:
      return "could not sign in";
    case Ending::no_credit:
      return "ran out of credit";
    case Ending::overflow:
      return "ran out of context";
    case Ending::conversation_lost:
      return "could not continue its conversation";
    case Ending::timed_out:
      return "ran out of time";
    case Ending::stopped:
      return "was stopped";
    case Ending::lost:
      return "vanished without a result";
    case Ending::not_started:
      return "could not start";
    case Ending::over_budget:
      return "reached its budget";
    case Ending::failed:
      break;
  }
  return "failed";
}

std::string_view obstacle_phrase(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::cancelled:
      return "was cancelled";
    case Obstacle::setup_failed:
      return "failed in the set-up command";
    case Obstacle::hook_refused:
      return "was turned down by a git hook";
    case Obstacle::branch_moved:
      return "found the branch changed since its approval";
    case Obstacle::base_moved:
      return "was overtaken by new commits on the base";
    case Obstacle::merge_conflict:
      return "met a merge conflict";
    case Obstacle::merged_tests_failed:
      return "failed the tests once merged";
    case Obstacle::checkout_busy:
      return "found the checkout in use";
    case Obstacle::base_rewritten:
      return "found the base's history rewritten";
    case Obstacle::disk_full:
      return "found the disk full";
    case Obstacle::fault:
      break;
  }
  return "failed";
}

std::string_view step_phrase(StepKind kind) {
  switch (kind) {
    case StepKind::ready:
      return "Preparing the worktree";
    case StepKind::check:
      return "Checking the work";
    case StepKind::deliver:
      return "Delivering the work";
    case StepKind::clean_up:
      break;
  }
  return "Cleaning up";
}

std::string_view finished_phrase(StepKind kind) {
  switch (kind) {
    case StepKind::ready:
      return "Worktree prepared";
    case StepKind::check:
      return "Check finished";
    case StepKind::deliver:
      return "Delivery finished";
    case StepKind::clean_up:
      break;
  }
  return "Cleaned up";
}

std::string_view purpose_phrase(Purpose purpose) {
  switch (purpose) {
    case Purpose::setup:
      return "Set-up";
    case Purpose::task:
      return "A task's check";
    case Purpose::base_tests:
      return "Tests of the bare base";
    case Purpose::tests:
      break;
  }
  return "Tests";
}

std::string_view feedback_phrase(FeedbackKind kind) {
  switch (kind) {
    case FeedbackKind::repair:
      return "Repair asked of";
    case FeedbackKind::changes:
      return "Changes asked of";
    case FeedbackKind::answer:
      return "Answer passed to";
    case FeedbackKind::unresolved:
      return "No repair is left for";
    case FeedbackKind::hint:
      break;
  }
  return "Hint passed to";
}

std::string_view settlement_phrase(Settlement how) {
  if (how == Settlement::changes_requested) return "answered with a request for changes";
  return how == Settlement::superseded ? "withdrawn" : name_of(how);
}

}  // namespace grid::cli
