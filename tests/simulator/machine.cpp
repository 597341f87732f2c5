#include "tests/simulator/machine.hpp"

#include <rocksdb/db.h>

namespace grid::test {

Result<> Machine::reopen(std::optional<std::uint64_t> power_loss) {
  await_background();
  if (power_loss) {
    disk.lose_power(*power_loss);
  } else {
    disk.kill();
  }
  log_.reset();
  if (ailment_ == Ailment::dying) ailment_ = Ailment::none;
  log_ = GRID_TRY(store::Log::open("/log", disk.env()));
  return {};
}

void Machine::suffer(Ailment ailment, std::uint64_t changes) {
  await_background();
  ailment_ = ailment;
  disk.fail_syncs(ailment == Ailment::failing_syncs);
  disk.fill(ailment == Ailment::full);
  if (ailment == Ailment::dying) disk.die_after(changes);
}

void Machine::await_background() const {
  if (!log_) return;
  const auto db = log_->database(store::Log::Use::read);
  if (db && (*db)->PauseBackgroundWork().ok())
    (*db)->ContinueBackgroundWork().PermitUncheckedError();
}

}  // namespace grid::test
