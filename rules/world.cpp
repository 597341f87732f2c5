#include "rules/world.hpp"

namespace grid::rules {
namespace {

template <class T, class Field>
const T* find_by(const std::vector<T>& items, Field field, std::string_view value) {
  for (const T& item : items) {
    if (item.*field == value) return &item;
  }
  return nullptr;
}

std::uint64_t version_of(const auto* state) {
  return state == nullptr ? 0 : state->version;
}

constexpr auto pass_over = [](const auto& /*event*/) {};

void evolve(Workspace& workspace, const Record& record) {
  ++workspace.version;
  std::visit(
      Match{
          [&](const WorkspaceConfigured& event) {
            workspace.settings = event.settings;
            workspace.listing = event.listing;
          },
          [&](const AccountPaused& event) { workspace.paused_until[event.account] = event.until; },
          [&](const AccountResumed& event) { workspace.paused_until.erase(event.account); },
          [&](const ProjectRegistered& event) {
            workspace.projects.push_back({event.project, event.name, event.root});
          },
          [&](const ProjectRenamed& event) {
            workspace.projects.at(event.project - 1).name = event.name;
          },
          pass_over,
      },
      record.event);
}

void evolve(Project& project, const Record& record) {
  ++project.version;
  std::visit(Match{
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
             },
             record.event);
}

void evolve(Run& run, const Record& record) {
  ++run.version;
  std::visit(Match{
                 [&](const RunLaunched& /*event*/) { run.launched = true; },
                 [&](const RunIdentified& event) { run.session = event.session; },
                 [&](const RunHeartbeat& event) {
                   if (event.last_activity > run.last_activity) run.quiet = false;
                   run.last_activity = event.last_activity;
                   run.last_beat = record.time;
                 },
                 [&](const RunQuiet& /*event*/) { run.quiet = true; },
                 pass_over,
             },
             record.event);
}

}  // namespace

const ProjectEntry* Workspace::project_at(std::string_view root) const {
  return find_by(projects, &ProjectEntry::root, root);
}

const ProjectEntry* Workspace::project_named(std::string_view name) const {
  return find_by(projects, &ProjectEntry::name, name);
}

const Account* Workspace::account(std::string_view name) const {
  return settings ? find_by(settings->accounts, &Account::name, name) : nullptr;
}

World::World(Commons commons) : seq_(commons.seq), time_(commons.time), ledger_(commons.ledger) {
  workspace_.edit() = std::move(commons.workspace);
  runs_.edit() = std::move(commons.runs);
  for (Project& project : commons.projects)
    projects_.edit(projects_.last_id() + 1) = std::move(project);
  cards_.extend_to(commons.last_card);
}

void World::put_back(Card card) {
  const CardId id = card.id;
  cards_.edit(id) = std::move(card);
}

Commons World::commons() const {
  Commons commons{seq_, time_, workspace(), ledger_, {}, live_runs(), last_card()};
  for (ProjectId id = 1; id <= projects_.last_id(); ++id) commons.projects.push_back(*project(id));
  return commons;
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

void World::count(const Record& record) {
  const auto change = [this](std::uint32_t& figure, int by) {
    figure += by;
    ++ledger_.version;
  };
  std::visit(Match{
                 [&](const RunStarted& started) {
                   const auto day = std::chrono::floor<std::chrono::days>(record.time);
                   ledger_.runs_that_day = day == ledger_.day ? ledger_.runs_that_day + 1 : 1;
                   ledger_.day = day;
                   ledger_.last_run = started.run;
                   change(ledger_.slots_taken, +1);
                   runs_.edit()[started.run] = {
                       .card = record.card, .last_activity = record.time, .last_beat = record.time};
                 },
                 [&](const RunEnded& ended) {
                   change(ledger_.slots_taken, -1);
                   runs_.edit().erase(ended.run);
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
             },
             record.event);
}

World evolve(World world, const Record& record) {
  world.seq_ = record.seq;
  world.time_ = record.time;
  switch (record.stream.kind) {
    case StreamKind::workspace:
      evolve(world.workspace_.edit(), record);
      break;
    case StreamKind::project:
      evolve(world.projects_.edit(record.stream.id), record);
      break;
    case StreamKind::card:
      evolve(world.cards_.edit(record.stream.id), record);
      world.count(record);
      break;
    case StreamKind::run:
      evolve(world.runs_.edit()[record.stream.id], record);
      break;
    case StreamKind::ledger:
      break;
  }
  return world;
}

}  // namespace grid::rules
