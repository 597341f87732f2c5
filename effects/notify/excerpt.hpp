#pragma once
// As much of a notice as a message has room for.

#include "effects/notify/notice.hpp"

namespace grid::notify {

struct Excerpt {
  std::string heading;
  std::string text;  // The title, the question and its options: the only part that others wrote.
  std::vector<std::string> commands;  // At least one, and each is whole.
};

using Layout = std::string (*)(const Excerpt& excerpt);

/// Laid out in at most that many bytes, and so in as many characters, however those are counted.
/// If anything is left out, a command shows the rest.
std::string fit(const Notice& notice, std::size_t most_bytes, Layout layout);

}  // namespace grid::notify
