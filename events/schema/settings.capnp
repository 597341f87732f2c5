@0xa4c622cae1032358;
# Settings as the log holds them: resolved, and without secrets.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";

enum AccountKind {
  claude @0;
  codex @1;
  command @2;
}

struct ModelAlias {
  name @0 :Text;
  model @1 :Text;
}

struct Account {
  name @0 :Text;
  kind @1 :AccountKind;
  envNames @2 :List(Text);  # The values and the command line may hold keys: they stay in the file.
  passEnv @3 :List(Text);
  models @4 :List(ModelAlias);
  network @5 :Bool;
  webSearch @6 :Bool;
}

struct WorkspaceSettings {
  accounts @0 :List(Account);
  maxAgents @1 :UInt32;
  maxRunsPerDay @2 :UInt32;
  maxAwaitingReview @3 :UInt32;
  heartbeatInterval @4 :Int64 $C.duration;
}

enum Delivery {
  merge @0;
  branch @1;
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
}
