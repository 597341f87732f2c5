// A card's branch and worktree come to be.

#include <fmt/core.h>

#include <algorithm>

#include "effects/git/crypt.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/parts/head.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

/// A ref is a file, so no branch can be named as if another were its folder.
bool lies_in(std::string_view name, std::string_view folder) {
  return name.starts_with(folder) && name.substr(folder.size()).starts_with('/');
}

std::string free_name(const Refs& branches, std::string wanted) {
  const auto any_branch = [&](const auto& matches) {
    return std::any_of(branches.begin(), branches.end(), matches);
  };
  if (any_branch([&](const Ref& branch) { return lies_in(wanted, branch.name); })) {
    std::replace(wanted.begin(), wanted.end(), '/', '-');
  }
  std::string name = wanted;
  const auto clashes = [&](const Ref& branch) {
    return branch.name == name || lies_in(branch.name, name);
  };
  for (int suffix = 2; any_branch(clashes); ++suffix) name = fmt::format("{}-{}", wanted, suffix);
  return name;
}

/// A name that a remote is known to have is taken too: pushing to it would need force.
Refs with_remote_branches(const Refs& refs, Refs branches) {
  for (const Ref& ref : refs_under(refs, "refs/remotes/")) {
    branches.push_back({ref.name.substr(ref.name.find('/') + 1)});
  }
  return branches;
}

}  // namespace

/// Adopts the owner's branch, or makes one together with the mark that it is the owner's.
Result<Opened> claim_branch(const Repo& repo, const Worktree& tree, const std::string& base,
                            const std::string& start) {
  const std::string own = refs_of(tree.owner);
  const Refs refs =
      GRID_TRY(list_refs(repo, {"refs/heads", "refs/remotes", own + "branch", own + "tip"},
                         {own + "branch/" + tree.branch, branch_ref(tree.branch)}));
  const Refs branches = refs_under(refs, branch_ref(""));
  const Refs marks = refs_under(refs, own + "branch/");

  Opened opened;
  Transaction transaction;
  if (marks.empty()) {
    if (branches.empty()) GRID_TRY(require_commit(repo));
    opened = {free_name(with_remote_branches(refs, branches), tree.branch),
              start.empty() ? GRID_TRY(find_branch(refs, base)).commit : start};
    transaction.create(own + "branch/" + opened.branch, opened.base);
  } else {
    opened = {marks[0].name, marks[0].commit, commit_of(branches, marks[0].name)};
  }
  if (opened.tip.empty()) {
    const std::string last_seen = marks.empty() ? "" : commit_of(refs, own + "tip");
    opened.tip = last_seen.empty() ? opened.base : last_seen;
    transaction.create(branch_ref(opened.branch), opened.tip);
  }
  transaction.set(own + "tip", opened.tip).pin(tree.owner, opened.base).pin(tree.owner, opened.tip);
  GRID_TRY(transaction.apply(repo));
  return opened;
}

Result<> take_branch_back(const Repo& repo, const Owner& owner, const std::string& branch,
                          const std::string& base) {
  return Transaction().set(refs_of(owner) + "branch/" + branch, base).apply(repo);
}

Result<Opened> open_worktree(const Repo& repo, const Worktree& tree, const std::string& base,
                             const std::string& start) {
  GRID_TRY(require_consent_to_decrypt(repo));
  WorktreeState worktree = GRID_TRY(survey(repo, tree.path));
  Opened opened = GRID_TRY(claim_branch(repo, tree, base, start));
  const Claim claim{refs_of(tree.owner), opened.branch};
  if (worktree.sound && !worktree.claim &&
      head_branch(repo, worktree.git_folder) == opened.branch) {
    GRID_TRY(record_claim(worktree, claim));  // The last try ended just before this.
  }

  if (worktree.sound && worktree.claim == claim) {
    const std::string tip = GRID_TRY(return_to_branch(repo, worktree, tree.owner));
    if (tip != opened.tip) GRID_TRY(record_tip(repo, worktree, tree.owner, tip));
    opened.tip = tip;
  } else {
    GRID_TRY(pin_stranded_head(repo, worktree, tree.owner));
    GRID_TRY(vacate(repo, worktree));
    worktree = GRID_TRY(add_worktree(repo, worktree.path, claim, opened.tip));
  }
  GRID_TRY(furnish(repo, worktree));
  return opened;
}

}  // namespace grid::git
