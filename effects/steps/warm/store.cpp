// entries/KEY/ holds the `record`, the files as they were `kept`, and perhaps a `spare` copy of
// them. Copies are made in drafts/.

#include "effects/steps/warm/store.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "effects/platform/paths.hpp"
#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "effects/steps/warm/walk.hpp"
#include "events/home.hpp"
#include "events/schema/results.codec.hpp"
#include "events/support/catching.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid::warm {
namespace {

constexpr const char* manifest_name = "manifest";
constexpr std::size_t most_entries = 64;
constexpr std::uint64_t copies_of_an_entry = 2;

std::string random_name() {
  return hex(random_bytes(12));
}

Paths contents_of(const fs::path& copy) {
  Paths names = names_in(copy);
  std::erase(names, manifest_name);
  return names;
}

/// Nobody can write to a file without changing the time of its status.
Result<std::string> manifest_of(const fs::path& copy, const WarmEntry& entry) {
  std::string listing;
  GRID_TRY(walk(copy, contents_of(copy), [&](const std::string& path, const struct stat& status) {
    const std::array<std::int64_t, 4> facts{status.st_mode, status.st_size, status.st_ctim.tv_sec,
                                            status.st_ctim.tv_nsec};
    listing.append(path).push_back('\0');
    listing.append(reinterpret_cast<const char*>(facts.data()), sizeof facts);
    return Onward::enter;
  }));
  return sha256({entry.id, listing});
}

Result<> seal(const fs::path& copy, const WarmEntry& entry) {
  return replace_file(copy / manifest_name, GRID_TRY(manifest_of(copy, entry)));
}

bool is_intact(const fs::path& copy, const WarmEntry& entry) {
  const Result<std::string> sealed = read_file(copy / manifest_name);
  return sealed && manifest_of(copy, entry).value_or("") == *sealed;
}

std::optional<WarmEntry> read_entry(const fs::path& place) {
  constexpr std::size_t digest_size = 32;
  const std::string bytes = read_file(place / "record").value_or("");
  if (bytes.size() <= digest_size) return std::nullopt;
  const std::string_view message = std::string_view(bytes).substr(digest_size);
  if (!bytes.starts_with(sha256({message}))) return std::nullopt;
  return decode<WarmEntry>(message);
}

Result<> write_entry(const fs::path& place, const WarmEntry& entry) {
  const std::string message = encode(entry);
  return replace_file(place / "record", sha256({message}) + message);
}

Result<> run_until_stopped(const Program& program, const std::stop_token& stop) {
  const Fd null = GRID_TRY(open_file("/dev/null", O_RDWR));
  const pid_t child = GRID_TRY(start_child(program, null.get(), null.get(), null.get()));
  const os::Process process = os::status_of(child).value_or(os::ProcessStatus{}).process;
  const std::stop_callback killer(stop, [&] { os::send_signal(process, SIGKILL); });
  if (reap(child) == 0) return {};
  return failed("not_copied", "cannot copy from " + program.folder.string());
}

struct Held {
  fs::file_time_type used;
  fs::path place;
  std::uint64_t bytes = 0;
};

/// Those that were used longest ago come last.
std::vector<Held> all_held_in(const fs::path& entries) {
  std::vector<Held> all;
  for (const fs::path& place : paths_in(entries)) {
    std::error_code gone;
    const std::uint64_t bytes = read_entry(place).value_or(WarmEntry{}).bytes;
    all.push_back({fs::last_write_time(place, gone), place, copies_of_an_entry * bytes});
  }
  std::sort(all.begin(), all.end(), [](const Held& a, const Held& b) { return a.used > b.used; });
  return all;
}

}  // namespace

Store::Store(fs::path folder, const Environment& environment, std::uint64_t most_bytes)
    : folder_(std::move(folder)),
      search_path_("/usr/bin:/bin:" + value_of(environment, "PATH")),
      most_bytes_(most_bytes) {}

std::optional<WarmEntry> Store::find(const std::string& key) const {
  std::error_code missing;
  fs::last_write_time(place_of(key), fs::file_time_type::clock::now(), missing);
  return standing_of(key) == Standing::banned ? std::nullopt : read_entry(place_of(key));
}

Result<> Store::keep(const std::string& key, const WarmEntry& entry, const Fill& fill) {
  if (standing_of(key) == Standing::banned) return {};
  const fs::path draft = GRID_TRY(new_draft());
  Result<> kept = [&]() -> Result<> {
    discard(place_of(key));
    GRID_TRY(make_room(copies_of_an_entry * entry.bytes));
    GRID_TRY(make_folder(draft / "kept"));
    GRID_TRY(fill(draft / "kept"));
    GRID_TRY(seal(draft / "kept", entry));
    GRID_TRY(write_entry(draft, entry));
    GRID_TRY(make_folder(place_of(key).parent_path()));
    os::rename_unless_taken(draft, place_of(key));  // Another card's is as good.
    return make_room(0);                            // Others may have come meanwhile.
  }();
  discard(draft);
  wake(key);
  return kept;
}

Result<fs::path> Store::take(const std::string& key, const WarmEntry& entry,
                             const std::stop_token& stop) {
  const fs::path spare = GRID_TRY(new_draft());
  std::error_code is_missing;
  fs::rename(place_of(key) / "spare", spare, is_missing);
  if (!is_missing && is_intact(spare, entry)) {
    wake(key);
    return spare;
  }
  discard(spare);
  const fs::path draft = GRID_TRY(new_draft());
  if (const Result<> copied = copy_intact(key, entry, draft, stop); !copied) {
    discard(draft);
    return Failure(copied.error());
  }
  wake(key);
  return draft;
}

void Store::discard(const fs::path& path) {
  if (!is_there(path)) return;
  std::error_code error;
  if (make_folder(trash())) fs::rename(path, trash() / random_name(), error);
  if (error || is_disk_full(folder_)) remove_tree(path);
  wake();
}

Result<> Store::copy(const fs::path& from, const Paths& paths, const fs::path& to,
                     const std::stop_token& stop) const {
  constexpr std::size_t most_arguments = 400;
  GRID_TRY(make_folder(to));
  for (std::size_t next = 0; next < paths.size();) {
    Program program{.argv = {"cp", "-a", "--reflink=auto", "--parents", "-t", to, "--"},
                    .folder = from,
                    .environment = {{"PATH", search_path_}}};
    while (next < paths.size() && program.argv.size() < most_arguments)
      program.argv.push_back(paths[next++]);
    GRID_TRY(run_until_stopped(program, stop));
  }
  return {};
}

Store::Standing Store::standing_of(const std::string& key) const {
  if (is_there(place_of(key) / "banned")) return Standing::banned;
  return is_there(place_of(key) / "proven") ? Standing::proven : Standing::unproven;
}

void Store::prove(const std::string& key) const {
  std::ignore = replace_file(place_of(key) / "proven", "");
}

void Store::ban(const std::string& key) {
  discard(place_of(key));
  if (make_folder(place_of(key))) std::ignore = replace_file(place_of(key) / "banned", "");
}

void Store::clear() {
  remove_tree(folder_ / "entries");
  remove_tree(trash());
}

Result<fs::path> Store::new_draft() {
  std::call_once(is_swept_, [&] { discard(folder_ / "drafts"); });  // An earlier daemon's.
  const fs::path draft = folder_ / "drafts" / random_name();
  GRID_TRY(make_folder(draft));
  return draft;
}

/// Looks afterwards, so that a change during the copy is seen too.
Result<> Store::copy_intact(const std::string& key, const WarmEntry& entry, const fs::path& draft,
                            const std::stop_token& stop) {
  const fs::path kept = place_of(key) / "kept";
  Result<> copied = copy(kept, contents_of(kept), draft, stop);
  if (stop.stop_requested()) return failed("cancelled", "");
  if (is_intact(kept, entry)) return copied;
  if (const auto latest = read_entry(place_of(key)); latest && latest->id == entry.id)
    discard(place_of(key));
  return failed("spoiled", kept.string() + " has changed since it was kept");
}

Result<> Store::make_room(std::uint64_t bytes) {
  const std::vector<Held> all = all_held_in(folder_ / "entries");
  std::error_code unknown;
  std::uint64_t without_store = fs::space(folder_, unknown).available;
  if (unknown) without_store = 0;
  for (const Held& held : all) without_store += held.bytes;
  const std::uint64_t limit = std::min(most_bytes_, without_store / 4);
  if (bytes > limit) return failed("too_large", "it is larger than the store may be");
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    bytes += all[rank].bytes;
    if (bytes > limit || rank >= most_entries) discard(all[rank].place);
  }
  return {};
}

Result<> Store::make_spare(const std::string& key, const std::stop_token& stop) {
  const std::optional<WarmEntry> entry = read_entry(place_of(key));
  if (!entry || is_there(place_of(key) / "spare")) return {};
  const fs::path draft = GRID_TRY(new_draft());
  Result<> made =
      copy_intact(key, *entry, draft, stop).and_then([&] { return seal(draft, *entry); });
  if (made) os::rename_unless_taken(draft, place_of(key) / "spare");
  discard(draft);
  return made;
}

void Store::wake(const std::string& key) {
  const std::lock_guard lock(mutex_);
  wanted_.insert(key);
  if (!has_worker_) worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  has_worker_ = true;
  woken_.notify_one();
}

void Store::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [&] { return !wanted_.empty(); }) && !stop.stop_requested()) {
    const std::set<std::string> keys = std::exchange(wanted_, {});
    lock.unlock();
    complain_if_thrown([&] {
      for (const fs::path& path : paths_in(trash())) remove_tree(path);
      for (const std::string& key : keys) {
        if (!key.empty()) std::ignore = make_spare(key, stop);  // Without one, `take` copies.
      }
    });
    lock.lock();
  }
}

}  // namespace grid::warm
