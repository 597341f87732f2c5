#pragma once

#include "store/log.hpp"
#include "tests/faults/disk.hpp"

namespace grid::test {

/// The real log on a disk that fails. RocksDB's own threads are not the seed's to order, so each
/// fault waits until they have nothing to do.
class Machine {
 public:
  enum class Ailment { none, failing_syncs, full, dying };

  /// Ends the process, and opens the log in a new one. With a seed, the power is lost in between.
  Result<> reopen(std::optional<std::uint64_t> power_loss = {});
  /// A dying disk takes that many more changes.
  void suffer(Ailment ailment, std::uint64_t changes = 0);

  Ailment ailment() const { return ailment_; }
  store::Log& log() { return *log_; }

  FaultyDisk disk;

 private:
  void await_background() const;

  Ailment ailment_ = Ailment::none;
  std::unique_ptr<store::Log> log_;
};

}  // namespace grid::test
