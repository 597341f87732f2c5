#include "rules/queries/missions.hpp"

#include <algorithm>
#include <map>

#include "rules/stages/budget.hpp"
#include "rules/stages/stopping.hpp"

namespace grid::rules {
namespace {

/// From 0 to 1.
double share_done(const Card& card) {
  const std::vector<bool>& tasks = card.text.outline.tasks;
  if (card.resolution == Resolution::done) return 1;
  if (card.progress.reported) return 0.9;
  if (tasks.empty()) return 0;
  return 0.8 * static_cast<double>(std::count(tasks.begin(), tasks.end(), true)) /
         static_cast<double>(tasks.size());
}

/// The mission has gone on without it.
bool was_given_up(const Card& subcard) {
  return subcard.resolution == Resolution::dropped || subcard.resolution == Resolution::rejected;
}

/// One that was closed undone stays where it had got to.
std::uint32_t percent_of(const World& world, const Card& head, const std::vector<PartView>& parts) {
  constexpr std::array<std::uint32_t, std::size(Names<Stage>::all)> at_stage{0,  5,  15, 85,
                                                                             90, 95, 100};
  constexpr double span_of_doing = 70;
  const bool is_undone = head.stage == Stage::closed && head.resolution != Resolution::done;
  const Stage stage = is_undone ? head.progress.closed_from : head.stage;
  const std::uint32_t reached = at_stage.at(static_cast<std::size_t>(head.rank(stage)));
  if (stage != Stage::doing) return reached;
  double done = share_done(head);
  double whole = 1;
  for (const PartView& part : parts) {
    const Card& subcard = *world.card(part.card.id);
    if (was_given_up(subcard)) continue;
    done += share_done(subcard);
    ++whole;
  }
  return reached + static_cast<std::uint32_t>(span_of_doing * done / whole);
}

MissionStatus status_of(const World& world, const Card& head, const CardView& view) {
  if (head.stage == Stage::closed) {
    return head.resolution == Resolution::done ? MissionStatus::complete : MissionStatus::closed;
  }
  const std::vector<CardId> family = head.family();
  const bool is_at_work = std::any_of(family.begin(), family.end(),
                                      [&](CardId id) { return world.card(id)->is_busy(); });
  // One stopped subcard is enough, since it is what resuming the mission sets going.
  const bool waits_at_a_stop = view.waiting && view.waiting->kind == CheckpointKind::stopped;
  if (is_told_to_stop(head) || waits_at_a_stop)
    return is_at_work ? MissionStatus::stopping : MissionStatus::stopped;
  if (view.waiting) return MissionStatus::checkpoint;
  return is_at_work ? MissionStatus::executing : MissionStatus::queued;
}

/// What the runs of one card have lately taken in this project. Nothing if none has finished.
Duration usual_run_time(const World& world, const Card& head) {
  constexpr CardId most_looked_at = 200;
  Duration total{};
  int count = 0;
  for (CardId id = world.last_card(); id > 0 && world.last_card() - id < most_looked_at; --id) {
    const Card& card = *world.card(id);
    if (card.project != head.project || card.resolution != Resolution::done || card.runs == 0)
      continue;
    total += card.run_time;
    ++count;
  }
  return count == 0 ? Duration{} : total / count;
}

/// Each wave takes as many rounds as its open subcards need, and the masterplan one more.
Duration estimate(const World& world, const Card& head, const std::vector<PartView>& parts) {
  const auto& settings = world.workspace().settings;
  std::uint32_t width = settings ? std::max(settings->max_agents, 1U) : 1;
  if (head.mission && head.mission->policy.parallel != 0)
    width = std::min(width, head.mission->policy.parallel);
  std::map<std::uint32_t, std::uint32_t> open;
  for (const PartView& part : parts)
    open[part.card.wave] += part.card.stage == Stage::closed ? 0 : 1;
  std::uint32_t rounds = 0;
  for (const auto& [wave, count] : open) rounds += (count + width - 1) / width;
  const Duration usual = usual_run_time(world, head);
  return usual * rounds + std::max(usual - head.run_time, usual / 10);
}

bool is_mission_of(ProjectId project, const Label& card) {
  return !card.mission.empty() && card.project == project && !card.is_deleted;
}

/// What the missions on one route have cost and taken.
struct Samples {
  std::vector<std::int64_t> costs;
  std::vector<Duration> times;

  void add(Duration took, std::optional<Money> cost) {
    times.push_back(took);
    if (cost) costs.push_back(cost->micros);
  }
};

/// With its subcards. Nothing if some run's is unknown.
std::optional<Money> whole_cost(const World& world, const Card& head) {
  if (head.cost_is_partial) return std::nullopt;
  Money cost = head.cost;
  for (const CardId id : head.subcards) {
    const auto subcard = world.peek(id);
    if (subcard->cost_is_partial) return std::nullopt;
    cost.micros += subcard->cost.micros;
  }
  return cost;
}

Estimate sum_up(Route route, const Samples& samples) {
  auto [costs, times] = samples;
  std::sort(costs.begin(), costs.end());
  std::sort(times.begin(), times.end());
  Estimate estimate{.route = route, .missions = static_cast<std::uint32_t>(times.size())};
  if (!times.empty()) estimate.took = times[times.size() / 2];
  if (costs.empty()) return estimate;
  estimate.low_usd = Money{costs.front()};
  estimate.usual_usd = Money{costs[costs.size() / 2]};
  estimate.high_usd = Money{costs.back()};
  return estimate;
}

}  // namespace

MissionView mission_view(const World& world, const Card& head, const std::string& cards_folder,
                         const BlobReader& read) {
  MissionView view{.started = head.filed_at,
                   .ended = head.stage == Stage::closed ? head.closed_at : Time{}};
  const auto part_of = [&](const Card& card) {
    PartView part{view_of(world, card, cards_folder, read)};
    if (!card.is_inspector() && !card.is_attempt() && !card.has_parts())
      view.commits += card.progress.squashed.empty() ? card.commits : 1;
    if (!card.run) return part;
    part.role = card.run->intent.role;
    view.last_heartbeat = std::max(view.last_heartbeat, world.run(card.run->intent.run)->last_beat);
    return part;
  };
  view.head = part_of(head);
  for (const CardId id : view.head.card.subcards) view.parts.push_back(part_of(*world.card(id)));
  std::stable_sort(
      view.parts.begin(), view.parts.end(),
      [](const PartView& one, const PartView& other) { return one.card.wave < other.card.wave; });
  for (const PartView& part : view.parts) {
    view.waves = part.card.wave;
    if (view.wave == 0 && part.card.stage == Stage::doing) view.wave = part.card.wave;
  }
  view.status = status_of(world, head, view.head.card);
  view.percent = percent_of(world, head, view.parts);
  Decision decision(world, head.id, world.time());
  if (const Money limit = family_budget(decision).limit; limit.micros > 0) view.budget_usd = limit;
  // Nobody knows how long a person will take.
  const bool goes_on =
      view.status == MissionStatus::executing || view.status == MissionStatus::queued;
  if (head.is_active() && goes_on) view.remaining = estimate(world, head, view.parts);
  return view;
}

std::vector<const Card*> missions_of(const World& world, ProjectId project) {
  std::vector<const Card*> missions;
  world.each_label([&](const Label& card) {
    if (is_mission_of(project, card)) missions.push_back(world.card(card.id));
  });
  std::reverse(missions.begin(), missions.end());
  return missions;
}

std::vector<const Card*> open_missions_of(const World& world, ProjectId project) {
  std::vector<const Card*> missions = world.cards_in_memory();
  std::erase_if(missions, [&](const Card* card) {
    return !card->mission || card->project != project || !card->is_open();
  });
  std::reverse(missions.begin(), missions.end());
  return missions;
}

const Card* newest_mission_of(const World& world, ProjectId project) {
  CardId id = world.last_card();
  for (; world.is_in_memory(id); --id) {
    if (is_mission_of(project, label_of(*world.card(id)))) return world.card(id);
  }
  if (id == 0) return nullptr;
  CardId newest = 0;
  world.each_label([&](const Label& card) {
    if (is_mission_of(project, card)) newest = card.id;
  });
  return world.card(newest);
}

std::vector<Estimate> estimates_for(const World& world, ProjectId project,
                                    const std::vector<Route>& routes) {
  std::map<Route, Samples> own;
  std::map<Route, Samples> all;
  world.each_card([&](const Card& card) {
    if (!card.mission || card.resolution != Resolution::done) return;
    const Duration took = card.closed_at - card.filed_at;
    const std::optional<Money> cost = whole_cost(world, card);
    all[card.mission->route].add(took, cost);
    if (card.project == project) own[card.mission->route].add(took, cost);
  });
  std::vector<Estimate> estimates;
  for (const Route route : routes) {
    estimates.push_back(sum_up(route, own.contains(route) ? own[route] : all[route]));
  }
  return estimates;
}

}  // namespace grid::rules
