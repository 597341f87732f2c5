#include "events/sentences/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/evidence.hpp"
#include "events/evidence_lists.hpp"
#include "events/support/text.hpp"

namespace grid {

std::string stage_name(Stage stage) {
  return capitalised(name_of(stage));
}

std::string cost_phrase(const std::optional<Money>& cost, bool is_partial) {
  if (!cost) return "unknown";
  return (is_partial ? "at least " : "") + format_money(*cost);
}

std::string model_phrase(const std::string& model) {
  return model.empty() ? "default model" : model;
}

std::string status_phrase(Status status, double confidence) {
  const bool is_gated = status == Status::clear || status == Status::partial;
  if (!is_gated || confidence >= 1) return std::string(name_of(status));
  return fmt::format("{}, confidence {:.2f}", name_of(status), confidence);
}

std::string_view checkpoint_phrase(CheckpointKind kind, Subject subject) {
  if (subject == Subject::step) return "the next step is yours";
  if (subject == Subject::wave) return "a wave is finished";
  if (subject == Subject::route) return "it needs a higher route";
  if (subject == Subject::spending) return "most of its budget is spent";
  if (subject == Subject::unpriced) return "what its runs cost is unknown";
  if (subject == Subject::runtime) return "it has had all its hours";
  switch (kind) {
    case CheckpointKind::directive:
      return "its directive needs approval";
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
      return "something is in the way";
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

std::string route_phrase(const Mission& mission) {
  return fmt::format("{}, for a {} goal, in {} mode", name_of(mission.route),
                     name_of(mission.complexity), name_of(mission.mode));
}

std::string role_name(Role role) {
  if (role == Role::ux_auditor) return "UX auditor";
  if (role == Role::e2e_exerciser) return "End-to-end exerciser";
  return role == Role::visual_inspector ? "Visual inspector" : capitalised(name_of(role));
}

std::string bar_of(std::uint64_t percent, std::size_t cells) {
  const std::size_t filled = std::min<std::size_t>(percent * cells / 100, cells);
  return repeated("█", filled) + repeated("░", cells - filled);
}

std::string context_phrase(const ContextUse& use) {
  const auto thousands = [](std::uint32_t tokens) { return fmt::format("{:.1f}k", tokens / 1e3); };
  const std::uint64_t percent = use.window == 0 ? 0 : std::uint64_t{100} * use.tokens / use.window;
  const std::string text = fmt::format("{} {}%, {} of {} tokens", bar_of(percent, 10), percent,
                                       thousands(use.tokens), thousands(use.window));
  if (use.tokens_before <= use.tokens) return text;
  return text + ", compressed from " + thousands(use.tokens_before);
}

std::string ux_phrase(std::uint32_t threshold, std::optional<std::uint32_t> score) {
  if (!score) return fmt::format("failed with no score, where {} is needed", threshold);
  if (*score >= threshold)
    return fmt::format("passed with {}, where {} is needed", *score, threshold);
  return fmt::format("failed with {}, {} short of {}", *score, threshold - *score, threshold);
}

std::string_view outlook_phrase(Outlook outlook) {
  return outlook == Outlook::ruled_out ? "ruled out" : name_of(outlook);
}

std::string delivery_phrase(const DeliveryView& delivered) {
  if (delivered.is_empty) return "Nothing to deliver, as nothing was changed";
  const std::string& target = delivered.target;
  const std::string batch = " (tested in a batch, as " + short_commit(delivered.tested) + ")";
  const std::string id = short_commit(delivered.commit) + (delivered.tested.empty() ? "" : batch);
  switch (delivered.delivery) {
    case Delivery::branch:
      return fmt::format("Left on branch {} at {}", target, id);
    case Delivery::push:
      return fmt::format("Pushed branch {} at {}", target, id);
    case Delivery::merge_push:
      return fmt::format("Landed on {} as {}, and pushed", target, id);
    case Delivery::pr:
    case Delivery::draft_pr:
      return fmt::format("Landed on {} as {}, by its pull request", target, id);
    case Delivery::merge:
      break;
  }
  return fmt::format("Landed on {} as {}", target, id);
}

std::string delivery_phrase(const WorkDelivered& delivered) {
  return delivery_phrase(delivery_view(delivered));
}

std::string delivery_promise(Delivery delivery, std::string_view base) {
  switch (delivery) {
    case Delivery::branch:
      return "leave it on a branch of its own";
    case Delivery::push:
      return "push its branch, and merge nothing";
    case Delivery::merge_push:
      return fmt::format("merge it into {0}, and push {0}", base);
    case Delivery::pr:
      return fmt::format("open a pull request to {}, and follow it", base);
    case Delivery::draft_pr:
      return fmt::format("open a draft pull request to {}, and follow it", base);
    case Delivery::merge:
      break;
  }
  return fmt::format("merge it into {} here, and push nothing", base);
}

std::string pull_request_phrase(const PullRequest& request) {
  std::string text = fmt::format("{} is {}", request.url, name_of(request.state));
  if (!request.merged_by.empty()) text += " by " + request.merged_by;
  if (request.state != PullRequestState::open) return text;
  if (request.checks != ChecksState::none)
    text += fmt::format("; checks {}", name_of(request.checks));
  if (!request.failed_checks.empty()) text += " (" + join(request.failed_checks, ", ") + ")";
  if (!request.failing_on_base.empty())
    text += "; failing on the base too: " + join(request.failing_on_base, ", ");
  if (request.has_conflicts) text += "; it conflicts with " + request.target;
  if (!request.approved_by.empty()) text += "; approved by " + join(request.approved_by, ", ");
  if (!request.changes_requested_by.empty()) {
    text += "; changes requested by " + join(request.changes_requested_by, ", ");
  }
  if (!request.passed_over.empty())
    text += "; passed over, for no known write access: " + list_some(request.passed_over);
  return text;
}

std::string concern_phrase(const Concern& concern) {
  if (concern.kind == ConcernKind::check) return "the failed check " + concern.name;
  if (concern.kind == ConcernKind::conflict) return "a conflict with " + concern.name;
  const std::string line = concern.line == 0 ? "" : fmt::format(":{}", concern.line);
  return fmt::format("a comment by {}{}", concern.name,
                     concern.file.empty() ? "" : " on " + concern.file + line);
}

std::string options_phrase(const CardOptions& options) {
  std::vector<std::string> parts;
  if (!options.account.empty()) parts.push_back("account " + options.account);
  if (!options.runner.empty()) parts.push_back("runner " + options.runner);
  if (!options.base_ref.empty()) parts.push_back("base " + options.base_ref);
  if (options.delivery) parts.push_back(fmt::format("delivery {}", name_of(*options.delivery)));
  if (options.workspace_mode) {
    parts.push_back(fmt::format("workspace mode {}", name_of(*options.workspace_mode)));
  }
  if (options.skip_plan_approval) parts.emplace_back("no plan approval");
  if (options.skip_human_review) parts.emplace_back("no human review");
  if (options.waives_contract) parts.emplace_back("contract off");
  if (options.attempts > 1) {
    const std::string accounts = join(options.attempt_accounts, " and ");
    parts.push_back(counted(options.attempts, "attempt") +
                    (accounts.empty() ? "" : " on " + accounts));
  }
  for (const Pin& pin : options.pins) {
    parts.push_back(fmt::format("pin {}={}:{}", name_of(pin.stage), pin.model,
                                pin.effort ? name_of(*pin.effort) : ""));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

std::string schedule_phrase(const Schedule& schedule) {
  std::vector<std::string> parts;
  if (schedule.cadence == Cadence::cron) {
    parts.push_back("by cron " + schedule.cadence_cron);
  } else if (schedule.cadence != Cadence::none) {
    const std::string hour = schedule.cadence_at.empty() ? "" : " at " + schedule.cadence_at;
    std::string days = fmt::format("every {}", name_of(schedule.cadence));
    if (schedule.cadence == Cadence::week) days = "every Monday";
    if (schedule.cadence == Cadence::month) days = "on the first of each month";
    parts.push_back(days + hour);
  }
  if (schedule.trigger == Trigger::created) parts.emplace_back("when a card is filed");
  if (schedule.trigger == Trigger::closed) parts.emplace_back("when a card closes");
  if (schedule.trigger == Trigger::stage && schedule.trigger_stage) {
    parts.push_back("when a card enters " + stage_name(*schedule.trigger_stage));
  }
  if (schedule.trigger == Trigger::notif && schedule.trigger_notif) {
    parts.push_back(fmt::format("on each {} notification", name_of(*schedule.trigger_notif)));
  }
  return join(parts, ", and ");
}

std::string due_phrase(Time due, Time now) {
  using namespace std::chrono;
  if (due <= now) return "now";
  const minutes left = ceil<minutes>(due - now);
  if (left < 48h) return "in " + format_duration(left);
  return "in " + counted(static_cast<std::size_t>(round<days>(left).count()), "day");
}

std::string cards_phrase(const std::vector<CardId>& cards) {
  constexpr std::size_t most = 12;
  std::vector<std::string> numbers;
  for (const CardId card : cards) numbers.push_back(fmt::format("#{}", card));
  return list_some(std::move(numbers), ", ", most);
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
    case Ending::needs_summary:
      return "needs a summary before it can start";
    case Ending::prompt_too_large:
      return "could not start, as its prompt does not fit";
    case Ending::server_gone:
      return "could not start, as the dev server is gone";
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
      return "could not go on";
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
    case Obstacle::remote_refused:
      return "did not get through to the remote";
    case Obstacle::no_ui:
      return "found no user interface to look at";
    case Obstacle::server_failed:
      return "got no answer from it";
    case Obstacle::cannot_start:
      return "could not start a command";
    case Obstacle::cannot_run:
      return "found that the tests cannot run";
    case Obstacle::message_refused:
      return "had its commit message turned down by a git hook";
    case Obstacle::base_renamed:
      return "found the base renamed";
    case Obstacle::base_rebased:
      return "found the base rebased";
    case Obstacle::head_moved:
      return "found new commits on the pull request";
    case Obstacle::requeued:
      return "goes back into the merge queue";
    case Obstacle::blocker_unlanded:
      return "needs another card's work to land first";
    case Obstacle::fault:
      break;
  }
  return "failed";
}

std::string_view operation_phrase(OperationKind kind) {
  switch (kind) {
    case OperationKind::open_pull_request:
      return "Opening a pull request";
    case OperationKind::remove_branch:
      return "Removing its branch";
    case OperationKind::commit_task:
      return "Committing a task";
    case OperationKind::commit_checkout:
      return "Committing your changes";
    case OperationKind::erase_text:
      return "Erasing text";
    case OperationKind::try_commands:
      return "Trying set-up and the tests";
    case OperationKind::take_over:
      return "Taking over from the agent";
    case OperationKind::tidy_refs:
      return "Packing the refs of closed cards";
    case OperationKind::discard_work:
      return "Letting go of its work";
  }
  return {};
}

std::string_view step_phrase(StepKind kind) {
  switch (kind) {
    case StepKind::ready:
      return "Preparing the worktree";
    case StepKind::check:
      return "Checking the work";
    case StepKind::deliver:
      return "Delivering the work";
    case StepKind::follow:
      return "Following the pull request";
    case StepKind::deploy:
      return "Deploying";
    case StepKind::start_server:
      return "Starting the dev server";
    case StepKind::stop_server:
      return "Stopping the dev server";
    case StepKind::throwaway:
      return "Making a throwaway tree";
    case StepKind::squash:
      return "Squashing the commits";
    case StepKind::compare:
      return "Comparing the attempts";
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
    case StepKind::follow:
      return "The pull request has news";
    case StepKind::deploy:
      return "Deployment finished";
    case StepKind::start_server:
      return "Dev server started";
    case StepKind::stop_server:
      return "Dev server stopped";
    case StepKind::throwaway:
      return "Throwaway tree made";
    case StepKind::squash:
      return "Squashing finished";
    case StepKind::compare:
      return "Comparison finished";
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
    case Purpose::deploy:
      return "The deploy command";
    case Purpose::dev_server:
      return "The dev server";
    case Purpose::old_tests:
      return "The base's tests on the new code";
    case Purpose::new_tests:
      return "The new tests";
    case Purpose::without_source:
      return "The new tests without the change";
    case Purpose::mutant:
      return "The new tests on a mutant";
    case Purpose::check:
      return "A check command";
    case Purpose::base_check:
      return "A check command on the bare base";
    case Purpose::other_tests:
      return "One attempt's tests on another's code";
    case Purpose::tests:
      break;
  }
  return "Tests";
}

std::string outcome_phrase(const CommandRun& run) {
  const std::string took = format_duration(run.took);
  const bool should_fail = is_meant_to_fail(run.purpose);
  if (run.timed_out) return "timed out after " + took;
  if (run.status == 0) return (should_fail ? "noticed nothing in " : "passed in ") + took;
  if (should_fail) return "failed, as they are meant to, after " + took;
  return fmt::format("failed with status {} after {}", run.status, took);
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
      return "Problem noted for";
    case FeedbackKind::conflicts:
      return "Conflicts passed to";
    case FeedbackKind::forge:
      return "The pull request's news passed to";
    case FeedbackKind::message:
      return "Another commit message asked of";
    case FeedbackKind::hint:
      break;
  }
  return "Hint passed to";
}

std::string_view settlement_phrase(Settlement how) {
  if (how == Settlement::changes_requested) return "answered with a request for changes";
  return how == Settlement::superseded ? "withdrawn" : name_of(how);
}

}  // namespace grid
