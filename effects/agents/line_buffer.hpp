#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace grid {

/// Makes lines of a stream that comes in pieces. Of a line that is too long, the rest is dropped.
class LineBuffer {
 public:
  explicit LineBuffer(std::size_t longest) : longest_(longest) {}

  /// Hands `take` each line that `bytes` complete, without its line feed.
  template <class Taker>
  void add(std::string_view bytes, Taker take) {
    while (true) {
      const std::size_t end = bytes.find('\n');
      line_ += bytes.substr(0, std::min(end, longest_ - line_.size()));
      if (end == std::string_view::npos) return;
      bytes.remove_prefix(end + 1);
      take(take_rest());
    }
  }

  /// What has come since the last line feed.
  std::string take_rest() { return std::exchange(line_, {}); }

 private:
  std::size_t longest_;
  std::string line_;
};

}  // namespace grid
