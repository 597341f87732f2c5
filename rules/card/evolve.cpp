// Logs that exist depend on what each event does here: add to it, and change nothing.

#include "rules/card/card.hpp"

namespace grid::rules {
namespace {

constexpr std::size_t most_remembered = 20;

template <class T>
void remember(std::vector<T>& recent, T item) {
  if (recent.size() == most_remembered) recent.erase(recent.begin());
  recent.push_back(std::move(item));
}

/// Undoes what the stages after `to` had established.
void go_back(Progress& progress, Stage from, Stage to) {
  progress.verdict = Verdict::none;
  if (from >= Stage::verify) progress.checked = false;
  if (to <= Stage::deliver) progress.delivered.reset();
  if (to <= Stage::review) progress.approval.reset();
  if (to <= Stage::prepare) progress.plan_approved = false;
  if (to <= Stage::prepare) progress.reported = false;
  if (from == Stage::closed) progress.dealings = {};
  if (from == Stage::closed) progress.landed.reset();
  if (to == Stage::inbox) progress = {};
}

struct Fold {
  Card& card;
  Progress& progress;
  const Record& record;

  /// The events that are kept for the record, and those of other streams.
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
    show(card.text, filed.text);
  }

  void operator()(const CardDeleted& /*event*/) { show(card.is_deleted, true); }
  void operator()(const CardRestored& /*event*/) { show(card.is_deleted, false); }
  void operator()(const CardRetitled& event) { show(card.title, event.title); }
  void operator()(const CardWritten& event) { show(card.text, event.text); }
  void operator()(const CardTyped& event) { show(card.type, event.type); }
  void operator()(const CardRated& event) { show(card.difficulty, event.difficulty); }
  void operator()(const CardOptionsSet& event) { show(card.options, event.options); }
  void operator()(const CardConfigured& event) { card.fixed = event; }

  void operator()(const CardMoved& moved) {
    show(card.stage, moved.to);
    card.resolution = moved.resolution;
    progress.retries = 0;
    progress.retry_at = {};
    if (moved.to < moved.from) go_back(progress, moved.from, moved.to);
    if (moved.to == Stage::verify) {
      progress.checked = false;
      progress.with(Role::verifier) = {};
    }
    if (!card.is_on_its_way()) {
      card.tree_is_spent = true;
      card.keep_branch = moved.keep_branch;
    }
  }

  void operator()(const PlanRecorded& plan) {
    progress.plan = plan;
    progress.planned = true;
    progress.tasks_accepted = 0;
  }

  void operator()(const PlanApproved& /*event*/) { progress.plan_approved = true; }
  void operator()(const TaskAccepted& event) { progress.tasks_accepted = event.task; }

  void operator()(const WorkSaved& saved) {
    if (card.tree) card.tree->tip = saved.commit;
    progress.checked = false;
    progress.approval.reset();
  }

  void operator()(const WorkReported& reported) {
    progress.reported = true;
    progress.no_change = reported.no_change;
  }

  void operator()(const WorkChecked& checked) {
    progress.verification = checked.verification;
    progress.checked = true;
  }

  void operator()(const WorkApproved& approval) {
    progress.approval = approval;
    progress.accepts_red_base |= approval.accepts_red_base;
    progress.merges_outrun = 0;
    progress.accepted_gaps.clear();
    for (const Finding& gap : progress.verification.value_or(Verification{}).gaps) {
      progress.accepted_gaps.push_back(gap.kind);
    }
  }

  void operator()(const WorkDelivered& delivered) {
    progress.delivered = delivered;
    if (delivered.delivery == Delivery::merge) progress.landed = delivered;
  }

  void operator()(const WorkJudged& judged) { progress.verdict = judged.verdict; }

  void operator()(const FeedbackGiven& given) {
    Dealings& dealings = progress.with(given.role);
    remember(dealings.feedback, {given});
    if (given.kind == FeedbackKind::repair) ++dealings.repairs;
    if (given.role == Role::planner) progress.planned = false;
    if (given.role == Role::executor) progress.reported = false;
    if (given.role == Role::executor && given.kind == FeedbackKind::changes) {
      progress.declined = card.latest_commit();
    }
    progress.merge_base_first |= given.merge_base;
  }

  void operator()(const BoundsRenewed& /*event*/) {
    for (Dealings& dealings : progress.dealings) dealings.repairs = 0;
    progress.retries = 0;
    progress.retry_at = {};
    progress.merges_outrun = 0;
    progress.automatic_decisions = 0;
    progress.bounds_were_renewed = true;
    card.cleanup_problem.reset();
  }

  void operator()(const RetryScheduled& retry) {
    progress.retries = retry.attempt;
    progress.retry_at = retry.at;
  }

  void operator()(const ConversationDropped& dropped) {
    progress.with(dropped.role).conversation.reset();
    progress.with(dropped.role).compress |= dropped.compress;
  }

  void operator()(const DecisionMade& made) {
    if (made.automatic) ++progress.automatic_decisions;
  }

  void operator()(const NoteAdded& note) { remember(card.notes, note); }

  void operator()(const CheckpointOpened& opened) {
    card.checkpoint = opened;
    card.checkpoints = opened.checkpoint;
  }

  void operator()(const CheckpointResolved& /*event*/) { card.checkpoint.reset(); }

  void operator()(const StepStarted& started) {
    card.step = {started, record.time, record.seq};
    card.steps = started.step;
    if (started.kind != StepKind::clean_up) {
      card.tree_is_spent = false;
      card.cleanup_problem.reset();
    }
  }

  void operator()(const StepEnded& ended) {
    card.step.reset();
    card.stopping = false;
    if (ended.obstacle == Obstacle::base_moved) ++progress.merges_outrun;
    if (ended.kind == StepKind::clean_up && ended.obstacle) card.cleanup_problem = ended.detail;
    if (ended.kind == StepKind::ready && !ended.obstacle && card.tree) {
      card.tree->ready = true;
      progress.merge_base_first = false;
    }
  }

  void operator()(const StopRequested& /*event*/) { card.stopping = true; }
  void operator()(const WorktreeReady& ready) { card.tree = {ready, ready.base}; }

  void operator()(const WorktreeRemoved& removed) {
    card.kept_branch = removed.branch_kept && card.tree ? card.tree->place.branch : "";
    card.last_tip = card.latest_commit();
    card.tree.reset();
  }

  void operator()(const RunStarted& started) {
    card.run = {started, record.time, record.seq};
    ++card.runs;
    if (card.tree) card.tree->ready = false;
    if (started.role == Role::executor) progress.checked = false;
    if (started.conversation == started.run) {
      progress.with(started.role).conversation = {started.run, started.account};
    }
  }

  void operator()(const RunEnded& ended) {
    card.run.reset();
    card.stopping = false;
    card.cost.micros += ended.usage.cost_usd.value_or(Money{}).micros;
    card.cost_is_partial |= !ended.usage.cost_usd;

    Dealings& dealings = progress.with(ended.role);
    if (auto& conversation = dealings.conversation) {
      if (!ended.session.empty()) conversation->session = ended.session;
      conversation->tokens.input += ended.usage.tokens.input;
      conversation->tokens.cached_input += ended.usage.tokens.cached_input;
      conversation->tokens.output += ended.usage.tokens.output;
    }
    if (ended.ending != Ending::reported) return;
    progress.retries = 0;
    progress.last_report = ended.report;
    for (Feedback& feedback : dealings.feedback) feedback.heard = true;
  }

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
  std::visit(Fold{card, card.progress, record}, record.event);
}

}  // namespace grid::rules
