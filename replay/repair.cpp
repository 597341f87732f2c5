#include "replay/repair.hpp"

#include <fmt/core.h>

#include <map>

#include "events/home.hpp"
#include "events/references.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "replay/audit/soundness.hpp"
#include "replay/recorder.hpp"
#include "store/salvage.hpp"

namespace grid::replay {
namespace {

constexpr std::string_view aside_prefix = "damaged-";

struct Prefix {
  Seq last = 0;
  Time time{};
  Seq highest_seen = 0;
  std::map<std::string, Seq> erased;  // By which event each text was.
};

Result<Prefix> sound_prefix(store::Salvage& salvage) {
  Prefix prefix;
  Record batch_end;  // The last that was read. It counts once nothing speaks against it.
  const auto confirm = [&] {
    prefix.last = batch_end.seq;
    prefix.time = batch_end.time;
  };
  store::Head head;
  while (auto stored = GRID_TRY(salvage.record(head.seq + 1))) {
    prefix.highest_seen = stored->record.seq;
    // The chain cannot tell which of the two was changed.
    if (stored->record.previous != head.hash) return prefix;
    confirm();
    head = {stored->record.seq, store::leaf_hash(stored->bytes)};
    const auto& acknowledged = salvage.acknowledged();
    if (acknowledged && acknowledged->seq == head.seq && *acknowledged != head) return prefix;
    for (const Blob& blob : erased_by(stored->record.event))
      prefix.erased.emplace(blob.id, head.seq);
    if (head.seq == stored->record.batch_last) batch_end = std::move(stored->record);
  }
  confirm();
  return prefix;
}

/// Returns the texts that the records name, and that are lost.
Result<std::vector<Blob>> copy_prefix(store::Salvage& salvage, const Prefix& prefix,
                                      store::Log& log, const Outlet& outlet) {
  constexpr std::size_t bytes_per_write = 4 * limits::mib;
  std::vector<Blob> lost;
  std::set<std::string> met;
  std::vector<std::string> records;
  std::vector<Blobs::Entry> texts;
  std::size_t bytes = 0;
  for (Seq seq = 1; seq <= prefix.last; ++seq) {
    auto stored = GRID_TRY(salvage.record(seq));
    if (!stored) return store::log_damage(fmt::format("event {} can no longer be read", seq));
    for (const auto& [blob, is_quoted] : texts_of(stored->record)) {
      const auto erasure = prefix.erased.find(blob.id);
      if (erasure != prefix.erased.end() && erasure->second <= prefix.last) continue;
      if (!met.insert(blob.id).second) continue;
      if (auto text = salvage.text(blob)) {
        bytes += blob.size;
        texts.push_back(std::move(*text));
      } else {
        lost.push_back(blob);
      }
    }
    bytes += stored->bytes.size();
    records.push_back(std::move(stored->bytes));
    if (bytes < bytes_per_write && seq < prefix.last) continue;
    GRID_TRY(log.append_copies(std::exchange(records, {}), std::exchange(texts, {})));
    GRID_TRY(outlet.progress(seq, prefix.last));
    bytes = 0;
  }
  return lost;
}

Result<> record(Recorder& recorder, const Author& author, CardId card, Action action) {
  Batch batch{.command_id = random_bytes(16),
              .author = author,
              .command = {now(), card, std::move(action)}};
  batch.decision = GRID_TRY(rules::decide(recorder.world(), batch.command, author));
  if (batch.decision.events.empty()) return {};
  GRID_TRY(recorder.stage(std::move(batch)));
  GRID_TRY(recorder.commit());
  return {};
}

/// What is lost may have been a rejection, or a delivery: no card may go on as if it were not.
Result<> stop_cards(Recorder& recorder, const Author& author) {
  const rules::World before = recorder.world();
  for (const rules::Card* card : before.cards_in_memory()) {
    if (recorder.world().card(card->id)->is_active())
      GRID_TRY(record(recorder, author, card->id, Stop{}));
  }
  return {};
}

struct Rebuilt {
  Repair repair;
  rules::World world;
};

Result<Rebuilt> rebuild(store::Salvage& salvage, const fs::path& folder, const Author& author,
                        const Outlet& outlet) {
  const Prefix prefix = GRID_TRY(sound_prefix(salvage));
  const auto log = GRID_TRY(store::Log::create_copy(folder, salvage.workspace_id()));
  const std::vector<Blob> lost_texts = GRID_TRY(copy_prefix(salvage, prefix, *log, outlet));

  const Seq acknowledged =
      std::max(salvage.acknowledged().value_or(store::Head{}).seq, prefix.highest_seen);
  Repair repair{.repaired = true,
                .kept = prefix.last,
                .lost_texts = lost_texts.size(),
                .last_kept = prefix.time};
  if (salvage.acknowledged()) repair.lost_events = acknowledged - prefix.last;

  Recorder recorder(*log, GRID_TRY(recover(*log)));
  GRID_TRY(record(recorder, author, 0, RecordRepair{{prefix.last, acknowledged, lost_texts}}));
  if (repair.lost_events != Seq{0}) GRID_TRY(stop_cards(recorder, author));
  GRID_TRY(audit::verify_log(*log, recorder.world().seq(), outlet));
  return Rebuilt{repair, GRID_TRY(fold(*log))};  // Whole, since it outlives the log.
}

/// The new log is built where the damaged one is to go, and then the two change places.
Result<Repair> repair_in(const fs::path& aside, const fs::path& folder, const Author& author,
                         const SetAside& set_aside, const Outlet& outlet) {
  GRID_TRY(store::make_twin(folder, aside / "scratch/twin"));
  const Result<Seq> whole = audit::verify_folder(aside / "scratch/twin", outlet);
  if (whole) return Repair{.kept = *whole, .lost_events = 0};
  if (whole.error().kind != ErrorKind::damaged) return Failure(whole.error());

  const auto salvage = GRID_TRY(store::Salvage::open(folder, aside / "scratch/tables"));
  Rebuilt rebuilt = GRID_TRY(rebuild(*salvage, aside / "log", author, outlet));
  GRID_TRY(set_aside(rebuilt.world, aside));
  rebuilt.repair.aside = aside / "log";
  return rebuilt.repair;
}

fs::path new_aside(const fs::path& workspace) {
  const std::string day = format_time(now()).substr(0, 10);
  for (int number = 1;; ++number) {
    fs::path aside = workspace / fmt::format("{}{}-{}", aside_prefix, day, number);
    if (!is_there(aside)) return aside;
  }
}

}  // namespace

Result<Repair> repair(const fs::path& folder, const Author& author, const SetAside& set_aside,
                      const Outlet& outlet) {
  const fs::path aside = new_aside(folder.parent_path());
  const Result<Repair> repaired = repair_in(aside, folder, author, set_aside, outlet);
  remove_tree(aside / "scratch");
  if (!repaired) remove_tree(aside / "log");
  remove_file(aside);  // If it is empty.
  return repaired;
}

std::vector<fs::path> left_by_repairs(const fs::path& workspace) {
  std::vector<fs::path> folders = paths_in(workspace);
  std::erase_if(folders, [](const fs::path& folder) {
    return !folder.filename().native().starts_with(aside_prefix);
  });
  return folders;
}

}  // namespace grid::replay
