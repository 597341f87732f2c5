// Squashing and replaying.

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/loose_refs.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/git/variants.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

struct NewCommit {
  std::string tree;
  Paths parents;
  std::string message;
  Environment author;  // Empty is the user, now.
};

/// `git commit-tree` heeds no setting for signing.
Result<std::string> commit_as_user(const Repo& repo, const NewCommit& commit) {
  const bool signs =
      read_line(repo, repo.root, {"config", "--type=bool", "commit.gpgsign"}) == "true";
  Call call{repo.root,
            {"commit-tree", signs ? "--gpg-sign" : "--no-gpg-sign", commit.tree},
            commit.message,
            commit.author};
  for (const std::string& parent : commit.parents)
    call.arguments.insert(call.arguments.end(), {"-p", parent});
  const Finished finished = GRID_TRY(try_change(repo, call));
  if (!finished.ok()) return commit_failure(repo, call, finished, /*reached_hooks=*/false);
  return std::string(trim(finished.out));
}

/// With the message and the author of `original`.
Result<std::string> commit_again(const Repo& repo, const std::string& original, NewCommit commit) {
  const std::string shown =
      GRID_TRY(read(repo, repo.root,
                    {"log", "-1", "--no-show-signature", "--encoding=UTF-8",
                     "--format=format:%an%x00%ae%x00%aI%x00%B", original, "--"}));
  const std::vector<std::string_view> fields = split(shown, '\0');
  commit.author = {{"GIT_AUTHOR_NAME", std::string(fields.at(0))},
                   {"GIT_AUTHOR_EMAIL", std::string(fields.at(1))},
                   {"GIT_AUTHOR_DATE", std::string(fields.at(2))}};
  commit.message = fields.at(3);
  return commit_as_user(repo, commit);
}

/// Returns the new tip.
Result<std::string> add_unless_empty(const Repo& repo, const std::string& tip,
                                     const std::string& original, const std::string& tree) {
  if (tree == GRID_TRY(tree_of(repo, tip))) return tip;
  return commit_again(repo, original, {tree, {tip}});
}

Result<Paths> list_commits(const Repo& repo, Arguments selection) {
  selection.insert(selection.begin(), {"rev-list", "--reverse"});
  selection.emplace_back("--");
  const std::string listed = GRID_TRY(read(repo, repo.root, selection));
  const std::vector<std::string_view> lines = lines_of(listed);
  return Paths(lines.begin(), lines.end());
}

/// Makes each commit of the new history on the last.
class Squasher {
 public:
  Squasher(const Repo& repo, const SquashOrder& order, std::string start)
      : repo_(repo), order_(order), tip_(std::move(start)) {}

  const std::string& tip() const { return tip_; }

  Result<> keep(const std::string& commit) {
    tip_ = GRID_TRY(commit_again(repo_, commit, GRID_TRY(with_files_of(commit))));
    return {};
  }

  Result<> add_up_to(const std::string& last) {
    NewCommit commit = GRID_TRY(with_files_of(last));
    const std::string& first_parent = commit.parents.front();
    if (commit.parents.size() == 1 && commit.tree == GRID_TRY(tree_of(repo_, first_parent))) {
      tip_ = first_parent;
      return {};
    }
    commit.message =
        GRID_TRY(accepted_message(repo_, order_.tree.path, order_.tree.owner, order_.wording));
    tip_ = GRID_TRY(commit_as_user(repo_, commit));
    return {};
  }

 private:
  /// It is a merge only where something that stays is older than the base that it has taken in.
  Result<NewCommit> with_files_of(const std::string& commit) const {
    const std::string base = GRID_TRY(merge_base(repo_, commit, order_.base));
    Paths parents{tip_};
    if (tip_.empty() || GRID_TRY(holds(repo_, base, tip_))) {
      parents = {base};
    } else if (!GRID_TRY(holds(repo_, tip_, base))) {
      parents.push_back(base);
    }
    return NewCommit{GRID_TRY(tree_of(repo_, commit)), std::move(parents)};
  }

  const Repo& repo_;
  const SquashOrder& order_;
  std::string tip_;
};

}  // namespace

Result<std::string> squash(const Repo& repo, const SquashOrder& order) {
  Arguments selection{"--first-parent", order.approved, "^" + order.base};
  if (!order.published.empty()) selection.push_back("^" + order.published);
  const Paths row = GRID_TRY(list_commits(repo, selection));
  const auto is_kept = [&](const std::string& commit) { return contains(order.kept, commit); };
  auto commit = std::find_if_not(row.begin(), row.end(), is_kept);
  if (commit == row.end()) return order.approved;

  Squasher squasher(repo, order, commit == row.begin() ? order.published : *std::prev(commit));
  for (; commit != row.end(); ++commit) {
    if (is_kept(*commit)) {
      GRID_TRY(squasher.keep(*commit));
    } else if (std::next(commit) == row.end() || is_kept(*std::next(commit))) {
      GRID_TRY(squasher.add_up_to(*commit));
    }
  }
  return squasher.tip();
}

Result<bool> replace_tip(const Repo& repo, const Worktree& tree, const std::string& from,
                         const std::string& to) {
  const auto is_there_now = [&] { return branch_tip(repo, tree.branch) == to; };
  GRID_TRY(Transaction().pin(tree.owner, from).pin(tree.owner, to).apply(repo));
  if (!is_there_now()) {
    const Call call{repo.root,
                    {"update-ref", "-m", "grid: squash", branch_ref(tree.branch), to, from}};
    const Finished finished = GRID_TRY(try_change(repo, call));
    if (branch_tip(repo, tree.branch) == from) return git_failure(repo, call.arguments, finished);
    if (!is_there_now()) return false;
  }
  GRID_TRY(Transaction().set(refs_of(tree.owner) + "tip", to).apply(repo));
  return true;
}

Result<std::optional<std::vector<std::string>>> plain_commits(const Repo& repo,
                                                              const std::string& base,
                                                              const std::string& tip) {
  const std::string range = base + ".." + tip;
  if (!GRID_TRY(list_commits(repo, {"--merges", range})).empty()) return std::nullopt;
  return GRID_TRY(list_commits(repo, {range}));
}

Result<Merged> replay(const Repo& repo, const fs::path& scratch, const std::string& onto,
                      const std::vector<std::string>& commits) {
  std::string tip = onto;
  for (const std::string& commit : commits) {
    const Call pick =
        without_hooks({scratch, {"cherry-pick", "--no-commit", "--strategy=ort", commit}});
    if (const Finished picked = GRID_TRY(try_change(repo, pick)); !picked.ok()) {
      Paths conflicts = GRID_TRY(status_of(repo, scratch)).conflicts();
      if (conflicts.empty()) return git_failure(repo, pick.arguments, picked);
      return Merged{.conflicts = std::move(conflicts)};
    }
    const std::string tree = GRID_TRY(change(repo, without_hooks({scratch, {"write-tree"}})));
    tip = GRID_TRY(add_unless_empty(repo, tip, commit, tree));
  }
  return Merged{tip};
}

Result<std::optional<std::string>> replay_untouched(const Repo& repo, const std::string& onto,
                                                    const std::string& commit) {
  // From the git folder, so that the attributes of the user's checkout start no merge driver.
  const Finished merged = GRID_TRY(try_change(
      repo,
      without_hooks({GRID_TRY(common_folder(repo)),
                     {"--git-dir=.", "merge-tree", "--write-tree", "--messages", onto, commit}})));
  // There is a message for each file that it has merged.
  const std::string tree(trim(merged.out));
  if (!merged.ok() || !is_full_id(tree)) return std::nullopt;
  return GRID_TRY(add_unless_empty(repo, onto, commit, tree));
}

Result<std::string> bridge(const Repo& repo, const std::string& former, const std::string& base) {
  // With a fixed date, a repetition makes the same commit.
  return commit_tree(repo, base + "^{tree}", {base, former}, "Take the base as it is now",
                     "2000-01-01T00:00:00Z");
}

}  // namespace grid::git
