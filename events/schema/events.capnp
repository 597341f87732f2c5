@0x8e1f9d1b3b11bbae;
# What can happen. An event carries its resolved outcome, so folding it needs no rule or default.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using N = import "mission.capnp";
using S = import "settings.capnp";
using W = import "work.capnp";

# The workspace's stream.

struct WorkspaceConfigured {
  settings @0 :S.WorkspaceSettings;
  listing @1 :S.Listing;
}

struct AccountPaused {
  account @0 :Text;
  until @1 :Int64 $C.time;
  model @2 :Text $C.nullable;  # The only one that is paused; "default" is the agent's own choice.
}

struct AccountResumed {
  account @0 :Text;
}

struct ProjectRegistered {
  project @0 :UInt64;
  name @1 :Text;
  root @2 :Text;
  firstCommit @3 :Text $C.nullable;  # By which its repository is known again.
}

struct ProjectRenamed {
  project @0 :UInt64;
  name @1 :Text;
}

struct ProjectLocated {
  # Also on the stream of a card that works in its main checkout.
  project @0 :UInt64;
  root @1 :Text $C.nullable;  # None if another repository has taken its folder.
  firstCommit @2 :Text $C.nullable;
}

struct ProjectRemoved {
  project @0 :UInt64;
  name @1 :Text;  # That it goes by from now on, so that its own is free.
}

struct TextRedacted {
  # These blobs were erased, in the same write as this event.
  event @0 :UInt64 $C.nullable;  # Whose text it was; none where a text was searched for.
  blobs @1 :List(C.Blob);
  reason @2 :C.Note;
}

struct LogRepaired {
  kept @0 :UInt64;          # The last event of the damaged log that was sound.
  acknowledged @1 :UInt64;  # The last that it was known to have had.
  lostTexts @2 :List(C.Blob);
}

struct BudgetReset {
  # This month's spending counts from nothing again.
  project @0 :UInt64 $C.nullable;  # None is the workspace's.
}

struct DigestRead {
  project @0 :UInt64 $C.nullable;  # None is all of them.
  upTo @1 :UInt64;                 # The last event that it covered.
}

enum OperationKind {
  openPullRequest @0;
  removeBranch @1;
  commitTask @2;      # What a run has done by the time that it ticks a task.
  commitCheckout @3;  # The user's own changes, before a mission.
  eraseText @4;       # Only its request knows the text, so it is never repeated unasked.
  tryCommands @5;     # Set-up and the tests, on the base, for as long as its request waits.
  takeOver @6;        # A person is in its agent's conversation. Only its request starts that.
  tidyRefs @7;        # Those of a project's closed cards.
  discardWork @8;     # Removes the refs of a card that was turned down.
}

struct OperationStarted {
  # An effect that a request has asked for, beside any run or step.
  kind @0 :OperationKind;
  project @1 :UInt64 $C.nullable;
  card @2 :UInt64 $C.nullable;
  commit @3 :Text $C.nullable;  # The tip of the card's branch that is meant.
  task @4 :UInt32 $C.nullable;
}

struct OperationEnded {
  operation @0 :UInt64;  # The number of the event that started it.
  kind @1 :OperationKind;
  failure @2 :C.Error $C.optional;  # Its message is in `detail`, where it can be erased.
  detail @3 :C.Note;                # Otherwise a warning, if any.
}

# A project's stream.

struct ProjectConfigured {
  settings @0 :S.Settings;
  listing @1 :S.Listing;
}

struct ProjectPathSet {
  path @0 :Text;  # The PATH of the shell that last ran `init` or `run`.
}

struct ProjectTrusted {
  file @0 :Text;
  digest @1 :Data;  # SHA-256 of the content that a person accepted.
}

struct TriggerListed {
  card @0 :UInt64;  # A definition that watches this project.
  listed @1 :Bool;  # Or no longer does.
}

struct LearningAdded {
  learning @0 :UInt64;  # Counts those of the whole workspace.
  lesson @1 :N.Lesson;
  card @2 :UInt64 $C.nullable;  # Whose work taught it. With none, a person did.
}

struct LearningConfirmed {
  learning @0 :UInt64;
}

struct LearningForgotten {
  learning @0 :UInt64;
}

struct LearningsUsed {
  learnings @0 :List(UInt64);
}

# A card's stream.

struct CardFiled {
  project @0 :UInt64;
  title @1 :Text;
  slug @2 :Text;
  stem @3 :Text;  # Of its file.
  type @4 :Text;
  difficulty :union { unset @5 :Void; value @6 :C.Difficulty; }
  options @7 :S.CardOptions;
  text @8 :C.CardText;
  mission @9 :N.Mission $C.optional;
  origin @10 :C.Origin $C.optional;
  author @11 :Text;
  isIdea @12 :Bool;
  difficultyIsSuggested @13 :Bool;
  runOf @14 :UInt64 $C.nullable;
  depth @15 :UInt32;  # How many firings in a chain led to it.
  follows @16 :UInt64 $C.nullable;  # The card whose deferred findings it holds.
  reverts @17 :C.Reversal $C.optional;
  isPlanned @18 :Bool;  # Its masterplan's planner made it.
  goal @19 :C.Blob $C.optional;  # Of a mission, as it was typed.
  errand @20 :N.Errand;
  isAutonomous @21 :Bool;  # It runs in autopilot, though it is no mission and was not fired.
  files @22 :List(Text);  # That its masterplan's planner named for it.
  source @23 :Text $C.nullable;  # Of an imported card: what tells its original from any other.
  cause @24 :UInt64 $C.nullable;  # Of a run card: that of its firing.
  attemptOf @25 :UInt64 $C.nullable;
}

struct CardDeleted {
  withMasterplan @0 :Bool;
}

struct CardPromoted {}

struct CardRehomed {
  project @0 :UInt64;
  slug @1 :Text;
  stem @2 :Text;
}

struct CardParented {
  parent @0 :UInt64 $C.nullable;
}

struct SubcardAdded {
  subcard @0 :UInt64;
  errand @1 :N.Errand;
}

struct SubcardRemoved {
  subcard @0 :UInt64;
}

struct BlockersSet {
  blockers @0 :List(UInt64);
}

struct BlockerWaived {
  # A person lets the card go on although this one was not done.
  blocker @0 :UInt64;
}

struct FileAttached {
  attachment @0 :C.Attachment;
}

struct FileRead {
  # Someone else has saved the card's file.
  saved @0 :C.Blob $C.optional;  # As it was, in UTF-8. None once a broken file is gone.
  rev @1 :UInt64;                # That it named.
  problem @2 :C.Note $C.optional;
  isBroken @3 :Bool;             # It cannot be read, and is left alone.
}

struct ScheduleSet {
  schedule @0 :S.Schedule;
}

struct ScheduleArmed {
  next @0 :Int64 $C.time;
  zone @1 :Text;  # The setting that it was worked out by.
}

struct Firing {
  slot @0 :Int64 $C.time;
  trigger @1 :UInt64 $C.nullable;  # The card that set it off. With neither, a person did.
  depth @2 :UInt32;
  cause @3 :UInt64 $C.nullable;  # The card at the start of the chain of triggers.
}

struct CardFired {
  firing @0 :Firing;
  runCard @1 :UInt64;
  overlaps @2 :List(UInt64);  # Its earlier run cards that are still open.
  wasQueued @3 :Bool;
}

struct FiringQueued {
  firing @0 :Firing;
}

struct FiringSkipped {
  firing @0 :Firing;
  reason @1 :C.Note;
}

struct MessageLeft {
  # For the agent's next turn.
  note @0 :C.Note;
}

struct MessagesHeard {
  # By a run that was live when they were left.
  run @0 :UInt64;
  upTo @1 :UInt32;  # Counts the card's messages since it last left Inbox.
}

struct SyncRequested {
  # The base is to be merged into the card's branch.
}

struct LandingRequested {
  # Of work that was done, and left on its branch.
}

struct RecheckRequested {
  # A person has done the executor's work, and the worktree is to be checked as it is.
}

struct BaseMerged {
  # What the card's own work is compared with from now on.
  commit @0 :Text;
  replaces @1 :Text $C.nullable;  # What it was built on before, and has been taken from under it.
  conflicts @2 :List(Text);       # Files that are left with markers.
  stackedOn @3 :List(UInt64);     # The cards whose work it holds, and the base does not.
}

struct BaseChanged {
  target @0 :Text;
}

struct CommitMessageSet {
  message @0 :C.Note;
  byPerson @1 :Bool;  # So no executor's takes its place.
}

struct WorkSquashed {
  # The two have the same files, so all that was said of the first holds for the second.
  approved @0 :Text;
  commit @1 :Text;
}

struct CommandsWaived {
  # A person lets agents work although the tests cannot run.
}

struct BranchRemoved {
  branch @0 :Text;
}

struct CardRestored {}

struct CardRetitled {
  title @0 :Text;
}

struct CardWritten {
  text @0 :C.CardText;
}

struct CardTyped {
  type @0 :Text;
}

struct CardRated {
  difficulty @0 :C.Difficulty;
}

struct CardOptionsSet {
  options @0 :S.CardOptions;
}

struct CardConfigured {
  # What the card works by from now on.
  settings @0 :S.Settings;
  shell @1 :S.ShellSettings;
  stages @2 :List(C.Stage);  # In the order in which it walks them.
  role @3 :S.TypeRole;
  manner @4 :S.Manner;
  mission @5 :N.Mission $C.optional;  # Of a subcard: its masterplan's.
  isAutonomous @6 :Bool;  # Likewise.
  branchCard @7 :UInt64 $C.nullable;  # Whose branch a subcard starts from, if not its masterplan's.
}

struct CardMoved {
  from @0 :C.Stage;
  to @1 :C.Stage;
  reason @2 :C.Note;
  resolution :union { unset @3 :Void; value @4 :C.Resolution; }
  keepBranch @5 :Bool;  # When the worktree goes. On the base itself, work is otherwise reverted.
  withMasterplan @6 :Bool;
}

struct PlanRecorded {
  report @0 :C.Blob;  # Holds the checks that the recognizer makes.
  stops @1 :List(W.TaskStop);
  hazard @2 :N.Hazard;
  isChore @3 :Bool;  # Its planner says that the work changes no behaviour.
}

struct PlanApproved {
  text @0 :C.Blob;  # The card as it was approved.
  reason @1 :C.Note;
}

struct TaskTicked {
  task @0 :UInt32;
}

struct TaskAccepted {
  # A person has looked at a task that stops for them.
  task @0 :UInt32;
}

struct WorkSaved {
  commit @0 :Text;
}

struct WorkReported {
  noChange @0 :C.Note $C.optional;
  excuses @1 :List(W.Excuse);  # All that stand, those of earlier reports too.
}

struct WorkChecked {
  verification @0 :W.Verification;
}

struct WorkReviewed {
  commit @0 :Text;
  findings @1 :List(W.ReviewFinding);
}

struct FindingsDecided {
  findings @0 :List(W.ReviewFinding);
  followUp @1 :UInt64 $C.nullable;  # The card that holds those for later.
}

struct WorkApproved {
  commit @0 :Text;
  isOverride @1 :Bool;  # The recognizer did not find it clear.
  acceptsRedBase @2 :Bool;
  reason @3 :C.Note;
  byPerson @4 :Bool;
}

struct WorkDelivered {
  delivery @0 :S.Delivery;
  target @1 :Text;  # The branch that holds it now.
  approved @2 :Text;
  base @3 :Text;
  landed @4 :Text;
  tested @5 :Text $C.nullable;  # The last commit of its batch, if that is not `landed`.
}

struct ConflictFound {
  # Approved work does not merge. Cards whose conflicts share a file are repaired in turn.
  files @0 :List(Text);
  cards @1 :List(UInt64);  # Whose work it conflicts with, as far as trailers tell.
  attended @2 :Bool;       # A person had approved it, and so will be asked again.
}

struct PullRequestSeen {
  pullRequest @0 :W.PullRequest;
}

struct RoundStarted {
  # The work of an open pull request is taken up again.
  round @0 :UInt32;  # Since a person last granted more. 0 is one that a person has asked for.
  offered @1 :Text $C.nullable;  # The commit that was pushed last. None if it was not to be pushed.
  concerns @2 :List(W.Concern);
}

struct RoundAnswered {
  commit @0 :Text;
  replies @1 :UInt32;
}

struct IssueSeen {
  issue @0 :W.Issue;
}

struct IssueAnswered {
  status @0 :Text;  # What the card's comment on its issue says now.
}

struct InstructionsFollowed {
  # By the deliverer.
}

struct WorkDeployed {
  commit @0 :Text;
  isOverride @1 :Bool;  # A person says so, although the command did not.
}

struct WorkJudged {
  verdict @0 :W.Verdict;
  isOverride @1 :Bool;
  commit @2 :Text $C.nullable;
  accepted @3 :List(W.GapName);
}

enum FeedbackKind {
  repair @0;
  changes @1;
  answer @2;
  hint @3;
  unresolved @4;  # What a repair would have been about, had there been one left.
  conflicts @5;   # Of a merge into its branch. This and the next spend no repair.
  message @6;     # A hook refused its commit message.
  forge @7;       # A round on its pull request. Those have a bound of their own.
}

struct FeedbackGiven {
  # The role has to run again, and is told this.
  role @0 :C.Role;
  kind @1 :FeedbackKind;
  message @2 :C.Note;
  details @3 :List(W.Finding);
  mergeBase @4 :Bool;  # The base is merged into the worktree first.
  findings @5 :List(W.ReviewFinding);  # To fix.
}

struct BoundsRenewed {
  # A person granted fresh repairs and retries.
}

struct RetryScheduled {
  attempt @0 :UInt32;
  at @1 :Int64 $C.time;
}

struct ConversationDropped {
  compress @0 :Bool;  # Later prompts are shortened.
  role @1 :C.Role;
}

struct DecisionMade {
  question @0 :C.Note;
  answer @1 :C.Note;
  automatic @2 :Bool;
}

struct NoteAdded {
  note @0 :C.Note;
  isLesson @1 :Bool;
}

struct AccessRefused {
  refusal @0 :W.Refusal;
  account @1 :Text;  # Whose sandbox it was.
  stops @2 :Bool;    # A person is asked to allow it.
}

struct WarningRaised {
  message @0 :C.Note;
}

enum Subject {
  # What a checkpoint is about, which fixes what each answer to it does.
  obstacle @0;  # Only `retry` goes on.
  plan @1;
  work @2;
  delivered @3;
  question @4;
  task @5;
  silence @6;
  blocker @7;     # One closed without being done.
  step @8;        # Of a guided card, and the person's to take.
  deployment @9;  # It failed, or nobody knows how it ended.
  directive @10;
  wave @11;        # It is finished, and a person may look before the next.
  route @12;       # The mission needs a higher one than it is pinned to.
  budget @13;      # It is used up.
  spending @14;    # Most of it is.
  unpriced @15;    # What the account's runs cost is not known.
  runtime @16;     # The mission has had all its hours.
  commands @17;    # The project's tests cannot run.
  unlanded @18;    # It builds on a blocker's work, which has to land first.
}

struct CheckpointOpened {
  kind @0 :C.CheckpointKind;
  subject @1 :Subject;
  message @2 :C.Note;
  options @3 :List(C.Note);
  commit @4 :Text $C.nullable;  # The one that is shown.
  task @5 :UInt32 $C.nullable;
  checkpoint @6 :UInt32;  # Counts the card's checkpoints.
  fallback @7 :C.Note $C.optional;  # The agent's own answer to its question.
}

enum Settlement {
  approved @0;
  changesRequested @1;
  answered @2;
  retried @3;
  rejected @4;
  superseded @5;  # What it asked about is gone.
}

struct CheckpointResolved {
  checkpoint @0 :UInt32;
  kind @1 :C.CheckpointKind;
  how @2 :Settlement;
}

struct StepStarted {
  step @0 :UInt32;  # Counts the card's steps.
  kind @1 :W.StepKind;
  commit @2 :Text $C.nullable;  # To deliver, or that was delivered.
  base @3 :Text $C.nullable;    # What delivered work is compared with.
  mergeBase @4 :Bool;
  keepBranch @5 :Bool;
  acceptsRed @6 :Bool;  # A person approved the work with its tests failing.
  takesCheckout @7 :UInt64 $C.nullable;  # The project whose main checkout the card now holds.
  proof @8 :W.ProofDemand;
  failuresSince @9 :Int64 $C.time;  # A failure from before then may be the machine's, and is run again.
  requiresCommands @10 :Bool;  # It stops if the project's tests cannot run.
  merges @11 :Bool;  # The forge is asked to merge the pull request, as long as it is as last seen.
  isPatient @12 :Bool;  # A person has had it try again, so the tests get all of `test_timeout`.
}

struct StepEnded {
  step @0 :UInt32;
  kind @1 :W.StepKind;
  obstacle :union { unset @2 :Void; value @3 :W.Obstacle; }
  detail @4 :C.Note;
  leavesCheckout @5 :Bool;
}

struct StopRequested {
  # Of the card's run or step, whose report then counts for nothing.
}

struct CommandRan {
  run @0 :W.CommandRun;
}

struct WorktreeReady {
  branch @0 :Text;
  path @1 :Text;
  base @2 :Text;  # The commit it was forked from.
  mode @3 :S.WorkspaceMode;  # But for `worktree`, `path` is the user's own checkout.
  target @4 :Text;           # The branch that it was forked from.
  tip @5 :Text $C.nullable;  # Of a branch that is taken back with approved work on it.
}

struct WorktreeRemoved {
  saved @0 :Text $C.nullable;  # The commit that holds all that was in it.
  branchKept @1 :Bool;
}

struct RunStarted {
  run @0 :UInt64;
  role @1 :C.Role;
  stage @2 :C.Stage;
  account @3 :Text;
  model @4 :Text $C.nullable;  # Empty leaves the agent on its default.
  effort @5 :C.Effort;
  reason @6 :Text;
  conversation @7 :UInt64;       # The run that began it.
  resumes @8 :Text $C.nullable;  # The agent's own id for it.
  capUsd @9 :C.Money $C.optional;
  inheritsEffort @10 :Bool;  # The agent is not told `effort`.
  capIsShare @11 :Bool;  # Other runs may have the rest of what is left.
}

struct RunEnded {
  run @0 :UInt64;
  role @1 :C.Role;
  ending @2 :W.Ending;
  detail @3 :C.Note;
  usage @4 :W.Usage;
  model @5 :Text $C.nullable;  # The one that answered.
  session @6 :Text $C.nullable;
  report @7 :C.Blob $C.optional;
  transcript @8 :C.Blob $C.optional;
  errors @9 :C.Blob $C.optional;  # Its standard error.
  signature @10 :UInt32 $C.nullable;  # Of a failure: the same if it fails in the same way again.
  conversationCostUsd @11 :C.Money $C.optional;  # From an agent that counts by conversation.
}

# A mission's, on the streams of its cards.

struct MissionTriaged {
  route @0 :N.Route;
  complexity @1 :N.Complexity;
  reason @2 :Text;
}

struct MissionPromoted {
  mission @0 :N.Mission;
  reason @1 :C.Note;
}

struct PolicySettled {
  # Again, by the flags of a resume.
  mission @0 :N.Mission;
}

struct MissionQueued {
  # Behind its project's other background missions. Its hours do not count meanwhile.
}

struct MissionReleased {}

struct GroundScouted {
  report @0 :C.Blob $C.optional;  # None if the scout gave no result.
}

struct DirectiveRecorded {}

struct DirectiveApproved {}

struct SubcardReleased {
  # It is its turn, until it closes or stops for a person.
  wave @0 :UInt32;
}

struct WaveFinished {
  wave @0 :UInt32;
  asks @1 :Bool;  # A person is to look before the next starts.
}

struct GapsEscalated {
  # The card's repairs are spent, and its masterplan's planner is to find another way.
  message @0 :C.Note;
  gaps @1 :List(W.Finding);
}

struct GapsTaken {
  # By the planner of this masterplan.
  round @0 :UInt32;
  card @1 :UInt64;  # Whose they are: a subcard's, or its own.
}

struct GapsPlanned {
  subcards @0 :List(UInt64);
}

struct AttemptsStarted {
  attempts @0 :List(UInt64);
}

struct AttemptsCompared {
  failures @0 :List(W.CrossTest);
}

struct AttemptChosen {
  attempt @0 :UInt64 $C.nullable;  # None if no attempt has held.
  commit @1 :Text $C.nullable;
  reason @2 :C.Note;
  passed @3 :List(UInt64);  # The attempts that there were to choose from.
}

enum Capability {
  effort @0;
  model @1;
}

struct CapabilityRaised {
  # By one step, for the executor of this card.
  capability @0 :Capability;
  applied @1 :Bool;  # Otherwise it is only recorded.
  reason @2 :Text;
}

struct StopScheduled {
  # The live run may go on until then, and nothing follows it.
  at @0 :Int64 $C.time;
}

enum BudgetMark {
  threeQuarters @0;
  nineTenths @1;
  unpriced @2;  # A person lets runs go on whose cost is not known.
}

struct BudgetWarned {
  scope @0 :N.BudgetScope;
  mark @1 :BudgetMark;
  spent @2 :C.Money;
  limit @3 :C.Money;
}

struct LessonsNoted {
  # They become the project's learnings once the work is verified.
  lessons @0 :List(N.Lesson);
}

struct SummaryRequested {
  role @0 :C.Role;  # Whose prompt is too large.
}

struct ContextSummarized {
  summary @0 :C.Blob $C.optional;  # None if the summarizer gave no result.
}

struct ServerStarted {
  url @0 :Text;
}

struct ServerStopped {}

struct RefinementStarted {
  card @0 :UInt64;
}

struct RefinementSkipped {
  reason @0 :C.Note;
}

struct InspectionEnded {
  report @0 :C.Blob $C.optional;
  problem @1 :C.Note $C.optional;  # Why there is none.
}

struct UxJudged {
  threshold @0 :UInt32;
  score :union { unset @1 :Void; value @2 :UInt32; }
  reasons @3 :C.Note;
}

struct HypothesisTested {
  hypothesis @0 :N.Hypothesis;
}

struct DiagnosisEnded {}

# A run's stream.

struct RunLaunched {
  run @0 :UInt64;
  prompt @1 :C.Blob;
  gridVersion @2 :Text;
  context @3 :N.ContextUse $C.optional;
  learnings @4 :List(UInt64);  # That the prompt holds.
}

struct RunIdentified {
  run @0 :UInt64;
  session @1 :Text;
  agentVersion @2 :Text $C.nullable;
}

struct RunHeartbeat {
  run @0 :UInt64;
  lastActivity @1 :Int64 $C.time;
}

struct RunQuiet {
  run @0 :UInt64;
  since @1 :Int64 $C.time;
}

struct Event {
  # A member's name is the event's type: cardMoved is "card.moved".
  union {
    workspaceConfigured @0 :WorkspaceConfigured;
    accountPaused @1 :AccountPaused;
    projectRegistered @2 :ProjectRegistered;
    projectRenamed @3 :ProjectRenamed;
    projectConfigured @4 :ProjectConfigured;
    projectPathSet @5 :ProjectPathSet;
    projectTrusted @6 :ProjectTrusted;
    cardFiled @7 :CardFiled;
    cardRetitled @8 :CardRetitled;
    cardWritten @9 :CardWritten;
    cardTyped @10 :CardTyped;
    cardRated @11 :CardRated;
    cardOptionsSet @12 :CardOptionsSet;
    cardConfigured @13 :CardConfigured;
    cardMoved @14 :CardMoved;
    planRecorded @15 :PlanRecorded;
    planApproved @16 :PlanApproved;
    taskTicked @17 :TaskTicked;
    taskAccepted @18 :TaskAccepted;
    workSaved @19 :WorkSaved;
    workReported @20 :WorkReported;
    workChecked @21 :WorkChecked;
    workApproved @22 :WorkApproved;
    workDelivered @23 :WorkDelivered;
    workJudged @24 :WorkJudged;
    feedbackGiven @25 :FeedbackGiven;
    boundsRenewed @26 :BoundsRenewed;
    retryScheduled @27 :RetryScheduled;
    conversationDropped @28 :ConversationDropped;
    decisionMade @29 :DecisionMade;
    noteAdded @30 :NoteAdded;
    warningRaised @31 :WarningRaised;
    checkpointOpened @32 :CheckpointOpened;
    checkpointResolved @33 :CheckpointResolved;
    stepStarted @34 :StepStarted;
    stepEnded @35 :StepEnded;
    stopRequested @36 :StopRequested;
    commandRan @37 :CommandRan;
    worktreeReady @38 :WorktreeReady;
    worktreeRemoved @39 :WorktreeRemoved;
    runStarted @40 :RunStarted;
    runEnded @41 :RunEnded;
    runLaunched @42 :RunLaunched;
    runIdentified @43 :RunIdentified;
    runHeartbeat @44 :RunHeartbeat;
    runQuiet @45 :RunQuiet;
    cardDeleted @46 :CardDeleted;
    cardRestored @47 :CardRestored;
    textRedacted @48 :TextRedacted;
    logRepaired @49 :LogRepaired;
    accountResumed @50 :AccountResumed;
    triggerListed @51 :TriggerListed;
    cardPromoted @52 :CardPromoted;
    cardRehomed @53 :CardRehomed;
    cardParented @54 :CardParented;
    subcardAdded @55 :SubcardAdded;
    subcardRemoved @56 :SubcardRemoved;
    blockersSet @57 :BlockersSet;
    blockerWaived @58 :BlockerWaived;
    fileAttached @59 :FileAttached;
    fileRead @60 :FileRead;
    scheduleSet @61 :ScheduleSet;
    scheduleArmed @62 :ScheduleArmed;
    cardFired @63 :CardFired;
    firingQueued @64 :FiringQueued;
    firingSkipped @65 :FiringSkipped;
    messageLeft @66 :MessageLeft;
    syncRequested @67 :SyncRequested;
    branchRemoved @68 :BranchRemoved;
    workReviewed @69 :WorkReviewed;
    findingsDecided @70 :FindingsDecided;
    pullRequestSeen @71 :PullRequestSeen;
    instructionsFollowed @72 :InstructionsFollowed;
    workDeployed @73 :WorkDeployed;
    budgetReset @74 :BudgetReset;
    learningAdded @75 :LearningAdded;
    learningConfirmed @76 :LearningConfirmed;
    learningForgotten @77 :LearningForgotten;
    learningsUsed @78 :LearningsUsed;
    missionTriaged @79 :MissionTriaged;
    missionPromoted @80 :MissionPromoted;
    policySettled @81 :PolicySettled;
    groundScouted @82 :GroundScouted;
    directiveRecorded @83 :DirectiveRecorded;
    directiveApproved @84 :DirectiveApproved;
    subcardReleased @85 :SubcardReleased;
    waveFinished @86 :WaveFinished;
    gapsEscalated @87 :GapsEscalated;
    gapsTaken @88 :GapsTaken;
    gapsPlanned @89 :GapsPlanned;
    capabilityRaised @90 :CapabilityRaised;
    stopScheduled @91 :StopScheduled;
    budgetWarned @92 :BudgetWarned;
    lessonsNoted @93 :LessonsNoted;
    summaryRequested @94 :SummaryRequested;
    contextSummarized @95 :ContextSummarized;
    serverStarted @96 :ServerStarted;
    serverStopped @97 :ServerStopped;
    refinementStarted @98 :RefinementStarted;
    refinementSkipped @99 :RefinementSkipped;
    inspectionEnded @100 :InspectionEnded;
    uxJudged @101 :UxJudged;
    hypothesisTested @102 :HypothesisTested;
    diagnosisEnded @103 :DiagnosisEnded;
    accessRefused @104 :AccessRefused;
    operationStarted @105 :OperationStarted;
    operationEnded @106 :OperationEnded;
    landingRequested @107 :LandingRequested;
    recheckRequested @108 :RecheckRequested;
    digestRead @109 :DigestRead;
    baseMerged @110 :BaseMerged;
    baseChanged @111 :BaseChanged;
    commitMessageSet @112 :CommitMessageSet;
    workSquashed @113 :WorkSquashed;
    commandsWaived @114 :CommandsWaived;
    missionQueued @115 :MissionQueued;
    missionReleased @116 :MissionReleased;
    projectLocated @117 :ProjectLocated;
    projectRemoved @118 :ProjectRemoved;
    messagesHeard @119 :MessagesHeard;
    roundStarted @120 :RoundStarted;
    roundAnswered @121 :RoundAnswered;
    issueSeen @122 :IssueSeen;
    issueAnswered @123 :IssueAnswered;
    conflictFound @124 :ConflictFound;
    attemptsStarted @125 :AttemptsStarted;
    attemptsCompared @126 :AttemptsCompared;
    attemptChosen @127 :AttemptChosen;
  }
}
