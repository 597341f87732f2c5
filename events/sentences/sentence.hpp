#pragma once
// The one wording of each event, for the terminal, the page, the views and the audit report.

#include "events/note.hpp"
#include "events/schema/events.hpp"

namespace grid {

/// What an event means to someone who is watching.
enum class Mood { bookkeeping, neutral, starting, good, bad, attention };

/// An event in plain words. It may hold anyone's text, so make it safe before printing it.
struct Sentence {
  Mood mood = Mood::bookkeeping;
  std::string text;
  std::string detail;               // A reason or a quotation, of any length.
  std::vector<std::string> points;  // A list that belongs to it, such as the gaps.
};

/// The time zone of the times in a sentence. What may be read on another machine is in UTC.
enum class Zone { local, utc };

Sentence describe_event(const Event& event, const BlobReader& read, Zone zone = Zone::local);
/// {"text", "detail", "points", "is_news"}, for the board's page.
std::string sentence_json(const Event& event, const BlobReader& read);

}  // namespace grid
