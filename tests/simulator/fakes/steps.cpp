// The fake world's git, forge and deployments.

#include "rules/stages/merge_queue.hpp"
#include "tests/simulator/fakes/fake_effects.hpp"
#include "tests/simulator/fakes/reports.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {

Proposal FakeEffects::perform(const rules::World& world, CardId id, TakeGitLease /*turn*/,
                              std::stop_token stop) {
  Job& job = await_step({world, id, stop});
  if (!job.result) conclude(job, end_step(*world.card(id), job, stop.stop_requested()));
  return *job.result;
}

/// Those before the first that is stuck land, and those after it queue again.
std::vector<Proposal> FakeEffects::merge(const std::vector<StepOrder>& batch,
                                         TakeGitLease /*turn*/) {
  for (const StepOrder& order : batch) await_step(order);
  std::vector<std::pair<Job*, EndStep>> row;
  std::string tip;
  bool is_stuck = false;
  for (const StepOrder& order : batch) {
    const rules::Card& card = *order.world.card(order.card);
    Job& job = jobs_.at(order.card);
    if (job.result) continue;
    if (!tip.empty()) job.onto = tip;
    const EndStep ended =
        is_stuck ? EndStep{.step = card.step->intent.step, .obstacle = Obstacle::requeued}
                 : end_step(card, job, order.stop.stop_requested());
    is_stuck = !ended.delivered;
    if (ended.delivered) tip = ended.delivered->landed;
    row.emplace_back(&job, ended);
  }
  for (auto& [job, ended] : row) {
    if (ended.delivered && ended.delivered->landed != tip) ended.delivered->tested = tip;
    conclude(*job, ended);
  }
  std::vector<Proposal> proposals;
  for (const StepOrder& order : batch) proposals.push_back(*jobs_.at(order.card).result);
  return proposals;
}

FakeEffects::Job& FakeEffects::await_step(const StepOrder& order) {
  const rules::Card& card = *order.world.card(order.card);
  const std::string name = "step " + std::to_string(card.step->intent.step);
  Job* job = find_job(card.id, name);
  if (job == nullptr || job->worker != order.stop) job = &begin_step(card, name, order.stop);
  wait_for(card.id, order.stop);
  return *job;
}

void FakeEffects::conclude(Job& job, const EndStep& ended) {
  job.result = Proposal{ended};
  if (ended.delivered) job.result->edit = delivery_section(*ended.delivered);
}

void FakeEffects::compare(const rules::Card& card, EndStep& ended) {
  ended.compared.emplace();
  for (const CardId code : card.progress.contest.attempts) {
    for (const CardId tests : card.progress.contest.attempts) {
      if (code != tests && dice_.one_in(4)) ended.compared->failures.push_back({code, tests});
    }
  }
}

FakeEffects::Job& FakeEffects::begin_step(const rules::Card& card, const std::string& name,
                                          const std::stop_token& stop) {
  const auto& step = *card.step;
  const bool deploys = step.intent.kind == StepKind::deploy;
  deeds.push_back({Deed::Kind::taken_up, card.id, step.seq});
  Job* job = find_job(card.id, name);
  if (job == nullptr) {
    job = &launch(card.id, name, step.seq);
    job->onto = base_of(card);
    // So that others queue up behind it.
    if (takes_time && rules::is_merging(card) && dice_.one_in(2)) job->ends += dice_.up_to(30min);
    job->was_stopped = deploys && stop.stop_requested();
    if (deploys && !job->was_stopped)
      deeds.push_back({Deed::Kind::deployed, card.id, step.seq, step.intent.commit});
  } else {
    ++adoptions;
  }
  job->worker = stop;
  return *job;
}

EndStep FakeEffects::end_step(const rules::Card& card, const Job& job, bool is_stopped) {
  const StepStarted& step = card.step->intent;
  EndStep ended{.step = step.step};
  if (step.kind == StepKind::ready || step.kind == StepKind::check) open_tree(card, ended);
  if (job.was_stopped || (is_stopped && step.kind == StepKind::deliver)) {
    ended.obstacle = Obstacle::cancelled;
  } else if (job.was_lost && step.kind == StepKind::deploy) {
    ended.obstacle = Obstacle::fault;  // All others are simply done again.
  } else if (dice_.percent(trouble / 2)) {
    ended.obstacle = any_obstacle(step.kind, dice_);
  } else if (trouble > 0 && rules::is_merging(card) && dice_.one_in(6)) {
    ended.obstacle = Obstacle::merge_conflict;
  }
  if (ended.obstacle) {
    ended.detail = {"It did not get through."};
    if (ended.obstacle == Obstacle::merge_conflict) ended.conflicts = {"cart.py"};
  } else if (step.kind == StepKind::compare) {
    compare(card, ended);
  } else if (step.kind == StepKind::check) {
    // Some work is past repair.
    const std::size_t odds = trouble > 0 && card.id % 3 == 0 ? 80 : trouble;
    ended.evidence = any_evidence(ended.tip, dice_, odds);
  } else if (step.kind == StepKind::deliver) {
    deliver(card, job, ended);
  } else if (step.kind == StepKind::squash) {
    squash(card, ended);
  } else if (step.kind == StepKind::follow) {
    follow(card, ended);
  } else if (step.kind != StepKind::ready) {
    ended = success_of(step, tip_of(card.id));
  }
  if (ended.removed) branches_.erase(card.id);
  return ended;
}

void FakeEffects::open_tree(const rules::Card& card, EndStep& ended) {
  const Settings& settings = card.settings();
  ended.worktree = card.tree
                       ? card.tree->place
                       : WorktreeReady{"grid/" + std::to_string(card.id), "/worktree",
                                       base_of(card), settings.workspace_mode, settings.base_ref};
  const bool is_to_land = !card.tree && card.progress.was_done && !card.branch().empty();
  if (is_to_land) ended.worktree->tip = branches_[card.id] = card.progress.verification->commit;
  std::string& tip = branches_.try_emplace(card.id, ended.worktree->base).first->second;
  const StepStarted& step = card.step->intent;
  if (step.merge_base || (card.reverts && !card.tree)) tip = new_commit();
  if (step.merge_base) ended.base_merged = BaseMerged{base_of(card)};
  if (step.merge_base && dice_.percent(trouble)) ended.base_merged->conflicts = {"cart.py"};
  // What has landed is checked, and announced, in the card's worktree.
  if (!step.commit.empty()) tip = step.commit;
  if (card.stage == Stage::deliver && card.progress.delivered)
    tip = card.progress.delivered->landed;
  ended.tip = tip;
}

void FakeEffects::squash(const rules::Card& card, EndStep& ended) {
  const std::string& approved = card.step->intent.commit;
  if (tip_of(card.id) == approved) {
    commit_to(card.id);
    ended.squashed = WorkSquashed{approved, tip_of(card.id)};
  } else {
    ended.obstacle = Obstacle::branch_moved;
  }
  ended.tip = tip_of(card.id);
}

void FakeEffects::deliver(const rules::Card& card, const Job& job, EndStep& ended) {
  const std::string& approved = card.step->intent.commit;
  const Delivery delivery = card.settings().delivery;
  WorkDelivered delivered{delivery, card.settings().base_ref, approved, job.onto, approved};
  ended.tip = tip_of(card.id);
  if (ended.tip != approved) {
    ended.obstacle = Obstacle::branch_moved;
  } else if (rules::is_in_a_round(card) && dice_.one_in(4)) {
    ended.obstacle = Obstacle::head_moved;
  } else if (delivery == Delivery::pr || delivery == Delivery::draft_pr) {
    ended.pull_request = PullRequest{.url = "a pull request", .number = card.id, .head = approved};
  } else if (!rules::reaches_base(delivery)) {
    ended.delivered = delivered;
  } else if (base_of(card) != job.onto) {
    ended.obstacle = Obstacle::base_moved;
  } else {
    delivered.landed = land(card, base_of(card));
    ended.delivered = delivered;
  }
}

void FakeEffects::follow(const rules::Card& card, EndStep& ended) {
  ended.pull_request = *card.pull_request;
  if (dice_.one_in(4)) {
    ended.pull_request->approved_by.emplace_back("a colleague");
  } else if (dice_.percent(card.progress.rounds.count == 0 ? 75 : 40)) {
    const auto kind = dice_.any<ConcernKind>();
    ended.concerns = {{kind, kind == ConcernKind::remark ? new_commit() : card.pull_request->head}};
  } else if (dice_.one_in(5)) {
    ended.pull_request->state = PullRequestState::closed;
  } else {
    ended.pull_request->state = PullRequestState::merged;
    const std::string before = base_of(card);
    ended.delivered = WorkDelivered{Delivery::pr, card.settings().base_ref,
                                    card.step->intent.commit, before, land(card, base_of(card))};
  }
}

Proposal FakeEffects::operate(const rules::World& world, const rules::Operation& operation,
                              TakeGitLease /*turn*/) {
  deeds.push_back({Deed::Kind::operated, operation.intent.card, operation.seq});
  if (!operations_.contains(operation.seq))
    operations_[operation.seq] = carry_out(world, operation.intent);
  EndOperation done = operations_.at(operation.seq);
  done.ended.operation = operation.seq;
  done.ended.kind = operation.intent.kind;
  return {done};
}

EndOperation FakeEffects::carry_out(const rules::World& world, const OperationStarted& intent) {
  if (intent.kind == OperationKind::erase_text || dice_.percent(trouble))
    return {.ended = {.failure = Error{.code = "trouble"}}};
  if (intent.kind == OperationKind::commit_checkout) {
    bases_[intent.project] = new_commit();
    return {};
  }
  const rules::Card& card = *world.card(intent.card);
  if (intent.kind == OperationKind::remove_branch) return {.removed = card.kept_branch};
  if (intent.kind == OperationKind::open_pull_request)
    return {PullRequest{.url = "a pull request", .number = card.id, .head = intent.commit}};
  if (card.is_being_executed()) commit_to(card.id);
  return {.commit = tip_of(card.id)};
}

std::string FakeEffects::land(const rules::Card& card, std::string& base) {
  deeds.push_back({Deed::Kind::merged, card.id, card.step->seq, card.step->intent.commit});
  return base = new_commit();
}

std::string& FakeEffects::base_of(const rules::Card& card) {
  const auto masterplan = branches_.find(card.branch_card());
  if (masterplan != branches_.end()) return masterplan->second;
  return bases_.try_emplace(card.project, "base").first->second;
}

std::string FakeEffects::tip_of(CardId card) const {
  const auto branch = branches_.find(card);
  return branch == branches_.end() ? "" : branch->second;
}

void FakeEffects::commit_to(CardId card) {
  if (branches_.contains(card)) branches_[card] = new_commit();
}

}  // namespace grid::test
