#pragma once

#include "cli/render/style.hpp"

namespace grid::cli {

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;

/// Aligned columns. Each cell is made one safe line, and a column of empty cells is left out.
std::string render_table(std::vector<Row> rows, Style style);

}  // namespace grid::cli
