#pragma once
// The texts beside a log, read so that one that was lost never passes for one that was erased.

#include <deque>
#include <set>

#include "store/log.hpp"

namespace grid::replay::audit {

class Texts {
 public:
  explicit Texts(const store::Log& log) : log_(log) {}

  /// With its salt before it. Nothing if an event says that it was erased; if it is gone with no
  /// such event, or has been changed, the log is damaged. `seq` is the event that names it.
  Result<std::optional<std::string>> salted(const Blob& blob, Seq seq);

 private:
  Result<bool> was_erased(const Blob& blob);

  const store::Log& log_;
  std::set<std::string> erased_;
  Seq searched_ = 0;  // For erasures, which are looked for only once a text is found missing.
};

/// Counts different texts, in eight bytes for each time that one is added.
class TextCount {
 public:
  void add(std::string_view id) { marks_.push_back(std::hash<std::string_view>{}(id)); }
  std::uint64_t total();

 private:
  std::deque<std::size_t> marks_;
};

}  // namespace grid::replay::audit
