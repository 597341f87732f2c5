#include "effects/git/ignored.hpp"

#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "effects/git/variants.hpp"

namespace grid::git {
namespace {

constexpr const char* label = "ignored";

}  // namespace

Result<IgnoredEntries> list_ignored(const Repo& repo, const Worktree& tree) {
  const WorktreeState worktree = GRID_TRY(state_of(repo, tree));
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  IgnoredEntries ignored{GRID_TRY(ignored_in(repo, worktree.path))};
  if (tree.is_users()) ignored.since = KeptOut::last_extended(worktree);
  std::erase_if(ignored.paths, [&](const std::string& path) {
    const bool may_have_grown = tree.is_users() && path.ends_with('/');
    return !may_have_grown && kept.covers(path);
  });
  return ignored;
}

Result<std::string> save_ignored(const Repo& repo, const Worktree& tree, const std::string& commit,
                                 const std::vector<std::string>& paths) {
  const WorktreeState worktree = GRID_TRY(state_of(repo, tree));
  std::vector<Replacement> files;
  for (const std::string& path : paths) {
    files.push_back({path, GRID_TRY(read_file(worktree.path / path))});
  }
  std::string saved = GRID_TRY(compose(repo, commit, commit, files, worktree.note("index")));
  GRID_TRY(Transaction().save_as(tree.owner, label, saved).apply(repo));
  return saved;
}

Result<std::vector<std::string>> last_saved_ignored(const Repo& repo, const Owner& owner) {
  const Refs saved = GRID_TRY(list_refs(repo, {refs_of(owner) + "saved/" + label}));
  if (saved.empty()) return Paths();
  return paths_between(repo, saved[0].commit + "^", saved[0].commit);
}

}  // namespace grid::git
