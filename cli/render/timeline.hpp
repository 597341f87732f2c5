#pragma once
// A card's history, command by command.

#include "cli/render/table.hpp"
#include "events/note.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// Lays frames out so that their columns line up. Valid for as long as the timeline is.
class Chronicle {
 public:
  Chronicle(const Timeline& timeline, const Layout& layout);

  /// Time, author, command, events and changes.
  std::string render(const Frame& frame) const;
  /// All frames, with a heading for each day.
  std::string render_all() const;

 private:
  /// What stands between an event's number and its sentence.
  std::string heading(std::string_view clock, const Author* author, std::string_view command) const;
  std::string no_heading() const { return heading("", nullptr, ""); }
  std::string row(std::string_view seq, const std::string& head, const Cell& mark,
                  const Cell& words) const;
  std::string event_rows(const Record& record, const std::string& head) const;

  const Timeline& timeline_;
  Layout layout_;
  BlobReader read_;
  std::size_t seq_columns_ = 0;
  std::size_t author_columns_ = 0;
  std::size_t command_columns_ = 0;
  bool is_narrow_ = false;  // A heading then has a line to itself.
};

/// Events in that layout, without commands or changes.
std::string render_records(const LogPage& page, const Layout& layout);

}  // namespace grid::cli
