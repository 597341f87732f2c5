#include "effects/settings/project_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/settings/resolve.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

bool holds(const Layer& layer, const Layer::value_type& setting) {
  const auto own = layer.find(setting.first);
  return own != layer.end() && own->second.value == setting.second.value;
}

bool say_the_same(const Layer& one, const Layer& other) {
  return one.size() == other.size() &&
         std::all_of(one.begin(), one.end(), [&](const auto& each) { return holds(other, each); });
}

/// Whether `entry` would open a gate that `other` shuts, or raise its limit.
bool is_laxer(const Entry& entry, const Entry& other) {
  static const std::map<std::string, Value> open_gates{{"require_human_approval", false},
                                                       {"auto_approve", true},
                                                       {"auto_decisions", true},
                                                       {"auto_verify", true},
                                                       {"proof", std::string("off")}};
  if (const Money* limit = std::get_if<Money>(&entry.value)) {
    const std::int64_t lower = std::get<Money>(other.value).micros;
    return lower != 0 && (limit->micros == 0 || limit->micros > lower);
  }
  const auto gate = open_gates.find(entry.key->name);
  return gate != open_gates.end() && gate->second == entry.value;
}

/// A person may have removed the file to be rid of its exceptions, so a copy makes none.
void add_copy(Stack& stack, const Layer& copy) {
  for (const auto& [path, entry] : copy) {
    const auto below = stack.layer.find(path);
    if (below != stack.layer.end() && is_laxer(entry, below->second)) continue;
    stack.layer.insert_or_assign(path, entry);
  }
}

/// Takes from someone else's file only what can do no harm.
void add_untrusted(Stack& stack, const CheckoutFile& which, const Layer& layer, const Layer& copy) {
  Words waiting;
  for (const auto& setting : layer) {
    const auto& [path, entry] = setting;
    if (entry.key->reach == Reach::anywhere) {
      stack.layer.insert_or_assign(path, entry);
    } else if (!holds(copy, setting)) {
      waiting.push_back(join(path, "."));
    }
  }
  for (const auto& [path, entry] : copy) {
    if (!layer.contains(path)) waiting.push_back(join(path, "."));
  }
  if (waiting.empty()) return;
  stack.warnings.push_back(
      fmt::format("git tracks {}, so these keys {} until you have read it and run `gridctl "
                  "config trust`: {}",
                  which.name, copy.empty() ? "wait" : "stay as they were", join(waiting, ", ")));
}

std::vector<Change> removals_of(const std::vector<Change>& changes) {
  std::vector<Change> removals;
  for (const Change& change : changes) removals.push_back({change.path});
  return removals;
}

}  // namespace

std::string path_in(const std::string& folder, std::string_view name) {
  return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

void Stack::add(const Reading& reading) {
  warnings.insert(warnings.end(), reading.warnings.begin(), reading.warnings.end());
  overlay(layer, reading.top);
}

Result<> Sources::change(const std::string& path, FileKind kind,
                         const std::vector<Change>& changes) {
  const FilePointer file = GRID_TRY(files.read(path, kind));
  const std::string bytes = GRID_TRY(apply_changes(file->bytes, kind, changes));
  if (bytes == file->bytes) return {};
  GRID_TRY(make_folder(fs::path(path).parent_path()));
  return replace_file(path, bytes, Durability::synced);
}

ProjectFiles::ProjectFiles(Sources& sources, const ProjectPlace& place)
    : sources_(sources), place_(place), folder_(project_folder(sources.home, place.repo.root)) {}

std::string ProjectFiles::in_checkout(const CheckoutFile& which) const {
  return path_in(place_.repo.root, which.name);
}

bool ProjectFiles::is_trusted(const CheckoutFile& which, const File& file) const {
  return contains(place_.trusted, ProjectTrusted{std::string(which.name), file.digest});
}

Result<> ProjectFiles::change_kept(std::string_view name,
                                   const std::vector<Change>& changes) const {
  return sources_.change(path_in(folder_, name), FileKind::project, changes);
}

Result<ProjectFiles::Versions> ProjectFiles::versions_of(const CheckoutFile& which) const {
  Versions versions{GRID_TRY(sources_.files.read(in_checkout(which), which.kind)),
                    GRID_TRY(sources_.files.read(path_in(folder_, which.copy), FileKind::project))};
  const Layer& copy = versions.copy->reading->top;
  if (say_the_same(versions.file->reading->top, copy)) return versions;
  if (versions.file->bytes.empty()) {
    versions.standing = Standing::gone;
  } else if (copy.empty() && is_trusted(which, *versions.file)) {
    versions.standing = Standing::trusted;
  } else {
    // Content that was trusted once waits too: an old branch may lack today's gates.
    const bool is_tracked = GRID_TRY(sources_.git.tracks(place_.repo, which.name));
    versions.standing = is_tracked ? Standing::waiting : Standing::edited;
  }
  return versions;
}

Result<> ProjectFiles::write_copy(const CheckoutFile& which, const Layer& layer) const {
  const std::string path = path_in(folder_, which.copy);
  if (layer.empty() && !is_there(path)) return {};
  const std::string bytes = GRID_TRY(apply_changes("", FileKind::project, changes_of(layer)));
  return replace_file(path, bytes, Durability::synced);
}

Result<> ProjectFiles::catch_up(const CheckoutFile& which) const {
  const std::lock_guard lock(sources_.writing);
  const Versions versions = GRID_TRY(versions_of(which));
  if (versions.standing == Standing::copied || versions.uses_the_copy()) return {};
  const Layer& layer = versions.file->reading->top;
  if (versions.standing == Standing::edited && which.name == own_file.name) {
    // The edit is a later word than any `config set`.
    Layer edited = layer;
    std::erase_if(edited, [&](const auto& one) { return holds(versions.copy->reading->top, one); });
    GRID_TRY(change_kept(stored_file, removals_of(changes_of(edited))));
  }
  return write_copy(which, layer);
}

Result<> ProjectFiles::add_kept(Stack& stack, std::string_view name) const {
  const FilePointer file = GRID_TRY(sources_.files.read(path_in(folder_, name), FileKind::project));
  stack.add(*file->reading);
  return {};
}

Result<> ProjectFiles::add(Stack& stack, const CheckoutFile& which) const {
  const Versions versions = GRID_TRY(versions_of(which));
  const Reading& reading = *versions.file->reading;
  if (!versions.uses_the_copy()) {
    stack.add(reading);
    // While git writes, a file that it brings is not in its index yet. After a failure, as on a
    // full disk, the next reading tries again.
    if (versions.standing != Standing::copied && is_open() && !is_git_writing(place_.repo))
      std::ignore = catch_up(which);
    return {};
  }
  const Layer& copy = versions.copy->reading->top;
  stack.warnings.insert(stack.warnings.end(), reading.warnings.begin(), reading.warnings.end());
  add_copy(stack, copy);
  if (versions.standing == Standing::waiting) {
    add_untrusted(stack, which, reading.top, copy);
  } else {
    stack.notices.push_back(
        fmt::format("{} is gone, and its settings stay in force. `gridctl config list` shows them, "
                    "and `gridctl config trust` drops them.",
                    which.name));
  }
  return {};
}

Result<> ProjectFiles::open() const {
  GRID_TRY(make_folder(folder_));
  return catch_up(own_file);
}

Result<> ProjectFiles::store(const std::vector<Change>& changes) const {
  GRID_TRY(open());
  if (changes.empty()) return {};
  GRID_TRY(change_kept(stored_file, changes));
  // These are stronger, and a person cannot edit a file that is not there.
  for (const CheckoutFile& which : {claude_file, local_claude_file}) {
    const Result<Versions> versions = versions_of(which);
    if (versions && versions->uses_the_copy())
      GRID_TRY(change_kept(which.copy, removals_of(changes)));
  }
  return {};
}

Result<> ProjectFiles::store_detected(const std::vector<Change>& changes) const {
  return change_kept(detected_file, changes);
}

Result<std::optional<ProjectTrusted>> ProjectFiles::remove(const Change& removal) const {
  GRID_TRY(store({removal}));
  GRID_TRY(store_detected({removal}));
  const FilePointer before = GRID_TRY(sources_.files.read(in_checkout(own_file), own_file.kind));
  GRID_TRY(sources_.change(in_checkout(own_file), own_file.kind, {removal}));
  GRID_TRY(change_kept(own_file.copy, {removal}));
  if (!is_trusted(own_file, *before)) return std::nullopt;
  const std::string after = GRID_TRY(apply_changes(before->bytes, own_file.kind, {removal}));
  return ProjectTrusted{std::string(own_file.name), sha256({after})};
}

Result<std::vector<ProjectTrusted>> ProjectFiles::accept() const {
  if (!is_there(place_.repo.root)) {
    return bad_input("no_repository", "there is no checkout at " + place_.repo.root.string(),
                     "`gridctl project list` names the ways on");
  }
  GRID_TRY(open());
  std::vector<ProjectTrusted> tracked;
  for (const CheckoutFile& which : checkout_files) {
    const FilePointer file = GRID_TRY(sources_.files.read(in_checkout(which), which.kind));
    GRID_TRY(write_copy(which, file->reading->top));
    if (file->bytes.empty() || !GRID_TRY(sources_.git.tracks(place_.repo, which.name))) continue;
    if (which.kind == FileKind::claude && file->reading->top.empty()) continue;
    tracked.push_back({std::string(which.name), file->digest});
  }
  return tracked;
}

Result<> ProjectFiles::recover(const SettingList& logged) const {
  GRID_TRY(make_folder(folder_));
  const auto restore = [&](std::string_view name, const std::string& source) {
    std::vector<Change> changes;
    for (const SettingView& setting : logged.settings) {
      if (setting.source != source && setting.source != path_in(folder_, name)) continue;
      if (auto change = parse_change(setting.key, setting.value)) changes.push_back(*change);
    }
    return change_kept(name, changes);
  };
  for (const CheckoutFile& which : checkout_files) {
    std::ignore = catch_up(which);  // The log speaks for a file that is broken, too.
    if (!is_there(path_in(folder_, which.copy))) GRID_TRY(restore(which.copy, in_checkout(which)));
  }
  for (const std::string_view name : {stored_file, detected_file})
    GRID_TRY(restore(name, path_in(folder_, name)));
  return {};
}

}  // namespace grid::settings
