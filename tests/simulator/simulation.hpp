#pragma once
// The real actors, rules and store in a fake world, where one seed decides all that happens. Start
// here. Spells of people and faults alternate with calms, in which all must come to rest.

#include <map>
#include <optional>
#include <ostream>

#include "tests/simulator/checks/violation.hpp"

namespace grid::test {

struct Trial {
  std::uint64_t seed = 0;
  std::ostream* trace = nullptr;  // Gets every command, reply, record, deed and fault.
  bool disk_ignores_syncs = false;
};

/// How often each thing has happened.
using Tally = std::map<std::string, std::size_t>;

struct Outcome {
  std::optional<Violation> violation;
  std::size_t steps = 0;
  std::string digest;  // Of the whole log.
};

Outcome simulate(const Trial& trial, Tally& tally);

}  // namespace grid::test
