// Logs that exist depend on what each event does here: add to it, and change nothing.

#include "rules/state/card.hpp"

namespace grid::rules {
namespace {

constexpr std::size_t most_remembered = 20;
constexpr std::size_t most_lessons = 200;

template <class T>
void remember(std::vector<T>& recent, T item, std::size_t most = most_remembered) {
  if (recent.size() == most) recent.erase(recent.begin());
  recent.push_back(std::move(item));
}

void remember_cause(Firings& firings, const Firing& firing) {
  constexpr std::size_t most_causes = 200;
  if (firing.cause != 0 && !contains(firings.causes, firing.cause))
    remember(firings.causes, firing.cause, most_causes);
}

/// Undoes what the stages after `to` had established.
void go_back(Card& card, Stage from, Stage to) {
  Progress& progress = card.progress;
  const auto reaches = [&](Stage stage) { return card.rank(to) <= card.rank(stage); };
  if (reaches(Stage::verify)) progress.verdict = Verdict::none;
  if (reaches(Stage::verify) && card.rank(from) >= card.rank(Stage::verify))
    progress.checked = false;
  if (reaches(Stage::deliver)) {
    progress.delivered.reset();
    progress.awaits_forge = false;
    progress.instructions_followed = false;
    progress.deployed.clear();
  }
  if (reaches(Stage::review)) progress.approval.reset();
  if (reaches(Stage::doing)) progress.review.reset();
  if (reaches(Stage::prepare)) {
    progress.approved_plan.reset();
    progress.contest = {};
    progress.reported = false;
  }
  if (from == Stage::closed) {
    progress.roles = {};
    progress.rounds = {};
    progress.landed.reset();
    progress.was_done = false;
  }
  if (to == Stage::inbox) progress = {};
}

void leave_waves(Waves& waves) {
  waves.released = false;
  waves.escalated.reset();
  waves.gaps.reset();
}

struct Fold {
  Card& card;
  Progress& progress;
  const Record& record;

  void operator()(const auto& /*event*/) {}

  void operator()(const CardFiled& filed) {
    card.id = record.card;
    card.filed_at = record.time;
    card.project = filed.project;
    card.title = filed.title;
    card.slug = filed.slug;
    card.stem = filed.stem;
    card.type = filed.type;
    card.difficulty = filed.difficulty;
    card.options = filed.options;
    card.mission = filed.mission;
    card.origin = filed.origin;
    card.author = filed.author;
    card.is_idea = filed.is_idea;
    card.difficulty_is_suggested = filed.difficulty_is_suggested;
    card.run_of = filed.run_of;
    card.depth = filed.depth;
    card.cause = filed.cause;
    card.follows = filed.follows;
    card.reverts = filed.reverts;
    card.is_planned = filed.is_planned;
    card.goal = filed.goal;
    card.errand = filed.errand;
    card.is_autonomous = filed.is_autonomous;
    card.files = filed.files;
    card.source = filed.source;
    card.attempt_of = filed.attempt_of;
    show(card.text, filed.text);
  }

  void operator()(const CardDeleted& event) {
    show(card.deletion, event);
    card.firings.armed.reset();
    card.firings.queued.clear();
  }

  void operator()(const CardRestored& /*event*/) { show(card.deletion, std::nullopt); }
  void operator()(const CardRetitled& event) { show(card.title, event.title); }
  void operator()(const CardWritten& event) { show(card.text, event.text); }
  void operator()(const CardTyped& event) { show(card.type, event.type); }
  void operator()(const CardOptionsSet& event) { show(card.options, event.options); }
  void operator()(const CardConfigured& event) { card.config.edit() = event; }
  void operator()(const CardParented& event) { show(card.parent, event.parent); }
  void operator()(const SubcardRemoved& event) { std::erase(card.subcards, event.subcard); }
  void operator()(const BlockerWaived& event) { progress.waived_blockers.push_back(event.blocker); }
  void operator()(const BranchRemoved& /*event*/) { card.kept_branch.clear(); }

  void operator()(const SubcardAdded& added) {
    card.subcards.push_back(added.subcard);
    if (added.errand == Errand::attempt) card.attempts.push_back(added.subcard);
    if (added.errand == Errand::project_branch) card.project_branches.push_back(added.subcard);
  }

  void operator()(const CardPromoted& /*event*/) {
    card.is_idea = false;
    card.was_promoted = true;
  }

  void operator()(const CardRated& event) {
    show(card.difficulty, event.difficulty);
    card.difficulty_is_suggested = false;
  }

  void operator()(const CardRehomed& event) {
    show(card.project, event.project);
    card.slug = event.slug;
    card.stem = event.stem;
  }

  void operator()(const BlockersSet& event) {
    show(card.blocked_by, event.blockers);
    // Its worktree is older than whatever they deliver.
    if (card.tree && !event.blockers.empty()) progress.want_base_merge(BaseMerge::before_next_run);
  }

  void operator()(const FileAttached& event) {
    std::erase_if(card.attachments,
                  [&](const Attachment& older) { return older.name == event.attachment.name; });
    card.attachments.push_back(event.attachment);
    card.file_seq = record.seq;
  }

  void operator()(const FileRead& read) {
    card.last_save = read;
    if (!read.is_broken) card.file_seq = record.seq;
  }

  void operator()(const ScheduleSet& event) {
    show(card.schedule, event.schedule);
    card.firings.armed.reset();
    if (!card.is_definition()) card.firings.queued.clear();
  }

  void operator()(const ScheduleArmed& armed) { card.firings.armed = armed; }

  void operator()(const FiringQueued& event) {
    card.firings.queued.push_back(event.firing);
    remember_cause(card.firings, event.firing);
  }

  void operator()(const CardFired& fired) {
    Firings& firings = card.firings;
    firings.runs = fired.overlaps;
    firings.runs.push_back(fired.run_card);
    if (fired.was_queued && !firings.queued.empty()) firings.queued.erase(firings.queued.begin());
    remember_cause(firings, fired.firing);
    ++firings.count;
    show(firings.last, record.time);
  }

  void operator()(const MessageLeft& message) {
    remember(progress.messages, message.note);
    ++progress.messages_left;
  }

  void operator()(const MessagesHeard& heard) { progress.messages_heard = heard.up_to; }

  void operator()(const SyncRequested& /*event*/) { progress.want_base_merge(BaseMerge::now); }

  void operator()(const CommandsWaived& /*event*/) { progress.waives_commands = true; }

  void operator()(const BaseMerged& merged) {
    if (!card.tree) return;
    remember(card.tree->bases, merged.commit);
    card.tree->stacked_on = merged.stacked_on;
    card.tree->was_moved |= !merged.replaces.empty();
    card.tree->had_conflicts |= !merged.conflicts.empty();
  }

  void operator()(const BaseChanged& changed) {
    if (!card.tree) return;
    card.tree->place.target = changed.target;
    if (card.works_on_base()) card.tree->place.branch = changed.target;
  }

  void operator()(const CommitMessageSet& set) {
    progress.commit_message = set;
    progress.squashed.clear();
  }

  void operator()(const WorkSquashed& squashed) {
    const auto follow = [&](std::string& commit) {
      if (commit == squashed.approved) commit = squashed.commit;
    };
    progress.squashed = squashed.commit;
    if (card.tree) follow(card.tree->tip);
    if (progress.verification) follow(progress.verification->commit);
    if (progress.review) follow(progress.review->commit);
    if (progress.approval) follow(progress.approval->commit);
    follow(progress.judged);
  }

  void operator()(const LandingRequested& /*event*/) {
    progress.was_done = true;
    progress.withholds_repairs = true;
  }

  void operator()(const RecheckRequested& /*event*/) {
    progress.reported = true;
    progress.checked = false;
    progress.approval.reset();
    progress.base_merge = BaseMerge::none;  // It would no longer be as they left it.
    progress.withholds_repairs = true;
    for (Feedback& feedback : progress.of(Role::executor).feedback) feedback.heard = true;
  }

  void operator()(const CardMoved& moved) {
    show(card.stage, moved.to);
    Box<Progress> when_done = std::exchange(card.when_done, {});
    if (card.resolution == Resolution::done && moved.to == Stage::inbox) card.when_done = progress;
    card.resolution = moved.resolution;
    progress.retries = 0;
    progress.retry_at = {};
    if (card.rank(moved.to) < card.rank(moved.from)) go_back(card, moved.from, moved.to);
    if (moved.to == Stage::review) progress.of(Role::reviewer) = {};
    if (moved.to == Stage::deliver) progress.of(Role::deliverer) = {};
    if (moved.to == Stage::verify) {
      progress.checked = false;
      progress.of(Role::verifier) = {};
      // A verdict given with an excuse was not on what has landed since.
      if (progress.delivered && progress.delivered->landed != progress.judged)
        progress.verdict = Verdict::none;
    }
    if (is_inactive(moved.from)) progress.renewed = record.time;
    if (is_inactive(moved.from) && card.is_active()) progress.started = record.time;
    if (moved.to == Stage::closed) progress.closed_from = moved.from;
    if (is_inactive(moved.from) && card.parent == 0) progress.clock = record.time;
    if (moved.to != Stage::doing) leave_waves(progress.waves);
    if (!card.is_active()) {
      progress.conflict.reset();
      card.stop_at = {};
      card.closed_at = record.time;
      card.cleanup = moved.keep_branch ? Cleanup::keep_branch : Cleanup::drop_branch;
    }
    // Moving it back undoes the move, so that its work can still be landed or reverted.
    if (when_done && moved.resolution == Resolution::done) progress = std::move(*when_done);
  }

  void operator()(const PlanRecorded& plan) {
    progress.plan = plan;
    progress.planned = true;
    progress.tasks_accepted = 0;
  }

  void operator()(const PlanApproved& event) { progress.approved_plan = event.text; }
  void operator()(const TaskAccepted& event) { progress.tasks_accepted = event.task; }

  void operator()(const WorkSaved& saved) {
    if (card.tree) card.tree->tip = saved.commit;
    ++card.commits;
    progress.checked = false;
    progress.review.reset();
    progress.approval.reset();
  }

  void operator()(const WorkReported& reported) {
    progress.reported = true;
    progress.no_change = reported.no_change;
    if (!reported.excuses.empty()) progress.excuses = reported.excuses;
  }

  void operator()(const WorkChecked& checked) {
    progress.verification = checked.verification;
    progress.checked = true;
  }

  void operator()(const WorkReviewed& review) {
    progress.review = review;
    std::erase_if(progress.decided, [](const auto& found) { return found.choice == Choice::fix; });
  }

  void operator()(const FindingsDecided& decided) {
    if (progress.review) progress.review->findings = decided.findings;
    for (const ReviewFinding& found : decided.findings) {
      std::erase_if(progress.decided, [&](const auto& other) {
        return other.title == found.title || is_a_repeat(found, other);
      });
      progress.decided.push_back(found);
    }
  }

  void operator()(const WorkApproved& approval) {
    progress.approval = approval;
    progress.accepts_red_base |= approval.accepts_red_base;
    progress.merge_retries = 0;
    progress.accepted_gaps.clear();
    for (const Finding& gap : progress.verification.value_or(Verification{}).gaps) {
      progress.accepted_gaps.push_back(gap.kind);
    }
  }

  void operator()(const WorkDelivered& delivered) {
    progress.delivered = delivered;
    progress.conflict.reset();
    progress.awaits_forge = false;
    if (reaches_base(delivered.delivery)) progress.landed = delivered;
  }

  void operator()(const ConflictFound& found) {
    progress.conflict = found;
    ++progress.conflicts;
  }

  void operator()(const CommandRan& ran) {
    if (ran.run.purpose == Purpose::tests && !ran.run.timed_out) progress.suite_time = ran.run.took;
  }

  void operator()(const PullRequestSeen& seen) {
    card.pull_request = seen.pull_request;
    const bool is_of_a_step = card.is_in(StepKind::deliver) || card.is_in(StepKind::follow);
    if (is_of_a_step && card.stage == Stage::deliver)
      progress.awaits_forge = seen.pull_request.state == PullRequestState::open;
  }

  void operator()(const RoundStarted& started) {
    Rounds& rounds = progress.rounds;
    rounds.count = started.round;
    rounds.is_under_way = true;
    for (const Concern& concern : started.concerns) {
      rounds.open.push_back(concern);
      (concern.kind == ConcernKind::remark ? rounds.heard : rounds.tried).push_back(concern.key);
    }
    if (card.tree) card.tree->ready = false;
    if (started.offered.empty()) return;
    rounds.offered = started.offered;
    progress.commit_message.reset();
    progress.clock = record.time;  // The wait for people was no time of its own.
    progress.failed_verdicts = 0;
    progress.of(Role::executor).repairs = 0;
  }

  void operator()(const RoundAnswered& /*event*/) {
    progress.rounds.is_under_way = false;
    progress.rounds.offered.clear();
    progress.rounds.open.clear();
  }

  void operator()(const IssueSeen& seen) { card.issue = seen.issue; }
  void operator()(const IssueAnswered& answered) { card.issue_status = answered.status; }

  void operator()(const InstructionsFollowed& /*event*/) { progress.instructions_followed = true; }
  void operator()(const WorkDeployed& event) { progress.deployed = event.commit; }

  void operator()(const WorkJudged& judged) {
    progress.verdict = judged.verdict;
    progress.judged = judged.commit;
    if (judged.verdict == Verdict::fail) ++progress.failed_verdicts;
  }

  void operator()(const FeedbackGiven& given) {
    RoleState& state = progress.of(given.role);
    remember(state.feedback, {given});
    if (given.kind == FeedbackKind::repair) ++state.repairs;
    if (given.role == Role::planner) progress.planned = false;
    if (given.role == Role::upscaler) progress.groundwork.directive = Directive::none;
    if (given.role == Role::executor) {
      progress.reported = false;
      progress.approval.reset();
    }
    if (given.role == Role::executor && given.kind == FeedbackKind::changes) {
      progress.declined = card.latest_commit();
    }
    if (given.merge_base) progress.want_base_merge(BaseMerge::before_next_run);
  }

  void operator()(const BoundsRenewed& /*event*/) {
    for (auto& [role, state] : progress.roles) state.repairs = 0;
    progress.renewed = record.time;
    progress.failed_verdicts = 0;
    progress.retries = 0;
    progress.retry_at = {};
    progress.merge_retries = 0;
    progress.conflicts = 0;
    progress.automatic_decisions = 0;
    progress.rounds.count = 0;
    progress.rounds.tried.clear();
    progress.waves.gap_rounds = 0;
    progress.groundwork.open_hypotheses = 0;
    progress.history.failure_signature = 0;
    if (progress.history.was_summarized()) progress.history.summarizing = Summarizing::none;
    card.cleanup_problem.reset();
  }

  void operator()(const RetryScheduled& retry) {
    progress.retries = retry.attempt;
    progress.retry_at = retry.at;
  }

  void operator()(const ConversationDropped& dropped) {
    progress.of(dropped.role).conversation.reset();
    progress.of(dropped.role).compress |= dropped.compress;
  }

  void operator()(const DecisionMade& made) {
    if (made.automatic) ++progress.automatic_decisions;
  }

  void operator()(const NoteAdded& note) { remember(card.notes, note); }

  void operator()(const CheckpointOpened& opened) {
    card.checkpoint = opened;
    card.checkpoints = opened.checkpoint;
    card.checkpoint_seq = record.seq;
    card.checkpoint_at = record.time;
    if (opened.subject == Subject::silence) return;
    card.stop_at = {};
    progress.waves.released = false;
    if (opened.subject == Subject::work) progress.waves.escalated.reset();
    if (opened.subject == Subject::wave) progress.waves.finished_unseen = false;
    if (opened.subject == Subject::question) ++progress.history.questions;
  }

  void operator()(const CheckpointResolved& resolved) {
    card.checkpoint.reset();
    progress.was_retried |= resolved.how == Settlement::retried;
    if (resolved.kind != CheckpointKind::stale) progress.clock = record.time;
  }

  void operator()(const StepStarted& started) {
    card.step = Underway<StepStarted>{started, record.time, record.seq};
    card.steps = started.step;
    if (started.merge_base) progress.checked = false;
    if (started.merge_base && progress.base_merge == BaseMerge::now)
      progress.base_merge = BaseMerge::before_next_run;
    if (started.kind != StepKind::clean_up && started.kind != StepKind::stop_server) {
      card.cleanup = Cleanup::none;
      card.cleanup_problem.reset();
    }
  }

  void operator()(const StepEnded& ended) {
    if (card.is_in(StepKind::throwaway) && card.tree)
      card.tree->throwaway = ended.obstacle ? "" : card.step->intent.commit;
    if (card.is_in(StepKind::ready) && !card.step->intent.commit.empty() && !ended.obstacle) {
      Contest& contest = progress.contest;
      contest.awaits_commit &= contest.chosen && contest.chosen->commit != card.step->intent.commit;
    }
    card.step.reset();
    card.stopping = false;
    if (ended.obstacle == Obstacle::base_moved) ++progress.merge_retries;
    if (ended.kind == StepKind::clean_up && ended.obstacle) card.cleanup_problem = ended.detail;
    if (ended.kind == StepKind::ready && !ended.obstacle && card.tree) {
      card.tree->ready = true;
      if (progress.base_merge != BaseMerge::now) progress.base_merge = BaseMerge::none;
    }
  }

  void operator()(const StopRequested& /*event*/) { card.stopping = true; }
  void operator()(const WorktreeReady& ready) {
    card.tree = Tree{ready, ready.tip.empty() ? ready.base : ready.tip};
  }

  void operator()(const ProjectLocated& located) {
    if (card.tree) card.tree->place.path = located.root;
  }

  void operator()(const WorktreeRemoved& removed) {
    card.kept_branch = removed.branch_kept && card.tree ? card.tree->place.branch : "";
    card.last_tip = card.latest_commit();
    card.tree.reset();
  }

  void operator()(const RunStarted& started) {
    card.run = Underway<RunStarted>{started, record.time, record.seq};
    ++card.runs;
    if (started.role != Role::summarizer) progress.messages_heard = progress.messages_left;
    if (card.tree) card.tree->ready = false;
    if (card.tree) card.tree->throwaway.clear();
    if (base_role(started.role) == Role::executor) {
      progress.checked = false;
      progress.withholds_repairs = false;
    }
    if (started.conversation == started.run) {
      progress.of(started.role).conversation = {started.run, started.account};
    }
  }

  void operator()(const RunEnded& ended) {
    const Duration took = card.run ? record.time - card.run->since : Duration{};
    card.run_time += took;
    card.ended_runs.push_back({record.seq, took, ended.usage});
    progress.history.failure_signature = ended.signature;
    progress.history.crashed =
        contains(std::array{Ending::failed, Ending::lost, Ending::timed_out}, ended.ending);
    card.run.reset();
    card.stopping = false;
    card.cost.micros += ended.usage.cost_usd.value_or(Money{}).micros;
    card.cost_is_partial |= !ended.usage.cost_usd;

    RoleState& state = progress.of(ended.role);
    if (auto& conversation = state.conversation) {
      if (!ended.session.empty()) conversation->session = ended.session;
      conversation->tokens.input += ended.usage.tokens.input;
      conversation->tokens.cached_input += ended.usage.tokens.cached_input;
      conversation->tokens.output += ended.usage.tokens.output;
      conversation->cost.micros += ended.usage.cost_usd.value_or(Money{}).micros;
      if (ended.conversation_cost_usd) conversation->cost = *ended.conversation_cost_usd;
    }
    if (ended.ending != Ending::reported) return;
    progress.retries = 0;
    progress.last_report = ended.report;
    for (Feedback& feedback : state.feedback) feedback.heard = true;
  }

  void operator()(const PolicySettled& settled) { card.mission = settled.mission; }
  void operator()(const StopScheduled& scheduled) { card.stop_at = scheduled.at; }
  void operator()(const MissionQueued& /*event*/) { progress.is_queued = true; }

  void operator()(const MissionReleased& /*event*/) {
    progress.is_queued = false;
    progress.clock = record.time;
  }

  void operator()(const MissionPromoted& promoted) {
    card.mission = promoted.mission;
    progress.roles.erase(Role::planner);
    progress.roles.erase(Role::executor);
  }

  void operator()(const GroundScouted& scouted) {
    progress.groundwork.scouted = true;
    progress.groundwork.scout_report = scouted.report;
  }

  void operator()(const DirectiveRecorded& /*event*/) {
    progress.groundwork.directive = Directive::written;
  }
  void operator()(const DirectiveApproved& /*event*/) {
    progress.groundwork.directive = Directive::approved;
  }
  void operator()(const DiagnosisEnded& /*event*/) { progress.groundwork.diagnosed = true; }

  void operator()(const HypothesisTested& tested) {
    progress.groundwork.hypotheses.push_back(tested.hypothesis);
    ++progress.groundwork.open_hypotheses;
  }

  void operator()(const SubcardReleased& /*event*/) { progress.waves.released = true; }

  void operator()(const WaveFinished& finished) {
    progress.waves.finished = finished.wave;
    progress.waves.finished_unseen = finished.asks;
  }

  void operator()(const GapsEscalated& escalated) {
    progress.waves.escalated = escalated;
    progress.waves.released = false;
  }

  void operator()(const GapsTaken& taken) {
    progress.waves.gaps = taken;
    progress.waves.gap_rounds = taken.round;
  }

  void operator()(const GapsPlanned& /*event*/) {
    if (progress.waves.gaps && progress.waves.gaps->card == card.id)
      progress.waves.escalated.reset();
    progress.waves.gaps.reset();
  }

  void operator()(const AttemptsStarted& started) {
    progress.contest = {started.attempts};
    progress.messages_heard = progress.messages_left;  // The attempts are told them.
  }

  void operator()(const AttemptsCompared& compared) { progress.contest.compared = compared; }

  void operator()(const AttemptChosen& chosen) {
    progress.contest.chosen = chosen;
    progress.contest.awaits_commit = chosen.attempt != 0;
    progress.checked = false;
    progress.approval.reset();
    progress.excuses.clear();
    progress.decided.clear();
    progress.of(Role::executor).conversation.reset();  // It would be about other code.
  }

  void operator()(const CapabilityRaised& raised) { progress.history.raised.push_back(raised); }
  void operator()(const BudgetWarned& mark) { progress.history.budget_marks.push_back(mark); }
  void operator()(const AccessRefused& refused) { progress.history.refusals.push_back(refused); }
  void operator()(const SummaryRequested& /*event*/) {
    progress.history.summarizing = Summarizing::wanted;
  }

  void operator()(const ContextSummarized& summarized) {
    progress.history.summarizing = Summarizing::done;
    progress.history.summary = summarized.summary;
  }

  void operator()(const LessonsNoted& noted) {
    std::vector<Lesson>& lessons = progress.history.lessons;
    for (const Lesson& lesson : noted.lessons) {
      const auto is_it = [&](const Lesson& known) {
        return known.fingerprint == lesson.fingerprint;
      };
      if (lessons.size() < most_lessons && std::none_of(lessons.begin(), lessons.end(), is_it))
        lessons.push_back(lesson);
    }
  }

  void operator()(const ServerStarted& started) {
    card.server_url = started.url;
    progress.inspection.was_served = card.is_active();
  }

  void operator()(const ServerStopped& /*event*/) { card.server_url.clear(); }
  void operator()(const RefinementStarted& started) {
    progress.inspection.refinement = started.card;
  }
  void operator()(const InspectionEnded& ended) { progress.inspection.ended = ended; }
  void operator()(const UxJudged& judged) { progress.inspection.ux = judged; }

  /// Changes something that the card's file shows.
  void show(auto& field, const auto& value) {
    field = value;
    card.file_seq = record.seq;
  }
};

}  // namespace

void evolve(Card& card, const Record& record) {
  ++card.version;
  card.last_seq = record.seq;
  record.event.visit(Fold{card, card.progress, record});
}

}  // namespace grid::rules
