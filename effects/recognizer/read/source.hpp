#pragma once
// A text file, with its comments and strings told apart from its code.

#include "effects/recognizer/read/paths.hpp"

namespace grid::recognizer {

/// The four texts are of one length, so an offset into one is an offset into all.
struct Source {
  Source() = default;
  Source(std::string file, std::string content);

  std::string path;
  Language language = Language::none;
  FileKind kind = FileKind::settings;

  std::string text;
  std::string uncommented;  // Spaces where the comments were.
  std::string code;         // The same, and `in_string` for all that is between quotes.
  std::string comments;     // Spaces where all else was.

  static constexpr char in_string = '\x01';

  /// Lines count from 1.
  std::uint32_t line_count() const { return static_cast<std::uint32_t>(starts_.size()); }
  std::uint32_t line_at(std::size_t offset) const;
  /// Past the last line it is the size of the text.
  std::size_t start_of(std::uint32_t line) const;
  /// That line of one of the four texts, without its end.
  std::string_view line(std::uint32_t line, const std::string& layer) const;
  std::size_t indent_of(std::uint32_t line) const;
  /// The first line after `line` with code that is indented by `indent` or less.
  std::uint32_t block_end(std::uint32_t line, std::size_t indent) const;

 private:
  std::vector<std::size_t> starts_;
};

/// Where a part of `layer` starts in it.
inline std::size_t offset_in(const std::string& layer, std::string_view part) {
  return static_cast<std::size_t>(part.data() - layer.data());
}

}  // namespace grid::recognizer
