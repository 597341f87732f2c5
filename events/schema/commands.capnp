@0xea4a0e95b73073d0;
# What can be asked of the rules. A command carries every outside fact that deciding it needs.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using N = import "mission.capnp";
using S = import "settings.capnp";
using W = import "work.capnp";
using E = import "events.capnp";

struct ConfigureWorkspace {
  settings @0 :S.WorkspaceSettings;
  listing @1 :S.Listing;
}

struct RegisterProject {
  root @0 :Text;
  name @1 :Text;
  nameIsChosen @2 :Bool;  # Otherwise a known project keeps its own, and a taken name gets a number.
  path @3 :Text;
  firstCommit @4 :Text;  # Of one that is new.
}

struct LocateProject {
  located @0 :E.ProjectLocated;
}

struct RemoveProject {
  # It closes the project's cards. While their worktrees are being put away, that is all it does.
  project @0 :UInt64;
}

struct ConfigureProject {
  project @0 :UInt64;
  settings @1 :S.Settings;
  listing @2 :S.Listing;
}

struct TrustFile {
  project @0 :UInt64;
  file @1 :Text;
  digest @2 :Data;
}

struct Redact {
  redaction @0 :E.TextRedacted;
  cards @1 :List(UInt64);  # Whose texts these are. None of them may be busy.
}

struct RecordRepair {
  repair @0 :E.LogRepaired;
}

struct Launch {
  # What `plan_mission` made of a goal.
  mission @0 :N.Mission;
  reason @1 :Text;
  goal @2 :C.Blob;
}

struct ForkedPart {
  # A subcard of the masterplan that is forked.
  filed @0 :E.CardFiled;
  plan @1 :E.PlanRecorded $C.optional;
  attachments @2 :List(C.Attachment);
  blockedBy @3 :List(UInt32);  # Places among the parts, from 0.
}

struct FileCard {
  project @0 :UInt64;
  title @1 :Text;
  text @2 :C.CardText;
  changes @3 :S.CardChanges;
  start @4 :Bool;
  isMission @5 :Bool;
  shell @6 :S.ShellSettings;
  origin @7 :C.Origin $C.optional;
  plan @8 :E.PlanRecorded $C.optional;  # That the origin had by then.
  isIdea @9 :Bool;
  suggestedDifficulty :union { unset @10 :Void; value @11 :C.Difficulty; }
  attachments @12 :List(C.Attachment);
  stem @13 :Text;  # Of a file that someone has made, which keeps its name.
  launch @14 :Launch $C.optional;
  errand @15 :N.Errand;  # Refine or debug.
  isAutonomous @16 :Bool;
  parts @17 :List(ForkedPart);
}

struct PromoteCard {}

struct RefineCard {
  shell @0 :S.ShellSettings;
}

struct RevertCard {
  shell @0 :S.ShellSettings;
}

struct FireCard {}

struct KeepSchedule {
  slot @0 :Int64 $C.time;  # That has come. None only arms the schedule.
  next @1 :Int64 $C.time;
  zone @2 :Text;
  schedule @3 :S.Schedule;  # That `next` was worked out from.
  isOutdated @4 :Bool;  # `slot` has not come, and is none in the zone that the machine now has.
  hindrance @5 :Text;   # Why nothing can run in the project just now.
}

struct KeyEdit {
  key @0 :Text;  # As the file names it.
  changes @1 :S.CardChanges;
}

struct ReadFile {
  # What a save of the card's file has changed. Each part is accepted or refused on its own.
  read @0 :E.FileRead;  # With whatever was wrong before the rules saw it.
  title :union { unset @1 :Void; value @2 :Text; }
  keys @3 :List(KeyEdit);
  stage :union { unset @4 :Void; value @5 :C.Stage; }
}

struct Say {
  note @0 :C.Note;
}

struct Hear {
  run @0 :UInt64;
  upTo @1 :UInt32;
}

struct SyncBranch {}

struct Land {
  pushes @0 :Bool;
  shell @1 :S.ShellSettings;
}

struct Recheck {
  shell @0 :S.ShellSettings;
}

struct ChooseAttempt {
  attempt @0 :UInt64;
}

struct MarkDigest {
  read @0 :E.DigestRead;
}

struct StartOperation {
  intent @0 :E.OperationStarted;
}

struct EndOperation {
  pullRequest @0 :W.PullRequest $C.optional;
  removed @1 :Text;  # A branch.
  commit @2 :Text;   # Of a run's work so far.
  ended @3 :E.OperationEnded;
}

struct DeleteCard {}

struct RestoreCard {}

struct EditCard {
  title @0 :Text;
  changes @1 :S.CardChanges;
  attachments @2 :List(C.Attachment);
  commitMessage @3 :C.Note $C.optional;
  baseTitle @4 :Text;  # The one that `title` is to replace. Empty is any.
}

struct ReopenCard {
  # The card keeps its own pins and blockers, and gains those of the edit.
  edit @0 :EditCard;
  start @1 :Bool;
  shell @2 :S.ShellSettings;
}

struct MoveCard {
  to @0 :C.Stage;
  why @1 :C.Note $C.optional;
  shell @2 :S.ShellSettings;
  tip @3 :Text;  # Where the card's branch is now.
  queues @4 :Bool;  # Open blockers do not refuse it: the card waits for them there.
}

struct TickTask {
  task @0 :UInt32;
  commit @1 :Text;  # Only in logs from before operations.
}

struct Approve {
  commit @0 :Text;  # The one that the person means, or its start.
  tip @1 :Text;
  choices @2 :List(W.FindingChoice);
}

struct RequestChanges {
  note @0 :C.Note;
  choices @1 :List(W.FindingChoice);
}

struct Reject {
  keepBranch @0 :Bool;
  why @1 :C.Note $C.optional;
}

struct Answer {
  answer @0 :C.Note;
}

struct Retry {
  hint @0 :C.Note $C.optional;
  shell @1 :S.ShellSettings;
}

struct Stop {
  grace @0 :Int64 $C.duration;  # How long live runs may go on.
}

struct AddNote {
  note @0 :C.Note;
}

struct Beat {}

struct Proceed {
  # A wait is over: a slot is free, or a time has come.
}

struct NoticeTip {
  tip @0 :Text;
}

struct ObserveRun {
  run @0 :UInt64;
  lastActivity @1 :Int64 $C.time;
  launch @2 :E.RunLaunched $C.optional;
  session @3 :Text;
  agentVersion @4 :Text;
}

struct EndRun {
  run @0 :UInt64;
  ending @1 :W.Ending;
  detail @2 :C.Note;
  resetsAt @3 :Int64 $C.time;
  usage @4 :W.Usage;
  model @5 :Text;
  seen @6 :ObserveRun;  # A short run may end before anything else was said of it.
  report @7 :W.ReportFacts $C.optional;
  transcript @8 :C.Blob $C.optional;
  errors @9 :C.Blob $C.optional;
  commit @10 :Text;  # Of the work that it left.
  warnings @11 :List(C.Note);
  signature @12 :UInt32;  # Of a failure. 0 is like no other.
  attachments @13 :List(C.Attachment);  # An inspector's screenshots.
  refusals @14 :List(W.Refusal);
  conversationCostUsd @15 :C.Money $C.optional;
  limitsOneModel @16 :Bool;  # The usage limit is not the whole account's.
}

struct EndStep {
  step @0 :UInt32;
  commands @1 :List(W.CommandRun);
  obstacle :union { unset @2 :Void; value @3 :W.Obstacle; }
  detail @4 :C.Note;
  tip @5 :Text;

  # What the step achieved, by its kind. A worktree may be there in spite of an obstacle.
  worktree @6 :E.WorktreeReady $C.optional;
  evidence @7 :W.Evidence $C.optional;
  delivered @8 :E.WorkDelivered $C.optional;
  removed @9 :E.WorktreeRemoved $C.optional;
  pullRequest @10 :W.PullRequest $C.optional;
  deployed @11 :Text;
  serverUrl @12 :Text;
  conflictsWith @13 :List(UInt64);  # The cards whose work a merge conflicts with.
  refusals @14 :List(W.Refusal);
  baseMerged @15 :E.BaseMerged $C.optional;
  squashed @16 :E.WorkSquashed $C.optional;
  renamedBase @17 :Text;
  concerns @18 :List(W.Concern);
  replies @19 :UInt32;
  headConflicts @20 :List(Text);  # Files with markers from merging in the pull request's commits.
  conflicts @21 :List(Text);      # The files in which a merge conflicts.
  compared @22 :E.AttemptsCompared $C.optional;
}

struct ResumeMission {
  flags @0 :N.PolicyFlags;
  shell @1 :S.ShellSettings;
  background @2 :Bool;
}

struct ResetBudget {
  project @0 :UInt64;  # 0 is the workspace's.
}

struct AddLearning {
  project @0 :UInt64;
  lesson @1 :N.Lesson;
}

struct ForgetLearning {
  learning @0 :UInt64;
}

struct Warn {
  # Of something beside the card's work, such as a webhook that is dead.
  message @0 :C.Note;
}

struct ImportedCard {
  source @0 :Text;
  title @1 :Text;
  text @2 :C.CardText;
  type @3 :Text;
  resolution :union { unset @4 :Void; value @5 :C.Resolution; }  # Set if it arrives closed.
  plan @6 :E.PlanRecorded $C.optional;
  files @7 :List(Text);
  parent @8 :Text;  # These two hold sources, of this batch or an earlier one.
  blockedBy @9 :List(Text);
}

struct ImportCards {
  project @0 :UInt64;
  cards @1 :List(ImportedCard);
}

struct TakeIssue {
  project @0 :UInt64;
  source @1 :Text;
  title @2 :Text;
  text @3 :C.CardText;
  issue @4 :W.Issue;
  mayBeEdited @5 :Bool;  # Since it was labelled, by an author who may not steer.
}

struct FollowIssue {
  issue @0 :W.Issue;
  title @1 :Text;  # If that has changed.
}

struct AnswerIssue {
  status @0 :Text;
}

struct WarnProject {
  project @0 :UInt64;
  message @1 :C.Note;
}

struct Action {
  union {
    configureWorkspace @0 :ConfigureWorkspace;
    registerProject @1 :RegisterProject;
    configureProject @2 :ConfigureProject;
    trustFile @3 :TrustFile;
    fileCard @4 :FileCard;
    editCard @5 :EditCard;
    moveCard @6 :MoveCard;
    tickTask @7 :TickTask;
    approve @8 :Approve;
    requestChanges @9 :RequestChanges;
    reject @10 :Reject;
    answer @11 :Answer;
    retry @12 :Retry;
    stop @13 :Stop;
    addNote @14 :AddNote;
    beat @15 :Beat;
    proceed @16 :Proceed;
    noticeTip @17 :NoticeTip;
    observeRun @18 :ObserveRun;
    endRun @19 :EndRun;
    endStep @20 :EndStep;
    deleteCard @21 :DeleteCard;
    restoreCard @22 :RestoreCard;
    redact @23 :Redact;
    recordRepair @24 :RecordRepair;
    promoteCard @25 :PromoteCard;
    refineCard @26 :RefineCard;
    revertCard @27 :RevertCard;
    fireCard @28 :FireCard;
    keepSchedule @29 :KeepSchedule;
    readFile @30 :ReadFile;
    say @31 :Say;
    syncBranch @32 :SyncBranch;
    endOperation @33 :EndOperation;
    resumeMission @34 :ResumeMission;
    resetBudget @35 :ResetBudget;
    addLearning @36 :AddLearning;
    forgetLearning @37 :ForgetLearning;
    warn @38 :Warn;
    importCards @39 :ImportCards;
    startOperation @40 :StartOperation;
    land @41 :Land;
    recheck @42 :Recheck;
    markDigest @43 :MarkDigest;
    locateProject @44 :LocateProject;
    removeProject @45 :RemoveProject;
    hear @46 :Hear;
    takeIssue @47 :TakeIssue;
    followIssue @48 :FollowIssue;
    answerIssue @49 :AnswerIssue;
    warnProject @50 :WarnProject;
    chooseAttempt @51 :ChooseAttempt;
    reopenCard @52 :ReopenCard;
  }
}

struct FurtherText {
  card @0 :UInt64;
  text @1 :C.CardText;
}

struct Command {
  time @0 :Int64 $C.time;
  card @1 :UInt64 $C.nullable;
  action @2 :Action;
  text @3 :C.CardText $C.optional;  # The card's text, should the action be accepted.
  furtherTexts @4 :List(FurtherText);  # Those that its events call for, on whichever card.
  checkpoint @5 :UInt32;  # The one that its sender has seen, which must be open. 0 is any.
}
