@0xb7e3a91c54d2f086;
# Missions: how a goal is routed, the policy that it is run by, and what it learns.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";

enum Route {
  flow @0;
  simple @1;
  pipeline @2;
}

enum Complexity {
  medium @0;
  trivial @1;
  simple @2;
  complex @3;
  massive @4;
}

enum Mode {
  autopilot @0;
  guided @1;
  handsOn @2;
}

enum RouteChoice {
  automatic @0 $C.spelled("auto");
  simple @1;
  flow @2;
  pipeline @3;
}

enum Preset {
  balanced @0;
  autonomous @1;
  careful @2;
  delivery @3;
  interactive @4;
}

enum Scouting {
  automatic @0 $C.spelled("auto");
  skip @1;
  force @2;
}

enum CommitPolicy {
  after @0;
  off @1;
  before @2;
}

enum ReviewPolicy {
  automatic @0 $C.spelled("auto");  # By route and difficulty.
  off @1;
  on @2;
  max @3;
}

enum Reasoning {
  adaptive @0;
  inherit @1;
  shadow @2;
}

enum Recovery {
  off @0;
  shadow @1;
  automatic @2 $C.spelled("auto");
}

enum Kanban {
  automatic @0 $C.spelled("auto");
  manual @1;
  off @2;
}

struct PolicyFlags {
  # What was asked for, by flags or by settings. What is empty, unset or false was not given.
  route :union { unset @0 :Void; value @1 :RouteChoice; }
  mode :union { unset @2 :Void; value @3 :Mode; }
  scout :union { unset @4 :Void; value @5 :Scouting; }
  skipScout @6 :Bool;
  forceScout @7 :Bool;
  commit :union { unset @8 :Void; value @9 :CommitPolicy; }
  review :union { unset @10 :Void; value @11 :ReviewPolicy; }
  uxGate :union { unset @12 :Void; value @13 :UInt32; }  # 0 is off.
  handoff @14 :Bool;
  kanban :union { unset @15 :Void; value @16 :Kanban; }
  outputDir @17 :Text;  # From a flag it is absolute; from settings, below the project's root.
  confirm @18 :Bool;
  verbose @19 :Bool;
  autopilot @20 :Bool;
  fullAuto @21 :Bool;
  budget @22 :C.Money $C.optional;
  parallel @23 :UInt32;
  eager @24 :Bool;
  asIs @25 :Bool;

  # As typed, since a bad one only warns.
  preset @26 :Text;
  reasoning @27 :Text;
  capabilityRecovery @28 :Text;
}

struct Policy {
  route @0 :RouteChoice;  # Anything but "auto" pins it.
  preset @1 :Preset;
  mode @2 :Mode;
  scout @3 :Scouting;
  commit @4 :CommitPolicy;
  review @5 :ReviewPolicy;
  reasoning @6 :Reasoning;
  capabilityRecovery @7 :Recovery;
  uxGate @8 :UInt32 $C.nullable;
  handoff @9 :Bool;
  kanban @10 :Kanban;
  outputDir @11 :Text $C.nullable;
  confirm @12 :Bool;
  verbose @13 :Bool;
  autopilot @14 :Bool;  # It was asked for, and is not just the default.
  fullAuto @15 :Bool;
  budget @16 :C.Money $C.optional;  # In place of `budget_limit`.
  parallel @17 :UInt32 $C.nullable;
  eager @18 :Bool;
  asIs @19 :Bool;
}

enum Upscaling {
  none @0;
  light @1;
  standard @2;
  research @3;
}

enum Hazard {
  none @0;
  destroysData @1;
  rewritesHistory @2;
  touchesLiveSystem @3;
}

struct Course {
  # What triage and policy have made of the goal.
  scouts @0 :Bool;
  upscaling @1 :Upscaling;
  skipsPlanner @2 :Bool;
  isRisky @3 :Bool;  # Its subject is one in which mistakes cost much.
  hazard @4 :Hazard;
}

struct Mission {
  id @0 :Text;
  route @1 :Route;
  complexity @2 :Complexity;
  mode @3 :Mode;
  background @4 :Bool;
  policy @5 :Policy;
  course @6 :Course;
}

enum Errand {
  # What a card is for, where Grid gives it roles of its own.
  none @0;
  refine @1;  # A masterplan whose subcards inspect the product before it is planned.
  debug @2;
  visualInspector @3;  # These three are such subcards.
  e2eExerciser @4;
  persona @5;
  attempt @6;        # A subcard that does another card's work, in competition with others.
  projectBranch @7;  # A subcard that gathers and delivers its masterplan's work in another project.
}

enum BudgetScope {
  mission @0;  # Or any other card, with its subcards.
  project @1;  # These two are by calendar month, in UTC.
  workspace @2;
  day @3;  # Of the workspace, in UTC.
}

enum LearningGroup {
  codebasePatterns @0 $C.spelled("codebase_patterns");
  successPatterns @1 $C.spelled("success_patterns");
  failurePatterns @2 $C.spelled("failure_patterns");
  userPreferences @3 $C.spelled("user_preferences");
  architecturalDecisions @4 $C.spelled("architectural_decisions");
  techContext @5 $C.spelled("tech_context");
}

struct Lesson {
  group @0 :LearningGroup;
  text @1 :C.Note;
  tags @2 :C.Note;  # Separated by spaces.
  files @3 :List(Text);  # That it is about.
  fingerprint @4 :Data;  # A short digest, the same for a repeat in other case or punctuation.
}

enum ContextLevel {
  normal @0;
  warning @1;
  compressed @2;
  emergency @3;
}

struct ContextUse {
  # How much of the account's context window a prompt takes, at four bytes a token.
  tokens @0 :UInt32;
  window @1 :UInt32;
  tokensBefore @2 :UInt32;  # Compression.
  level @3 :ContextLevel;
  leftOut @4 :List(Text);  # In the engine's own words.
}

enum Outlook {
  inconclusive @0;
  ruledOut @1;
  confirmed @2;
}

struct Hypothesis {
  claim @0 :C.Note;
  test @1 :C.Note;
  evidence @2 :C.Note;
  result @3 :Outlook;
  fingerprint @4 :Data;  # Of the claim, as of a lesson.
}
