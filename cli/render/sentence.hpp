#pragma once

#include "cli/render/table.hpp"
#include "events/note.hpp"
#include "events/schema/events.hpp"

namespace grid::cli {

/// What an event means to someone who is watching.
enum class Mood { bookkeeping, neutral, starting, good, bad, attention };

/// An event in plain words. It may hold anyone's text, so make it safe before printing it.
struct Sentence {
  Mood mood = Mood::bookkeeping;
  std::string text;
  std::string detail;               // A reason or a quotation, of any length.
  std::vector<std::string> points;  // A list that belongs to it, such as the gaps.
};

Sentence describe_event(const Event& event, const BlobReader& read);

/// Anyone's text as one safe line of a bounded length.
std::string brief(std::string_view text);
/// All of a sentence in such a line.
std::string line_of(const Sentence& sentence);
/// "✓"
Cell mark_of(Mood mood);
std::string author_name(const Author& author);

}  // namespace grid::cli
