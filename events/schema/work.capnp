@0xa493f56470603609;
# Facts about runs and the work they leave, as effects report them and events keep them.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using N = import "mission.capnp";

enum Ending {
  reported @0;
  failed @1;
  passingFault @2;      # A rate limit, an overload, exit 75.
  usageLimit @3;
  badCredentials @4;
  noCredit @5;
  overflow @6;
  conversationLost @7;  # The agent could not resume what it was asked to.
  timedOut @8;
  stopped @9;
  lost @10;             # Gone without a result, as when the machine dies.
  notStarted @11;
  overBudget @12;       # The agent reached the cap it was given.
  needsSummary @13;      # These three were never started. Its prompt fits only with a summary.
  promptTooLarge @14;    # What may never be cut does not fit.
  serverGone @15;        # The dev server that it was to look at.
}

enum DecisionClass {
  architectural @0;
  reversible @1;
  external @2;
}

struct Question {
  kind @0 :C.CheckpointKind;
  decisionClass @1 :DecisionClass;
  text @2 :C.Note;
  options @3 :List(C.Note);
  fallback @4 :C.Note $C.optional;  # Its default, or else its first option.
}

struct TaskStop {
  # A task after which a person must look.
  task @0 :UInt32;  # From 1.
  kind @1 :C.CheckpointKind;
}

enum Verdict {
  none @0;
  pass @1;
  fail @2;
}

enum Severity {
  minor @0;
  major @1;
  critical @2;
}

enum Choice {
  drop @0;
  fix @1;
  later @2;
}

struct ReviewFinding {
  severity @0 :Severity;
  title @1 :C.Note;
  file @2 :Text $C.nullable;
  line @3 :UInt32 $C.nullable;
  detail @4 :C.Note;  # The requirement, evidence, impact and fix, as far as they were given.
  choice @5 :Choice;  # Set by the rules.
  isComplete @6 :Bool;  # All four parts of `detail` were given.
  fingerprint @7 :Data;  # Of its title and file, by which a later review's repeat of it is known.
  followUp @8 :UInt64 $C.nullable;  # The card that it was left to. Set by the rules.
}

struct FindingChoice {
  finding @0 :UInt32;  # From 1.
  choice @1 :Choice;
}

struct PlannedSubcard {
  title @0 :Text;
  text @1 :C.CardText;
  difficulty :union { unset @2 :Void; value @3 :C.Difficulty; }
  blockedBy @4 :List(UInt32);  # Places in the same list, from 0, all before its own.
  plan @5 :C.Blob;  # A report whose grid block holds its own files, tasks and must_haves.
  stops @6 :List(TaskStop);
  files @7 :List(Text);  # All that it and its tasks name.
  widestTask @8 :UInt32;  # The most files that one task names.
  isChore @9 :Bool;
  project @10 :Text;  # Its name. Empty is the masterplan's.
}

enum FindingKind {
  # Gaps.
  emptyDiff @0;
  missing @1;
  thin @2;  # Too few lines, or an export is absent.
  stub @3;
  unwired @4;
  taskFailed @5;
  testsFailed @6;

  # These cost points and are no gap.
  todo @7;
  newDependency @8;
  schemaChange @9;
  outsidePlan @10;

  # Anomalies.
  conflictMarker @11;
  testsRemoved @12;  # A gap that can be excused, like those from testsMissing to unproved.
  secret @13;
  unreadable @14;

  # Only a person may approve a change to this file.
  guarded @15;

  # Further gaps.
  testsMissing @16;
  oldTestsFail @17;
  unproved @18;
  checkFailed @19;    # One of the `check_commands`.
  ignoredSource @20;
  junk @21;          # What nobody meant to commit.
  massDeletion @22;  # Much of the project is gone, and no plan named it.
}

struct GapName {
  # People and agents see it as "kind" or "kind:file".
  kind @0 :FindingKind;
  file @1 :Text $C.nullable;
}

struct Excuse {
  # The executor's reason for leaving a gap as it is.
  gap @0 :GapName;
  reason @1 :C.Note;
}

struct ReportFacts {
  # What rules may know of an agent's final message.
  text @0 :C.Blob;
  malformed @1 :C.Note $C.optional;
  outline @2 :C.Outline;
  type @3 :Text;
  difficulty :union { unset @4 :Void; value @5 :C.Difficulty; }
  stops @6 :List(TaskStop);
  ask @7 :Question $C.optional;
  verdict @8 :Verdict;
  noChange @9 :C.Note $C.optional;
  escalate @10 :C.Note $C.optional;
  failure @11 :C.Note $C.optional;
  lessons @12 :C.Note $C.optional;
  findings @13 :List(ReviewFinding);
  subcards @14 :List(PlannedSubcard);
  lessonList @15 :List(N.Lesson);  # `lessons`, one by one.
  hazard @16 :N.Hazard;  # Of a plan.
  score :union { unset @17 :Void; value @18 :UInt32; }  # From 0 to 100.
  hypothesis @19 :N.Hypothesis $C.optional;
  excuses @20 :List(Excuse);
  accepted @21 :List(GapName);  # The gaps whose excuses a verifier accepts.
  commitMessage @22 :C.Note $C.optional;
  personas @23 :List(Text);  # Who uses the product, in the exerciser's view. Each fits a title.
  choice @24 :UInt64;  # The attempt that a reviewer prefers.
  prose @25 :C.Blob $C.optional;  # Of a judge: `text` with its findings in words, and no grid block.
}

struct Usage {
  # Of one run, also where the agent counts by conversation.
  costUsd @0 :C.Money $C.optional;
  tokens @1 :C.Tokens;
}

enum Purpose {
  setup @0;
  tests @1;
  task @2;       # A task's `verify`.
  baseTests @3;  # The tests without the card's work.
  deploy @4;
  devServer @5;
  oldTests @6;       # The tests as the base had them, on the new code.
  newTests @7;       # The new and changed ones alone.
  withoutSource @8;  # Those, on the base's source. This and the next are meant to fail.
  mutant @9;
  check @10;         # One of the `check_commands`.
  baseCheck @11;
  otherTests @12;    # Another attempt's.
}

struct CommandRun {
  purpose @0 :Purpose;
  command @1 :C.Note;
  commit @2 :Text;
  status @3 :Int32;
  timedOut @4 :Bool;
  took @5 :Int64 $C.duration;
  output @6 :C.Blob;
  tree @7 :Text $C.nullable;  # Git's id of the files that it ran on. A mutant is not in it.
}

struct Finding {
  kind @0 :FindingKind;
  file @1 :Text $C.nullable;
  line @2 :UInt32 $C.nullable;
  reason @3 :C.Note;
}

enum TestResult {
  none @0;  # The project has no test command.
  passed @1;
  flaky @2;
  failed @3;
  failedOnBaseToo @4;
  knownFailures @5;  # Each test that fails is known by name to fail on the base too.
}

enum Runner {
  junit @0;  # Whatever wrote the files that `test_reports` names.
  pytest @1;
  unittest @2;
  nodeTest @3 $C.spelled("node:test");
  jest @4;
  vitest @5;
  mocha @6;
  go @7;
  cargo @8;
  maven @9;
  gradle @10;
  ctest @11;
}

enum ProofDemand {
  # What a check asks of the work besides passing. Each includes those before it.
  none @0;
  oldTests @1;
  newTests @2;
}

enum Omission {
  # What the evidence does not show, and why.
  noTestCommand @0;
  exitStatusOnly @1;    # No runner reported test by test.
  noBaseline @2;        # The base could not be set up, or its run ended early.
  proofOff @3;
  noNewTestNeeded @4;   # A chore, or a trivial goal.
  noSourceChanged @5;
  nothingToMutate @6;
  noTimeForMutants @7;
  noCheckCommands @8;
  testsFailFirst @9;    # Nothing more is tried until they pass.
}

struct TestNames {
  count @0 :UInt32;
  names @1 :C.Note;  # Quotes the first of them, one on each line.
}

struct Survivor {
  # A mutant that no test noticed.
  file @0 :Text;
  line @1 :UInt32;
  change @2 :C.Note;
}

struct Proof {
  # What Grid has run on a commit, and what that shows.
  runners @0 :List(Runner);
  passed @1 :UInt32;
  basePassed @2 :UInt32;      # The base's tests that pass on the new code, as the base had them.
  proving @3 :TestNames;      # They fail without the new source, and pass with it.
  failsWithout @4 :Bool;      # The test command does, also where no test is known by name.
  flaky @5 :TestNames;
  failingOnBase @6 :TestNames;
  changedByPlan @7 :List(Text);  # Changed test files that the plan let differ from the base's.
  mutantsCaught @8 :UInt32;
  mutantsTried @9 :UInt32;    # Without those that hung or did not build.
  survivors @10 :List(Survivor);
  checksPassed @11 :UInt32;
  checksFailingOnBase @12 :UInt32;  # They find nothing new in the work.
  checks @13 :UInt32;
  notShown @14 :List(Omission);
  results @15 :C.Blob $C.optional;  # Test by test, as effects/steps/check/test_list.hpp has it.
}

struct Evidence {
  # What the recognizer's probes saw. Rules turn it into a verification.
  commit @0 :Text;
  base @1 :Text;
  tests @2 :TestResult;
  findings @3 :List(Finding);
  hasUi @4 :Bool;  # The project has a user interface. Only a mission's check looks.
  proof @5 :Proof $C.optional;
}

enum Status {
  gapsFound @0 $C.spelled("GAPS_FOUND");
  clear @1 $C.spelled("CLEAR");
  partial @2 $C.spelled("PARTIAL");
  criticalAnomaly @3 $C.spelled("CRITICAL_ANOMALY");
}

struct Verification {
  status @0 :Status;
  confidence @1 :Float64;
  gaps @2 :List(Finding);
  warnings @3 :List(Finding);
  guarded @4 :List(Text);
  tests @5 :TestResult;
  commit @6 :Text;
  base @7 :Text;
  isEmpty @8 :Bool;  # The work changes no file.
  hasUi @9 :Bool;
  proof @10 :Proof $C.optional;  # None where nothing was run.
  excused @11 :List(Finding);    # Gaps whose excuses the verifier has accepted.
  excuses @12 :List(Excuse);     # For those, and for any of `gaps`.
}

enum PullRequestState {
  open @0;
  merged @1;
  closed @2;
}

enum ChecksState {
  none @0;
  pending @1;
  passed @2;
  failed @3;
}

struct PullRequest {
  # As the forge last showed it.
  url @0 :Text;
  number @1 :UInt64;
  state @2 :PullRequestState;
  head @3 :Text;
  checks @4 :ChecksState;
  failedChecks @5 :List(Text);
  approvedBy @6 :List(Text);
  changesRequestedBy @7 :List(Text);
  mergedBy @8 :Text $C.nullable;
  mergeCommit @9 :Text $C.nullable;
  branch @10 :Text $C.nullable;
  target @11 :Text $C.nullable;
  isDraft @12 :Bool;
  hasConflicts @13 :Bool;
  failingOnBase @14 :List(Text);  # Those of the failed checks that are not the card's to mend.
  passedOver @15 :List(Text);     # People who have commented, and are not known to have write access.
  stackedOn @16 :UInt64 $C.nullable;  # The pull request into whose branch it was opened.
}

enum ConcernKind {
  check @0;
  remark @1;  # A review or a comment.
  conflict @2;
}

struct Concern {
  # Something on a pull request that its card has to deal with.
  kind @0 :ConcernKind;
  key @1 :Text;   # Tells it from any other. That of a check or a conflict names the commit.
  name @2 :Text;  # Of the check, the person, or the branch that it conflicts with.
  file @3 :Text $C.nullable;
  line @4 :UInt32 $C.nullable;
  thread @5 :Text $C.nullable;  # Where a reply goes, in the forge's terms. None is the main one.
  text @6 :C.Note;
}

struct Issue {
  # As far as people with write access stand behind it.
  url @0 :Text;
  number @1 :UInt64;
  isOpen @2 :Bool;
  text @3 :C.Blob;  # These two are sections of its card.
  comments @4 :C.Blob $C.optional;
  labelling @5 :UInt64;  # The forge's id of the last one.
  labelledBy @6 :Text;
  closedBy @7 :Text $C.nullable;
}

struct CrossTest {
  # An attempt whose code fails the tests of another.
  code @0 :UInt64;
  tests @1 :UInt64;
  failures @2 :C.Note;
}

enum StepKind {
  # The engine's own effects on a card. Each is repeatable under its id.
  ready @0;    # Make the worktree fit to work in.
  check @1;    # Commit what is there and run the recognizer.
  deliver @2;
  cleanUp @3;
  follow @4;   # Watch the pull request until there is news of it.
  deploy @5;   # Unlike the others it cannot be looked up, so it is never repeated unasked.
  startServer @6;  # The project's dev server, which outlives the step.
  stopServer @7;
  throwaway @8;  # A fresh tree of the work, in which a verifier or a reviewer may run code.
  squash @9;     # Make one commit of the approved work, with the same files.
  compare @10;   # Run each attempt's tests on the others' code.
}

enum Obstacle {
  # Why a step did not reach its end.
  fault @0;           # git, the disk or the settings: a person has to look.
  cancelled @1;
  setupFailed @2;
  hookRefused @3;     # A commit hook turned the work down.
  branchMoved @4;     # The card's branch is no longer at the approved commit.
  baseMoved @5;
  mergeConflict @6;
  mergedTestsFailed @7;
  checkoutBusy @8;    # The user's files or a git operation of theirs are in the way.
  baseRewritten @9;   # The target no longer holds what the work was built on.
  diskFull @10;       # Whatever else the step found may be due to that.
  remoteRefused @11;  # The remote or the forge turned it down, or cannot be reached.
  noUi @12;           # There is nothing for an inspector to look at.
  serverFailed @13;   # The dev server ended, or never answered.
  cannotStart @14;    # A command lacks its sandbox, or variables that only a person can give.
  cannotRun @15;      # The tests lack a program or their dependencies, without the work too.
  messageRefused @16;   # A hook turned down every commit message.
  baseRenamed @17;
  baseRebased @18;      # The target has what the work was built on, but in other commits.
  blockerUnlanded @19;  # The work builds on another card's, which the target lacks.
  headMoved @20;        # Its pull request has commits that the work lacks.
  requeued @21;         # It was to land behind other cards' work, which has not landed.
}

enum RefusalKind {
  read @0;
  write @1;
  host @2;
}

struct Refusal {
  # What the sandbox has kept from a program.
  kind @0 :RefusalKind;
  name @1 :Text;  # As `readable`, `writable` or `allow_hosts` would have it.
  explainsFailure @2 :Bool;  # The program failed, and its output points to this.
  link @3 :Text $C.nullable;  # The link in the worktree that leads there, if that is how it is known.
}
