#pragma once
// JSON output. Keys are the schema's fields in snake case; its annotations say the rest.

#include "events/note.hpp"
#include "events/schema/rpc.hpp"

namespace grid {

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// For a few parts of replies: see json.cpp.
template <class T>
std::string to_json(const T& value);
/// {"error": {"code", "message", "hint"}}
std::string to_json(const Error& error);
/// {"seq", "time", "card", "type", "actor", "data"}; `read` is asked for the quotations in notes.
std::string to_json(const Record& record, const BlobReader& read);

/// Gives the JSON of an event's sentence.
using SentenceWriter = std::string (*)(const Event& event, const BlobReader& read);
/// Each record in it also has a "sentence".
std::string to_json(const Outcome& outcome, SentenceWriter sentence);
/// Any reply of rpc.capnp, without sentences. A card is not copied, since a list has thousands.
template <std::convertible_to<Outcome> T>
requires(!std::same_as<T, CardView>) std::string to_json(const T& reply) {
  return to_json(Outcome(reply), SentenceWriter{});
}

/// Just its "data".
std::string to_json(const Event& event, const BlobReader& read);

/// Without those of its own fields that are null, false, 0 or empty.
std::string to_slim_json(const CardView& card);

/// "card.moved"
std::string type_of(const Event& event);
std::vector<std::string> event_types();

}  // namespace grid
