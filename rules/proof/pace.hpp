#pragma once
// What follows from the time and the part of the machine that a project's suite usually takes.

#include <optional>

#include "events/schema/results.hpp"

namespace grid::rules {

struct Pace {
  Duration took{};
  Duration cpu{};
  std::uint64_t memory = 0;  // The most bytes that one process held.
};

Pace pace_of(const TrialResult& result);
/// After a run that passed. It rises at once and falls slowly, so one quick run sets no trap.
Pace next_pace(const std::optional<Pace>& earlier, const Pace& latest);

/// A run that takes longer is taken to hang.
Duration deadline_at(const Pace& pace);
/// A run that takes longer must hold up no other.
Duration overdue_at(const Pace& pace);

struct MachineSize {
  std::size_t cores = 1;
  std::uint64_t memory = 0;
};

/// In shares, which the runs at any one time divide among them.
std::size_t capacity_of(const MachineSize& machine);
/// By its use of the cores or of the memory, whichever is greater. With no pace it is one core's.
std::size_t shares_for(const std::optional<Pace>& pace, const MachineSize& machine);

}  // namespace grid::rules
