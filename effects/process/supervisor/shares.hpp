#pragma once
// Each share of a turn is a lock on a file. Only a job that holds the gate collects shares, so no
// two can each hold a part of what the other waits for.

#include <map>

#include "effects/runners/job.hpp"

namespace grid {

class Shares {
 public:
  explicit Shares(Turn turn) : turn_(std::move(turn)) {}

  fs::path gate() const { return turn_.file.string() + ".gate"; }
  /// Takes those that are free, and says whether it has enough. Never blocks.
  Result<bool> collect();
  void give_back() { held_.clear(); }

 private:
  Turn turn_;
  std::map<std::size_t, Fd> held_;
};

}  // namespace grid
