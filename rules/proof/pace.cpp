#include "rules/proof/pace.hpp"

#include <algorithm>
#include <cmath>

namespace grid::rules {
namespace {

constexpr std::size_t shares_of_a_core = 8;
constexpr double part_remembered = 0.75;
constexpr double memory_for_tests = 0.75;  // Agents and the user need the rest.

/// A run of a moment is mostly the start of its sandbox, and burdens no core.
Duration measured_span(Duration took) {
  return std::max<Duration>(took, std::chrono::seconds(1));
}

double busy_cores(const Pace& pace) {
  return static_cast<double>(pace.cpu.count()) /
         static_cast<double>(measured_span(pace.took).count());
}

}  // namespace

Pace pace_of(const TrialResult& result) {
  return {result.took, result.cpu, result.memory};
}

Pace next_pace(const std::optional<Pace>& earlier, const Pace& latest) {
  if (!earlier) return latest;
  using std::chrono::round;
  const Duration took = std::max(latest.took, round<Duration>(earlier->took * part_remembered));
  // On a busy machine a run gets fewer cores than it would use.
  const double cores = std::max(busy_cores(latest), busy_cores(*earlier) * part_remembered);
  const auto memory =
      static_cast<std::uint64_t>(static_cast<double>(earlier->memory) * part_remembered);
  return {took, round<Duration>(measured_span(took) * cores), std::max(latest.memory, memory)};
}

Duration deadline_at(const Pace& pace) {
  return 10 * pace.took + std::chrono::seconds(60);
}

Duration overdue_at(const Pace& pace) {
  return 3 * pace.took + std::chrono::seconds(10);
}

std::size_t capacity_of(const MachineSize& machine) {
  return shares_of_a_core * machine.cores;
}

std::size_t shares_for(const std::optional<Pace>& pace, const MachineSize& machine) {
  if (!pace) return shares_of_a_core;
  const auto capacity = static_cast<double>(capacity_of(machine));
  const double cores = busy_cores(*pace);
  // Only the largest process is measured, and each busy core may have one like it.
  const double bytes = static_cast<double>(pace->memory) * std::max(cores, 1.0);
  const double room = std::max(static_cast<double>(machine.memory) * memory_for_tests, 1.0);
  const double shares =
      std::max(std::round(cores * shares_of_a_core), std::ceil(capacity * bytes / room));
  return static_cast<std::size_t>(std::clamp(shares, 1.0, capacity));
}

}  // namespace grid::rules
