#pragma once
// Results test by test, from the runners' own reports, with no change to the project.

#include "effects/process/command.hpp"
#include "events/schema/results.hpp"

namespace grid::testing {

/// Where one run of a command takes place.
struct Harness {
  fs::path tree;                         // The root of the checkout under test.
  fs::path folder;                       // Empty, outside the tree, and writable for the command.
  std::vector<std::string> junit_files;  // Globs from the root. "**" is any number of folders.
  bool is_remote = false;  // So it is not known here which programs the command will find.
};

/// Changes `program`, which is {"/bin/sh", "-c", command}, so that the runners that it starts
/// report. Call it once, just before the run. They run at least the tests in `only`, a part of an
/// earlier report, and as few others as they can. An empty `only` means all, and a suite with no
/// cases means all of that suite.
Result<> equip(Program& program, const Harness& harness, const std::vector<SuiteResult>& only);

/// What the run has reported. It changes nothing, so it may be called again.
TestReport read_report(const Harness& harness);

}  // namespace grid::testing
