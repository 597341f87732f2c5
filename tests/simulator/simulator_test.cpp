// GRID_SEEDS=FIRST or FIRST-LAST picks other seeds than the usual ones, and GRID_TRACE=1 shows all
// that happens in them.

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

#include "events/support/text.hpp"
#include "tests/simulator/simulation.hpp"
#include "tests/support/check.hpp"

namespace grid::test {
namespace {

constexpr std::uint64_t usual_seeds = 300;

/// Goes on after a failure.
Tally run_seeds(std::uint64_t first, std::uint64_t last) {
  Tally tally;
  std::ostream* trace = std::getenv("GRID_TRACE") == nullptr ? nullptr : &std::cout;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    BOOST_TEST_CHECKPOINT("seed " << seed);
    const Outcome outcome = simulate({seed, trace}, tally);
    ++tally["seed"];
    if (!outcome.violation) continue;
    ++tally["broken: " + outcome.violation->promise];
    BOOST_ERROR(fmt::format(
        "seed {0}, step {1}: \"{2}\" is broken: {3}\n  GRID_SEEDS={0} GRID_TRACE=1 {4} -t "
        "simulator/seeds",
        seed, outcome.steps, outcome.violation->promise, outcome.violation->detail,
        boost::unit_test::framework::master_test_suite().argv[0]));
  }
  return tally;
}

std::string trace_of(std::uint64_t seed) {
  Tally tally;
  std::ostringstream trace;
  const Outcome outcome = simulate({seed, &trace}, tally);
  return trace.str() + outcome.digest;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(simulator)

BOOST_AUTO_TEST_CASE(seeds) {
  if (const char* chosen = std::getenv("GRID_SEEDS")) {
    const auto ends = split(chosen, '-');
    const Tally tally =
        run_seeds(parse_count(ends.at(0)).value(), parse_count(ends.back()).value());
    for (const auto& [what, count] : tally) std::cout << count << '\t' << what << '\n';
    return;
  }
  Tally tally = run_seeds(1, usual_seeds);
  for (const char* what : {"fault: crash",
                           "fault: power loss",
                           "fault: death in a write",
                           "fault: failed syncs",
                           "fault: full disk",
                           "fault: clock forward",
                           "fault: clock back",
                           "fault: lost reply",
                           "fault: failed executor",
                           "resend",
                           "excuse accepted",
                           "adoption",
                           "mission done: simple",
                           "mission done: flow",
                           "mission done: pipeline",
                           "wave.finished",
                           "gaps.planned",
                           "mission.promoted",
                           "budget.warned",
                           "card.fired",
                           "schedule.armed",
                           "file.read",
                           "work.delivered",
                           "work.deployed",
                           "pull.request_seen",
                           "round.started",
                           "round.answered",
                           "account.paused",
                           "run on a fallback",
                           "landing in a batch",
                           "landing in another project",
                           "conflict.found",
                           "attempts.compared",
                           "attempt.chosen",
                           "retry.scheduled",
                           "stop.requested",
                           "landing.requested",
                           "recheck.requested",
                           "work.squashed",
                           "base.merged",
                           "commands.waived",
                           "operation: open-pull-request",
                           "operation: remove-branch",
                           "operation: commit-task",
                           "operation: commit-checkout",
                           "operation: erase-text"}) {
    BOOST_TEST(tally[what] > 0U, "no seed reaches " << what);
  }
}

BOOST_AUTO_TEST_CASE(a_seed_gives_the_same_steps_and_the_same_log_each_time) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed)
    BOOST_TEST((trace_of(seed) == trace_of(seed)), "seed " << seed);
  BOOST_TEST((trace_of(1) != trace_of(2)));
}

BOOST_AUTO_TEST_CASE(a_disk_that_only_pretends_to_sync_is_found_out) {
  Tally tally;
  std::optional<Violation> found;
  for (std::uint64_t seed = 1; seed <= 30 && !found; ++seed)
    found = simulate({.seed = seed, .disk_ignores_syncs = true}, tally).violation;
  BOOST_TEST_REQUIRE(found.has_value());
  BOOST_TEST(found->promise == promise::nothing_lost);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
