#include "effects/steps/check/result_cache.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <thread>

#include "events/schema/results.codec.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"

namespace grid {
namespace {

constexpr std::size_t digest_bytes = 32;
constexpr std::size_t most_files = 4000;
constexpr std::uintmax_t most_bytes = 256 * limits::mib;

void prune(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::path& file : paths_in(folder))
    files.emplace_back(fs::last_write_time(file, ignored), file);
  std::sort(files.rbegin(), files.rend());
  std::uintmax_t bytes = 0;
  for (std::size_t rank = 0; rank < files.size(); ++rank) {
    const std::uintmax_t size = fs::file_size(files[rank].second, ignored);
    if (!ignored) bytes += size;
    if (rank >= most_files || bytes > most_bytes) fs::remove(files[rank].second, ignored);
  }
}

}  // namespace

std::optional<TrialResult> read_result(const fs::path& file) {
  const std::string bytes = read_file(file).value_or("");
  if (bytes.size() <= digest_bytes) return std::nullopt;
  // Zeros, as a power cut may leave, would decode as a pass.
  const std::string_view message = std::string_view(bytes).substr(digest_bytes);
  if (!bytes.starts_with(sha256({message}))) return std::nullopt;
  return decode<TrialResult>(message);
}

Result<> write_result(const fs::path& file, const TrialResult& result, Durability durability) {
  const std::string message = encode(result);
  GRID_TRY(make_folder(file.parent_path()));
  return replace_file(file, sha256({message}) + message, durability);
}

std::optional<TrialResult> ResultCache::find(const std::string& key) const {
  std::error_code missing;
  fs::last_write_time(folder_ / key, fs::file_time_type::clock::now(), missing);
  return read_result(folder_ / key);
}

void ResultCache::keep(const std::string& key, const TrialResult& result) const {
  std::ignore = write_result(folder_ / key, result, Durability::cached);
  prune(folder_);
}

std::optional<rules::Pace> ResultCache::pace(const std::string& key) const {
  const std::optional<TrialResult> known = find(key);
  return known ? std::optional(rules::pace_of(*known)) : std::nullopt;
}

void ResultCache::learn_pace(const std::string& key, const rules::Pace& latest) const {
  const rules::Pace next = rules::next_pace(pace(key), latest);
  std::ignore =
      write_result(folder_ / key, {.took = next.took, .cpu = next.cpu, .memory = next.memory},
                   Durability::cached);
}

Result<Fd> ResultCache::claim(const std::string& key, const std::stop_token& stop) const {
  GRID_TRY(make_folder(folder_));
  Fd lock = GRID_TRY(open_file(folder_ / (key + ".lock"), O_RDWR | O_CREAT));
  while (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return system_failure("lock " + folder_.string());
    if (stop.stop_requested()) return failed("cancelled", "");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return lock;
}

}  // namespace grid
