#include "effects/git/users_checkout.hpp"

#include <fmt/core.h>

#include "effects/git/crypt.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/landing.hpp"
#include "effects/git/parts/head.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/line_ends.hpp"
#include "effects/git/parts/merge.hpp"
#include "effects/git/parts/messages.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/staging.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr const char* unsaved_note = "unsaved";
constexpr const char* way_back_note = "way-back";  // A branch, or a commit that was detached.

WorktreeState checkouts_state(const Repo& repo, const Worktree& tree) {
  await_guarded(repo.lock);
  return {repo.root, git_folder_of(repo.root), true, Claim{refs_of(tree.owner), tree.branch}};
}

Failure busy(std::string message, std::string hint) {
  return refused("checkout_busy", std::move(message), std::move(hint));
}

Failure files_in_the_way(const Repo& repo, std::string_view what, const Paths& paths) {
  return busy(fmt::format("{} has {}: {}", repo.root.string(), what,
                          shorten(printable(join(paths, ", ")), 1000)),
              "commit them or move them away, then retry");
}

Result<> require_clean(const Repo& repo, const Status& status, const Paths& excused = {}) {
  const std::set<std::string_view> known(excused.begin(), excused.end());
  Paths paths;
  for (const Change& change : status.changes) {
    if (!known.contains(change.path)) paths.push_back(change.path);
  }
  if (paths.empty()) return {};
  return files_in_the_way(repo, "uncommitted changes", paths);
}

/// An earlier card's tests may have left them, and no commit takes them.
Result<Paths> byproducts_in(const Repo& repo, const WorktreeState& worktree, const Status& status) {
  Paths paths;
  for (const Unwanted& one : GRID_TRY(plan_staging(repo, worktree, status)).unwanted) {
    if (one.why.kind == Nuisance::byproduct) paths.push_back(one.file.path);
  }
  return paths;
}

Result<> require_no_operation(const Repo& repo, const WorktreeState& worktree) {
  const std::string operation = operation_in(repo, worktree.git_folder);
  const bool is_the_cards = operation == "merge" && has_unsaved_work(repo);
  if (operation.empty() || is_the_cards) return {};
  return busy(fmt::format("a git operation is under way in {}", repo.root.string()),
              "finish the one that `git status` names, then retry");
}

Result<Status> status_on_branch(const Repo& repo, const WorktreeState& worktree) {
  GRID_TRY(require_no_operation(repo, worktree));
  Status status = GRID_TRY(status_of(repo, worktree.path));
  const std::string& branch = worktree.claim->branch;
  if (status.branch == branch) return status;
  return busy(fmt::format("the card works on {}, but {} is on {}", branch, repo.root.string(),
                          status.branch.empty() ? "no branch" : status.branch),
              fmt::format("run `git switch {}` there, then retry", branch));
}

Result<> keep_ignored_out(const Repo& repo, const WorktreeState& worktree) {
  const Paths ignored = GRID_TRY(ignored_in(repo, worktree.path));
  KeptOut::forget(worktree);
  return KeptOut::extend(worktree, ignored);
}

/// To a branch, or else to a commit.
Result<> switch_to(const Repo& repo, const WorktreeState& worktree, const std::string& place) {
  const bool is_branch = branch_tip(repo, place).has_value();
  settle_line_ends(repo, worktree.path, is_branch ? branch_ref(place) : place);
  const Finished finished =
      GRID_TRY(try_change(repo, {worktree.path,
                                 {"switch", "--quiet", "--no-overwrite-ignore",
                                  is_branch ? "--no-guess" : "--detach", "--", place}}));
  // The status is also that of the post-checkout hook.
  if (head_branch(repo, worktree.git_folder) == (is_branch ? place : "")) return {};
  return busy(fmt::format("git cannot switch {} to {}: {}", repo.root.string(), place,
                          complaint_of(finished)),
              "clear that, then retry");
}

Result<Opened> enter_base(const Repo& repo, const WorktreeState& worktree, const Worktree& tree,
                          const std::string& start) {
  GRID_TRY(status_on_branch(repo, worktree));
  const Landing landing = GRID_TRY(catch_up(repo, tree.branch, start));
  if (landing.how != Landing::How::landed) {
    return busy(landing.why + " " + landing.complaint, "clear that, then retry");
  }
  const std::string tip = GRID_TRY(branch_tip(repo, tree.branch));
  GRID_TRY(record_tip(repo, worktree, tree.owner, tip));
  return Opened{tree.branch, tip, tip};
}

}  // namespace

bool has_unsaved_work(const Repo& repo) {
  return is_there(WorktreeState{.git_folder = git_folder_of(repo.root)}.note(unsaved_note));
}

Result<Opened> enter_checkout(const Repo& repo, const Worktree& tree, const std::string& base,
                              const std::string& start) {
  GRID_TRY(require_consent_to_decrypt(repo));
  const WorktreeState worktree = checkouts_state(repo, tree);
  drop_note(worktree, unsaved_note);
  GRID_TRY(require_no_operation(repo, worktree));
  const Status status = GRID_TRY(status_of(repo, worktree.path));
  GRID_TRY(require_clean(repo, status, GRID_TRY(byproducts_in(repo, worktree, status))));
  GRID_TRY(keep_ignored_out(repo, worktree));
  if (tree.mode == WorkspaceMode::base) return enter_base(repo, worktree, tree, start);

  Opened opened = GRID_TRY(claim_branch(repo, tree, base, start));
  if (status.branch == opened.branch) return opened;
  GRID_TRY(
      write_note(worktree, way_back_note, status.branch.empty() ? status.head : status.branch));
  GRID_TRY(switch_to(repo, worktree, opened.branch));
  return opened;
}

Result<> leave_checkout(const Repo& repo, const Worktree& tree) {
  const WorktreeState worktree = checkouts_state(repo, tree);
  const bool is_on_it = head_branch(repo, worktree.git_folder) == tree.branch;
  if (is_on_it && has_unsaved_work(repo)) GRID_TRY(save_in_checkout(repo, tree, ""));
  const std::string way_back = line_in(worktree.note(way_back_note));
  // A branch that has been deleted meanwhile is no reason to keep the checkout from other cards.
  if (is_on_it && tree.mode == WorkspaceMode::branch && resolve(repo, worktree.path, way_back)) {
    GRID_TRY(switch_to(repo, worktree, way_back));
  }
  for (const char* note : {unsaved_note, way_back_note, "index", "named"})
    drop_note(worktree, note);
  KeptOut::forget(worktree);
  return {};
}

Result<std::vector<std::string>> tracked_changes(const Repo& repo) {
  return read_paths(repo, repo.root,
                    {"-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z",
                     "--no-renames", "--ignore-submodules=dirty", "HEAD", "--"});
}

Result<std::string> commit_tracked_changes(const Repo& repo, const std::string& message) {
  await_guarded(repo.lock);
  GRID_TRY(require_no_operation(repo, {repo.root, git_folder_of(repo.root), true}));
  const Status status = GRID_TRY(status_of(repo, repo.root, Untracked::left_out));
  if (status.changes.empty()) return "";
  if (!status.conflicts().empty()) return files_in_the_way(repo, "conflicts", status.conflicts());
  const Arguments is_same = {"diff", "--quiet", "--ignore-submodules=dirty", "HEAD", "--"};
  if (GRID_TRY(ask(repo, repo.root, is_same))) return "";
  if (status.branch.empty()) {
    return busy(
        fmt::format("{} is on no branch, so a commit there would be lost", repo.root.string()),
        "switch to one, then retry");
  }
  GRID_TRY(change(repo, {repo.root, {"commit", "--all", "--quiet", "--file=-"}, message}));
  return resolve(repo, repo.root, "HEAD");
}

Result<> require_on_branch(const Repo& repo, const Worktree& tree) {
  GRID_TRY(status_on_branch(repo, checkouts_state(repo, tree)));
  return {};
}

Result<> require_fit_to_write(const Repo& repo, const Worktree& tree) {
  const WorktreeState worktree = checkouts_state(repo, tree);
  const Status status = GRID_TRY(status_on_branch(repo, worktree));
  if (has_unsaved_work(repo)) return {};
  return require_clean(repo, status, GRID_TRY(plan_staging(repo, worktree, status)).left_out);
}

Result<std::string> save_in_checkout(const Repo& repo, const Worktree& tree,
                                     const std::string& subject) {
  const WorktreeState worktree = checkouts_state(repo, tree);
  const Result<Status> status = status_on_branch(repo, worktree);
  GRID_TRY(write_note(worktree, unsaved_note, ""));
  std::string tip = GRID_TRY(commit_site(repo, worktree, status, tree.owner, subject));
  drop_note(worktree, unsaved_note);
  return tip;
}

Result<Merged> merge_in_checkout(const Repo& repo, const Worktree& tree,
                                 const std::string& commit) {
  const WorktreeState worktree = checkouts_state(repo, tree);
  GRID_TRY(require_fit_to_write(repo, tree));
  Status status = GRID_TRY(status_of(repo, worktree.path));
  if (merge_head(worktree) == commit) return Merged{status.head, status.conflicts()};
  if (has_unsaved_work(repo)) status.head = GRID_TRY(save_in_checkout(repo, tree, ""));
  if (GRID_TRY(holds(repo, status.head, commit))) return Merged{status.head};

  Paths overwritten = GRID_TRY(paths_between(repo, status.head, commit, "A"));
  const KeptOut ignored = GRID_TRY(KeptOut::of(worktree));
  std::erase_if(overwritten, [&](const std::string& path) {
    return !ignored.covers(path) || !is_there(worktree.path / path);
  });
  if (!overwritten.empty()) {
    return files_in_the_way(repo, "ignored files that a merge would overwrite", overwritten);
  }

  settle_line_ends(repo, worktree.path, commit);
  const std::string subject = fmt::format("Merge {} into {}", short_commit(commit), tree.branch);
  const std::string message = GRID_TRY(message_on_branch(repo, tree.path, tree.owner, subject));
  const Call call = merge_call(worktree.path, tree.branch,
                               {"--ff", "--no-overwrite-ignore", "-m", message, commit});
  GRID_TRY(write_note(worktree, unsaved_note, ""));
  const Finished finished = GRID_TRY(try_change(repo, call));
  status = GRID_TRY(status_of(repo, worktree.path));
  const bool is_under_way = !merge_head(worktree).empty();
  if (!is_under_way) drop_note(worktree, unsaved_note);
  if (!finished.ok() && status.conflicts().empty())
    return commit_failure(repo, call, finished, is_under_way);
  GRID_TRY(record_tip(repo, worktree, tree.owner, status.head));
  return Merged{status.head, status.conflicts()};
}

}  // namespace grid::git
