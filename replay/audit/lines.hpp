#pragma once
// One line of a JSON Lines export, taken apart. Each function gives nothing for a line that is not
// as docs/audit.md lays it out. The readable part of an event is only ever hashed.

#include "events/blobs.hpp"
#include "store/merkle.hpp"

namespace grid::replay::audit {

struct Framing {
  std::string_view body;  // All that the running hash covers.
  std::string_view chain;
  std::optional<std::string_view> signature;  // On the last line.
};

struct Attributes {
  std::uint64_t format = 0;
  std::string id;
  std::string source;
};

struct Proof {
  Seq size = 0;
  store::Path path;
};

struct EventLine {
  std::string stored;
  Seq seq = 0;  // These two are read from the stored bytes.
  store::Hash previous;
  std::optional<Proof> proof;
  std::vector<Blobs::Entry> texts;  // Each has been checked against its id.
  std::vector<std::string> erased;  // Ids, in hex.
};

struct SealLine {
  std::uint64_t events = 0;
  bool partial = false;
  std::string seal;
  std::string key;
};

std::optional<Framing> framing_of(std::string_view line);
std::optional<Attributes> attributes_of(std::string_view line);
std::optional<EventLine> event_in(const Framing& framing);
std::optional<SealLine> seal_in(const Framing& framing);

}  // namespace grid::replay::audit
