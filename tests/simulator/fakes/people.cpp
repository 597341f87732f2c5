#include "tests/simulator/fakes/people.hpp"

#include "rules/policy/checkpoints.hpp"
#include "rules/policy/mission.hpp"
#include "tests/simulator/fakes/reports.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {
namespace {

using actors::Submit;

/// A run costs up to 2,000.
Money any_budget(Dice& dice) {
  return {static_cast<std::int64_t>(500 + dice.below(8000))};
}

}  // namespace

Proposal People::launch(const std::string& goal, RouteChoice route) {
  Proposal proposal;
  const Mission mission = rules::plan_mission({goal, {.route = route}}).value().mission;
  proposal.action = FileCard{.project = 1,
                             .title = "A card",
                             .text = text_of("Do it.\n", proposal.blobs),
                             .start = true,
                             .launch = Launch{mission}};
  return proposal;
}

std::vector<Submit> People::found_workspace() {
  whims_ = dice_.among({10, 30, 60});
  projects_ = dice_.one_in(5) ? 2 : 1;
  std::vector<Submit> commands{say({ConfigureWorkspace{any_workspace_settings()}}, 0, person())};
  for (ProjectId project = 1; project <= projects_; ++project) {
    const std::string name = "shop" + std::to_string(project);
    commands.push_back(say({RegisterProject{"/" + name, name}}, 0, person()));
    commands.push_back(say({ConfigureProject{project, any_project_settings()}}, 0, person()));
  }
  return commands;
}

std::vector<Submit> People::rush() {
  std::vector<Submit> commands;
  if (projects_ > 1) {
    commands.push_back(say(launch("implement search", RouteChoice::pipeline), 0, person()));
  } else if (dice_.one_in(5)) {
    for (int card = 0; card < 5; ++card)
      commands.push_back(say(launch("bump version", RouteChoice::simple), 0, person()));
  }
  return commands;
}

Submit People::wish(const rules::World& world) {
  if (world.last_card() == 0 || dice_.one_in(4 + 2 * world.last_card()))
    return say(file(world), 0, person());
  if (const rules::Card& card = *world.card(any_card(world));
      !card.branch().empty() && dice_.one_in(4))
    return work_on_branch(card);
  for (const rules::Card* card : world.cards_in_memory()) {
    if (!card->kept_branch.empty() && dice_.one_in(3)) return work_on_branch(*card);
  }
  if (dice_.one_in(30)) {
    const OperationStarted commit{OperationKind::commit_checkout, 1 + dice_.below(projects_)};
    return say({StartOperation{dice_.among({commit, {OperationKind::erase_text}})}}, 0, person());
  }
  if (!dice_.percent(whims_)) {
    std::vector<CardId> waiting;
    for (CardId id = 1; id <= world.last_card(); ++id) {
      if (world.card(id)->checkpoint) waiting.push_back(id);
    }
    if (!waiting.empty()) {
      const CardId id = dice_.among(waiting);
      return say(answer(*world.card(id)), id, person());
    }
    if (dice_.one_in(4)) return say(file(world), 0, person());
  }
  if (dice_.one_in(12)) return say(administer(world), 0, person());
  const rules::Card& card = *world.card(any_card(world));
  if (dice_.one_in(6)) return say(save_file(world), card.id, {AuthorKind::file, "file"});
  if (card.run && dice_.one_in(4)) return act_as_agent(card);
  return say(meddle(world, card), card.id, person());
}

Submit People::say(Proposal proposal, CardId card, const Author& author) {
  return {"command " + std::to_string(++commands_), author, card, 0, std::move(proposal)};
}

/// Mostly one of the last few, so that some cards get far.
CardId People::any_card(const rules::World& world) {
  const CardId last = world.last_card();
  if (last == 0) return 0;
  return last - dice_.below(dice_.one_in(4) ? last : std::min<CardId>(last, 4));
}

WorkspaceSettings People::any_workspace_settings() {
  WorkspaceSettings settings = workspace_settings();
  if (dice_.one_in(2)) settings.accounts.front().fallback = {"codex"};
  settings.time_zone = dice_.one_in(4) ? "Europe/Riga" : "UTC";
  settings.max_agents = dice_.among({1, 2, 4});
  settings.heartbeat_interval = 5min;
  if (dice_.one_in(8)) settings.max_runs_per_day = 5;
  if (dice_.one_in(6)) settings.max_awaiting_review = 1;
  if (dice_.one_in(8)) settings.monthly_budget = any_budget(dice_);
  if (dice_.one_in(4)) settings.daily_budget = {4 * any_budget(dice_).micros};
  return settings;
}

Settings People::any_project_settings() {
  Settings settings = project_settings();
  settings.squash = !dice_.one_in(4);
  if (dice_.one_in(3)) settings.deliver_at = dice_.any<DeliverAt>();
  if (dice_.one_in(4)) settings.delivery = dice_.any<Delivery>();
  if (dice_.one_in(8)) settings.delivery = Delivery::branch;
  if (dice_.one_in(8)) settings.delivery = Delivery::pr;
  if (dice_.one_in(8)) settings.workspace_mode = dice_.any<WorkspaceMode>();
  if (dice_.one_in(2)) settings.deploy_command = Blob{"deploy"};
  if (dice_.one_in(4)) settings.deliver_instructions = Blob{"announce it"};
  if (dice_.one_in(6)) settings.dev_server = Blob{"serve"};
  if (dice_.one_in(4)) settings.budget_limit = any_budget(dice_);
  if (dice_.one_in(8)) settings.monthly_budget = any_budget(dice_);
  if (dice_.one_in(4)) settings.max_runtime = 20min;
  settings.require_human_approval = dice_.one_in(5);
  settings.auto_approve = !dice_.one_in(8);
  settings.skips_verification = dice_.one_in(12);
  settings.max_active = 1;
  return settings;
}

PolicyFlags People::any_flags() {
  PolicyFlags flags{.capability_recovery = "auto"};
  if (dice_.one_in(2)) flags.mode = dice_.any<Mode>();
  if (dice_.one_in(2))
    flags.route = dice_.one_in(3) ? RouteChoice::pipeline : dice_.any<RouteChoice>();
  if (dice_.one_in(4)) flags.review = dice_.any<ReviewPolicy>();
  if (dice_.one_in(8)) flags.commit = dice_.any<CommitPolicy>();
  if (dice_.one_in(5)) flags.ux_gate = 80;
  if (dice_.one_in(5)) flags.budget = any_budget(dice_);
  if (dice_.one_in(4)) flags.parallel = dice_.among({1, 2});
  flags.eager = dice_.one_in(4);
  return flags;
}

ScheduleChanges People::any_schedule() {
  ScheduleChanges schedule{.on_overlap = dice_.any<Overlap>()};
  if (dice_.one_in(2)) {
    schedule.cadence_cron = dice_.among({"0 * * * *", "30 */6 * * *"});
    schedule.cadence = Cadence::cron;
    return schedule;
  }
  schedule.trigger = dice_.any<Trigger>();
  if (schedule.trigger == Trigger::stage) schedule.trigger_stage = dice_.any<Stage>();
  if (schedule.trigger == Trigger::notif) schedule.trigger_notif = dice_.any<Notification>();
  return schedule;
}

CardChanges People::any_changes(const rules::World& world) {
  if (dice_.one_in(6)) return {.parent = dice_.one_in(4) ? 0 : any_card(world)};
  if (projects_ > 1 && dice_.one_in(3)) return {.project = 1 + dice_.below(projects_)};
  CardChanges changes;
  if (dice_.one_in(2))
    changes.type = dice_.among({"feature", "chore", "research", "agent", "guided", "master"});
  if (dice_.one_in(3)) changes.difficulty = dice_.any<Difficulty>();
  if (dice_.one_in(4) && world.last_card() > 0) changes.blocked_by = CardIds{{any_card(world)}};
  if (dice_.one_in(10)) changes.workspace_mode = dice_.any<WorkspaceMode>();
  if (dice_.one_in(10)) changes.delivery = dice_.any<Delivery>();
  if (dice_.one_in(10)) changes.account = "codex";
  if (dice_.one_in(6)) changes.attempts = 2 + static_cast<std::uint32_t>(dice_.below(2));
  if (dice_.one_in(10)) changes.skip_plan_approval = dice_.one_in(2);
  if (dice_.one_in(10)) changes.skip_human_review = dice_.one_in(2);
  return changes;
}

Proposal People::file(const rules::World& world) {
  Proposal proposal;
  FileCard filing{.project = 1 + dice_.below(projects_),
                  .title = "A card",
                  .text = text_of("Do it.\n", proposal.blobs),
                  .start = true};
  if (dice_.one_in(2)) {
    const auto settled =
        rules::plan_mission({.goal = dice_.among({"bump version", "fix button color",
                                                  "implement search", "add authentication"}),
                             .flags = any_flags(),
                             .background = dice_.one_in(6)});
    if (settled) filing.launch = Launch{settled->mission};
    if (dice_.one_in(6)) filing.changes.attempts = 2;
  } else if (dice_.one_in(4)) {
    filing.changes = {.type = "agent", .schedule = any_schedule()};
    filing.start = false;
  } else if (dice_.one_in(8)) {
    filing.errand = dice_.among({Errand::debug, Errand::refine});
  } else {
    filing.changes = any_changes(world);
    filing.start = !dice_.one_in(4);
    filing.is_idea = !filing.start && dice_.one_in(3);
  }
  proposal.action = std::move(filing);
  return proposal;
}

Proposal People::administer(const rules::World& world) {
  switch (dice_.below(6)) {
    case 0:
    case 1:
      return {ConfigureWorkspace{any_workspace_settings()}};
    case 2:
      return {ResetBudget{dice_.below(projects_ + 1)}};
    case 3:
      return {ForgetLearning{world.last_learning()}};
    default:
      return {ConfigureProject{1 + dice_.below(projects_), any_project_settings()}};
  }
}

Proposal People::answer(const rules::Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  if (dice_.one_in(12)) return {RequestChanges{}};
  if (open.kind == CheckpointKind::decision) {
    return {.action = Answer{}, .edit = decision_section("Which?", "That.", "A person")};
  }
  if (open.subject == Subject::step) return {TickTask{open.task}, {}, TickBox{open.task}};
  if (open.subject == Subject::budget && card.mission)
    return {ResumeMission{{.budget = Money{card.cost.micros + any_budget(dice_).micros}}}};
  const bool has_failed = open.kind == CheckpointKind::failure && dice_.one_in(2);
  if (has_failed || rules::is_an_obstacle(open.subject)) return {Retry{}};
  Approve approval{.tip = effects_.tip_of(card.id)};
  if (!open.commit.empty() && approval.tip != open.commit && dice_.one_in(2))
    return {NoticeTip{approval.tip}};
  if (card.progress.review && !card.progress.review->findings.empty())
    approval.choices = {{1, dice_.any<Choice>()}};
  return {approval};
}

Proposal People::meddle(const rules::World& world, const rules::Card& card) {
  if (dice_.one_in(12)) effects_.commit_to(card.id);
  if (card.is_deleted()) return {RestoreCard{}};
  if (card.is_idea) return {dice_.among<Action>({PromoteCard{}, RefineCard{}, DeleteCard{}})};
  const std::string tip = effects_.tip_of(card.id);
  switch (dice_.below(10)) {
    case 0:
    case 1:
    case 2:
      return {MoveCard{.to = dice_.any<Stage>(), .tip = tip}};
    case 3:
      return {EditCard{.changes = any_changes(world)}};
    case 4:
      if (card.mission) return {ResumeMission{any_flags()}};
      return {EditCard{.changes = {.schedule = any_schedule()}}};
    case 5:
      return {Stop{dice_.among<Duration>({0min, 2min})}};
    default:
      return {dice_.among<Action>({Approve{.tip = tip}, Retry{}, RequestChanges{}, Answer{},
                                   Reject{}, Say{}, AddNote{}, SyncBranch{}, FireCard{},
                                   RevertCard{}, DeleteCard{}, RestoreCard{}, PromoteCard{},
                                   RefineCard{}, Recheck{}})};
  }
}

Proposal People::save_file(const rules::World& world) {
  ReadFile read;
  if (!dice_.one_in(3)) read.stage = dice_.any<Stage>();
  if (dice_.one_in(4)) read.title = "Another title";
  if (dice_.one_in(4)) {
    // Not those that lift a gate, which a file has no key for.
    CardChanges changes = any_changes(world);
    changes.skip_plan_approval.reset();
    changes.skip_human_review.reset();
    read.keys = {{"key", changes}};
  }
  Proposal proposal{read};
  if (dice_.one_in(3)) proposal.edit = AddTasks{{"One more"}};
  return proposal;
}

Submit People::work_on_branch(const rules::Card& card) {
  if (rules::may_land(card) && dice_.one_in(2)) return say({Land{}}, card.id, person());
  if (const auto& attempts = card.progress.contest.attempts; !attempts.empty() && dice_.one_in(2))
    return say({ChooseAttempt{attempts.at(dice_.below(attempts.size()))}}, card.id, person());
  if (card.checkpoint && dice_.one_in(2)) return say({Recheck{}}, card.id, person());
  using enum OperationKind;
  const OperationKind kind = !card.tree ? remove_branch
                             : card.run ? commit_task
                                        : open_pull_request;
  return say({StartOperation{{kind, card.project, card.id, effects_.tip_of(card.id)}}}, card.id,
             person());
}

Submit People::act_as_agent(const rules::Card& card) {
  const Author agent{
      .kind = AuthorKind::agent, .name = "agent", .card = card.id, .run = card.run->intent.run};
  if (dice_.one_in(4)) {
    return say({FileCard{.project = card.project, .title = "More", .changes = {.parent = card.id}}},
               0, agent);
  }
  if (dice_.one_in(4)) return say({TickTask{1}, {}, TickBox{1}}, card.id, agent);
  const MoveCard onward{.to = Stage::deliver, .tip = card.latest_commit()};
  return say({dice_.among<Action>({AddNote{}, Beat{}, onward})}, card.id, agent);
}

}  // namespace grid::test
