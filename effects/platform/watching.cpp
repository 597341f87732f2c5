#include "effects/platform/watching.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace grid::os {
namespace {

constexpr std::uint32_t arrivals = IN_CREATE | IN_MOVED_TO;
constexpr std::uint32_t own_end = IN_DELETE_SELF | IN_MOVE_SELF;

std::optional<int> add_watch(const Fd& watches, const fs::path& folder, std::uint32_t mask) {
  const int watch = ::inotify_add_watch(watches.get(), folder.c_str(), mask);
  return watch < 0 ? std::nullopt : std::optional(watch);
}

Change::Kind kind_of_change(std::uint32_t mask) {
  using enum Change::Kind;
  if ((mask & IN_Q_OVERFLOW) != 0) return changes_lost;
  if ((mask & own_end) != 0) return folder_gone;
  if ((mask & IN_IGNORED) != 0) return watch_ended;
  if ((mask & IN_ACCESS) != 0) return read;
  return (mask & arrivals) != 0 ? arrived : changed;
}

}  // namespace

Fd open_watches() {
  return Fd(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
}

std::optional<int> watch_next_write(const Fd& watches, const fs::path& folder) {
  return add_watch(watches, folder, IN_MODIFY | IN_ONESHOT);
}

std::optional<int> watch_entries(const Fd& watches, const fs::path& folder) {
  constexpr std::uint32_t changes = IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVED_FROM | IN_DELETE;
  return add_watch(watches, folder, arrivals | own_end | changes | IN_ONLYDIR);
}

std::optional<int> watch_opening(const Fd& watches, const fs::path& folder) {
  return add_watch(watches, folder, IN_OPEN | IN_ACCESS | IN_ONLYDIR | IN_DONT_FOLLOW);
}

void end_watch(const Fd& watches, int watch) {
  ::inotify_rm_watch(watches.get(), watch);
}

std::vector<Change> read_changes(const Fd& watches) {
  std::vector<Change> changes;
  std::array<char, 16384> buffer;
  for (ssize_t size = 0; (size = ::read(watches.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event{};
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      changes.push_back({kind_of_change(event.mask), event.wd, event.len == 0 ? "" : at});
      at += event.len;
    }
  }
  return changes;
}

}  // namespace grid::os
