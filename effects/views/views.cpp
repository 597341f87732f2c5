#include "effects/views/views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/support/catching.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using Clock = std::chrono::steady_clock;

// The pause between two rounds gathers changes, and keeps writing to a small share of one core.
constexpr Clock::duration shortest_pause = Duration{250};
constexpr Clock::duration longest_pause = Duration{1500};
constexpr int pause_per_work = 30;
constexpr Duration heartbeat_delay{5000};

bool changes_a_project(const Event& event) {
  return is_one_of<LearningAdded, LearningConfirmed, LearningForgotten, LearningsUsed>(event);
}

bool changes_all_budgets(const Event& event) {
  return is_one_of<BudgetReset, ProjectConfigured, ProjectLocated, WorkspaceConfigured>(event);
}

std::set<ProjectId> all_projects(const rules::World& world) {
  std::set<ProjectId> projects;
  for (const rules::ProjectEntry& project : world.workspace().current_projects())
    projects.insert(project.id);
  return projects;
}

std::set<CardId> missions_with_views(const rules::World& world) {
  std::set<CardId> missions;
  world.each_card([&](const rules::Card& card) {
    if (card.mission && views::place_of(world, card).is_in_use()) missions.insert(card.id);
  });
  return missions;
}

Result<> all_written(const Result<views::Writer::Skipped>& skipped, const views::Place& place) {
  if (GRID_TRY(Result<views::Writer::Skipped>(skipped)).empty()) return {};
  const std::set<std::string> names(skipped->begin(), skipped->end());
  return failed("view_left_alone",
                fmt::format("git tracks, or someone else made, {} in {}",
                            list_some({names.begin(), names.end()}), place.path().string()),
                "move it away to get the view");
}

}  // namespace

void Views::resume(const rules::World& world) {
  const std::string saved = read_file(cursor_file()).value_or("");
  if (const auto numbers = split(trim(saved), ' '); numbers.size() == 2) {
    cursor_ = {parse_count(numbers[0]).value_or(0),
               Time{Duration(parse_count(numbers[1]).value_or(0))}};
  }
  // A log that was repaired or restored has gone back, and the views show what it no longer holds.
  if (cursor_.seq > world.seq() || is_there(debt_file())) stale_ = world;
  complain_if_thrown([&] { catch_up(world); });
}

void Views::catch_up(const rules::World& world) {
  if (cursor_.seq == world.seq()) return;
  Changes changes{.projects = all_projects(world)};
  world.each_label([&](const rules::Label& card) {
    if (card.last_seq <= cursor_.seq) return;
    if (!card.mission.empty()) changes.missions.insert(card.id);
    if (card.parent != 0 && world.peek(card.parent)->mission) changes.missions.insert(card.parent);
  });
  add(world, changes);
}

Projection::Delay Views::hear(const rules::World& world, const std::vector<Record>& records) {
  Changes changes;
  bool can_wait = true;
  for (const Record& record : records) {
    can_wait &= record.event.is<RunHeartbeat>();
    if (changes_all_budgets(record.event)) changes.projects.merge(all_projects(world));
    if (changes_a_project(record.event)) changes.projects.insert(record.stream.id);
    const rules::Card* card = world.card(record.card);
    if (card == nullptr) continue;
    for (const rules::Card* head : {card, world.card(card->parent)}) {
      if (head == nullptr) continue;
      if (head->mission) changes.missions.insert(head->id);
      if (head->mission || head->errand != Errand::none) changes.projects.insert(head->project);
    }
  }
  if (changes.empty()) return std::nullopt;
  add(world, changes);
  const std::scoped_lock lock(mutex_);
  return can_wait ? heartbeat_delay : std::chrono::ceil<Duration>(paused_until_ - Clock::now());
}

void Views::add(const rules::World& world, const Changes& changes) {
  if (changes.empty()) return;
  const std::scoped_lock lock(mutex_);
  changes_.missions.insert(changes.missions.begin(), changes.missions.end());
  changes_.projects.insert(changes.projects.begin(), changes.projects.end());
  if (world.seq() > newest_.seq()) newest_ = world;
}

Projection::Next Views::work() {
  std::unique_lock lock(mutex_);
  const Clock::time_point start = Clock::now();
  if (start < paused_until_) return {std::chrono::ceil<Duration>(paused_until_ - start)};
  const std::optional<rules::World> stale = std::exchange(stale_, {});
  if (!stale && changes_.empty()) return {};
  lock.unlock();
  if (stale) {
    write_again(*stale);
  } else {
    const std::scoped_lock writing(writing_);
    write_changes();
  }
  lock.lock();
  paused_until_ = Clock::now() + std::clamp((Clock::now() - start) * pause_per_work, shortest_pause,
                                            longest_pause);
  return {};
}

std::vector<std::string> Views::write_changes() {
  std::unique_lock lock(mutex_);
  Changes changes = std::exchange(changes_, {});
  const rules::World world = newest_;
  lock.unlock();
  if (changes.empty()) return {};
  changes.missions.merge(std::exchange(unwritten_.missions, {}));
  changes.projects.merge(std::exchange(unwritten_.projects, {}));

  std::vector<std::string> faults;
  const auto may_pass = [&](CardId card, const Result<>& written) {
    if (written) return false;
    faults.push_back(written.error().message);
    tell_once(world, card, written.error().message);
    return written.error().kind == ErrorKind::storage;
  };
  for (const ProjectId id : changes.projects) {
    if (world.workspace().project(id).is_removed) continue;
    const Result<> written =
        all_written(writer_.write_project(world, id), views::place_of(world, id));
    if (may_pass(0, written)) unwritten_.projects.insert(id);
  }
  for (const CardId id : changes.missions) {
    const rules::World browsed = world.for_browsing();
    if (may_pass(id, write_mission(browsed, *browsed.card(id)))) unwritten_.missions.insert(id);
  }
  if (!unwritten_.empty()) return faults;
  cursor_ = {world.seq(), world.time()};
  // If this fails, the next daemon only does more than it needs to.
  replace_file(cursor_file(),
               fmt::format("{} {}\n", cursor_.seq, cursor_.time.time_since_epoch().count()));
  return faults;
}

Result<> Views::write_mission(const rules::World& world, const rules::Card& head) {
  if (world.workspace().project(head.project).is_removed) return {};
  const views::Place place = views::place_of(world, head);
  if (head.is_deleted())
    return place.is_in_use() ? writer_.remove_mission(world, head) : Result<>{};
  const bool was_cleaned = !head.is_open() && head.closed_at <= cursor_.time && !place.is_in_use();
  return was_cleaned ? Result<>{} : all_written(writer_.write_mission(world, head), place);
}

/// Whoever chose a folder hears of it on the card. The rest is no part of anyone's work.
void Views::tell_once(const rules::World& world, CardId card, const std::string& fault) {
  if (!told_.insert(fault).second) return;
  const std::string message = "Some views were not written: " + fault;
  if (card != 0 && !world.card(card)->mission->policy.output_dir.empty()) {
    log_.warn(card, message);
  } else {
    complain(message);
  }
}

void Views::write_now(const rules::World& world, CardId mission) {
  const std::scoped_lock lock(writing_);
  add(world, {.missions = {mission}});
  write_changes();
}

Result<> Views::begin_erasing(const rules::World& world, const views::Rewording& erase) {
  const std::scoped_lock lock(writing_);
  write_changes();  // Or a handoff that is due would come too late for this.
  GRID_TRY(replace_file(debt_file(), "", Durability::synced));
  for (const CardId id : missions_with_views(world)) {
    // A folder that cannot be written must not keep the text in the log. `write_again` names it.
    writer_.reword_handoffs(world, *world.card(id), erase);
  }
  return {};
}

std::vector<std::string> Views::write_again(const rules::World& world) {
  const std::scoped_lock lock(writing_);
  writer_.forget();
  add(world, {missions_with_views(world), all_projects(world)});
  std::vector<std::string> faults = write_changes();
  if (unwritten_.empty()) remove_file(debt_file());
  return faults;
}

Result<bool> Views::clean(const rules::World& world, const rules::Card& mission, bool dry_run) {
  const std::scoped_lock lock(writing_);
  if (mission.closed_at > cursor_.time) add(world, {.missions = {mission.id}});
  write_changes();
  if (!views::place_of(world, mission).is_in_use()) return false;
  if (!dry_run) GRID_TRY(writer_.remove_mission(world, mission));
  return true;
}

}  // namespace grid
