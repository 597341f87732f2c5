#include "effects/git/screen/uncommitted.hpp"

#include <fcntl.h>

#include <set>

#include "effects/git/crypt.hpp"
#include "effects/git/parts/staging.hpp"

namespace grid::git {
namespace {

constexpr const char* named_note = "named";

/// A link is committed as a link, so what it points to is not read.
std::uintmax_t size_of(const fs::path& path) {
  if (kind_of_file(path) != fs::file_type::regular) return 0;
  std::error_code gone;
  const std::uintmax_t size = fs::file_size(path, gone);
  return gone ? 0 : size;
}

/// What cannot be read, git cannot stage either, and says so.
Result<> read_files(const WorktreeState& worktree, const std::vector<const NewFile*>& files,
                    const ContentVisitor& visit) {
  for (const NewFile* file : files) {
    if (file->size == 0) continue;
    const Result<Fd> opened =
        open_file(worktree.path / file->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const auto content = opened ? read_all(opened->get(), file->size) : std::nullopt;
    if (content) GRID_TRY(visit(*file, *content));
  }
  return {};
}

/// A project that has LFS take such files means to have them.
Result<> spare_lfs_files(const Repo& repo, const WorktreeState& worktree,
                         std::vector<Unwanted>& unwanted) {
  Paths junk;
  for (const Unwanted& one : unwanted) {
    if (one.why.kind == Nuisance::junk) junk.push_back(one.file.path);
  }
  if (junk.empty()) return {};
  const std::string answers = GRID_TRY(
      query(repo, {worktree.path, {"check-attr", "-z", "--stdin", "filter"}, join_with_nul(junk)}));
  const Paths fields = split_at_nul(answers);
  std::set<std::string> spared;
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
    if (fields[at + 2] == "lfs") spared.insert(fields[at]);
  }
  std::erase_if(unwanted, [&](const Unwanted& one) { return spared.contains(one.file.path); });
  return {};
}

}  // namespace

Result<> note_named(const Repo& repo, const Worktree& tree, const Paths& named) {
  const WorktreeState worktree = GRID_TRY(state_of(repo, tree));
  if (!named.empty()) return write_note(worktree, named_note, join_with_nul(named));
  drop_note(worktree, named_note);
  return {};
}

Result<std::vector<Unwanted>> unwanted_in(const Repo& repo, const Worktree& tree) {
  const WorktreeState worktree = GRID_TRY(state_of(repo, tree));
  return GRID_TRY(plan_staging(repo, worktree, GRID_TRY(status_of(repo, worktree.path)))).unwanted;
}

Result<std::vector<Unwanted>> sift_changes(const Repo& repo, const WorktreeState& worktree,
                                           const std::vector<const Change*>& changes,
                                           std::vector<std::string> bases) {
  std::erase(bases, "");
  NewFiles offer{.bases = std::move(bases),
                 .named = split_at_nul(read_file(worktree.note(named_note)).value_or("")),
                 .read = [&](const auto& files, const ContentVisitor& visit) {
                   return read_files(worktree, files, visit);
                 }};
  Paths paths;
  for (const Change* change : changes) {
    if (change->is_repository) continue;
    const fs::path path = worktree.path / change->path;
    if (change->deleted || !is_there(path)) {
      offer.removed.push_back(change->path);
    } else {
      offer.files.push_back({change->path, size_of(path)});
      paths.push_back(change->path);
    }
  }
  offer.to_be_encrypted = GRID_TRY(to_be_encrypted(repo, worktree.path, paths));
  std::vector<Unwanted> unwanted = GRID_TRY(sift(repo, offer));
  GRID_TRY(spare_lfs_files(repo, worktree, unwanted));
  return unwanted;
}

Result<> move_unwanted_aside(const Repo& repo, const WorktreeState& worktree,
                             const Status& status) {
  const Staging staging = GRID_TRY(plan_staging(repo, worktree, status));
  const Paths saved = staging.saved_though_held_back();
  for (const Unwanted& one : staging.unwanted) {
    if (one.why.kind == Nuisance::byproduct || contains(saved, one.file.path)) continue;
    const fs::path from = worktree.path / one.file.path;
    const fs::path to = left_out_folder(worktree.path) / one.file.path;
    // An earlier close may have moved a link there.
    if (!is_within(real_path(to.parent_path()), real_path(left_out_folder(worktree.path))))
      continue;
    GRID_TRY(make_folder(to.parent_path()));
    GRID_TRY(move_path(from, to));
  }
  return {};
}

fs::path left_out_folder(const fs::path& worktree) {
  return worktree.string() + ".left-out";
}

}  // namespace grid::git
