// The process dies at each change that it makes to the disk, and then the power goes.

#include <algorithm>
#include <functional>
#include <map>

#include "replay/check.hpp"
#include "replay/recorder.hpp"
#include "store/snapshots.hpp"
#include "store/upkeep.hpp"
#include "tests/faults/disk.hpp"
#include "tests/support/check.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {
namespace {

constexpr const char* folder = "/workspace/log";
constexpr Seq snapshot_interval = 4;

/// A daemon's use of its log, with a tally of all that it has promised.
class Daemon {
 public:
  Result<> start() {
    stop();
    log_ = GRID_TRY(store::Log::open(folder, disk.env()));
    recorder_.emplace(*log_, GRID_TRY(replay::recover(*log_, snapshot_interval)));
    return {};
  }

  void stop() {
    recorder_.reset();
    log_.reset();
  }

  Result<> set_up() {
    GRID_TRY(start());
    GRID_TRY(submit(ConfigureWorkspace{workspace_settings()}));
    GRID_TRY(submit(RegisterProject{"/shop", "shop"}));
    return submit(ConfigureProject{1, project_settings()});
  }

  /// A batch of several events. Returns its text.
  Result<Blob> file_card(std::size_t bytes = 100) {
    Blobs blobs;
    const std::string text(bytes, 'x');
    const Blob blob = blobs.add(text);
    texts_[blob.id] = text;
    GRID_TRY(
        submit(FileCard{.project = 1, .title = "A card", .text = {blob}, .start = true}, blobs));
    return blob;
  }

  /// Purging also flushes and compacts.
  Result<> erase(const Blob& text) {
    GRID_TRY(submit(Redact{{.blobs = {text}}}));
    return store::purge_erased_texts(*log_);
  }

  void rest() {
    log_->rest();
    BOOST_TEST_REQUIRE(log_->rest());
  }

  /// The second append meets it while the log tries to get over the first.
  void meet(void (FaultyDisk::*fault)(bool)) {
    (disk.*fault)(true);
    for (int attempt = 0; attempt < 2; ++attempt) {
      BOOST_TEST_REQUIRE(error_of(file_card()).kind == ErrorKind::storage);
    }
    (disk.*fault)(false);
  }

  /// Ends at the first failure.
  Result<> work() {
    GRID_TRY(set_up());
    const Blob secret = GRID_TRY(file_card());
    GRID_TRY(file_card(70'000));  // Spans three blocks of the write-ahead log.
    GRID_TRY(erase(secret));
    GRID_TRY(file_card());
    rest();
    GRID_TRY(file_card());
    GRID_TRY(store::drop_snapshots(*log_));
    meet(&FaultyDisk::fill);
    GRID_TRY(file_card());
    meet(&FaultyDisk::fail_syncs);
    GRID_TRY(file_card());
    GRID_TRY(start());
    GRID_TRY(file_card());
    return {};
  }

  /// Starts again, and fails if a promise is broken. What it finds counts as promised from then on.
  Result<> recover() {
    GRID_TRY(start());
    std::vector<Record> found;
    GRID_TRY(log_->scan(0, [&](const Record& record) {
      found.push_back(record);
      return true;
    }));
    GRID_TRY(compare(found));
    GRID_TRY(check_texts(found));
    const CheckResult refolded = GRID_TRY(replay::check(*log_, recorder_->world(), 0, {}, {}));
    if (refolded.divergence) return failed("diverged", refolded.divergence->message);
    acknowledged_ = std::move(found);
    return {};
  }

  Result<> submit(const Action& action, const Blobs& blobs = {}) {
    const Command command{noon, 0, action};
    GRID_TRY(recorder_->stage({.command_id = std::to_string(++commands_),
                               .author = person(),
                               .command = command,
                               .decision = must(decide(recorder_->world(), command, person())),
                               .blobs = blobs}));
    for (Record& record : GRID_TRY(recorder_->commit())) acknowledged_.push_back(std::move(record));
    return {};
  }

  std::size_t events() const { return acknowledged_.size(); }

  FaultyDisk disk;

 private:
  Result<> compare(const std::vector<Record>& found) const {
    if (found.size() < events()) return failed("events_lost", "acknowledged events are gone");
    if (!std::equal(acknowledged_.begin(), acknowledged_.end(), found.begin())) {
      return failed("events_changed", "acknowledged events are not as they were");
    }
    if (!found.empty() && found.back().seq != found.back().batch_last) {
      return failed("half_a_batch", "the log ends within a batch");
    }
    for (const Record& record : found) {
      const auto first = GRID_TRY(log_->find_command(record.command_id));
      if (!first || first->seq != record.batch_first) {
        return failed("command_forgotten", "a command would be accepted a second time");
      }
    }
    return {};
  }

  /// A text is stored just if a record names it and none has erased it.
  Result<> check_texts(const std::vector<Record>& found) const {
    std::map<std::string, std::string> wanted;
    for (const Record& record : found) {
      if (const auto* filed = record.event.as<CardFiled>()) {
        wanted[filed->text.file.id] = texts_.at(filed->text.file.id);
      } else if (const auto* redacted = record.event.as<TextRedacted>()) {
        wanted.erase(redacted->blobs.at(0).id);
      }
    }
    std::map<std::string, std::string> stored;
    for (const Blob& blob : GRID_TRY(store::stored_texts(*log_))) {
      stored[blob.id] = GRID_TRY(log_->text(blob)).value_or("");
    }
    return stored == wanted ? Result<>{} : failed("texts_differ", "a text is lost, or is back");
  }

  std::unique_ptr<store::Log> log_;
  std::optional<replay::Recorder> recorder_;
  std::size_t commands_ = 0;
  std::vector<Record> acknowledged_;
  std::map<std::string, std::string> texts_;
};

/// `befall` is what follows the death. Returns at how many changes it was tried.
std::uint64_t die_at_every_change(const std::function<void(Daemon&, std::uint64_t)>& befall) {
  for (std::uint64_t changes = 0;; ++changes) {
    BOOST_TEST_INFO_SCOPE("dead after " << changes << " changes");
    Daemon daemon;
    daemon.disk.die_after(changes);
    const Result<> worked = daemon.work();
    const bool has_died = daemon.disk.has_died();
    if (!has_died) must(worked);
    befall(daemon, changes);
    must(daemon.recover());
    if (!has_died) return changes;
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(power_loss)

BOOST_AUTO_TEST_CASE(all_that_was_acknowledged_is_synced) {
  const std::uint64_t changes =
      die_at_every_change([](Daemon& daemon, std::uint64_t) { daemon.disk.lose_power(); });
  BOOST_TEST_MESSAGE("the power was cut at each of " << changes << " changes");
  BOOST_TEST(changes > 100U);
}

BOOST_AUTO_TEST_CASE(torn_writes_and_an_old_head_file_do_no_harm) {
  die_at_every_change([](Daemon& daemon, std::uint64_t seed) { daemon.disk.lose_power(seed + 1); });
}

// A killed process leaves its unsynced writes for the next one to read, which then acts on them.
BOOST_AUTO_TEST_CASE(what_a_daemon_finds_after_a_kill_outlasts_a_later_cut) {
  die_at_every_change([](Daemon& daemon, std::uint64_t seed) {
    daemon.disk.kill();
    must(daemon.recover());
    if (seed % 2 == 0) must(daemon.submit(RegisterProject{"/other", "other"}));
    daemon.disk.lose_power();
  });
}

BOOST_AUTO_TEST_CASE(a_disk_that_does_not_sync_is_found_out) {
  Daemon daemon;
  must(daemon.set_up());
  daemon.disk.ignore_syncs(true);
  must(daemon.file_card());
  daemon.disk.lose_power();
  BOOST_TEST(error_of(daemon.recover()).code == "events_lost");
}

BOOST_AUTO_TEST_CASE(the_next_append_takes_the_place_of_one_that_the_disk_refused) {
  for (const auto fault : {&FaultyDisk::fill, &FaultyDisk::fail_syncs}) {
    Daemon daemon;
    must(daemon.set_up());
    daemon.meet(fault);

    must(daemon.submit(RegisterProject{"/other", "other"}));
    const std::size_t acknowledged = daemon.events();
    daemon.disk.kill();
    must(daemon.recover());
    BOOST_TEST(daemon.events() == acknowledged);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
