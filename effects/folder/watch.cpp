#include "effects/folder/watch.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace grid {
namespace {

constexpr std::uint32_t arrivals = IN_CREATE | IN_MOVED_TO;
constexpr std::uint32_t own_end = IN_DELETE_SELF | IN_MOVE_SELF;
constexpr std::uint32_t watched =
    arrivals | own_end | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVED_FROM | IN_DELETE | IN_ONLYDIR;

/// Editors' swap, lock and backup files are not.
bool may_be_a_cards(std::string_view name) {
  return name.ends_with(".md") && !name.starts_with('.') && !name.starts_with("~$");
}

/// Not `paths_in`: a path takes several times the memory of a name, and every card has a file here.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  return names;
}

}  // namespace

FolderWatch::FolderWatch(fs::path cards)
    : cards_(std::move(cards)), bell_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

std::vector<std::string> FolderWatch::scan() {
  if (!changes_) changes_ = Fd(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  is_whole_ = true;
  add("");
  std::vector<std::string> files;
  for (const std::string& folder : names_in(cards_)) {
    std::error_code missing;
    if (folder.starts_with('.') || !fs::is_directory(cards_ / folder, missing)) continue;
    add(folder);
    for (const std::string& name : names_in(cards_ / folder)) {
      if (may_be_a_cards(name)) files.push_back(folder + "/" + name);
    }
  }
  return files;
}

void FolderWatch::add(const std::string& folder) {
  const int watch = ::inotify_add_watch(changes_.get(), (cards_ / folder).c_str(), watched);
  if (watch >= 0) folders_[watch] = folder;
  if (watch < 0 && (!changes_ || errno == ENOSPC || errno == ENOMEM)) is_whole_ = false;
}

FolderWatch::News FolderWatch::await(std::optional<Duration> patience) {
  std::array<pollfd, 2> sources{{{bell_.get(), POLLIN, 0}, {changes_.get(), POLLIN, 0}}};
  ::poll(sources.data(), sources.size(), patience ? static_cast<int>(patience->count()) : -1);
  eventfd_t rings = 0;
  ::eventfd_read(bell_.get(), &rings);

  News news;
  std::array<char, 16384> buffer;
  for (ssize_t size = 0; (size = ::read(changes_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event;
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      take(event.wd, event.mask, event.len == 0 ? "" : at, news);
      at += event.len;
    }
  }
  return news;
}

void FolderWatch::take(int watch, std::uint32_t what, std::string_view name, News& news) {
  if ((what & (IN_Q_OVERFLOW | own_end)) != 0) news.has_gaps = true;
  const auto folder = folders_.find(watch);
  if (folder == folders_.end()) return;
  if ((what & (IN_IGNORED | own_end)) != 0) {
    ::inotify_rm_watch(changes_.get(), watch);
    folders_.erase(folder);
  } else if (folder->second.empty()) {
    news.has_new_folder |= (what & arrivals) != 0 && !name.starts_with('.');
  } else if (may_be_a_cards(name)) {
    news.files.push_back(folder->second + "/" + std::string(name));
  }
}

void FolderWatch::wake() const {
  ::eventfd_write(bell_.get(), 1);
}

}  // namespace grid
