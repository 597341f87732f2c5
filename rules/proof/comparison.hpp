#pragma once
// Telling competing attempts apart by running each one's tests on the others' code.

#include "rules/proof/trial.hpp"

namespace grid::rules {

/// An attempt that has passed its own checks.
struct Entrant {
  CardId card = 0;
  std::string commit;
  std::vector<FileEdit> tests;  // Put its files of tests, and what they read, into another's tree.
};

struct CrossFailure {
  CardId code = 0;
  CardId tests = 0;
  std::string failures;
};

Pending<std::vector<CrossFailure>> cross_test(const std::string& test_command,
                                              const std::vector<Entrant>& entrants,
                                              const Trials& trials);

/// Those of `attempts` that no other beats. One beats another if it fails fewer attempts' tests,
/// and none that the other passes. Counting failures would let two that share a mistake outvote the
/// one that is right.
std::vector<CardId> unbeaten(const std::vector<CardId>& attempts,
                             const std::vector<CrossTest>& failures);

}  // namespace grid::rules
