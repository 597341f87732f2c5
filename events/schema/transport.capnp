@0xc7b1e59d24a3f068;
# What the daemon tells a courier, and what that says to a worker. Nothing of it is stored, and all
# three are of one release. Paths are the same here and there, unless a field says otherwise.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using S = import "settings.capnp";

enum WorkerPart {
  # They share no file and no process, so that an executor cannot reach what judges its work.
  work @0;
  checks @1;
}

struct WorkerSpec {
  runner @0 :S.RunnerSettings;
  name @1 :Text;
  part @2 :WorkerPart;
  volumes @3 :List(Text);  # The folders that it may write.
  programs @4 :Text;       # The folder there for this build's programs.
}

struct NamedCommit {
  name @0 :Text;
  commit @1 :Text;
}

struct TreeState {
  # A worktree of the daemon's, of which the worker keeps a copy.
  identity @0 :Text;  # Another one at the same path begins from nothing.
  digest @1 :Text;    # Of all below, and of the times of the files.
  head @2 :Text;
  branch @3 :Text;
  refs @4 :List(NamedCommit);
  shallow @5 :Text;
  files @6 :List(Text);    # Those that a plain checkout of `head` would not give.
  keptOut @7 :List(Text);  # Those of them that are no part of the work.
  isSetUp @8 :Bool;
  staged @9 :List(Text);    # Those of `files` that the index has as they are, as after a merge.
  conflicts @10 :Text;      # For `git update-index -z --index-info`.
  filtered @11 :List(Text);  # Those that differ from their blobs only by a filter.
}

struct Cargo {
  # A file or a folder that is there for as long as the job runs.
  source @0 :Text;  # Here.
  path @1 :Text;
  returns @2 :Bool;
}

enum RemoteKind {
  plain @0;
  setUp @1;
  tests @2;
  server @3;
  reader @4;  # These two get the tree exactly as it is here.
  writer @5;  # What it changes comes home.
}

struct RemoteOrder {
  id @0 :Text;  # Of its intent.
  kind @1 :RemoteKind;
  argv @2 :List(Text);
  environment @3 :List(Text);  # NAME=VALUE, over the image's own.
  folder @4 :Text;
  deadline @5 :Int64 $C.duration;
  mergeOutput @6 :Bool;
  tree @7 :TreeState $C.optional;
  cargo @8 :List(Cargo);
  hidden @9 :List(Text);
  shims @10 :Text;  # A folder in which only those stay whose program the image has.
  junitFiles @11 :List(Text);
  daemon @12 :Text;  # The folder of its socket. Empty if the job may not call it.
  mark @13 :Text;    # By this folder gridctl knows that it is not on the daemon's machine.
  proxyPort @14 :UInt16;
  forwards @15 :List(UInt16);  # Ports there that lead to the same of the daemon's machine.
  servedPort @16 :UInt16;      # The other way round.
  home @17 :Text;              # GRID_HOME, and where it leads if it is a link.
  realHome @18 :Text;
}

struct TripLeg {
  order @0 :RemoteOrder;
  proxy @1 :List(Text);  # The variables for the proxy. They stay here.
}

struct Trip {
  worker @0 :WorkerSpec;
  job @1 :TripLeg;
  setUp @2 :TripLeg $C.optional;  # For a worker that is newer than the tree's set-up.
}

struct Attaching {
  # The first message of a connection. All others are frames.
  order @0 :RemoteOrder;
  input @1 :Data;
  outCursor @2 :UInt64;
  errCursor @3 :UInt64;
  idle @4 :Int64 $C.duration;
}

# A frame holds no list, since a short message can claim a very long one.

struct WorkerGreeting {
  isStarted @0 :Bool;
  needsSetUp @1 :Bool;
  needsCommits @2 :Bool;
  commits @3 :Text;  # Those that it has, one on each line.
  needsGridctl @4 :Bool;
}

enum FileShape {
  plain @0;
  program @1;
  link @2;
  gone @3;
}

struct FilePiece {
  path @0 :Text;  # Empty goes on with the last file.
  shape @1 :FileShape;
  bytes @2 :Data;
}

enum Cue {
  ping @0;
  filesEnd @1;  # The files since the last one take effect together.
  checkOut @2;
  keptTree @3;  # The two answers to that.
  madeTree @4;
  start @5;
  started @6;
  stop @7;
  fetch @8;
  release @9;
}

struct CueFrame {
  cue @0 :Cue;
}

struct WorkerProblem {
  message @0 :Text;
}

struct OutputPiece {
  isErrors @0 :Bool;
  bytes @1 :Data;
  cursor @2 :UInt64;  # After them.
}

enum StreamVerb {
  open @0;
  data @1;
  taken @2;
  end @3;
}

struct StreamPiece {
  stream @0 :UInt32;
  verb @1 :StreamVerb;
  port @2 :UInt16;
  bytes @3 :Data;
}

struct RemoteExit {
  how @0 :UInt16;  # A JobExit::How.
  status @1 :Int32;
  took @2 :Int64 $C.duration;
  problem @3 :Text;
  cpu @4 :Int64 $C.duration;
  memory @5 :UInt64;
  ranOutOfMemory @6 :Bool;
}

struct LinkFrame {
  union {
    cue @0 :CueFrame;
    greeting @1 :WorkerGreeting;
    file @2 :FilePiece;
    problem @3 :WorkerProblem;
    output @4 :OutputPiece;
    stream @5 :StreamPiece;
    exit @6 :RemoteExit;
  }
}
