#pragma once
// Keeps what set-ups made, one entry to a key. It is a cache, and shares no file with any tree.
// Whatever is in it comes and goes by a rename, so that no reader needs a lock.

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "effects/platform/program.hpp"
#include "events/schema/results.hpp"

namespace grid::warm {

/// Thread-safe.
class Store {
 public:
  static constexpr std::uint64_t usual_limit = std::uint64_t{10} << 30;

  /// `cp` is looked for in the system's folders, and then on the PATH of `environment`.
  Store(fs::path folder, const Environment& environment, std::uint64_t most_bytes = usual_limit);

  /// Nothing if it is missing, damaged or banned.
  std::optional<WarmEntry> find(const std::string& key) const;
  /// Puts files into the empty folder that it is given.
  using Fill = std::function<Result<>(const fs::path&)>;
  /// In place of any other entry of that key. `entry.bytes` says how much `fill` will put.
  Result<> keep(const std::string& key, const WarmEntry& entry, const Fill& fill);
  /// A copy of the entry's files, which is the caller's to empty and `discard`. An entry that has
  /// changed since it was kept is dropped instead.
  Result<fs::path> take(const std::string& key, const WarmEntry& entry,
                        const std::stop_token& stop);
  /// Moves it away at once, and removes it later.
  void discard(const fs::path& path);
  /// For `keep`: `paths` in `from` arrive at the same paths in `to`. No link is followed.
  Result<> copy(const fs::path& from, const std::vector<std::string>& paths, const fs::path& to,
                const std::stop_token& stop) const;

  enum class Standing {
    unproven,
    proven,  // Tests that failed with it did no better without.
    banned,  // They did better, so nothing is kept for this key.
  };
  Standing standing_of(const std::string& key) const;
  void prove(const std::string& key) const;
  void ban(const std::string& key);

  /// Removes all that is kept, before it returns.
  void clear();

 private:
  fs::path place_of(const std::string& key) const { return folder_ / "entries" / key; }
  fs::path trash() const { return folder_ / "trash"; }
  Result<fs::path> new_draft();
  Result<> copy_intact(const std::string& key, const WarmEntry& entry, const fs::path& draft,
                       const std::stop_token& stop);
  Result<> make_room(std::uint64_t bytes);
  Result<> make_spare(const std::string& key, const std::stop_token& stop);
  /// Has the trash emptied, and a spare made for `key` if there is one.
  void wake(const std::string& key = {});
  void work(const std::stop_token& stop);

  fs::path folder_;
  std::string search_path_;
  std::uint64_t most_bytes_;
  std::once_flag is_swept_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::set<std::string> wanted_;
  bool has_worker_ = false;
  std::jthread worker_;  // Last, so that it ends first.
};

}  // namespace grid::warm
