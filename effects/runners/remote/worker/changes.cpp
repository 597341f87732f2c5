#include "effects/runners/remote/worker/changes.hpp"

#include <sys/stat.h>

#include <thread>

#include "effects/runners/remote/link/files.hpp"
#include "effects/runners/remote/worker/mirror.hpp"
#include "effects/testing/tree_scan.hpp"
#include "events/home.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

/// Two writes within this may leave the same time on a file.
constexpr Duration clock_step{20};
constexpr const char* absent = "absent";

/// Empty while the file is too new to be sure of.
std::string stamp_for(const std::string& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return absent;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  if (now().time_since_epoch() - changed < clock_step) return {};
  return std::to_string(changed.count()) + " " + std::to_string(status.st_size);
}

Result<std::vector<fs::path>> returning_files(const RemoteOrder& order) {
  const fs::path folder = order.folder;
  std::vector<fs::path> found;
  for (const Cargo& cargo : order.cargo) {
    if (!cargo.returns) continue;
    for (const fs::path& inner : files_below(cargo.path)) found.push_back(below(cargo.path, inner));
  }
  if (order.kind == RemoteKind::tests) {
    for (const auto& report : testing::scan_tree({folder, {}, order.junit_files}).reports)
      found.push_back(report.path);
  }
  if (order.kind == RemoteKind::writer && order.tree) {
    for (const std::string& path : GRID_TRY(Mirror(order).files())) {
      if (!path.ends_with('/')) found.push_back(folder / path);  // Else a repository of its own.
    }
  }
  return found;
}

}  // namespace

Changes::Changes(const RemoteOrder& order, fs::path note) : order_(order), note_(std::move(note)) {
  const std::string text = read_file(note_).value_or("");
  const std::vector<std::string_view> fields = split(text, '\0');
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2)
    noted_.emplace(fields[at], fields[at + 1]);
  sent_ = noted_;
}

Result<Changes::Stamps> Changes::look() const {
  Stamps stamps = sent_;
  for (const fs::path& path : GRID_TRY(returning_files(order_))) stamps.try_emplace(path);
  for (auto& [path, stamp] : stamps) {
    // A link that has replaced a folder shows other files at the old paths.
    const fs::path parent = fs::path(path).parent_path();
    stamp = stamp_for(path);
    if (sent_.contains(path) && stamp != sent_.at(path) && is_within(parent, order_.folder) &&
        real_path(parent) != parent)
      stamp = absent;
  }
  return stamps;
}

Result<> Changes::write_note() const {
  std::string text;
  for (const auto& [path, stamp] : noted_) text.append(path).append(1, '\0').append(stamp) += '\0';
  return replace_file(note_, text);
}

Result<> Changes::begin() {
  std::this_thread::sleep_for(2 * clock_step);
  sent_.clear();
  noted_ = sent_ = GRID_TRY(look());
  return write_note();
}

Result<> Changes::send(Link& link) {
  Stamps stamps = GRID_TRY(look());
  std::vector<std::string> changed;
  for (const auto& [path, stamp] : stamps) {
    if (!stamp.empty() && sent_[path] == stamp) continue;
    changed.push_back(path);
    noted_[path].clear();
  }
  if (!changed.empty()) GRID_TRY(write_note());
  for (const std::string& path : changed) {
    GRID_TRY(stamps[path] == absent ? link.send(FilePiece{path, FileShape::gone})
                                    : send_file(link, path, path));
  }
  sent_ = std::move(stamps);
  return link.send(Cue::files_end);
}

}  // namespace grid::remote
