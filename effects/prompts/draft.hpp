#pragma once
// A prompt before it is fitted to a context window. Private to this folder.

#include <map>

#include "effects/prompts/prompt.hpp"

namespace grid {

/// What gives way first comes first.
enum class Priority { routine, progress, change, failure, decision, checkpoint, essential };

struct Passage {
  Priority priority = Priority::essential;
  std::string_view kind = "the goal and the plan";  // What it is called when it is left out.
  std::string lead;                                 // Stays whole for as long as the passage stays.
  std::string text;                                 // May be shortened.
  bool is_quoted = false;                           // The text stands in a code fence.
  std::uint64_t learning = 0;
  bool is_shortened = false;
  bool is_dropped = false;
};

/// It is left out with its last passage.
struct Chapter {
  std::string opening;
  std::vector<Passage> passages;  // The oldest first.
  bool is_markdown = false;       // Its passages stand in one code fence.
};

using Chapters = std::vector<Chapter>;

Chapters operator+(Chapters first, const Chapters& second);
/// A chapter that is never cut.
Chapter essential(std::string text);
Passage quotation(Priority priority, std::string_view kind, std::string lead, std::string text);

struct Draft {
  std::string_view template_name;
  std::map<std::string_view, std::string> values;
  std::map<std::string_view, Chapters> slots;  // Further values. "card" is one of them.

  /// With a word, after the card, on what has been left out.
  std::string render() const;
  /// "notes (3 left out, 1 shortened)"
  std::vector<std::string> left_out() const;
  /// Those that are still in it.
  std::vector<Passage*> passages_of(Priority priority);
};

/// Keeps its start and its end, in at most `bytes`.
void shorten(Passage& passage, std::size_t bytes);

}  // namespace grid
