@0xaab199dbf239ba06;
# What a client and the daemon say to each other.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using N = import "mission.capnp";
using S = import "settings.capnp";
using W = import "work.capnp";
using E = import "events.capnp";
using R = import "record.capnp";

# Requests. A `ref` is a card's number, file stem, mission id or slug prefix.

struct InitRequest {
  name @0 :Text;
  baseRef @1 :Text;
  testCommand :union { unset @2 :Void; value @3 :Text; }  # Empty means that there is none.
  setupCommand :union { unset @4 :Void; value @5 :Text; }
  delivery :union { unset @6 :Void; value @7 :S.Delivery; }
}

struct TryRequest {
  # Runs set-up and the tests on the base. Its progress is 0 of 2 in the first, and 1 in the second.
}

struct BriefRequest {
  # Registers the project if need be, checks that a mission could start, and says how it would.
  changes @0 :S.CardChanges;
  commitsFirst @1 :Bool;  # The mission will commit what is uncommitted in the checkout.
}

struct Upload {
  name @0 :Text;
  content @1 :Data;
}

struct Moment {
  # A place in the log: the end of the batch that holds `seq`, or else the last event by `time`.
  seq :union { unset @0 :Void; value @1 :UInt64; }
  time @2 :Int64 $C.time;
}

struct RunRequest {
  goal @0 :Text;
  changes @1 :S.CardChanges;
  flags @2 :N.PolicyFlags;
  quick @3 :Bool;
  background @4 :Bool;
  resume @5 :Bool;  # An unfinished mission with the same goal is resumed in any case.
  ref @6 :Text;     # The one to resume.
  needsRef @7 :Bool;  # Where several are unfinished. Otherwise the newest is meant.
  attachments @8 :List(Upload);
}

struct PreviewRequest {
  # What that request would do. Changes nothing.
  run @0 :RunRequest;
}

struct Links {
  # References. An empty one clears the link.
  blockedBy :union { unset @0 :Void; value @1 :Text; }  # Separated by commas.
  parent :union { unset @2 :Void; value @3 :Text; }
}

struct NewCardRequest {
  title @0 :Text;
  body @1 :Text;
  changes @2 :S.CardChanges;
  start @3 :Bool;
  links @4 :Links;
  attachments @5 :List(Upload);
  isIdea @6 :Bool;
  newProject @7 :Bool;  # Registers the caller's repository, under the request's `project` if given.
  pointedOut @8 :List(UInt64);  # Similar cards that the caller has shown, which need no warning.
}

struct ReopenRequest {
  # Takes a closed card up again, in place of filing `card`.
  ref @0 :Text;
  card @1 :NewCardRequest;
}

struct EditBase {
  # The title and body that an edit began from. What has changed since is merged with the edit.
  title @0 :Text;
  body @1 :Text;
  editPrevails @2 :Bool;  # Where both have changed the same line. Otherwise that is refused.
}

struct EditCardRequest {
  ref @0 :Text;
  title :union { unset @1 :Void; value @2 :Text; }
  body :union { unset @3 :Void; value @4 :Text; }
  changes @5 :S.CardChanges;
  links @6 :Links;
  attachments @7 :List(Upload);
  project @8 :Text;  # To move it to.
  commitMessage @9 :Text;
  base @10 :EditBase $C.optional;
}

struct MoveRequest {
  ref @0 :Text;
  to @1 :C.Stage;
  why @2 :Text;
}

struct StartRequest {
  # Moves a card from Inbox to the first stage of its type, where it waits for any blockers.
  ref @0 :Text;
}

struct TickRequest {
  ref @0 :Text;
  task @1 :UInt32;
}

struct UntickRequest {
  ref @0 :Text;
  task @1 :UInt32;
}

struct RaiseLimitRequest {
  # The spending limit that is tightest for the card.
  ref @0 :Text;
  limitUsd @1 :C.Money;
}

struct ApproveRequest {
  ref @0 :Text;
  commit @1 :Text;
  choices @2 :List(W.FindingChoice);
}

struct ChangesRequest {
  ref @0 :Text;
  note @1 :Text;
  choices @2 :List(W.FindingChoice);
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

struct LandRequest {
  ref @0 :Text;
  pushes @1 :Bool;
}

struct RecheckRequest {
  ref @0 :Text;
}

struct ChooseRequest {
  attempt @0 :Text;
}

struct TakeoverRequest {
  ref @0 :Text;
  # The path of a pseudo-terminal, on which the agent's conversation is opened. The reply comes
  # when that has ended. Without one it only asks.
  terminal @1 :Text;
}

struct DigestRequest {
  since @0 :Moment $C.optional;  # Without one it is since the last digest, and becomes that,
  peeks @1 :Bool;                # unless it only peeks.
}

struct SpendingRequest {
  starts @0 :List(Moment);  # Of each period, the earliest first. The last one has no end.
}

struct RetryRequest {
  ref @0 :Text;
  hint @1 :Text;
}

struct StopRequest {
  ref @0 :Text;
  grace @1 :Int64 $C.duration;  # How long live runs may go on.
}

struct NoteRequest {
  ref @0 :Text;  # Empty is the calling agent's card.
  note @1 :Text;
}

struct HeartbeatRequest {
  ref @0 :Text;
}

struct HearRequest {
  # From a run. It asks once for the messages, and again when it has passed them on.
  heard @0 :UInt32;  # The `upTo` of the first reply.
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
  all @6 :Bool;      # Closed cards and ideas too.
  ideas @7 :Bool;    # The backlog, in place of the board.
  toLand @8 :Bool;   # Done, and on a branch that the base does not hold.
}

struct DiffRequest {
  ref @0 :Text;
  sinceReview @1 :Bool;  # Against the commit that a person last answered, in place of the base.
}

struct ReviewRequest {
  ref @0 :Text;
}

struct TestsRequest {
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
  adds @3 :Bool;         # The value joins the list that is there.
  creates @4 :Bool;      # The key is the first of a new account or card type.
}

struct ConfigTrustRequest {}

struct ServerStatusRequest {}

struct ServerStopRequest {
  stopRuns @0 :Bool;
}

struct DeleteRequest {
  ref @0 :Text;
}

struct RestoreRequest {
  ref @0 :Text;
}

struct ForkRequest {
  ref @0 :Text;
  from @1 :Moment;
  changes @2 :S.CardChanges;
  note @3 :Text;
}

struct WhyRequest {
  ref @0 :Text;
}

struct BlameRequest {
  what @0 :Text;  # A commit, or a path from the caller's folder.
}

struct DiscRequest {
  run @0 :UInt64;
}

struct TimelineRequest {
  ref @0 :Text;
}

struct CheckoutRequest {
  ref @0 :Text;
  folder @1 :Text;  # Absolute. It must be empty, or not be there.
}

struct CheckRequest {
  ref @0 :Text;  # Empty is the whole log.
  with @1 :List(Text);  # KEY=VALUE
}

enum ExportFormat {
  jsonl @0;
  csv @1;
  html @2;
}

struct ExportRequest {
  # Of the project that the request names, or else of the whole workspace.
  format @0 :ExportFormat;
  ref @1 :Text;
  since @2 :Moment $C.optional;  # After that event, or from that time on.
  until @3 :Moment $C.optional;
  withContent @4 :Bool;
}

struct VerifyRequest {
  against @0 :Text;  # A seal that the log must extend.
}

struct VerifyExportRequest {
  file @0 :Text;  # Absolute.
  key @1 :Text;   # The content of the key's file.
  against @2 :Text;
}

struct SealRequest {}

struct KeyRequest {}

struct RedactRequest {
  # One of the first two.
  event @0 :UInt64;
  match @1 :Text;
  why @2 :Text;
}

struct BackupRequest {
  folder @0 :Text;  # Absolute.
}

struct DoctorRequest {}

struct RepairRequest {}

struct SayRequest {
  ref @0 :Text;
  text @1 :Text;
}

struct FireRequest {
  ref @0 :Text;
  isQuiet @1 :Bool;  # No warning if the firing is queued or skipped.
}

struct PromoteRequest {
  ref @0 :Text;
}

struct RefineRequest {
  ref @0 :Text;
}

struct RevertRequest {
  ref @0 :Text;
}

struct SuggestRequest {
  title @0 :Text;
  body @1 :Text;
}

struct CronRequest {
  expression @0 :Text;
  zone @1 :Text;  # Empty is the workspace's, or else the machine's.
  from @2 :Int64 $C.time;
  count @3 :UInt32;
}

enum BranchVerb {
  list @0;
  status @1;
  enter @2 $C.spelled("switch");
  sync @3;
  pr @4;
  cleanup @5;
}

struct BranchRequest {
  verb @0 :BranchVerb;
  ref @1 :Text;
  dryRun @2 :Bool;
}

struct RespondRequest {
  # "approved", "done" and "yes" approve. Any other text is the answer, or feedback.
  ref @0 :Text;
  text @1 :Text;
}

struct MissionsRequest {
  ref @0 :Text;  # Empty is all of the project's, the newest first.
}

struct CleanRequest {
  dryRun @0 :Bool;
  all @1 :Bool;  # Also those that finished lately.
  rejectedWork @2 :Bool;  # Also lets go of the commits of cards that were turned down.
}

enum BudgetVerb {
  show @0;
  report @1;
  estimate @2;
  reset @3;
}

struct BudgetRequest {
  verb @0 :BudgetVerb;
  ref @1 :Text;   # To report on, in place of this month.
  goal @2 :Text;  # To estimate.
  ofWorkspace @3 :Bool;
  since @4 :Moment $C.optional;
}

struct LearningsRequest {
  # Adds or forgets if it says so, and lists.
  add @0 :Text;
  group :union { unset @1 :Void; value @2 :N.LearningGroup; }
  tags @3 :List(Text);
  forget @4 :UInt64;
  about @5 :Text;  # Only those that a planner would get for this goal.
}

struct InspectRequest {
  autopilot @0 :Bool;
  focus @1 :Text;
}

struct DebugRequest {
  symptom @0 :Text;
  changes @1 :S.CardChanges;
}

enum ImportKind {
  backlog @0;
  beads @1;
  plan @2;
  github @3;
}

struct ImportRequest {
  kind @0 :ImportKind;
  path @1 :Text;  # Absolute.
  dryRun @2 :Bool;
}

struct BoardRequest {
  port @0 :UInt32;  # 0 is the last one, or else any.
}

struct MovesRequest {
  ref @0 :Text;
}

struct CatalogRequest {}

struct ProjectsRequest {}

struct MoveProjectRequest {
  name @0 :Text;
  folder @1 :Text;  # Absolute.
}

struct RemoveProjectRequest {
  name @0 :Text;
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
    deleteCard @25 :DeleteRequest;         # These reply with the card.
    restoreCard @26 :RestoreRequest;
    fork @27 :ForkRequest;
    checkout @28 :CheckoutRequest;         # Output: the commit.
    why @29 :WhyRequest;
    blame @30 :BlameRequest;
    disc @31 :DiscRequest;
    timeline @32 :TimelineRequest;
    check @33 :CheckRequest;
    exportAudit @34 :ExportRequest;        # Writes to the sink, and replies with what it wrote.
    verify @35 :VerifyRequest;
    seal @36 :SealRequest;
    key @37 :KeyRequest;
    redact @38 :RedactRequest;
    backup @39 :BackupRequest;
    doctor @40 :DoctorRequest;
    verifyExport @41 :VerifyExportRequest; # These two only of `gridd --offline`.
    repair @42 :RepairRequest;
    say @43 :SayRequest;                   # These reply with the card.
    fire @44 :FireRequest;                 # The run card, or the definition if none was filed.
    promote @45 :PromoteRequest;
    refine @46 :RefineRequest;
    revert @47 :RevertRequest;             # The new card.
    suggest @48 :SuggestRequest;
    branch @49 :BranchRequest;
    cron @50 :CronRequest;                 # Only of `gridd --offline`.
    preview @51 :PreviewRequest;
    respond @52 :RespondRequest;           # These three reply with a card.
    inspect @53 :InspectRequest;
    debug @54 :DebugRequest;
    missions @55 :MissionsRequest;
    clean @56 :CleanRequest;
    budget @57 :BudgetRequest;
    learnings @58 :LearningsRequest;
    importCards @59 :ImportRequest;
    board @60 :BoardRequest;
    moves @61 :MovesRequest;
    catalog @62 :CatalogRequest;
    start @63 :StartRequest;               # Replies with the card.
    digest @64 :DigestRequest;
    land @65 :LandRequest;                 # These two reply with the card.
    recheck @66 :RecheckRequest;
    tryCommands @67 :TryRequest;
    projects @68 :ProjectsRequest;
    moveProject @69 :MoveProjectRequest;   # These two reply with that project alone.
    removeProject @70 :RemoveProjectRequest;
    hear @71 :HearRequest;
    takeover @72 :TakeoverRequest;
    choose @73 :ChooseRequest;
    reopen @74 :ReopenRequest;
    untick @75 :UntickRequest;
    raiseLimit @76 :RaiseLimitRequest;
    review @77 :ReviewRequest;
    tests @78 :TestsRequest;
    spending @79 :SpendingRequest;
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
  at @5 :Moment $C.optional;  # Answer as things stood then. Only for requests that read.
  asAgent @6 :Bool;  # The caller is an assistant, through MCP, whoever started its process.
  environment @7 :List(Variable);  # All of the caller's, where the project takes it. Never logged.
  checkpoint @8 :UInt32;  # The card's checkpoint that this answers. 0 is whichever is open.
}

# Replies.

struct GapView {
  kind @0 :W.FindingKind;
  file @1 :Text $C.nullable;
  line @2 :UInt32 $C.nullable;
  reason @3 :Text;
  excuse @4 :Text $C.nullable;  # The executor's reason for leaving it.
  output @5 :Text $C.nullable;  # The end of `reason`, if that quotes code or a program.
}

struct SurvivorView {
  file @0 :Text;
  line @1 :UInt32;
  change @2 :Text;
}

struct EvidenceView {
  # The lists of tests are cut to their first; `summary` has the whole counts.
  summary @0 :Text;
  runners @1 :List(W.Runner);
  testsPassed @2 :UInt32;
  baseTestsPassed @3 :UInt32;
  provingTests @4 :List(Text);
  flakyTests @5 :List(Text);
  failingOnBase @6 :List(Text);
  changedByPlan @7 :List(Text);
  mutantsCaught @8 :UInt32;
  mutantsTried @9 :UInt32;
  survivors @10 :List(SurvivorView);
  notShown @11 :List(Text);
}

struct VerificationView {
  status @0 :W.Status;
  confidence @1 :Float64;
  gaps @2 :List(GapView);
  warnings @3 :List(GapView);
  tests @4 :W.TestResult;
  commit @5 :Text;
  evidence @6 :EvidenceView $C.optional;
  excused @7 :List(GapView);
}

struct Allowance {
  scope @0 :N.BudgetScope;
  limitUsd @1 :C.Money $C.optional;
  spentUsd @2 :C.Money;
  reservedUsd @3 :C.Money;  # The caps of live runs.
}

enum Verb {
  # What a person can do about a card.
  show @0;
  diff @1;
  watch @2;
  approve @3;
  requestChanges @4;
  answer @5;
  retry @6;
  recheck @7;
  tick @8;
  stop @9;
  choose @10;
  raiseLimit @11;
  backToInbox @12;
  reject @13;
  resume @14;
  land @15;
  revert @16;
}

struct AnswerView {
  verb @0 :Verb;
  effect @1 :Text $C.nullable;  # What it delivers, overrides or discards, in sentences.
  isOverride @2 :Bool;
  attempt @3 :UInt64 $C.nullable;  # To choose.
  limit @4 :Allowance $C.optional;  # To raise.
}

struct WaitingView {
  kind @0 :C.CheckpointKind;
  message @1 :Text;
  options @2 :List(Text);
  commit @3 :Text $C.nullable;
  commands @4 :List(Text);  # The ways on, as they would be typed.
  card @5 :UInt64;          # Whose it is: a masterplan shows its subcards' too.
  task @6 :UInt32 $C.nullable;  # The task or step that it is about.
  subject @7 :E.Subject;
  number @8 :UInt32;  # Counts the card's checkpoints.
  answers @9 :List(AnswerView);  # All that it takes, the likeliest first.
  defaultAnswer @10 :Text $C.nullable;  # The agent's own.
  output @11 :Text $C.nullable;  # The end of `message`, if that quotes a program.
}

struct FindingView {
  number @0 :UInt32;
  severity @1 :W.Severity;
  title @2 :Text;
  file @3 :Text $C.nullable;
  line @4 :UInt32 $C.nullable;
  detail @5 :Text $C.nullable;
  choice @6 :W.Choice;
  followUp @7 :UInt64 $C.nullable;  # The card that it was left to.
}

struct ScheduleView {
  schedule @0 :S.Schedule;
  nextAt @1 :Int64 $C.time;
  runCount @2 :UInt32;
  lastRunAt @3 :Int64 $C.time;
  queued @4 :UInt32;
}

struct DeliveryView {
  delivery @0 :S.Delivery;
  target @1 :Text;
  commit @2 :Text;
  isEmpty @3 :Bool;  # The card changed nothing, so `commit` is none of its own.
  tested @4 :Text $C.nullable;  # The last commit of its batch, if that is another.
}

struct ProjectBranchView {
  # A masterplan's work in another project.
  card @0 :UInt64;
  project @1 :Text;
  stage @2 :C.Stage;
  delivered @3 :DeliveryView $C.optional;
  mayLand @4 :Bool;
}

struct UxView {
  threshold @0 :UInt32;
  score :union { unset @1 :Void; value @2 :UInt32; }
  passed @3 :Bool;
  reasons @4 :Text;
}

struct RefusalView {
  kind @0 :W.RefusalKind;
  name @1 :Text;
  allowWith @2 :Text;  # A command.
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
  mission @23 :N.Mission $C.optional;
  activity @24 :Text $C.nullable;  # What is being done for it, or what it is queued behind.
  settled @25 :Bool;  # Closed or at a checkpoint, with nothing left to wind down.
  tasksDone @26 :UInt32;
  tasksTotal @27 :UInt32;
  delivered @28 :DeliveryView $C.optional;
  costIsPartial @29 :Bool;  # Some run's cost is unknown, and `costUsd` is that of the others.
  origin @30 :C.Origin $C.optional;
  deleted @31 :Bool;
  checkpoints @32 :List(WaitingView);  # Its own and its subcards', the oldest first.
  findings @33 :List(FindingView);
  drift @34 :List(Text);  # In Review: lines that the approved plan has lost ("- ") or gained ("+ ").
  idea @35 :Bool;
  difficultyIsSuggested @36 :Bool;
  fires @37 :ScheduleView $C.optional;
  attachments @38 :List(Text);  # Paths.
  overrides @39 :S.CardOptions $C.optional;
  pullRequest @40 :W.PullRequest $C.optional;
  deployed @41 :Text $C.nullable;
  openSubcards @42 :UInt32;
  blocked @43 :Bool;  # One of its blockers is still open.
  author @44 :Text;
  follows @45 :UInt64 $C.nullable;
  reverts @46 :UInt64 $C.nullable;
  context @47 :N.ContextUse $C.optional;  # Of its last prompt.
  uxGate @48 :UxView $C.optional;
  refinement @49 :UInt64 $C.nullable;  # The card that inspects what this mission delivered.
  errand @50 :N.Errand;
  hidden @51 :Bool;  # Its mission's policy keeps it off the board.
  unfixed @52 :List(FindingView);  # Major and critical findings, of earlier reviews too.
  refused @53 :List(RefusalView);
  mayLand @54 :Bool;  # It is done, and its work was left on its branch.
  commitMessage @55 :Text $C.nullable;
  listens @56 :Bool;  # What is said now reaches its live agent.
  attemptOf @57 :UInt64 $C.nullable;
  attempts @58 :List(UInt64);
  chosenAttempt @59 :UInt64 $C.nullable;
  projectBranches @60 :List(ProjectBranchView);
  openBlockers @61 :List(UInt64);
  closedAt @62 :Int64 $C.time;
  startedAt @63 :Int64 $C.time;  # When it last left Inbox or Closed. None in Inbox.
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

struct TaskView {
  title @0 :Text;
  done @1 :Bool;
}

struct PartView {
  # A card of a mission.
  card @0 :CardView;
  tasks @1 :List(TaskView);
  role :union { unset @2 :Void; value @3 :C.Role; }  # Of its live run.
}

enum MissionStatus {
  queued @0;
  executing @1;
  checkpoint @2;
  stopping @3;
  stopped @4;
  complete @5;
  closed @6;  # Without being done.
}

struct MissionView {
  # How far a card has come, with its subcards.
  head @0 :PartView;
  parts @1 :List(PartView);  # By wave.
  status @2 :MissionStatus;
  wave @3 :UInt32 $C.nullable;
  waves @4 :UInt32;
  percent @5 :UInt32;
  started @6 :Int64 $C.time;
  ended @7 :Int64 $C.time;
  commits @8 :UInt32;
  budgetUsd @9 :C.Money $C.optional;
  remaining @10 :Int64 $C.duration;  # Estimated from past runs; 0 if there are none.
  lastHeartbeat @11 :Int64 $C.time;
  asOf @12 :Int64 $C.time;  # Only of one that is seen in the past.
}

struct MissionList {
  missions @0 :List(MissionView);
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
  mission @7 :MissionView $C.optional;  # Likewise, for one who asks for activity.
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

struct Explanation {
  card @0 :CardView;
  seq @1 :UInt64;             # The moment that is explained.
  sentences @2 :List(Text);   # Where the card is, why, and what it waits for.
  wanted @3 :Text;            # What `next` wants.
  commands @4 :List(Text);    # That move it on.
  causes @5 :LogPage;         # The chain of events that led here, the earliest first.
}

struct Attribution {
  commit @0 :Text;
  subject @1 :Text;
  card @2 :UInt64 $C.nullable;  # None for a commit that Grid had no part in.
  title @3 :Text $C.nullable;
  askedBy @4 :C.Author $C.optional;
  run @5 :UInt64 $C.nullable;
  account @6 :Text $C.nullable;
  model @7 :Text $C.nullable;
  verification @8 :VerificationView $C.optional;
  approver @9 :C.Author $C.optional;
  approvedAt @10 :Int64 $C.time;
  approvedCommit @11 :Text $C.nullable;
  isOverride @12 :Bool;
  landed @13 :Text $C.nullable;
}

struct Blame {
  commits @0 :List(Attribution);  # The newest first.
}

struct Disc {
  run @0 :UInt64;
  card @1 :UInt64;
  role @2 :C.Role;
  account @3 :Text;
  model @4 :Text $C.nullable;
  answeredBy @5 :Text $C.nullable;
  effort @6 :C.Effort;
  reason @7 :Text;
  conversation @8 :UInt64;
  started @9 :Int64 $C.time;
  ended @10 :Int64 $C.time;
  ending :union { unset @11 :Void; value @12 :W.Ending; }
  costUsd @13 :C.Money $C.optional;
  tokens @14 :C.Tokens;
  commits @15 :List(Text);
  prompt @16 :Text;
  transcript @17 :Text;
  errors @18 :Text;
  report @19 :Text;
  detail @20 :Text $C.nullable;  # Why it ended without one.
}

struct Difference {
  what @0 :Text;
  before @1 :Text $C.nullable;
  after @2 :Text $C.nullable;
}

struct Frame {
  # One command and its events.
  command @0 :Text;
  records @1 :List(R.Record);
  changes @2 :List(Difference);
  heartbeats @3 :UInt32;  # Folded away since the frame before.
}

enum SpanKind {
  run @0;
  step @1;
  person @2;  # Waiting for one.
  queue @3;   # For a slot, a retry or a usage limit.
}

struct Span {
  kind @0 :SpanKind;
  name @1 :Text;  # The role, step or checkpoint.
  card @2 :UInt64;
  run @3 :UInt64 $C.nullable;
  start @4 :Int64 $C.time;
  took @5 :Int64 $C.duration;
  costUsd @6 :C.Money $C.optional;
  isOpen @7 :Bool;  # It has not ended.
}

struct Timeline {
  card @0 :CardView;
  frames @1 :List(Frame);
  quotations @2 :List(Quotation);
  spans @3 :List(Span);
}

struct Divergence {
  seq @0 :UInt64;
  recorded @1 :R.Record $C.optional;  # Absent where that side has no event here.
  replayed @2 :R.Record $C.optional;
  message @3 :Text;
  quotations @4 :List(Quotation);
}

struct CheckResult {
  commands @0 :UInt64;
  events @1 :UInt64;
  skipped @2 :UInt64;
  divergence @3 :Divergence $C.optional;
}

struct Exported {
  events @0 :UInt64;
  partial @1 :Bool;
}

struct Verified {
  events @0 :UInt64;
  texts @1 :UInt64;
  erased @2 :UInt64;
  size @3 :UInt64;  # Of the tree.
  root @4 :Data;
  partial @5 :Bool;
  fingerprint @6 :Text $C.nullable;  # Of the key that signed an export.
  signerChecked @7 :Bool;
  extendsSeal :union { unset @8 :Void; value @9 :UInt64; }  # The size of the seal it was held to.
}

struct Seal {
  note @0 :Text;
  origin @1 :Text;
  size @2 :UInt64;
  root @3 :Data;
}

struct PublicKey {
  pem @0 :Text;
  verifierKey @1 :Text;  # In the form that signed-note tools take.
  fingerprint @2 :Text;
}

struct Redaction {
  seq @0 :UInt64;  # Of the event that records it.
  texts @1 :UInt64;
  cards @2 :List(UInt64);
  outOfReach @3 :List(Text);
}

struct Backup {
  folder @0 :Text;
  seq @1 :UInt64;
}

enum Health {
  ok @0;
  warning @1;
  failed @2;
  damaged @3;
}

struct Diagnosis {
  subject @0 :Text;
  health @1 :Health;
  message @2 :Text;
  hint @3 :Text $C.nullable;
}

struct Tried {
  health @0 :Health;  # It has failed if no agent would be started.
  message @1 :Text;
  output @2 :Text $C.nullable;  # The end of it, unless all is well.
  hints @3 :List(Text);
}

struct Checkup {
  checks @0 :List(Diagnosis);
}

struct Repair {
  repaired @0 :Bool;  # False if the log was whole.
  kept @1 :UInt64;
  lostEvents :union { unset @2 :Void; value @3 :UInt64; }  # Unknown without the head file.
  lostTexts @4 :UInt64;
  aside @5 :Text $C.nullable;  # Where the damaged log is now.
  lastKept @6 :Int64 $C.time;
}

struct SimilarCard {
  id @0 :UInt64;
  title @1 :Text;
  files @2 :List(Text);  # That both name.
}

struct Suggestions {
  # Guesses from the text alone.
  project @0 :Text $C.nullable;
  type @1 :Text $C.nullable;
  difficulty :union { unset @2 :Void; value @3 :C.Difficulty; }
  startNow :union { unset @4 :Void; value @5 :Bool; }
  duplicates @6 :List(SimilarCard);  # Closed cards that asked the same.
  overlaps @7 :List(SimilarCard);    # Open cards that touch the same files.
}

struct Slots {
  times @0 :List(Text);  # RFC 3339, in the zone that was asked for.
}

struct BranchView {
  card @0 :UInt64;
  title @1 :Text;
  stage @2 :C.Stage;
  branch @3 :Text;
  base @4 :Text;
  worktree @5 :Text $C.nullable;
  ahead @6 :UInt32;
  behind @7 :UInt32;
  dirty @8 :Bool;
  merged @9 :Bool;
  pullRequest @10 :Text $C.nullable;
  removed @11 :Bool;  # By this command; with a dry run, it would be.
}

struct BranchList {
  branches @0 :List(BranchView);
}

struct Preview {
  route @0 :N.Route;
  complexity @1 :N.Complexity;
  reason @2 :Text;
  preset @3 :N.Preset;
  policy @4 :N.Policy;
  warnings @5 :List(Text);
  nextCommand @6 :Text $C.nullable;
  course @7 :N.Course;
  modeIsOpen @8 :Bool;  # Nothing has chosen one: a terminal should ask.
  background @9 :Bool;
  resumes @10 :UInt64 $C.nullable;
  toCommit @11 :List(Text);  # The caller's changed files, which `--commit before` would commit.
}

struct DiscardedWork {
  card @0 :UInt64;
  title @1 :Text;
}

struct Cleaned {
  missions @0 :List(Text);
  worktrees @1 :List(Text);
  packed @2 :UInt32;  # How many cards had refs to pack.
  discarded @3 :List(DiscardedWork);
}

struct Expense {
  name @0 :Text;  # Of a card, role or model.
  card @1 :UInt64 $C.nullable;
  runs @2 :UInt32;
  unknown @3 :UInt32;  # How many of them named no cost.
  costUsd @4 :C.Money $C.optional;
  tokens @5 :C.Tokens;
  took @6 :Int64 $C.duration;  # The runs' times, added up.
}

struct Estimate {
  route @0 :N.Route;
  missions @1 :UInt32;  # That it is drawn from.
  lowUsd @2 :C.Money $C.optional;
  usualUsd @3 :C.Money $C.optional;
  highUsd @4 :C.Money $C.optional;
  took @5 :Int64 $C.duration;
}

struct Digest {
  since @0 :Int64 $C.time;
  done @1 :List(CardView);     # The newest first, like the next.
  undone @2 :List(CardView);   # Rejected or dropped.
  failed @3 :List(CardView);   # These three are as they stand, however long ago they began.
  waiting @4 :List(CardView);
  toLand @5 :List(CardView);
  underWay @6 :UInt32;
  spent @7 :Expense;
}

struct Spending {
  periods @0 :List(Expense);
  allowances @1 :List(Allowance);
}

struct BudgetView {
  month @0 :Text;
  allowances @1 :List(Allowance);
  total @2 :Expense;
  byCard @3 :List(Expense);
  byRole @4 :List(Expense);
  byModel @5 :List(Expense);
  savedUsd @6 :C.Money $C.optional;  # By routing, against the tier's static model.
  estimates @7 :List(Estimate);
  since @8 :Int64 $C.time;  # From when the expenses count. None is from the start.
  byAccount @9 :List(Expense);
}

struct LearningView {
  id @0 :UInt64;
  group @1 :N.LearningGroup;
  text @2 :Text;
  tags @3 :List(Text);
  files @4 :List(Text);
  evidence @5 :UInt32;
  lastUsed @6 :Int64 $C.time;
  card @7 :UInt64 $C.nullable;
  relevance :union { unset @8 :Void; value @9 :Float64; }
}

struct LearningList {
  learnings @0 :List(LearningView);
}

struct ImportProblem {
  file @0 :Text;
  line @1 :UInt32 $C.nullable;
  message @2 :Text;
}

struct Imported {
  added @0 :UInt32;
  closed @1 :UInt32;  # Of those.
  known @2 :UInt32;   # From an earlier import.
  skipped @3 :UInt32;  # Readmes and tombstones.
  problems @4 :List(ImportProblem);
  notices @5 :List(Text);
  dryRun @6 :Bool;
}

struct BoardAddress {
  url @0 :Text;
}

struct MoveView {
  to @0 :C.Stage;
  refusal @1 :C.Error $C.optional;
  effect @2 :Text $C.nullable;  # As of an answer.
  approvesWork @3 :Bool;
}

struct MoveList {
  moves @0 :List(MoveView);
  walk @1 :List(C.Stage);  # The card's stages, in the order that it takes them.
  actions @2 :List(AnswerView);  # What else it takes, besides its checkpoint's answers.
}

struct StageSections {
  stage @0 :C.Stage;
  role @1 :C.Role;
  sections @2 :List(C.Section);
}

struct TypeView {
  name @0 :Text;
  stages @1 :List(C.Stage);
  role @2 :S.TypeRole;
  manner @3 :S.Manner;
  asks @4 :Bool;
  sections @5 :List(StageSections);
  isBuiltIn @6 :Bool;
}

struct ProjectView {
  name @0 :Text;
  root @1 :Text;
  settings @2 :S.Settings $C.optional;
}

struct ProjectSummary {
  name @0 :Text;
  root @1 :Text $C.nullable;
  openCards @2 :UInt32;  # Besides its definitions.
  definitions @3 :UInt32;
  problem @4 :Text $C.nullable;  # With its repository, and the ways on.
}

struct ProjectList {
  projects @0 :List(ProjectSummary);
}

struct UsualEffort {
  difficulty @0 :C.Difficulty;
  effort @1 :C.Effort;
}

struct Catalog {
  # What there is to choose from.
  projects @0 :List(ProjectView);
  types @1 :List(TypeView);
  accounts @2 :List(S.Account);
  efforts @3 :List(UsualEffort);
  runners @4 :List(Text);  # Besides this machine.
}

struct Takeover {
  card @0 :CardView;
  role :union { unset @1 :Void; value @2 :C.Role; }  # Whose conversation can be opened.
  isSandboxed @3 :Bool;
  mayRecheck @4 :Bool;
}

struct NewMessages {
  messages @0 :List(Text);
  upTo @1 :UInt32;
}

enum TestStanding {
  # What matters most comes first.
  failed @0;
  proves @1;  # It passes, and fails without the change.
  flaky @2;
  failsOnBase @3;
  skipped @4;
  passed @5;
}

struct TestView {
  standing @0 :TestStanding;
  name @1 :Text;
  output @2 :Text $C.nullable;  # Of its failure. One that proves the change failed without it.
}

struct TestList {
  tests @0 :List(TestView);  # By standing, and then by name.
  unlisted @1 :UInt32;       # How many more there were.
}

struct CommandView {
  seq @0 :UInt64;  # Of its event, which has its output.
  purpose @1 :Text;
  command @2 :Text;
  outcome @3 :Text;
  hasFailed @4 :Bool;  # And was not meant to.
}

struct Thread {
  # Something that the executor was told of its work, and what it answered.
  key @0 :Text;
  kind @1 :W.ConcernKind;
  name @2 :Text;  # Of the person, the check or the branch.
  file @3 :Text $C.nullable;
  line @4 :UInt32 $C.nullable;
  isOnRemovedLine @5 :Bool;
  quote @6 :Text $C.nullable;  # That line.
  text @7 :Text;
  answer @8 :Text $C.nullable;
  isSettled @9 :Bool;  # On a pull request: its round is over.
}

struct LastReview {
  # The last time that a person approved the work, or sent it back with words.
  time @0 :Int64 $C.time;
  commit @1 :Text;
  base @2 :Text;
  isApproval @3 :Bool;
  note @4 :Text $C.nullable;
  threads @5 :List(Thread);
  summary @6 :Text $C.nullable;  # From the executor's latest report since.
}

struct CrossTestView {
  tests @0 :UInt64;  # The attempt whose tests they are.
  failures @1 :Text;
}

struct AttemptView {
  card @0 :CardView;
  account @1 :Text $C.nullable;
  model @2 :Text $C.nullable;
  summary @3 :Text $C.nullable;
  fails @4 :List(CrossTestView);
  mayChoose @5 :Bool;
}

struct ReviewView {
  # What a reviewer wants beside the card, its diff and its tests.
  commands @0 :List(CommandView);  # That the last check ran.
  lastReview @1 :LastReview $C.optional;
  threads @2 :List(Thread);  # Of its pull request.
  attempts @3 :List(AttemptView);
  choiceReason @4 :Text $C.nullable;
  report @5 :Text $C.nullable;  # The executor's, without its heading.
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
    explanation @8 :Explanation;
    blame @9 :Blame;
    disc @10 :Disc;
    timeline @11 :Timeline;
    checkResult @12 :CheckResult;
    exported @13 :Exported;
    verified @14 :Verified;
    seal @15 :Seal;
    publicKey @16 :PublicKey;
    redaction @17 :Redaction;
    backup @18 :Backup;
    checkup @19 :Checkup;
    repair @20 :Repair;
    suggestions @21 :Suggestions;
    slots @22 :Slots;
    branches @23 :BranchList;
    preview @24 :Preview;
    missions @25 :MissionList;
    cleaned @26 :Cleaned;
    budget @27 :BudgetView;
    learnings @28 :LearningList;
    imported @29 :Imported;
    board @30 :BoardAddress;
    moves @31 :MoveList;
    catalog @32 :Catalog;
    digest @33 :Digest;
    tried @34 :Tried;
    projects @35 :ProjectList;
    newMessages @36 :NewMessages;
    takeover @37 :Takeover;
    review @38 :ReviewView;
    tests @39 :TestList;
    spending @40 :Spending;
  }
}

struct Reply {
  outcome @0 :Outcome;
  warnings @1 :List(Text);
}

interface Sink {
  # A client's end of a long call. The daemon gives up if an answer fails. Up to 16 writes, which
  # arrive in order, may be unanswered.
  write @0 (bytes :Data);
  progress @1 (done :UInt64, total :UInt64);
}

interface Session {
  call @0 (request :Request, sink :Sink) -> (reply :Reply);
  # Only an export needs a sink. Other long calls tell one how far they are. A
  # list is written to one as encoded CardLists, and the reply has only the cards that are left.
  # A session's brief calls take turns, so changes share a sync only across connections.
}

interface Daemon {
  hello @0 (protocol :UInt32) -> (session :Session);
  # Unless the protocol is the daemon's own, every call on the session replies with the error
  # "daemon_outdated", but for serverStatus and serverStop. So these must keep their layout.
}
