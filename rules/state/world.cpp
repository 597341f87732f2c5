#include "rules/state/world.hpp"

namespace grid::rules {
namespace {

template <class T, class Field>
const T* find_by(const std::vector<T>& items, Field field, const auto& value) {
  for (const T& item : items) {
    if (item.*field == value) return &item;
  }
  return nullptr;
}

std::uint64_t version_of(const auto* state) {
  return state == nullptr ? 0 : state->version;
}

constexpr auto pass_over = [](const auto& /*event*/) {};

/// Ends the account's last pause, if it has not ended by `time`.
void cut_pause(Workspace& workspace, const std::string& account, Time time) {
  for (Pause& pause : workspace.pauses) {
    if (pause.account == account) pause.until = std::min(pause.until, time);
  }
}

void pause(Workspace& workspace, const AccountPaused& event, Time time) {
  constexpr std::size_t most_remembered = 50;
  if (event.model.empty()) {
    workspace.paused_until[event.account] = event.until;
  } else {
    workspace.paused_models[event.account][event.model] = event.until;
  }
  cut_pause(workspace, event.account, time);
  if (workspace.pauses.size() == most_remembered) workspace.pauses.erase(workspace.pauses.begin());
  workspace.pauses.push_back({event.account, time, event.until});
}

void evolve(Workspace& workspace, const Record& record) {
  ++workspace.version;
  record.event.visit(Match{
      [&](const WorkspaceConfigured& event) {
        workspace.settings = event.settings;
        workspace.listing = event.listing;
      },
      [&](const AccountPaused& event) { pause(workspace, event, record.time); },
      [&](const AccountResumed& event) {
        workspace.paused_until.erase(event.account);
        workspace.paused_models.erase(event.account);
        cut_pause(workspace, event.account, record.time);
      },
      [&](const ProjectRegistered& event) {
        workspace.projects.push_back({event.project, event.name, event.root, event.first_commit});
      },
      [&](const ProjectRenamed& event) {
        workspace.projects.at(event.project - 1).name = event.name;
      },
      [&](const ProjectLocated& event) {
        ProjectEntry& entry = workspace.projects.at(event.project - 1);
        entry.root = event.root.empty() ? no_folder_for(entry.id) : event.root;
        entry.first_commit = event.first_commit;
      },
      [&](const ProjectRemoved& event) {
        ProjectEntry& entry = workspace.projects.at(event.project - 1);
        entry.name = event.name;
        entry.root = no_folder_for(entry.id);
        entry.is_removed = true;
      },
      [&](const DigestRead& event) { workspace.last_digests[event.project] = event.up_to; },
      [&](const OperationStarted& event) {
        workspace.operations.push_back({event, record.time, record.seq});
      },
      [&](const OperationEnded& event) {
        std::erase_if(workspace.operations,
                      [&](const Operation& open) { return open.seq == event.operation; });
      },
      pass_over,
  });
}

void evolve(Project& project, const Record& record) {
  ++project.version;
  record.event.visit(Match{
      [&](const ProjectConfigured& event) {
        project.settings = event.settings;
        project.listing = event.listing;
      },
      [&](const ProjectPathSet& event) { project.path = event.path; },
      [&](const ProjectTrusted& event) { project.trusted.push_back(event); },
      [&](const TriggerListed& event) {
        std::erase(project.triggers, event.card);
        if (event.listed) project.triggers.push_back(event.card);
      },
      pass_over,
  });
}

void evolve(Run& run, const Record& record) {
  ++run.version;
  record.event.visit(Match{
      [&](const RunLaunched& /*event*/) { run.launched = true; },
      [&](const RunIdentified& event) { run.session = event.session; },
      [&](const RunHeartbeat& event) {
        if (event.last_activity > run.last_activity) run.quiet = false;
        run.last_activity = event.last_activity;
        run.last_beat = record.time;
      },
      [&](const RunQuiet& /*event*/) { run.quiet = true; },
      pass_over,
  });
}

void turn_to_day_of(Time time, Ledger& ledger) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  if (day == ledger.day) return;
  ledger.day = day;
  ledger.runs_that_day = 0;
  ledger.spent_that_day = {};
}

/// A run that is cut off may never say what it has cost. So that the day's limit still binds, it is
/// taken to have spent at an expensive model's rate until its last sign of life, up to its cap.
Money lost_cost(const World& world, const Record& record, const RunEnded& ended) {
  constexpr std::int64_t micros_a_second = 5'000;  // $18 an hour.
  constexpr std::array cut_off{Ending::failed, Ending::timed_out, Ending::stopped, Ending::lost};
  const Card* card = world.card(record.card);
  const Run* run = world.run(ended.run);
  if (!contains(cut_off, ended.ending) || card == nullptr || !card->run || run == nullptr)
    return {};
  const Account* account = world.workspace().account(card->run->intent.account);
  if (account == nullptr || (account->kind != AccountKind::claude && account->prices.empty()))
    return {};
  const auto busy = std::chrono::ceil<std::chrono::seconds>(run->last_activity - card->run->since);
  return {std::clamp<std::int64_t>(busy.count() * micros_a_second, 0, run->cap.micros)};
}

/// Takes the world as it was before the record.
void charge_day(const World& world, const Record& record, Ledger& ledger) {
  const auto* ended = record.event.as<RunEnded>();
  if (ended == nullptr) return;
  turn_to_day_of(record.time, ledger);
  const auto& cost = ended->usage.cost_usd;
  ledger.spent_that_day.micros += (cost ? *cost : lost_cost(world, record, *ended)).micros;
}

}  // namespace

std::string no_folder_for(ProjectId project) {
  return "/nonexistent/" + std::to_string(project);
}

std::vector<ProjectEntry> Workspace::current_projects() const {
  std::vector<ProjectEntry> current = projects;
  std::erase_if(current, [](const ProjectEntry& entry) { return entry.is_removed; });
  return current;
}

const ProjectEntry* Workspace::project_at(std::string_view root) const {
  return find_by(projects, &ProjectEntry::root, root);
}

const ProjectEntry* Workspace::project_named(std::string_view name) const {
  return find_by(projects, &ProjectEntry::name, name);
}

const Account* Workspace::account(std::string_view name) const {
  return settings ? find_by(settings->accounts, &Account::name, name) : nullptr;
}

const Operation* Workspace::operation(Seq intent) const {
  return find_by(operations, &Operation::seq, intent);
}

World::World(Globals globals) : seq_(globals.seq), time_(globals.time), ledger_(globals.ledger) {
  workspace_.edit() = std::move(globals.workspace);
  runs_.edit() = std::move(globals.runs);
  for (Project& project : globals.projects)
    projects_.edit(projects_.last_id() + 1) = std::move(project);
  cards_.extend_to(globals.last_card);
  for (Learning& learning : globals.learnings)
    learnings_.edit(last_learning() + 1) = std::move(learning);
}

Globals World::globals() const {
  Globals globals{seq_, time_, workspace(), ledger_, {}, live_runs(), last_card()};
  for (ProjectId id = 1; id <= projects_.last_id(); ++id) globals.projects.push_back(*project(id));
  for (std::uint64_t id = 1; id <= last_learning(); ++id)
    globals.learnings.push_back(*learning(id));
  return globals;
}

const Run* World::run(RunId id) const {
  const auto found = live_runs().find(id);
  return found == live_runs().end() ? nullptr : &found->second;
}

std::uint64_t World::version(const Stream& stream) const {
  switch (stream.kind) {
    case StreamKind::workspace:
      return workspace().version;
    case StreamKind::ledger:
      return ledger_.version;
    case StreamKind::project:
      return version_of(project(stream.id));
    case StreamKind::card:
      return version_of(card(stream.id));
    case StreamKind::run:
      return version_of(run(stream.id));
  }
  return 0;
}

std::chrono::sys_days month_of(Time time) {
  const std::chrono::year_month_day day{std::chrono::floor<std::chrono::days>(time)};
  return day.year() / day.month() / 1;
}

void World::charge(const Record& record, Money cost) {
  if (month_of(record.time) != ledger_.month) ledger_.spent.clear();
  ledger_.month = month_of(record.time);
  ledger_.spent[0].micros += cost.micros;
  ledger_.spent[card(record.card)->project].micros += cost.micros;
}

void World::list(std::vector<CardId>& cards, CardId card, bool is_listed) {
  if (is_listed == contains(cards, card)) return;
  std::erase(cards, card);
  if (is_listed) cards.push_back(card);
  ++ledger_.version;
}

void World::update_lists(const Card& card) {
  list(ledger_.background, card.id, card.mission && card.mission->background && card.is_active());
  list(ledger_.conflicting, card.id, card.progress.conflict.has_value());
}

void World::learn(const Record& record) {
  const auto use = [&](std::uint64_t id) -> Learning& {
    Learning& used = learnings_.edit(id);
    used.last_used = record.time;
    return used;
  };
  record.event.visit(Match{
      [&](const LearningAdded& added) {
        learnings_.edit(added.learning) = {
            added.learning, record.stream.id, added.lesson, added.card, 1, record.time};
      },
      [&](const LearningConfirmed& confirmed) { ++use(confirmed.learning).evidence; },
      [&](const LearningForgotten& forgotten) {
        learnings_.edit(forgotten.learning).is_forgotten = true;
      },
      [&](const LearningsUsed& used) {
        for (const std::uint64_t id : used.learnings) {
          if (learning(id) != nullptr) use(id);
        }
      },
      pass_over,
  });
}

void World::count(const Record& record) {
  const auto change = [this](std::uint32_t& figure, int by) {
    figure += by;
    ++ledger_.version;
  };
  if (is_one_of<CardMoved, PolicySettled, ConflictFound, WorkDelivered>(record.event))
    update_lists(*card(record.card));
  record.event.visit(Match{
      [&](const RunStarted& started) {
        turn_to_day_of(record.time, ledger_);
        ++ledger_.runs_that_day;
        ledger_.last_run = started.run;
        change(ledger_.slots_taken, +1);
        runs_.edit()[started.run] = {.card = record.card,
                                     .project = card(record.card)->project,
                                     .cap = started.cap_usd.value_or(Money{}),
                                     .last_activity = record.time,
                                     .last_beat = record.time};
      },
      [&](const RunEnded& ended) {
        change(ledger_.slots_taken, -1);
        runs_.edit().erase(ended.run);
        charge(record, ended.usage.cost_usd.value_or(Money{}));
      },
      [&](const StepStarted& step) {
        if (step.kind == StepKind::ready) change(ledger_.slots_taken, +1);
        if (step.takes_checkout == 0) return;
        ledger_.checkouts[step.takes_checkout] = record.card;
        ++ledger_.version;
      },
      [&](const StepEnded& step) {
        if (step.leaves_checkout) {
          std::erase_if(ledger_.checkouts,
                        [&](const auto& held) { return held.second == record.card; });
          ++ledger_.version;
        }
        if (step.kind == StepKind::ready) change(ledger_.slots_taken, -1);
      },
      [&](const CheckpointOpened& gate) {
        if (gate.kind == CheckpointKind::review) change(ledger_.awaiting_review, +1);
      },
      [&](const CheckpointResolved& gate) {
        if (gate.kind == CheckpointKind::review) change(ledger_.awaiting_review, -1);
      },
      pass_over,
  });
}

World evolve(World world, const Record& record) {
  world.seq_ = record.seq;
  world.time_ = record.time;
  switch (record.stream.kind) {
    case StreamKind::workspace:
      evolve(world.workspace_.edit(), record);
      if (const auto* reset = record.event.as<BudgetReset>()) {
        world.ledger_.spent.erase(reset->project);
        ++world.ledger_.version;
      }
      break;
    case StreamKind::project:
      evolve(world.projects_.edit(record.stream.id), record);
      world.learn(record);
      break;
    case StreamKind::card:
      charge_day(world, record, world.ledger_);
      evolve(world.edit_card(record.stream.id), record);
      if (record.event.is<CardConfigured>()) world.share_settings(record.stream.id);
      world.count(record);
      break;
    case StreamKind::run:
      evolve(world.runs_.edit()[record.stream.id], record);
      if (const auto* launched = record.event.as<RunLaunched>();
          launched != nullptr && launched->context) {
        world.edit_card(record.card).progress.history.context = launched->context;
      }
      break;
    case StreamKind::ledger:
      break;
  }
  return world;
}

}  // namespace grid::rules
