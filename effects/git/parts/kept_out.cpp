#include "effects/git/parts/kept_out.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "effects/git/crypt.hpp"
#include "effects/git/hooks.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/worktree.hpp"
#include "events/support/limits.hpp"

namespace grid::git {
namespace {

constexpr const char* list_note = "kept-out";
constexpr const char* furnished_note = "furnished";

Result<Paths> list_untracked(const Repo& repo, const fs::path& checkout, Arguments options) {
  options.insert(options.begin(), {"ls-files", "-z", "--others"});
  return read_paths(repo, checkout, options);
}

/// A plain file, or a link that stays inside whichever tree it is put in.
bool is_copyable(const fs::path& root, const fs::path& path) {
  const fs::file_type type = kind_of_file(root / path);
  if (type != fs::file_type::symlink) return type == fs::file_type::regular;
  std::error_code error;
  const fs::path target = fs::read_symlink(root / path, error);
  const fs::path reached = (path.parent_path() / target).lexically_normal();
  return !error && target.is_relative() && !is_within(reached, "..") &&
         is_within(real_path(root / path), root);
}

bool leads_somewhere(const fs::path& link) {
  return is_file(link) || is_folder(link);
}

/// What .worktreeinclude names, and git ignores.
struct Included {
  Paths copies;
  std::vector<Link> links;
};

Result<Included> list_included(const Repo& repo) {
  Included included;
  if (!is_there(repo.root / ".worktreeinclude")) return included;
  const Paths named =
      GRID_TRY(list_untracked(repo, repo.root, {"--ignored", "--exclude-from=.worktreeinclude"}));
  if (named.empty()) return included;

  const Paths listed = GRID_TRY(list_untracked(repo, repo.root, {"--exclude-standard"}));
  const std::set<std::string> not_ignored(listed.begin(), listed.end());
  const fs::path root = real_path(repo.root);
  for (const std::string& path : named) {
    if (not_ignored.contains(path)) continue;
    const fs::path place = root / path;
    if (is_copyable(root, path)) {
      included.copies.push_back(path);
    } else if (kind_of_file(place) == fs::file_type::symlink && leads_somewhere(place)) {
      const fs::path target = real_path(place);
      included.links.push_back({path, is_within(target, root)
                                          ? target.lexically_relative(place.parent_path())
                                          : target});
    }
  }
  return included;
}

/// Whether the way to `path` leads through nothing but the worktree's own plain folders.
bool has_room_for(const WorktreeState& worktree, const std::set<std::string>& tracked,
                  const fs::path& path) {
  for (fs::path part = path; !part.empty(); part = part.parent_path()) {
    const fs::file_type type = kind_of_file(worktree.path / part);
    const bool is_folder = type == fs::file_type::directory;
    const bool in_the_way = part == path ? is_folder : !is_folder && is_there(worktree.path / part);
    if (in_the_way || tracked.contains(part)) return false;
  }
  return true;
}

Result<> copy_in(const fs::path& from, const fs::path& to) {
  GRID_TRY(make_folder(to.parent_path()));
  std::error_code error;
  fs::remove(to, error);
  fs::copy(from, to, fs::copy_options::copy_symlinks, error);
  if (!error) return {};
  return failed("setup_failed", fmt::format("cannot copy {}: {}", from.string(), error.message()),
                "make it readable, or take it out of .worktreeinclude");
}

Result<> link_in(const fs::path& target, const fs::path& link) {
  GRID_TRY(make_folder(link.parent_path()));
  remove_file(link);
  if (::symlink(target.c_str(), link.c_str()) == 0) return {};
  return system_failure("create " + link.string());
}

/// In a tree that was never handed out, a file that is already there is a copy cut short.
Result<> copy_included(const Repo& repo, const WorktreeState& worktree, bool is_new) {
  Included included = GRID_TRY(list_included(repo));
  Paths wanted = std::move(included.copies);
  std::map<std::string, fs::path> targets;
  for (const Link& link : included.links) {
    wanted.push_back(link.path);
    targets[link.path] = link.target;
  }
  if (!is_new)
    std::erase_if(wanted, [&](const auto& path) { return is_there(worktree.path / path); });
  if (wanted.empty()) return {};

  const Paths listed = GRID_TRY(read_paths(repo, worktree.path, {"ls-files", "-z"}));
  const std::set<std::string> tracked(listed.begin(), listed.end());
  std::erase_if(wanted, [&](const auto& path) { return !has_room_for(worktree, tracked, path); });
  GRID_TRY(KeptOut::extend(worktree, wanted));
  for (const std::string& path : wanted) {
    GRID_TRY(targets.contains(path) ? link_in(targets.at(path), worktree.path / path)
                                    : copy_in(repo.root / path, worktree.path / path));
  }
  return {};
}

}  // namespace

Result<KeptOut> KeptOut::of(const WorktreeState& worktree) {
  KeptOut kept;
  if (!is_there(worktree.note(list_note))) return kept;
  const Paths paths = split_at_nul(GRID_TRY(read_file(worktree.note(list_note))));
  kept.paths_.insert(paths.begin(), paths.end());
  return kept;
}

Result<> KeptOut::extend(const WorktreeState& worktree, const Paths& paths) {
  if (paths.empty()) return {};
  KeptOut kept = GRID_TRY(of(worktree));
  for (const std::string& given : paths) {
    fs::path path = fs::path(given).lexically_normal();
    if (!path.has_filename()) path = path.parent_path();
    if (path.empty() || path == "." || path.is_absolute() || is_within(path, "..")) {
      return bad_input("bad_path", fmt::format("\"{}\" is not a path inside the worktree", given));
    }
    kept.paths_.insert(path);
  }
  return write_note(worktree, list_note, join_with_nul({kept.paths_.begin(), kept.paths_.end()}));
}

std::optional<fs::file_time_type> KeptOut::last_extended(const WorktreeState& worktree) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(worktree.note(list_note), missing);
  return missing ? std::nullopt : std::optional(time);
}

void KeptOut::forget(const WorktreeState& worktree) {
  drop_note(worktree, list_note);
}

bool KeptOut::covers(std::string_view path) const {
  while (!paths_.contains(path)) {
    const auto slash = path.rfind('/');
    if (slash == std::string_view::npos) return false;
    path = path.substr(0, slash);
  }
  return true;
}

bool KeptOut::has_any_in(const std::string& folder) const {
  const auto next = paths_.lower_bound(folder);
  return next != paths_.end() && next->starts_with(folder);
}

Result<> furnish(const Repo& repo, const WorktreeState& worktree) {
  const bool is_new = !is_there(worktree.note(furnished_note));
  GRID_TRY(lend_crypt_keys(repo, worktree.git_folder));  // The user may have unlocked since.
  GRID_TRY(is_new || awaits_submodule_update(worktree) ? update_submodules(repo, worktree)
                                                       : follow_submodule_moves(repo, worktree));
  GRID_TRY(copy_included(repo, worktree, is_new));
  if (!is_new) return {};
  GRID_TRY(provide_hooks(repo, worktree.path));
  return write_note(worktree, furnished_note, "");
}

bool is_furnished(const WorktreeState& worktree) {
  return is_there(worktree.note(furnished_note)) && !awaits_submodule_update(worktree);
}

Result<std::vector<std::string>> included_files(const Repo& repo) {
  return GRID_TRY(list_included(repo)).copies;
}

Result<std::vector<Link>> included_links(const Repo& repo) {
  return GRID_TRY(list_included(repo)).links;
}

Result<std::vector<Link>> dead_links(const Repo& repo, const fs::path& worktree) {
  Included included = GRID_TRY(list_included(repo));
  for (const std::string& path : included.copies) {
    std::error_code is_no_link;
    const fs::path target = fs::read_symlink(repo.root / path, is_no_link);
    if (!is_no_link) included.links.push_back({path, target});
  }
  std::erase_if(included.links, [&](const Link& link) {
    return leads_somewhere(worktree / link.path) || !leads_somewhere(repo.root / link.path);
  });
  return included.links;
}

Result<std::vector<std::string>> private_files(const Repo& repo) {
  Included included = GRID_TRY(list_included(repo));
  Paths files = std::move(included.copies);
  for (const Link& link : included.links) {
    std::error_code is_no_file;
    // A larger one is data, and slow to read at every check.
    if (fs::file_size(repo.root / link.path, is_no_file) <= limits::mib) files.push_back(link.path);
  }
  for (const std::string& path : GRID_TRY(decrypted_files(repo))) files.push_back(path);
  return files;
}

Result<std::vector<std::string>> untracked(const Repo& repo, const fs::path& folder) {
  const WorktreeState worktree = GRID_TRY(enter(repo, folder));
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  const Paths entries = GRID_TRY(list_untracked(
      repo, worktree.path, {"--exclude-standard", "--directory", "--no-empty-directory"}));
  Paths found;
  for (const std::string& entry : entries) {
    if (!kept.has_any_in(entry) || !entry.ends_with('/')) {
      found.push_back(entry);
      continue;
    }
    const Paths files = GRID_TRY(
        list_untracked(repo, worktree.path, {"--exclude-standard", "--", ":(literal)" + entry}));
    found.insert(found.end(), files.begin(), files.end());
  }
  std::erase_if(found, [&](const std::string& path) { return kept.covers(path); });
  return found;
}

Result<> keep_out(const Repo& repo, const fs::path& worktree,
                  const std::vector<std::string>& paths) {
  return KeptOut::extend(GRID_TRY(enter(repo, worktree)), paths);
}

}  // namespace grid::git
