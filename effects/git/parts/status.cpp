#include "effects/git/parts/status.hpp"

#include "effects/git/hooks.hpp"
#include "effects/git/parts/line_ends.hpp"
#include "effects/git/parts/nested.hpp"

namespace grid::git {
namespace {

constexpr std::string_view no_mode = "000000";
constexpr std::string_view repository_mode = "160000";

/// Takes `count` words from the front, which leaves the path.
std::vector<std::string_view> take_words(std::string_view& record, std::size_t count) {
  std::vector<std::string_view> words;
  while (words.size() < count) {
    const auto space = record.find(' ');
    words.push_back(record.substr(0, space));
    record.remove_prefix(space == std::string_view::npos ? record.size() : space + 1);
  }
  return words;
}

/// "1 XY sub mode-in-HEAD mode-in-index mode-in-folder id id path"
Change tracked_change(std::string_view record) {
  const auto words = take_words(record, 8);
  const bool is_edited =
      words[1].ends_with('M') && words[4] == words[5] && words[4].starts_with("100");
  return {.path = std::string(record),
          .in_head = words[3] != no_mode,
          .staged = !words[1].starts_with('.'),
          .unstaged = !words[1].ends_with('.'),
          .deleted = words[1].ends_with('D'),
          .is_repository = words[5] == repository_mode,
          .was_submodule = words[3] == repository_mode,
          .indexed = std::string(is_edited ? words[7] : "")};
}

/// "u XY sub base-mode our-mode their-mode mode-in-folder id id id path"
Change unmerged_change(std::string_view record) {
  const auto words = take_words(record, 10);
  return {.path = std::string(record),
          .unmerged = true,
          .in_head = words[4] != no_mode,
          .unstaged = true,
          .deleted = words[6] == no_mode,
          .is_repository = words[6] == repository_mode,
          .was_submodule = words[4] == repository_mode};
}

/// "? path", with a final slash only for a nested repository.
Change untracked_change(std::string_view record) {
  take_words(record, 1);
  const bool is_repository = record.ends_with('/');
  if (is_repository) record.remove_suffix(1);
  return {.path = std::string(record),
          .untracked = true,
          .unstaged = true,
          .is_repository = is_repository};
}

void read_header(std::string_view record, Status& status) {
  const std::string_view name = take_words(record, 2)[1];
  if (name == "branch.oid" && record != "(initial)") status.head = record;
  if (name == "branch.head" && record != "(detached)") status.branch = record;
}

void drop_seeming_changes(Status& status) {
  for (Change& change : status.changes) {
    if (!change.indexed.empty() && status.seemingly_changed.contains(change.path))
      change.unstaged = false;
  }
  std::erase_if(status.changes, [](const Change& change) {
    return !change.indexed.empty() && !change.unstaged && !change.staged;
  });
}

}  // namespace

Paths Status::conflicts() const {
  Paths paths;
  for (const Change& change : changes) {
    if (change.unmerged) paths.push_back(change.path);
  }
  return paths;
}

Result<Status> status_of(const Repo& repo, const fs::path& checkout, Untracked untracked) {
  // A run that is still under way could swap a submodule after any look at it.
  const bool may_enter = !is_sandboxed(repo) && (checkout == repo.root ||
                                                 GRID_TRY(has_only_own_submodules(repo, checkout)));
  const Paths records = GRID_TRY(
      read_paths(repo, checkout,
                 {"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                  untracked == Untracked::listed ? "--untracked-files=all" : "--untracked-files=no",
                  may_enter ? "--ignore-submodules=none" : "--ignore-submodules=dirty"}));
  Status status;
  for (const std::string& record : records) {
    if (record.starts_with('#')) read_header(record, status);
    if (record.starts_with('1')) status.changes.push_back(tracked_change(record));
    if (record.starts_with('u')) status.changes.push_back(unmerged_change(record));
    if (record.starts_with('?')) status.changes.push_back(untracked_change(record));
  }
  status.seemingly_changed = seemingly_changed(repo, checkout, status.changes);
  drop_seeming_changes(status);
  return status;
}

Result<Paths> ignored_in(const Repo& repo, const fs::path& checkout) {
  const Arguments listing = {"status",
                             "--porcelain",
                             "-z",
                             "--ignored=matching",
                             "--untracked-files=all",
                             "--ignore-submodules=all"};
  Paths ignored;
  for (const std::string& entry : GRID_TRY(read_paths(repo, checkout, listing))) {
    if (entry.starts_with("!! ")) ignored.push_back(entry.substr(3));
  }
  return ignored;
}

Result<Paths> paths_between(const Repo& repo, const std::string& from, const std::string& to,
                            const std::string& filter) {
  return read_paths(repo, repo.root,
                    {"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                     "--ignore-submodules=none", "--diff-filter=" + filter, from, to, "--"});
}

}  // namespace grid::git
