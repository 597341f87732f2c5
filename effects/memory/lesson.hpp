#pragma once
// Lessons, as the log keeps them.

#include "events/blobs.hpp"
#include "events/schema/mission.hpp"

namespace grid {

inline constexpr std::size_t longest_lesson = 1000;  // In characters.

/// The same for the same words, whatever their case and the punctuation around them.
std::string fingerprint_of(std::string_view text);

/// Its files are those given and those that the text names. A longer text is shortened.
Lesson make_lesson(LearningGroup group, std::string_view text, const std::vector<std::string>& tags,
                   std::vector<std::string> files, Blobs& blobs);

}  // namespace grid
