@0xc58d2e7a41b9f603;
# What one run of a project's command came to. These are cached, and never enter the log.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using W = import "work.capnp";

enum TestOutcome {
  passed @0;
  skipped @1;  # Also one that is expected to fail.
  failed @2;   # An assertion did not hold, or the runner does not say what went wrong.
  crashed @3;  # An exception, a panic or a timeout that no assertion made.
  flaky @4;    # It failed in one run and passed in another.
}

struct CaseResult {
  # The name has "::" between a group and what it holds. It is empty for a suite that did not load.
  name @0 :Text;
  outcome @1 :TestOutcome;
  message @2 :Text;  # Why it failed, in short. Only the first failures of a report have one.
}

struct SuiteResult {
  runner @0 :W.Runner;
  name @1 :Text;  # Its file, from the root of the tree, or else its package, class or target.
  cases @2 :List(CaseResult);  # Sorted by name, each name once.
}

struct TestReport {
  runners @0 :List(W.Runner);    # That started. With none, only the exit status is known.
  suites @1 :List(SuiteResult);  # Sorted by name, each name once.
  problems @2 :List(Text);       # Why it may lack tests, such as "pytest ended before it was done".
  foreignCode @3 :List(Text);    # The project's files that were loaded from outside the tree.
}

enum TrialEnding {
  exited @0;
  timedOut @1;
  notSetUp @2;
  notRun @3;  # It was wanted only if it was known.
}

struct TrialResult {
  ending @0 :TrialEnding;
  status @1 :Int32;
  took @2 :Int64 $C.duration;
  at @3 :Int64 $C.time;
  output @4 :Text;  # Its end.
  report @5 :TestReport;
  cpu @6 :Int64 $C.duration;  # Of all its processes. Zero if that is not known.
  memory @7 :UInt64;          # The most bytes that one of them held.
  # Set if it ran to a deadline that followed from this, the time that the suite usually takes.
  usual @8 :Int64 $C.duration;
}

struct SetUpInput {
  path @0 :Text;  # A tracked file that it opened, or a folder that it listed, which ends in "/".
  digest @1 :Data;
}

struct WarmEntry {
  # Describes what one run of a project's set-up made. Paths are from the root of the tree.
  id @0 :Text;      # Tells it from any other entry, of the same key too.
  source @1 :Text;  # The tree in which it ran.
  inputs @2 :List(SetUpInput);
  products @3 :List(Text);      # Its untracked files and folders.
  namingSource @4 :List(Text);  # The files and links that hold `source`, from the root of a copy.
  bytes @5 :UInt64;             # On disk, of one copy.
}
