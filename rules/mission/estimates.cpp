#include "rules/mission/estimates.hpp"

#include <algorithm>

namespace grid::rules {
namespace {

/// With its subcards. Nothing if some run's is unknown.
std::optional<Money> whole_cost(const World& world, const Card& head) {
  if (head.cost_is_partial) return std::nullopt;
  Money cost = head.cost;
  for (const CardId id : head.subcards) {
    if (world.card(id)->cost_is_partial) return std::nullopt;
    cost.micros += world.card(id)->cost.micros;
  }
  return cost;
}

Estimate sum_up(const World& world, ProjectId project, Route route) {
  std::vector<std::int64_t> costs;
  std::vector<Duration> times;
  world.each_card([&](const Card& card) {
    const bool fits = card.mission && card.mission->route == route &&
                      card.resolution == Resolution::done &&
                      (project == 0 || card.project == project);
    if (!fits) return;
    times.push_back(card.closed_at - card.filed_at);
    if (const auto cost = whole_cost(world, card)) costs.push_back(cost->micros);
  });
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

Estimate estimate_for(const World& world, ProjectId project, Route route) {
  const Estimate own = sum_up(world, project, route);
  return own.missions > 0 || project == 0 ? own : sum_up(world, 0, route);
}

}  // namespace grid::rules
