#include "effects/folder/card_folder.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/folder/backlog.hpp"
#include "effects/folder/mirror.hpp"
#include "effects/folder/watch.hpp"
#include "effects/platform/memory.hpp"
#include "events/support/catching.hpp"
#include "rules/queries/cards.hpp"

namespace grid {
namespace {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

/// The steps of one save follow each other more closely than this.
constexpr Duration quiet_time{40};
/// A file that is missing or empty for this long is not being saved.
constexpr Duration save_time{400};
constexpr Duration pause_after_fault{2000};
/// Of each kind of work, in one round.
constexpr std::size_t most_per_round = 16;

/// Things to do, each at its time.
template <class Thing>
class Agenda {
 public:
  void put_off(const Thing& thing, Duration delay) {
    if (auto earlier = times_.extract(thing)) by_time_.erase(earlier.mapped());
    add(thing, delay);
  }

  /// Unless it has a time already.
  void add(const Thing& thing, Duration delay) {
    if (!times_.contains(thing)) times_[thing] = by_time_.emplace(Clock::now() + delay, thing);
  }

  /// A round's worth. The latest come first, so that an edit does not wait behind a heap of files.
  std::vector<Thing> take_due() {
    std::vector<Thing> due;
    const Instant now = Clock::now();
    for (auto entry = by_time_.upper_bound(now);
         entry != by_time_.begin() && due.size() < most_per_round;) {
      due.push_back((--entry)->second);
      times_.erase(entry->second);
      entry = by_time_.erase(entry);
    }
    return due;
  }

  Instant first() const { return by_time_.empty() ? Instant::max() : by_time_.begin()->first; }

 private:
  std::multimap<Instant, Thing> by_time_;
  std::map<Thing, typename std::multimap<Instant, Thing>::iterator> times_;
};

enum class Scan { for_new_files, of_every_card };

}  // namespace

class CardFolder::Keeper {
 public:
  explicit Keeper(const fs::path& cards) : cards_(cards), watch_(cards) {
    scans_.add(Scan::for_new_files, {});
  }

  /// Has the card's file compared with the card. Card 0 stands for the projects' folders. Returns
  /// whether that may call for a round. Thread-safe.
  bool show(CardId card) { return shown_.add(card, Clock::now()); }

  Next run_round(CardLog& log) {
    const FolderWatch::News news = watch_.take_news();
    for (const std::string& file : news.files) files_.put_off(file, quiet_time);
    if (news.has_new_folder) scans_.add(Scan::for_new_files, {});
    if (news.has_gaps) scans_.add(Scan::of_every_card, save_time);
    if (delay() == Duration{}) {
      // The cards come first, so that the world is at least as new as their changes.
      const std::vector<CardId> shown = shown_.take(most_per_round, Clock::now());
      Mirror mirror{cards_, log, log.look().for_browsing()};
      work(mirror, shown);
    }
    return {delay(), watch_.waiter()};
  }

 private:
  Delay delay() const {
    if (unswept_ > 0) return Duration{};
    const Instant first =
        std::min({shown_.first(), files_.first(), awaited_.first(), scans_.first()});
    if (first == Instant::max()) return std::nullopt;
    return std::max(std::chrono::ceil<Duration>(first - Clock::now()), Duration{});
  }

  void work(Mirror& mirror, const std::vector<CardId>& shown) {
    if (contains(shown, CardId{0})) {
      scans_.add(Scan::for_new_files, {});
      unswept_ = mirror.world.last_card();
    }
    for (const Scan kind : scans_.take_due()) {
      complain_if_thrown([&] { scan(mirror, kind); });
      os::release_free_memory();  // Or the heap would keep the room that all the files' names took.
    }
    for (const std::string& file : files_.take_due()) examine(mirror, file);
    for (const CardId card : awaited_.take_due()) reflect(mirror, card, /*has_waited=*/true);
    for (const CardId card : shown) {
      if (card != 0) reflect(mirror, card, /*has_waited=*/false);
    }
    if (shown.empty()) sweep_archived(mirror);
  }

  /// A round's worth. Nobody shows these cards, of which there may be very many.
  void sweep_archived(Mirror& mirror) {
    for (std::size_t swept = 0; swept < most_per_round && unswept_ > 0; --unswept_) {
      if (mirror.world.is_in_memory(unswept_)) continue;
      reflect(mirror, unswept_, /*has_waited=*/false);
      ++swept;
    }
  }

  void scan(const Mirror& mirror, Scan kind) {
    const rules::World& world = mirror.world;
    make_folder(cards_);
    for (const rules::ProjectEntry& project : world.workspace().current_projects())
      make_folder(cards_ / project.name);
    const std::vector<std::string> found = watch_.scan();
    std::set<std::string_view> unknown(found.begin(), found.end());
    world.each_label([&](const rules::Label& card) {
      if (!card.is_deleted) unknown.erase(rules::file_of(world, card));
      if (kind == Scan::of_every_card && world.is_in_memory(card.id)) show(card.id);
    });
    if (kind == Scan::of_every_card && unswept_ == 0) unswept_ = world.last_card();
    for (const std::string_view file : unknown) {
      // Those of a project that has a new name are about to follow their cards.
      if (world.workspace().project_named(file.substr(0, file.find('/'))) != nullptr)
        files_.add(std::string(file), quiet_time);
    }
    if (watch_.is_whole()) return;
    report("the folder of cards",
           "the system has no watches left, so edits are looked for every 2 seconds; raise the "
           "limits in /proc/sys/fs/inotify");
    scans_.add(Scan::of_every_card, pause_after_fault);
  }

  void examine(Mirror& mirror, const std::string& file) {
    const Result<CardId> card = catching([&] {
      const CardId owner = mirror.owner_of(file);
      return owner != 0 ? owner : mirror.adopt(file);
    });
    if (card && *card != 0) reflect(mirror, *card, /*has_waited=*/false);
    if (card) return;
    report(file, card.error().message);
    if (card.error().kind == ErrorKind::storage) files_.add(file, pause_after_fault);
  }

  void reflect(Mirror& mirror, CardId card, bool has_waited) {
    const Result<Mirror::Next> next = catching([&] { return mirror.reflect(card, has_waited); });
    if (next == Mirror::Next::await_save) awaited_.put_off(card, save_time);
    if (next == Mirror::Next::again) show(card);
    if (next) return;
    report(fmt::format("card {}", card), next.error().message);
    // Any other fault lasts until someone changes the card or its file.
    if (next.error().kind == ErrorKind::storage) awaited_.add(card, pause_after_fault);
  }

  /// Once, however often it is met in a row.
  void report(const std::string& subject, const std::string& fault) {
    if (faults_[subject] != fault) complain(fmt::format("{}: {}", subject, fault));
    faults_[subject] = fault;
  }

  const fs::path cards_;
  FolderWatch watch_;
  Backlog shown_;
  Agenda<std::string> files_;
  Agenda<CardId> awaited_;
  Agenda<Scan> scans_;
  std::map<std::string, std::string> faults_;
  CardId unswept_ = 0;  // The files of archived cards up to this one are still to be looked at.
};

CardFolder::CardFolder(const fs::path& cards) : keeper_(std::make_unique<Keeper>(cards)) {}

CardFolder::~CardFolder() = default;

Projection::Delay CardFolder::begin(const rules::World& world) {
  for (const rules::Card* card : world.cards_in_memory()) keeper_->show(card->id);
  keeper_->show(0);  // With that come the files of archived cards.
  return Duration{};
}

Projection::Delay CardFolder::hear(const rules::World& world, const std::vector<Record>& records) {
  bool is_due = false;
  for (const Record& record : records) {
    if (is_one_of<ProjectRenamed, ProjectRemoved>(record.event)) is_due |= begin(world).has_value();
    if (record.event.is<ProjectRegistered>()) is_due |= keeper_->show(0);
    if (record.card != 0 && world.card(record.card)->file_seq == record.seq)
      is_due |= keeper_->show(record.card);
  }
  return is_due ? Duration{} : Delay();
}

Projection::Next CardFolder::work() {
  return keeper_->run_round(*log_);
}

}  // namespace grid
