#include "replay/audit/soundness.hpp"

#include <fmt/core.h>

#include "events/references.hpp"
#include "replay/audit/texts.hpp"
#include "store/merkle.hpp"
#include "store/upkeep.hpp"

namespace grid::replay::audit {
namespace {

class Inspection {
 public:
  explicit Inspection(const store::Log& log) : texts_(log) {}

  Result<> take(const Record& record, std::string_view stored) {
    GRID_TRY(check_place(record));
    for (const Reference& text : texts_of(record)) {
      if (!batch_.checked_texts.insert(text.blob.id).second) continue;
      const bool is_present = GRID_TRY(texts_.salted(text.blob, record.seq)).has_value();
      (is_present ? present_ : erased_).add(text.blob.id);
    }
    tree_.add(store::leaf_hash(stored));
    return {};
  }

  Result<Verified> finish() {
    if (tree_.size() < batch_.last) {
      return store::log_damage(fmt::format("event {} is missing", tree_.size() + 1));
    }
    return Verified{.events = tree_.size(),
                    .texts = present_.total(),
                    .erased = erased_.total(),
                    .size = tree_.size(),
                    .root = tree_.root()};
  }

 private:
  struct Batch {
    Seq first = 0;
    Seq last = 0;
    Time time{};
    std::string command_id;
    std::set<std::string> checked_texts;  // Its command and its events name the same ones.
  };

  Result<> check_place(const Record& record) {
    if (record.time < batch_.time) {
      return store::log_damage(fmt::format("event {} is older than the one before", record.seq));
    }
    if (record.seq > batch_.last) {
      batch_ = {record.seq, record.batch_last, record.time, record.command_id};
    }
    if (record.batch_first != batch_.first || record.batch_last != batch_.last ||
        record.seq > batch_.last || record.command_id != batch_.command_id) {
      return store::log_damage(fmt::format("event {} does not fit into its batch", record.seq));
    }
    return {};
  }

  Texts texts_;
  store::Tree tree_;
  Batch batch_;
  TextCount present_;
  TextCount erased_;
};

}  // namespace

Result<Verified> verify_log(const store::Log& log, Seq last, const Outlet& outlet) {
  Inspection inspection(log);
  const auto take = [&](const Record& record, std::string_view stored) -> Result<> {
    GRID_TRY(inspection.take(record, stored));
    return outlet.progress(record.seq, last);
  };
  GRID_TRY(log.scan_up_to(0, last, take, store::Detail::whole));
  return inspection.finish();
}

Result<Seq> verify_folder(const fs::path& folder, const Outlet& outlet) {
  const auto log = GRID_TRY(store::Log::open(folder));
  const Seq last = GRID_TRY(store::read_head(folder / "head")).value_or(store::Head{}).seq;
  GRID_TRY(store::check_tables(*log));
  GRID_TRY(verify_log(*log, last, outlet));
  return last;
}

}  // namespace grid::replay::audit
