#include "effects/folder/watch.hpp"

#include <poll.h>

namespace grid {
namespace {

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

std::vector<std::string> FolderWatch::scan() {
  if (!changes_) changes_ = os::open_watches();
  is_whole_ = true;
  add("");
  std::vector<std::string> files;
  for (const std::string& folder : names_in(cards_)) {
    if (folder.starts_with('.') || !is_folder(cards_ / folder)) continue;
    add(folder);
    for (const std::string& name : names_in(cards_ / folder)) {
      if (may_be_a_cards(name)) files.push_back(folder + "/" + name);
    }
  }
  return files;
}

void FolderWatch::add(const std::string& folder) {
  const std::optional<int> watch = os::watch_entries(changes_, cards_ / folder);
  if (watch) folders_[*watch] = folder;
  if (!watch && (!changes_ || errno == ENOSPC || errno == ENOMEM)) is_whole_ = false;
}

std::function<void()> FolderWatch::waiter() const {
  if (!changes_) return {};
  return [descriptor = changes_.get()] {
    pollfd wanted{.fd = descriptor, .events = POLLIN};
    ::poll(&wanted, 1, -1);
  };
}

FolderWatch::News FolderWatch::take_news() {
  using enum os::Change::Kind;
  News news;
  for (const os::Change& change : os::read_changes(changes_)) {
    if (change.kind == changes_lost || change.kind == folder_gone) news.has_gaps = true;
    const auto folder = folders_.find(change.watch);
    if (folder == folders_.end()) continue;
    if (change.kind == watch_ended || change.kind == folder_gone) {
      os::end_watch(changes_, change.watch);
      folders_.erase(folder);
    } else if (folder->second.empty()) {
      news.has_new_folder |= change.kind == arrived && !change.name.starts_with('.');
    } else if (may_be_a_cards(change.name)) {
      news.files.push_back(folder->second + "/" + change.name);
    }
  }
  return news;
}

}  // namespace grid
