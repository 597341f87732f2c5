#pragma once

#include "cli/render/style.hpp"

namespace grid::cli {

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;
/// A line in several tones.
using Line = std::vector<Cell>;

/// Cut off at `columns`. Its pieces must be safe.
std::string painted(const Line& line, std::size_t columns, Style style);

/// Aligned columns. Each cell is made one safe line, and a column of empty cells is left out.
std::string render_table(std::vector<Row> rows, Style style);

/// Labels and values, without those that have no value.
class Facts {
 public:
  void add(std::string label, std::string value, Tone tone = Tone::plain);
  /// A long value is wrapped in its column.
  std::string render(const Layout& layout) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace grid::cli
