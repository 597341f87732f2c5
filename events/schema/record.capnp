@0x8d01d9b19b2276b3;
# One entry of the log.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

using C = import "common.capnp";
using E = import "events.capnp";
using M = import "commands.capnp";

enum StreamKind {
  workspace @0;
  project @1;
  card @2;
  run @3;
  ledger @4;  # Slots and counts, kept from card events. Read like a stream, never written.
}

struct Stream {
  kind @0 :StreamKind;
  id @1 :UInt64;
}

struct StreamVersion {
  stream @0 :Stream;
  version @1 :UInt64;  # How many events it had.
}

struct Record {
  seq @0 :UInt64;
  time @1 :Int64 $C.time;  # Never before that of the record before.
  stream @2 :Stream;
  version @3 :UInt64;
  card @4 :UInt64;  # That it is about, on whichever stream.
  batchFirst @5 :UInt64;
  batchLast @6 :UInt64;
  cause @7 :UInt64;  # The record that this one follows from, or 0.
  author @8 :C.Author;
  commandId @9 :Data;
  rulesVersion @10 :UInt32;
  event @11 :E.Event;
  previous @12 :Data;  # The RFC 6962 leaf hash of the stored bytes of the record before.

  # Only in the first record of a batch.
  command @13 :M.Command $C.optional;
  reads @14 :List(StreamVersion);
}
