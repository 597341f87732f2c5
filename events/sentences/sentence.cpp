#include "events/sentences/sentence.hpp"

#include <fmt/core.h>

#include "events/evidence.hpp"
#include "events/refusals.hpp"
#include "events/sentences/mission_describer.hpp"
#include "events/sentences/news.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Mood mood_of(Status status) {
  if (status == Status::clear) return Mood::good;
  return status == Status::partial ? Mood::attention : Mood::bad;
}

/// Narrow runs are many, and what they come to is in the check's own sentence.
Mood mood_of(const CommandRun& run) {
  if (run.purpose == Purpose::new_tests || is_meant_to_fail(run.purpose)) return Mood::bookkeeping;
  return run.status == 0 && !run.timed_out ? Mood::good : Mood::bad;
}

/// One overload for each event, so that a new one with no sentence does not compile.
class Describer : public MissionDescriber {
 public:
  using MissionDescriber::MissionDescriber;
  using MissionDescriber::operator();

  // The workspace and its projects.

  Sentence operator()(const WorkspaceConfigured& event) const {
    return {Mood::bookkeeping, fmt::format("Workspace settings recorded: {}, at most {} at once",
                                           counted(event.settings.accounts.size(), "account"),
                                           counted(event.settings.max_agents, "agent"))};
  }
  Sentence operator()(const AccountPaused& event) const {
    const std::string model =
        event.model.empty() ? "" : fmt::format(", for its {} model alone", event.model);
    return {Mood::attention,
            fmt::format("Account {} paused until {}{}", event.account, say(event.until), model)};
  }
  Sentence operator()(const AccountResumed& event) const {
    return {Mood::neutral, fmt::format("Account {} is in use again", event.account)};
  }
  Sentence operator()(const TextRedacted& event) const {
    const std::string whose = event.event == 0 ? "" : fmt::format(" of event {}", event.event);
    return {Mood::attention, fmt::format("{}{} erased", counted(event.blobs.size(), "text"), whose),
            say(event.reason)};
  }
  Sentence operator()(const LogRepaired& event) const {
    std::string text = fmt::format("Log repaired, and kept up to event {}", event.kept);
    if (event.acknowledged > event.kept) text += fmt::format(" of {}", event.acknowledged);
    if (!event.lost_texts.empty())
      text += "; " + counted(event.lost_texts.size(), "text") + " lost";
    return {Mood::attention, text};
  }
  Sentence operator()(const ProjectRegistered& event) const {
    return {Mood::neutral, fmt::format("Project {} registered at {}", event.name, event.root)};
  }
  Sentence operator()(const ProjectRenamed& event) const {
    return {Mood::neutral, "Project renamed to " + event.name};
  }
  Sentence operator()(const ProjectLocated& event) const {
    if (!event.root.empty()) return {Mood::neutral, "Project found at " + event.root};
    return {Mood::attention, "Another repository has taken the project's folder"};
  }
  Sentence operator()(const ProjectRemoved& event) const {
    return {Mood::neutral, "Project removed; its history is under the name " + event.name};
  }
  Sentence operator()(const ProjectConfigured& event) const {
    return {Mood::bookkeeping, "Project settings recorded: " + settings_phrase(event.settings)};
  }
  Sentence operator()(const ProjectPathSet&) const {
    return {Mood::bookkeeping, "The shell's PATH recorded for the project"};
  }
  Sentence operator()(const ProjectTrusted& event) const {
    return {Mood::neutral, "Settings trusted in " + event.file};
  }

  // The card itself.

  Sentence operator()(const CardFiled& event) const {
    std::string text = event.is_idea ? "Filed as an idea" : "Filed";
    if (event.run_of != 0) text = fmt::format("Filed as a run of #{}", event.run_of);
    if (event.follows != 0) text = fmt::format("Filed to follow up #{}", event.follows);
    if (event.reverts) text = fmt::format("Filed to revert #{}", event.reverts->card);
    if (const auto& origin = event.origin) {
      text = fmt::format("Forked from #{} as of event {}", origin->card, origin->seq);
    }
    return {Mood::neutral, text, event.title};
  }
  Sentence operator()(const CardDeleted& event) const {
    return {Mood::attention, event.with_masterplan ? "Deleted with its masterplan" : "Deleted"};
  }
  Sentence operator()(const CardPromoted&) const { return {Mood::neutral, "Put on the board"}; }
  Sentence operator()(const CardRehomed&) const {
    return {Mood::neutral, "Moved to another project"};
  }
  Sentence operator()(const FileAttached& event) const {
    return {Mood::neutral, "Attached " + event.attachment.name};
  }
  Sentence operator()(const FileRead& event) const {
    if (!event.problem) return {Mood::bookkeeping, "Its file was read"};
    return {Mood::attention, event.is_broken ? "Its file cannot be read" : "Its file has a problem",
            say(*event.problem)};
  }
  Sentence operator()(const MessageLeft& event) const {
    return {Mood::neutral, "Message left for the agent", say(event.note)};
  }
  Sentence operator()(const MessagesHeard&) const {
    return {Mood::neutral, "The agent has read the message"};
  }
  Sentence operator()(const CardRestored&) const { return {Mood::neutral, "Restored"}; }
  Sentence operator()(const CardRetitled& event) const {
    return {Mood::neutral, "Retitled", event.title};
  }
  Sentence operator()(const CardWritten&) const { return {Mood::bookkeeping, "Text changed"}; }
  Sentence operator()(const CardTyped& event) const {
    return {Mood::neutral, "Type set to " + event.type};
  }
  Sentence operator()(const CardRated& event) const {
    return {Mood::neutral, fmt::format("Difficulty set to {}", name_of(event.difficulty))};
  }
  Sentence operator()(const CardOptionsSet& event) const {
    return {Mood::bookkeeping, "Options set", options_phrase(event.options)};
  }
  Sentence operator()(const CardConfigured& event) const {
    return {Mood::bookkeeping, "Settings fixed: " + settings_phrase(event.settings)};
  }
  Sentence operator()(const CardMoved& event) const {
    const std::string text =
        event.resolution
            ? fmt::format("Closed as {}", name_of(*event.resolution))
            : fmt::format("Moved from {} to {}", stage_name(event.from), stage_name(event.to));
    return {Mood::neutral, text, say(event.reason)};
  }

  // Links between cards.

  Sentence operator()(const CardParented& event) const {
    if (event.parent == 0) return {Mood::neutral, "Taken out of its masterplan"};
    return {Mood::neutral, fmt::format("Made a subcard of #{}", event.parent)};
  }
  Sentence operator()(const SubcardAdded& event) const {
    return {Mood::bookkeeping, fmt::format("Subcard #{} added", event.subcard)};
  }
  Sentence operator()(const SubcardRemoved& event) const {
    return {Mood::bookkeeping, fmt::format("Subcard #{} taken out", event.subcard)};
  }
  Sentence operator()(const BlockersSet& event) const {
    if (event.blockers.empty()) return {Mood::neutral, "No longer blocked"};
    return {Mood::neutral, "Blocked by " + cards_phrase(event.blockers)};
  }
  Sentence operator()(const BlockerWaived& event) const {
    return {Mood::neutral, fmt::format("Goes on although #{} was not done", event.blocker)};
  }

  // Cards that fire.

  Sentence operator()(const TriggerListed& event) const {
    return {Mood::bookkeeping, fmt::format("#{} {} the project", event.card,
                                           event.listed ? "watches" : "no longer watches")};
  }
  Sentence operator()(const ScheduleSet& event) const {
    const std::string when = schedule_phrase(event.schedule);
    return {Mood::neutral, when.empty() ? "No longer fires" : "Set to fire " + when};
  }
  Sentence operator()(const ScheduleArmed& event) const {
    return {Mood::bookkeeping, "Next firing set for " + say(event.next)};
  }
  Sentence operator()(const CardFired& event) const {
    return {Mood::starting,
            fmt::format("Fired #{} ({}{})", event.run_card, occasion_of(event.firing),
                        event.was_queued ? ", from the queue" : "")};
  }
  Sentence operator()(const FiringQueued& event) const {
    return {Mood::neutral,
            fmt::format("Firing queued behind the open run card ({})", occasion_of(event.firing))};
  }
  Sentence operator()(const FiringSkipped& event) const {
    return {Mood::attention, fmt::format("Firing skipped ({})", occasion_of(event.firing)),
            say(event.reason)};
  }

  // The plan and the work.

  Sentence operator()(const PlanRecorded&) const { return {Mood::bookkeeping, "Plan recorded"}; }
  Sentence operator()(const PlanApproved& event) const {
    return {Mood::good, "Plan approved", say(event.reason)};
  }
  Sentence operator()(const TaskTicked& event) const {
    return {Mood::good, fmt::format("Task {} done", event.task)};
  }
  Sentence operator()(const TaskAccepted& event) const {
    return {Mood::good, fmt::format("Task {} accepted", event.task)};
  }
  Sentence operator()(const WorkSaved& event) const {
    return {Mood::bookkeeping, "Work saved as " + short_commit(event.commit)};
  }
  Sentence operator()(const WorkReported& event) const {
    Sentence sentence{event.excuses.empty() ? Mood::bookkeeping : Mood::attention,
                      "Work reported as finished"};
    if (event.no_change)
      sentence = {Mood::attention, "Reported that nothing had to change", say(*event.no_change)};
    for (const Excuse& excuse : event.excuses) {
      sentence.points.push_back(
          fmt::format("its excuse for {}: {}", name_of(excuse.gap), say(excuse.reason)));
    }
    return sentence;
  }
  Sentence operator()(const WorkChecked& event) const {
    const Verification& found = event.verification;
    Sentence sentence{
        mood_of(found.status),
        fmt::format("Checked {}: {} ({})", short_commit(found.commit), describe_evidence(found),
                    status_phrase(found.status, found.confidence))};
    for (const Finding& gap : found.gaps) sentence.points.push_back(say(gap));
    for (const Finding& gap : found.excused) sentence.points.push_back("excused: " + say(gap));
    for (const Finding& warning : found.warnings) {
      sentence.points.push_back("warning: " + say(warning));
    }
    for (const std::string& file : found.guarded) {
      sentence.points.push_back(file + ": only a person may approve a change to it");
    }
    return sentence;
  }
  Sentence operator()(const WorkReviewed& event) const {
    const std::string lead = "Reviewed " + short_commit(event.commit);
    if (event.findings.empty()) return {Mood::good, lead + ": no findings"};
    Sentence sentence{Mood::attention, lead + ": " + counted(event.findings.size(), "finding")};
    for (const ReviewFinding& found : event.findings) {
      sentence.points.push_back(fmt::format("{}: {}", name_of(found.severity), say(found)));
    }
    return sentence;
  }
  Sentence operator()(const FindingsDecided& event) const {
    Sentence sentence{Mood::neutral, "Findings decided"};
    if (event.follow_up != 0) sentence.detail = fmt::format("#{} follows up", event.follow_up);
    for (const ReviewFinding& found : event.findings) {
      sentence.points.push_back(fmt::format("{}: {}", name_of(found.choice), say(found)));
    }
    return sentence;
  }
  Sentence operator()(const WorkApproved& event) const {
    std::string text = "Work approved at " + short_commit(event.commit);
    if (event.is_override) text += ", overriding the checks";
    if (event.accepts_red_base) text += ", accepting that the base fails its tests";
    return {Mood::good, text, say(event.reason)};
  }
  Sentence operator()(const WorkDelivered& event) const {
    return {Mood::good, delivery_phrase(event)};
  }
  Sentence operator()(const ConflictFound& event) const {
    const std::string others = event.cards.empty() ? "its base" : cards_phrase(event.cards);
    return {Mood::attention,
            fmt::format("Conflicts with {} in {}", others, list_some(event.files))};
  }
  Sentence operator()(const PullRequestSeen& event) const {
    const PullRequest& request = event.pull_request;
    const bool is_in_trouble = request.state == PullRequestState::closed ||
                               request.checks == ChecksState::failed || request.has_conflicts ||
                               !request.changes_requested_by.empty();
    return {is_in_trouble ? Mood::attention : Mood::neutral,
            "Pull request " + pull_request_phrase(request)};
  }
  Sentence operator()(const RoundStarted& event) const {
    if (event.round == 0) return {Mood::bookkeeping, "Taken back from its pull request"};
    Sentence sentence{Mood::starting, fmt::format("Round {} on the pull request", event.round)};
    for (const Concern& concern : event.concerns)
      sentence.points.push_back(concern_phrase(concern));
    return sentence;
  }
  Sentence operator()(const RoundAnswered& event) const {
    const std::string replies =
        event.replies == 0 ? "" : ", with a reply on " + counted(event.replies, "thread");
    return {Mood::good, "The pull request has " + short_commit(event.commit) + replies};
  }
  Sentence operator()(const IssueSeen& event) const {
    const Issue& issue = event.issue;
    if (issue.is_open) {
      return {Mood::neutral,
              fmt::format("Issue {} read, as labelled by {}", issue.url, issue.labelled_by)};
    }
    const std::string closer = issue.closed_by.empty() ? "" : " by " + issue.closed_by;
    return {Mood::neutral, fmt::format("Issue {} is closed{}", issue.url, closer)};
  }
  Sentence operator()(const IssueAnswered& event) const {
    return {Mood::bookkeeping, "Its comment on the issue written", event.status};
  }
  Sentence operator()(const InstructionsFollowed&) const {
    return {Mood::good, "Delivery instructions followed"};
  }
  Sentence operator()(const WorkDeployed& event) const {
    return {Mood::good, fmt::format("Deployed {}{}", short_commit(event.commit),
                                    event.is_override ? ", on a person's word" : "")};
  }
  Sentence operator()(const WorkJudged& event) const {
    if (event.is_override) return {Mood::good, "Result accepted, overriding the verdict"};
    if (event.verdict == Verdict::none) return {Mood::attention, "The verifier gave no verdict"};
    Sentence sentence{event.verdict == Verdict::pass ? Mood::good : Mood::bad,
                      fmt::format("The verifier's verdict is {}", name_of(event.verdict))};
    for (const GapName& gap : event.accepted)
      sentence.points.push_back("it accepts the excuse for " + name_of(gap));
    return sentence;
  }

  // Repairs, questions and checkpoints.

  Sentence operator()(const FeedbackGiven& event) const {
    return {Mood::attention,
            fmt::format("{} the {}", feedback_phrase(event.kind), name_of(event.role)),
            say(event.message)};
  }
  Sentence operator()(const BoundsRenewed&) const {
    return {Mood::bookkeeping, "Fresh repairs and retries granted"};
  }
  Sentence operator()(const RetryScheduled& event) const {
    return {Mood::attention, fmt::format("Retry {} set for {}", event.attempt, say(event.at))};
  }
  Sentence operator()(const ConversationDropped& event) const {
    return {Mood::neutral, fmt::format("The {} gets a fresh conversation{}", name_of(event.role),
                                       event.compress ? " and a shorter prompt" : "")};
  }
  Sentence operator()(const DecisionMade& event) const {
    return {Mood::neutral,
            event.automatic ? "Decided by the default" : "Decided",
            say(event.answer),
            {"question: " + say(event.question)}};
  }
  Sentence operator()(const NoteAdded& event) const {
    return {Mood::neutral, event.is_lesson ? "Lesson" : "Note", say(event.note)};
  }
  Sentence operator()(const AccessRefused& event) const {
    return {Mood::attention,
            "The sandbox refused " + what_was_refused(event.refusal),
            "",
            {"to allow it: " + command_that_allows(event)}};
  }
  Sentence operator()(const WarningRaised& event) const {
    return {Mood::attention, "Warning", say(event.message)};
  }
  Sentence operator()(const CheckpointOpened& event) const {
    return {Mood::attention,
            fmt::format("Waiting, as {}", checkpoint_phrase(event.kind, event.subject)),
            say(event.message)};
  }
  Sentence operator()(const CheckpointResolved& event) const {
    return {Mood::neutral, fmt::format("The {} checkpoint was {}", name_of(event.kind),
                                       settlement_phrase(event.how))};
  }
  Sentence operator()(const StopRequested&) const { return {Mood::attention, "Stop requested"}; }

  // The engine's steps.

  Sentence operator()(const StepStarted& event) const {
    return {Mood::bookkeeping, std::string(step_phrase(event.kind))};
  }
  Sentence operator()(const StepEnded& event) const {
    if (!event.obstacle) {
      return {Mood::bookkeeping, std::string(finished_phrase(event.kind)), say(event.detail)};
    }
    return {Mood::bad,
            fmt::format("{} {}", step_phrase(event.kind), obstacle_phrase(*event.obstacle)),
            say(event.detail)};
  }
  Sentence operator()(const CommandRan& event) const {
    const CommandRun& run = event.run;
    return {mood_of(run), fmt::format("{} {}", purpose_phrase(run.purpose), outcome_phrase(run)),
            say(run.command)};
  }
  Sentence operator()(const WorktreeReady& event) const {
    return {Mood::neutral,
            fmt::format("Working on {}, from {}", event.branch, short_commit(event.base))};
  }
  Sentence operator()(const SyncRequested&) const {
    return {Mood::neutral, "The base is to be merged into its branch"};
  }
  Sentence operator()(const BaseMerged& event) const {
    const std::string commit = short_commit(event.commit);
    Sentence sentence{event.conflicts.empty() ? Mood::neutral : Mood::attention,
                      event.replaces.empty() ? "Its branch builds on " + commit
                                             : "Its own work is moved onto " + commit};
    for (const CardId card : event.stacked_on)
      sentence.points.push_back(fmt::format("with the work of #{}, which has not landed", card));
    if (!event.conflicts.empty())
      sentence.points.push_back("with conflicts in " + list_some(event.conflicts));
    return sentence;
  }
  Sentence operator()(const BaseChanged& event) const {
    return {Mood::neutral, "Its base is now " + event.target};
  }
  Sentence operator()(const CommitMessageSet& event) const {
    return {Mood::bookkeeping, "Commit message set", say(event.message)};
  }
  Sentence operator()(const WorkSquashed& event) const {
    return {Mood::bookkeeping, fmt::format("Squashed {} as {}", short_commit(event.approved),
                                           short_commit(event.commit))};
  }
  Sentence operator()(const CommandsWaived&) const {
    return {Mood::attention, "It goes on although the tests cannot run"};
  }
  Sentence operator()(const OperationStarted& event) const {
    return {Mood::bookkeeping, std::string(operation_phrase(event.kind))};
  }
  Sentence operator()(const OperationEnded& event) const {
    return {
        event.failure ? Mood::bad : Mood::bookkeeping,
        fmt::format("{} {}", operation_phrase(event.kind), event.failure ? "failed" : "is done"),
        say(event.detail)};
  }
  Sentence operator()(const LandingRequested&) const {
    return {Mood::starting, "Its finished work is to land"};
  }
  Sentence operator()(const RecheckRequested&) const {
    return {Mood::starting, "Its worktree is to be checked as it is"};
  }
  Sentence operator()(const DigestRead& event) const {
    return {Mood::bookkeeping, fmt::format("Digest read, up to event {}", event.up_to)};
  }
  Sentence operator()(const BranchRemoved& event) const {
    return {Mood::neutral, fmt::format("Branch {} removed", event.branch)};
  }
  Sentence operator()(const WorktreeRemoved& event) const {
    std::string text = event.branch_kept ? "Worktree removed, branch kept" : "Worktree removed";
    if (!event.saved.empty()) text += "; its content is saved as " + short_commit(event.saved);
    return {Mood::bookkeeping, text};
  }

  // Runs.

  Sentence operator()(const RunStarted& event) const {
    const bool continues = event.conversation != 0 && event.conversation != event.run;
    return {Mood::starting,
            fmt::format("{} {} ({}, {} effort)", role_name(event.role),
                        continues ? "continues" : "started", model_phrase(event.model),
                        event.inherits_effort ? "its own" : name_of(event.effort))};
  }
  Sentence operator()(const RunEnded& event) const {
    const std::string model = event.model.empty() ? "" : event.model + ", ";
    const Mood trouble = event.ending == Ending::stopped ? Mood::attention : Mood::bad;
    return {event.ending == Ending::reported ? Mood::good : trouble,
            fmt::format("{} {} ({}cost {})", role_name(event.role), ending_phrase(event.ending),
                        model, cost_phrase(event.usage.cost_usd)),
            say(event.detail)};
  }
  Sentence operator()(const RunLaunched& event) const {
    if (event.context && event.context->level != ContextLevel::normal) {
      Sentence sentence{Mood::attention, "Context " + context_phrase(*event.context)};
      for (const std::string& part : event.context->left_out) {
        sentence.points.push_back("left out: " + part);
      }
      return sentence;
    }
    return {Mood::bookkeeping,
            fmt::format("Run {} launched by Grid {}", event.run, event.grid_version)};
  }
  Sentence operator()(const RunIdentified& event) const {
    std::string text = fmt::format("Run {} identified itself", event.run);
    if (!event.agent_version.empty()) text += " as version " + event.agent_version;
    return {Mood::bookkeeping, text, event.session};
  }
  Sentence operator()(const RunHeartbeat& event) const {
    return {Mood::bookkeeping,
            fmt::format("Run {} was last active at {}", event.run, say(event.last_activity))};
  }
  Sentence operator()(const RunQuiet& event) const {
    return {Mood::attention, "The agent has been quiet since " + say(event.since)};
  }

 private:
  static std::string settings_phrase(const Settings& settings) {
    return fmt::format("base {}, delivery {}", settings.base_ref, name_of(settings.delivery));
  }

  std::string occasion_of(const Firing& firing) const {
    if (firing.trigger != 0) return fmt::format("set off by #{}", firing.trigger);
    return firing.slot == Time{} ? "by hand" : "due at " + say(firing.slot);
  }
};

}  // namespace

Sentence describe_event(const Event& event, const BlobReader& read, Zone zone) {
  return event.visit(Describer(read, zone));
}

std::string sentence_json(const Event& event, const BlobReader& read) {
  const Sentence sentence = describe_event(event, read, Zone::utc);
  return fmt::format(R"({{"text":{},"detail":{},"points":{},"is_news":{}}})",
                     json_string(sentence.text), json_string(sentence.detail),
                     to_json(sentence.points), is_news(event, sentence));
}

}  // namespace grid
