@0xa4c622cae1032358;
# Settings as the log holds them: resolved, and without secrets.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using N = import "mission.capnp";

enum AccountKind {
  claude @0;
  codex @1;
  command @2;
  acp @3;
}

struct ModelAlias {
  name @0 :Text;
  model @1 :Text;
}

enum Sandbox {
  off @0;
  bubblewrap @1;
}

struct Price {
  # Of a million tokens.
  model @0 :Text;  # Empty is any other.
  input @1 :C.Money;
  cachedInput @2 :C.Money $C.optional;  # Otherwise as `input`.
  output @3 :C.Money;
}

struct Account {
  name @0 :Text;
  kind @1 :AccountKind;
  envNames @2 :List(Text);  # The values and the command line may hold keys: they stay in the file.
  passEnv @3 :List(Text);
  models @4 :List(ModelAlias);
  network @5 :Bool;
  webSearch @6 :Bool;
  prices @7 :List(Price);
  contextWindow @8 :UInt32;  # In tokens. 0 is the default.
  sandbox @9 :Sandbox;
  fallback @10 :List(Text);  # The accounts that take over at a usage limit, in order.
}

enum RunnerKind {
  container @0;
  kubernetes @1;
}

enum RunnerNetwork {
  proxy @0;   # None of its own: all goes through the daemon's machine, and its allow-list.
  direct @1;
}

struct RunnerSettings {
  # The log has only the name, since the command line may hold a key.
  name @0 :Text;
  kind @1 :RunnerKind;
  command @2 :List(Text);
  image @3 :Text;  # Empty is that of the project's devcontainer.json.
  cpus @4 :Text;
  memory @5 :Text;  # Such as "512Mi".
  network @6 :RunnerNetwork;
  idle @7 :Int64 $C.duration;  # After which a worker ends by itself.
  options @8 :List(Text);      # For a container's `run`.
  space @9 :Text;              # A cluster's namespace.
  podTemplate @10 :Text;
}

enum TypeRole {
  plain @0;
  master @1;
  sub @2;
}

enum Manner {
  # What the card's work is.
  build @0;
  research @1;  # Reading only. The result is the card's text.
  guided @2;    # Steps that a person and Grid take in turn.
}

struct TypeSettings {
  # Edits the type of that name, or adds one. What is empty or unset stays as it is. Its first
  # prompt stays in the file.
  name @0 :Text;
  stages @1 :List(C.Stage);
  role :union { unset @2 :Void; value @3 :TypeRole; }
  asks :union { unset @4 :Void; value @5 :Bool; }  # For a person's approval of its plan.
}

struct WorkspaceSettings {
  accounts @0 :List(Account);
  maxAgents @1 :UInt32;
  maxRunsPerDay @2 :UInt32;
  maxAwaitingReview @3 :UInt32;
  heartbeatInterval @4 :Int64 $C.duration;
  cardTypes @5 :List(TypeSettings);
  timeZone @6 :Text;  # Empty is the machine's.
  monthlyBudget @7 :C.Money;  # 0 is none.
  dailyBudget @8 :C.Money;    # Likewise.
  runners @9 :List(Text);
}

enum Delivery {
  merge @0;
  branch @1;
  mergePush @2;
  push @3;
  pr @4;
  draftPr @5;
}

enum DeliverAt {
  afterReview @0;
  afterVerify @1;
  never @2;
}

enum WorkspaceMode {
  worktree @0;
  branch @1;  # A branch of its own, in the main checkout.
  base @2 $C.spelled("main");    # The base itself, in the main checkout.
}

enum Cadence {
  none @0;
  day @1;
  weekday @2;
  week @3;
  month @4;
  cron @5;
}

enum Trigger {
  none @0;
  created @1;
  stage @2;
  notif @3;
  closed @4;
}

enum Notification {
  start @0;
  checkpoint @1;
  complete @2;
  error @3;
  stall @4;
}

enum Overlap {
  skip @0;
  queue @1;
  parallel @2;
}

struct Schedule {
  # When a card fires. One with a cadence or a trigger is a definition.
  cadence @0 :Cadence;
  cadenceAt @1 :Text $C.nullable;  # HH:MM
  cadenceCron @2 :Text $C.nullable;
  trigger @3 :Trigger;
  triggerStage :union { unset @4 :Void; value @5 :C.Stage; }
  triggerNotif :union { unset @6 :Void; value @7 :Notification; }
  onOverlap @8 :Overlap;
}

enum Tier {
  quality @0;
  balanced @1;
  budget @2;
}

struct Routing {
  tier @0 :Tier;
  difficulty @1 :C.Difficulty;
  model @2 :Text;
}

struct RunLimits {
  warnAfter @0 :Int64 $C.duration;
  staleAfter @1 :Int64 $C.duration;
  max @2 :Int64 $C.duration;
  backoff @3 :Int64 $C.duration;
}

struct Notifying {
  events @0 :List(Notification);
  desktop @1 :Bool;
  sound @2 :Bool;
}

enum ProofSetting {
  required @0;
  off @1;
}

enum ForgeKind {
  detected @0 $C.spelled("auto");
  github @1;
  gitlab @2;
  gitea @3;  # Or Forgejo.
}

struct Settings {
  # A project's settings. A card takes its own copy when it leaves Inbox.
  account @0 :Text;  # Empty when no agent was found.
  baseRef @1 :Text;
  testCommand @2 :C.Blob $C.optional;  # A command is a person's text, and may hold a secret.
  testTimeout @3 :Int64 $C.duration;
  parallelTests @4 :Bool;
  setupCommand @5 :C.Blob $C.optional;
  setupTimeout @6 :Int64 $C.duration;
  gitTimeout @7 :Int64 $C.duration;
  passEnv @8 :List(Text);  # For tests and set-up.
  delivery @9 :Delivery;
  requireHumanApproval @10 :Bool;
  autoApprove @11 :Bool;
  autoDecisions @12 :Bool;
  modelTier @13 :Tier;
  dynamicRouting @14 :Bool;
  routingTable @15 :List(Routing);
  forcedModel @16 :Text;
  budgetLimit @17 :C.Money;  # Of one card; 0 is none.
  runs @18 :RunLimits;
  deliverAt @19 :DeliverAt;
  workspaceMode @20 :WorkspaceMode;
  deployCommand @21 :C.Blob $C.optional;
  deployTimeout @22 :Int64 $C.duration;
  deliverInstructions @23 :C.Blob $C.optional;
  remote @24 :Text;  # Empty is the base's own, or else the only one, or else "origin".
  forgePoll @25 :Int64 $C.duration;
  policy @26 :N.PolicyFlags;
  skipsVerification @27 :Bool;  # `auto_verify` is off.
  autoRefine :union { unset @28 :Void; value @29 :Bool; }  # Unset is on in autopilot alone.
  daemonMode @30 :Bool;
  maxRuntime @31 :Int64 $C.duration;  # Of a mission. 0 is none.
  maxActive @32 :UInt32;  # Background missions.
  keepFinished @33 :Int64 $C.duration;  # Before `daemon clean` takes a mission's views.
  monthlyBudget @34 :C.Money;  # Of the project. 0 is none.
  notifying @35 :Notifying;
  devServer @36 :C.Blob $C.optional;
  devServerTimeout @37 :Int64 $C.duration;  # For its first answer.
  proof @38 :ProofSetting;
  checkCommands @39 :List(C.Blob);
  testReports @40 :List(Text);  # Patterns of JUnit XML files, from the root of the tree.
  allowHosts @41 :List(Text);   # What the sandbox may reach besides the usual.
  squash @42 :Bool;             # A card's steps become one commit before they are delivered.
  forge @43 :ForgeKind;
  pushRemote @44 :Text;  # A fork, for cards' branches. Empty is `remote`.
  autoMerge @45 :Bool;
  maxPrRounds @46 :UInt32;
  intakeLabel @47 :Text;  # Empty takes no issues.
  intakeStarts @48 :Bool;
  serialTests @49 :Bool;  # With neither this nor `parallelTests`, the sandbox decides.
  warmTrees @50 :Bool;
  runner @51 :Text;  # Empty or "local" is the daemon's machine.
}

struct Listing {
  # The settings as `config list` shows them, with their sources and with secrets masked.
  text @0 :C.Blob;
  digest @1 :Data;  # Of that text, to tell when it has changed.
}

struct ShellSettings {
  # What the variables of the calling shell override.
  modelTier :union { unset @0 :Void; value @1 :Tier; }
  dynamicRouting :union { unset @2 :Void; value @3 :Bool; }
  autoApprove :union { unset @4 :Void; value @5 :Bool; }
  autoDecisions :union { unset @6 :Void; value @7 :Bool; }
  budgetLimit @8 :C.Money $C.optional;
  forcedModel @9 :Text;
  autoVerify :union { unset @10 :Void; value @11 :Bool; }
  autoRefine :union { unset @12 :Void; value @13 :Bool; }
  daemonMode :union { unset @14 :Void; value @15 :Bool; }
}

struct Pin {
  stage @0 :C.Stage;
  model @1 :Text;  # Empty leaves the table's.
  effort :union { unset @2 :Void; value @3 :C.Effort; }
}

struct CardOptions {
  # What a card's own flags override.
  account @0 :Text $C.nullable;
  baseRef @1 :Text $C.nullable;
  delivery :union { unset @2 :Void; value @3 :Delivery; }
  skipPlanApproval @4 :Bool;
  skipHumanReview @5 :Bool;
  pins @6 :List(Pin);
  workspaceMode :union { unset @7 :Void; value @8 :WorkspaceMode; }
  waivesContract @9 :Bool;  # No section is required of it.
  attempts @10 :UInt32 $C.nullable;  # How many executors compete. None is one.
  attemptAccounts @11 :List(Text);   # Which the attempts take in turn.
  runner @12 :Text $C.nullable;
}

enum Override {
  account @0;
  base @1;
  delivery @2;
  workspaceMode @3;
  gates @4;
  pins @5;
  attempts @6;
  runner @7;
}

struct CardIds {
  ids @0 :List(UInt64);
}

struct ScheduleChanges {
  cadence :union { unset @0 :Void; value @1 :Cadence; }
  cadenceAt :union { unset @2 :Void; value @3 :Text; }
  cadenceCron :union { unset @4 :Void; value @5 :Text; }
  trigger :union { unset @6 :Void; value @7 :Trigger; }
  triggerStage :union { unset @8 :Void; value @9 :C.Stage; }
  triggerNotif :union { unset @10 :Void; value @11 :Notification; }
  onOverlap :union { unset @12 :Void; value @13 :Overlap; }
}

struct CardChanges {
  # The flags of `card new` and `card edit`. What is empty or unset stays as it is.
  type @0 :Text;
  difficulty :union { unset @1 :Void; value @2 :C.Difficulty; }
  account @3 :Text;
  baseRef @4 :Text;
  delivery :union { unset @5 :Void; value @6 :Delivery; }
  skipPlanApproval :union { unset @7 :Void; value @8 :Bool; }
  skipHumanReview :union { unset @9 :Void; value @10 :Bool; }
  pins @11 :List(Pin);
  workspaceMode :union { unset @12 :Void; value @13 :WorkspaceMode; }
  contract :union { unset @14 :Void; value @15 :Bool; }
  resets @16 :List(Override);  # Back to the project's, before the rest is applied.
  schedule @17 :ScheduleChanges;

  # A request names these by reference, and the daemon fills them in.
  blockedBy @18 :CardIds $C.optional;
  parent :union { unset @19 :Void; value @20 :UInt64; }  # 0 is none.
  project @21 :UInt64;
  attempts @22 :UInt32;
  attemptAccounts @23 :List(Text);
  runner @24 :Text;
}
