#include "tests/faults/volume.hpp"

#include <random>
#include <utility>

namespace grid::test {
namespace {

std::string folder_of(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

/// How much of what was not synced reaches the disk.
class Luck {
 public:
  explicit Luck(std::uint64_t seed) : has_none_(seed == 0), random_(seed) {}

  std::size_t part_of(std::size_t whole) {
    if (has_none_) return 0;
    const bool keeps_all = random_() % 4 == 0;
    return keeps_all ? whole : random_() % (whole + 1);
  }

 private:
  bool has_none_;
  std::mt19937_64 random_;
};

void lose_unsynced(Node& file, Luck& luck) {
  const std::size_t version = luck.part_of(file.overwritten.size());
  if (version < file.overwritten.size()) file.bytes = file.overwritten[version];
  file.bytes.resize(file.synced_size + luck.part_of(file.bytes.size() - file.synced_size));
  file.sync();
}

}  // namespace

void Node::sync() {
  synced_size = bytes.size();
  overwritten.clear();
}

std::shared_ptr<Node> Volume::find(const std::string& path) const {
  const auto found = names_.find(path);
  return found == names_.end() ? nullptr : found->second;
}

std::vector<std::string> Volume::names_in(const std::string& folder) const {
  std::vector<std::string> found;
  for (const auto& [path, node] : names_) {
    if (folder_of(path) == folder) found.push_back(path.substr(folder.size() + 1));
  }
  return found;
}

std::shared_ptr<Node> Volume::create(const std::string& path) {
  auto node = std::make_shared<Node>();
  change_names({{path, node}});
  return node;
}

void Volume::rename(const std::string& from, const std::string& to) {
  change_names({{to, find(from)}, {from, nullptr}});
}

void Volume::remove(const std::string& path) {
  change_names({{path, nullptr}});
}

void Volume::sync_folder(const std::string& folder) {
  for (const Names& change : unsynced_changes_[folder]) apply(change, durable_names_);
  unsynced_changes_.erase(folder);
}

void Volume::lose_power(std::uint64_t seed) {
  Luck luck(seed);
  for (auto& [folder, changes] : unsynced_changes_) {
    changes.resize(luck.part_of(changes.size()));
    for (const Names& change : changes) apply(change, durable_names_);
  }
  unsynced_changes_.clear();
  drop_orphans();
  names_ = durable_names_;
  for (const auto& [path, node] : names_) lose_unsynced(*node, luck);
}

void Volume::apply(const Names& change, Names& names) {
  for (const auto& [path, node] : change) {
    if (node) {
      names[path] = node;
    } else {
      names.erase(path);
    }
  }
}

void Volume::change_names(Names change) {
  apply(change, names_);
  const std::string folder = folder_of(change.begin()->first);
  unsynced_changes_[folder].push_back(std::move(change));
}

/// A folder whose own name was lost takes with it all that it held, synced or not.
void Volume::drop_orphans() {
  for (const auto& [path, node] : names_) {
    if (!node->is_folder || durable_names_.contains(path)) continue;
    const std::string inside = path + "/";
    std::erase_if(durable_names_, [&](const auto& name) { return name.first.starts_with(inside); });
  }
}

}  // namespace grid::test
