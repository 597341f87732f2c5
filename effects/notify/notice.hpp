#pragma once
// What someone who is not watching is told.

#include "events/note.hpp"
#include "rules/state/world.hpp"

namespace grid::notify {

struct Notice {
  Notification kind = Notification::checkpoint;
  Notifying ways;
  CardId card = 0;
  std::string heading;                // "Card 7 needs you"
  std::vector<std::string> commands;  // That answer it, if it still waits.

  // The rest may hold anyone's text.
  std::string project;
  std::string title;
  std::string question;  // Or whatever else there is to say, in full.
  std::vector<std::string> options;
  std::string json;  // With the event's seq.

  /// "Card 7 needs you: Add a cart"
  std::string headline() const { return heading + ": " + title; }
  /// The start of the question, on one line.
  std::string message() const;
};

/// Nothing unless the card's project asks for it.
std::optional<Notice> notice_of(const rules::World& world, const Record& record,
                                const BlobReader& read);

/// With entities for &, < and >.
std::string escape_markup(std::string_view text);

}  // namespace grid::notify
