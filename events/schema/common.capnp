@0xa2719959c5a025b9;
# The vocabulary that commands, events and replies share.
#
# Schemas only grow: add fields, enumerants and union members at the end, and never change what one
# means. Declare a type before its first use; events/codegen turns each into a plain C++ value.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("grid::wire");

annotation optional @0xd1c5a7e0b3f24a01 (field) :Void;
# A struct that may be absent. An absent scalar is a union of `unset` and `value` instead.

annotation time @0xd1c5a7e0b3f24a02 (field) :Void;
# Milliseconds since 1970 in UTC; 0 is no time.

annotation duration @0xd1c5a7e0b3f24a03 (field) :Void;
# Milliseconds. JSON shows seconds, under the field's name with "_seconds" added.

annotation nullable @0xd1c5a7e0b3f24a04 (field) :Void;
# JSON shows 0 or empty text as null.

annotation spelled @0xd1c5a7e0b3f24a05 (enumerant) :Text;
# The name that people see, where it is not the enumerant's in kebab case.

enum ErrorKind {
  failed @0;
  usage @1;
  refused @2;
  damaged @3;
  timeout @4;
  storage @5;  # The disk refused a write. The same command may succeed later.
}

struct Error {
  kind @0 :ErrorKind;
  code @1 :Text;     # Stable, for scripts.
  message @2 :Text;  # What happened.
  hint @3 :Text;     # What to do next.
}

struct Blob {
  # Text that is stored beside the log, so that it can be erased without breaking it.
  id @0 :Data;  # SHA-256 of a random salt and the text.
  size @1 :UInt64;
}

struct Note {
  # A reason or message. JSON shows it as one string: the engine's words, then the quotation.
  text @0 :Text;             # Only ever the engine's own words.
  quote @1 :Blob $optional;  # What a person, an agent or a command said.
}

struct Money {
  micros @0 :Int64;  # Millionths of a dollar. JSON shows dollars.
}

struct Tokens {
  input @0 :UInt64;
  cachedInput @1 :UInt64;  # The part of `input` that was read from a cache.
  output @2 :UInt64;
}

enum Stage {
  inbox @0;
  prepare @1;
  doing @2;
  review @3;
  deliver @4;
  verify @5;
  closed @6;
}

enum Resolution {
  done @0;
  rejected @1;
  dropped @2;
  withMasterplan @3;
}

enum Role {
  planner @0;
  executor @1;
  verifier @2;
  reviewer @3;
  deliverer @4;
  scout @5;
  upscaler @6;
  integrator @7;
  summarizer @8;
  visualInspector @9;
  e2eExerciser @10;
  persona @11;
  synthesizer @12;
  uxAuditor @13;
  debugger @14;
}

enum Difficulty {
  normal @0;
  easy @1;
  hard @2;
  veryHard @3;
}

enum Effort {
  medium @0;
  low @1;
  high @2;
  xhigh @3;
  max @4;
}

enum CheckpointKind {
  plan @0;
  review @1;
  decision @2;
  humanVerify @3;
  humanAction @4;
  conflict @5;
  failure @6;
  stale @7;
  budget @8;
  stopped @9;
  directive @10;
}

struct Origin {
  # The moment of another card that a fork began from.
  card @0 :UInt64;
  seq @1 :UInt64;
  commit @2 :Text $nullable;
}

enum Section {
  # The headings that rules ask about. The "###" ones are those under the last "## Review".
  plan @0 $spelled("## Plan");
  tasks @1 $spelled("## Tasks");
  related @2 $spelled("## Related");
  review @3 $spelled("## Review");
  summary @4 $spelled("## Summary");
  verification @5 $spelled("## Verification");
  reviewSummary @6 $spelled("### Summary");
  reviewChanges @7 $spelled("### Changes");
  reviewHowToVerify @8 $spelled("### How to verify");
  reviewRisks @9 $spelled("### Risks");
  goal @10 $spelled("## Goal");
  steps @11 $spelled("## Steps");
  directive @12 $spelled("## Directive");
}

struct Outline {
  # What rules may know of a Markdown text.
  sections @0 :List(Section);
  tasks @1 :List(Bool);  # The checkboxes of the last "## Tasks" or "## Steps", and their ticks.
  yours @2 :List(UInt32);  # Those of them, from 1, that are tagged "(you)".
}

struct Attachment {
  name @0 :Text;  # Of its file, in a folder beside the card's.
  content @1 :Blob;
}

struct Reversal {
  # The delivery that a card undoes.
  card @0 :UInt64;
  base @1 :Text;
  approved @2 :Text;
  landed @3 :Text;
}

struct CardText {
  file @0 :Blob;  # Front matter and body.
  outline @1 :Outline;
}

enum AuthorKind {
  engine @0;
  person @1;
  agent @2;
  file @3;
}

enum Door {
  none @0;
  cli @1;
  web @2;
  mcp @3;
}

struct Author {
  kind @0 :AuthorKind;
  name @1 :Text;
  login @2 :Text $nullable;
  email @3 :Text $nullable;
  door @4 :Door;
  card @5 :UInt64 $nullable;  # For an agent, the card it works on.
  run @6 :UInt64 $nullable;   # Its run; 0 for tests, set-up and hooks.
}
