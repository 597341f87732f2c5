@0xaab199dbf239ba06;
# What a client and the daemon say to each other.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using S = import "settings.capnp";
using W = import "work.capnp";
using R = import "record.capnp";

# Requests. A `ref` is a card's number, file stem, mission id or slug prefix.

struct InitRequest {
  name @0 :Text;
  baseRef @1 :Text;
  testCommand :union { unset @2 :Void; value @3 :Text; }  # Empty means that there is none.
  setupCommand :union { unset @4 :Void; value @5 :Text; }
  delivery :union { unset @6 :Void; value @7 :S.Delivery; }
}

struct BriefRequest {
  # Registers the project if need be, checks that a mission could start, and says how it would.
  changes @0 :S.CardChanges;
}

struct RunRequest {
  goal @0 :Text;
  changes @1 :S.CardChanges;
}

struct NewCardRequest {
  title @0 :Text;
  body @1 :Text;
  changes @2 :S.CardChanges;
  start @3 :Bool;
}

struct EditCardRequest {
  ref @0 :Text;
  title :union { unset @1 :Void; value @2 :Text; }
  body :union { unset @3 :Void; value @4 :Text; }
  changes @5 :S.CardChanges;
}

struct MoveRequest {
  ref @0 :Text;
  to @1 :C.Stage;
  why @2 :Text;
}

struct TickRequest {
  ref @0 :Text;
  task @1 :UInt32;
}

struct ApproveRequest {
  ref @0 :Text;
  commit @1 :Text;
}

struct ChangesRequest {
  ref @0 :Text;
  note @1 :Text;
}

struct RejectRequest {
  ref @0 :Text;
  keepBranch @1 :Bool;
  why @2 :Text;
}

struct AnswerRequest {
  ref @0 :Text;
  answer @1 :Text;
}

struct RetryRequest {
  ref @0 :Text;
  hint @1 :Text;
}

struct StopRequest {
  ref @0 :Text;
}

struct NoteRequest {
  ref @0 :Text;  # Empty is the calling agent's card.
  note @1 :Text;
}

struct HeartbeatRequest {
  ref @0 :Text;
}

struct ShowRequest {
  ref @0 :Text;
  withBody @1 :Bool;
}

struct ListRequest {
  # Of the caller's project, or of every project where the caller is in none.
  stage :union { unset @0 :Void; value @1 :C.Stage; }
  type @2 :Text;
  ready @3 :Bool;    # In Inbox, and free to start.
  waiting @4 :Bool;  # At a checkpoint.
  search @5 :Text;
  all @6 :Bool;
}

struct DiffRequest {
  ref @0 :Text;
}

struct LogRequest {
  ref @0 :Text;  # Empty is the whole workspace.
  after @1 :UInt64;
  since @2 :Int64 $C.time;
  type @3 :Text;  # A type, or the word before its dot.
  fromNow @4 :Bool;  # In place of `after`: skip all that has happened.
  wait @5 :Int64 $C.duration;  # How long the reply may be held back while there is nothing new.
  withActivity @6 :Bool;
  activityAfter @7 :UInt64;
}

struct OutputRequest {
  seq @0 :UInt64;
}

struct ConfigListRequest {}

struct ConfigSetRequest {
  key @0 :Text;
  value @1 :Text;
  inWorkspace @2 :Bool;  # Otherwise in the project's file, where the key may stand there.
}

struct ConfigTrustRequest {}

struct ServerStatusRequest {}

struct ServerStopRequest {
  stopRuns @0 :Bool;
}

struct Ask {
  union {
    init @0 :InitRequest;                  # Replies with a briefing.
    brief @1 :BriefRequest;                # Likewise.
    run @2 :RunRequest;                    # These reply with the card.
    newCard @3 :NewCardRequest;
    editCard @4 :EditCardRequest;
    move @5 :MoveRequest;
    tick @6 :TickRequest;
    approve @7 :ApproveRequest;
    changes @8 :ChangesRequest;
    reject @9 :RejectRequest;
    answer @10 :AnswerRequest;
    retry @11 :RetryRequest;
    stop @12 :StopRequest;
    note @13 :NoteRequest;
    heartbeat @14 :HeartbeatRequest;
    show @15 :ShowRequest;
    list @16 :ListRequest;                 # Cards.
    diff @17 :DiffRequest;                 # Output.
    log @18 :LogRequest;                   # A page.
    output @19 :OutputRequest;             # Output.
    configList @20 :ConfigListRequest;     # These reply with all settings.
    configSet @21 :ConfigSetRequest;
    configTrust @22 :ConfigTrustRequest;
    serverStatus @23 :ServerStatusRequest;
    serverStop @24 :ServerStopRequest;     # Replies with the status, then exits.
  }
}

struct Variable {
  name @0 :Text;
  value @1 :Text;
}

struct Request {
  id @0 :Data;  # 16 random bytes. Sending the request again with the same id adds nothing.
  folder @1 :Text;
  project @2 :Text;
  variables @3 :List(Variable);  # The caller's PATH, CLAUDE_CODE_SUBAGENT_MODEL and GRID_*.
  ask @4 :Ask;
}

# Replies.

struct GapView {
  kind @0 :W.FindingKind;
  file @1 :Text $C.nullable;
  line @2 :UInt32 $C.nullable;
  reason @3 :Text;
}

struct VerificationView {
  status @0 :W.Status;
  confidence @1 :Float64;
  gaps @2 :List(GapView);
  warnings @3 :List(GapView);
  tests @4 :W.TestResult;
  commit @5 :Text;
}

struct WaitingView {
  kind @0 :C.CheckpointKind;
  message @1 :Text;
  options @2 :List(Text);
  commit @3 :Text $C.nullable;
  commands @4 :List(Text);  # The ways on, as they would be typed.
}

struct DeliveryView {
  delivery @0 :S.Delivery;
  target @1 :Text;
  commit @2 :Text;
}

struct CardView {
  id @0 :UInt64;
  title @1 :Text;
  stage @2 :C.Stage;
  type @3 :Text;
  difficulty @4 :C.Difficulty;
  project @5 :Text;
  path @6 :Text;
  body :union { unset @7 :Void; value @8 :Text; }
  parent @9 :UInt64 $C.nullable;
  subcards @10 :List(UInt64);
  blockedBy @11 :List(UInt64);
  wave @12 :UInt32 $C.nullable;
  runOf @13 :UInt64 $C.nullable;
  branch @14 :Text $C.nullable;
  worktree @15 :Text $C.nullable;
  running @16 :Bool;  # An agent is at work.
  costUsd @17 :C.Money $C.optional;
  waiting @18 :WaitingView $C.optional;
  problem @19 :Text $C.nullable;
  resolution :union { unset @20 :Void; value @21 :C.Resolution; }
  verification @22 :VerificationView $C.optional;
  mission @23 :C.Mission $C.optional;
  activity @24 :Text $C.nullable;  # What is being done for it, or what it is queued behind.
  settled @25 :Bool;  # Closed or at a checkpoint, with nothing left to wind down.
  tasksDone @26 :UInt32;
  tasksTotal @27 :UInt32;
  delivered @28 :DeliveryView $C.optional;
  costIsPartial @29 :Bool;  # Some run's cost is unknown, and `costUsd` is that of the others.
}

struct CardList {
  cards @0 :List(CardView);
}

struct Briefing {
  project @0 :Text;
  root @1 :Text;
  baseRef @2 :Text;
  testCommand @3 :Text $C.nullable;
  setupCommand @4 :Text $C.nullable;
  delivery @5 :S.Delivery;
  deliveryIsOpen @6 :Bool;  # There is a remote and nobody has chosen: a terminal should ask.
  account @7 :Text $C.nullable;
  paidBy @8 :Text $C.nullable;
  model @9 :Text $C.nullable;
  notices @10 :List(Text);
}

struct Output {
  text @0 :Text;
}

struct Quotation {
  id @0 :Data;
  text @1 :Text;
}

struct Activity {
  # A line of what an agent is doing. The transcript has it; the log does not.
  card @0 :UInt64;
  run @1 :UInt64;
  text @2 :Text;
  afterSeq @3 :UInt64;  # The last record before it.
}

struct LogPage {
  records @0 :List(R.Record);
  quotations @1 :List(Quotation);  # For the notes in the records.
  after @2 :UInt64;  # Where the next page starts.
  more @3 :Bool;
  activity @4 :List(Activity);
  activityAfter @5 :UInt64;
  card @6 :CardView $C.optional;  # As it is once there is no more.
}

struct SettingView {
  key @0 :Text;
  value @1 :Text;  # JSON, with secrets masked.
  source @2 :Text;
}

struct SettingList {
  settings @0 :List(SettingView);
}

struct ServerStatus {
  running @0 :Bool;
  pid @1 :UInt32 $C.nullable;
  seq :union { unset @2 :Void; value @3 :UInt64; }
  version @4 :Text $C.nullable;
  liveRuns @5 :UInt32;
}

struct Outcome {
  union {
    error @0 :C.Error;
    card @1 :CardView;
    cards @2 :CardList;
    briefing @3 :Briefing;
    output @4 :Output;
    page @5 :LogPage;
    settings @6 :SettingList;
    server @7 :ServerStatus;
  }
}

struct Reply {
  outcome @0 :Outcome;
  warnings @1 :List(Text);
}

interface Session {
  call @0 (request :Request) -> (reply :Reply);
}

interface Daemon {
  hello @0 (protocol :UInt32) -> (protocol :UInt32, session :Session);
  # The daemon serves its own protocol and all older ones. Every call on a newer client's session
  # replies with the error "daemon_outdated", but for serverStatus and serverStop.
}
