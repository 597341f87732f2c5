#include "rules/mission/estimates.hpp"

#include <algorithm>
#include <map>

namespace grid::rules {
namespace {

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
  estimates.reserve(routes.size());
  for (const Route route : routes) {
    estimates.push_back(sum_up(route, own.contains(route) ? own[route] : all[route]));
  }
  return estimates;
}

}  // namespace grid::rules
