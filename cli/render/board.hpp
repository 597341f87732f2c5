#pragma once

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

struct Board {
  std::vector<CardView> cards;  // The open ones, by number.
  std::size_t ideas = 0;
  std::vector<CardView> to_land;
};

inline constexpr std::size_t usual_depth = 8;

struct BoardLayout : Layout {
  Time now;
  std::size_t depth = usual_depth;  // How many cards each part shows. The rest are counted.
};

/// What needs a person, then the stages as columns where they fit and otherwise as a list, then
/// the cards that fire.
std::string render_board(const Board& board, const BoardLayout& layout);

}  // namespace grid::cli
