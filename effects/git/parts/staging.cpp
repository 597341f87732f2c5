#include "effects/git/parts/staging.hpp"

#include <fmt/core.h>

#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/messages.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// Committing it would leave a pointer that nobody could follow.
bool is_stray_repository(const WorktreeState& worktree, const Change& change) {
  if (!change.is_repository || change.was_submodule) return false;
  return change.untracked || !contains(declared_submodules(worktree), change.path);
}

/// What a merge under way brings in is tracked, even where something was kept out.
Result<std::set<std::string>> incoming_paths(const Repo& repo, const WorktreeState& worktree,
                                             const std::string& head) {
  const std::string incoming = merge_head(worktree);
  if (incoming.empty() || head.empty()) return std::set<std::string>();
  const Paths paths = GRID_TRY(paths_between(repo, head, incoming, "A"));
  return std::set<std::string>(paths.begin(), paths.end());
}

void leave_out(const Change& change, Staging& staging) {
  staging.left_out.push_back(change.path);
  if (change.in_head && !change.is_repository) {
    staging.held_back.push_back(change.path);
  } else if (!change.untracked) {
    staging.remove.push_back(change.path);
  }
}

/// `call` has the folder, and any settings and variables.
Result<> update_index(const Repo& repo, const Call& call, const Staging& staging) {
  const auto update = [&](const Paths& paths, const Arguments& options) -> Result<> {
    if (paths.empty()) return {};
    Call listed = call;
    listed.arguments.emplace_back("update-index");
    listed.arguments.insert(listed.arguments.end(), options.begin(), options.end());
    listed.arguments.insert(listed.arguments.end(), {"-z", "--stdin"});
    listed.input = join_with_nul(paths);
    GRID_TRY(change(repo, listed));
    return {};
  };
  GRID_TRY(update(staging.remove, {"--force-remove"}));
  return update(staging.add, {"--add", "--remove", "--replace"});
}

}  // namespace

Paths Staging::saved_though_held_back() const {
  Paths saved = held_back;
  for (const Unwanted& one : unwanted) {
    if (!one.may_be_saved) std::erase(saved, one.file.path);
  }
  return saved;
}

Result<std::string> write_tree(const Repo& repo, const WorktreeState& worktree,
                               const Staging& staging, const std::string& earlier) {
  const fs::path real = worktree.git_folder / "index";
  const fs::path index = worktree.note("index");
  drop_note(worktree, "index.lock");
  GRID_TRY(write_note(worktree, "index", GRID_TRY(read_file(real))));
  // By the index's own time git knows which files changed too soon after it to tell by theirs.
  std::error_code ignored;
  fs::last_write_time(index, fs::last_write_time(real, ignored), ignored);

  const Environment variables = {{"GIT_INDEX_FILE", index}};
  if (!earlier.empty())
    GRID_TRY(change(repo, {worktree.path, {"read-tree", earlier}, "", variables}));
  GRID_TRY(
      update_index(repo, {worktree.path, {"-c", "core.safecrlf=false"}, "", variables}, staging));
  return change(repo, {worktree.path, {"write-tree"}, "", variables});
}

Result<Staging> plan_staging(const Repo& repo, const WorktreeState& worktree,
                             const Status& status) {
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  const std::set<std::string> incoming = GRID_TRY(incoming_paths(repo, worktree, status.head));
  const bool submodules_lag = awaits_submodule_update(worktree);
  Staging staging;
  std::vector<const Change*> work;
  for (const Change& change : status.changes) {
    const bool stays_out =
        (!change.in_head && kept.covers(change.path)) || is_stray_repository(worktree, change);
    if (stays_out && !incoming.contains(change.path)) {
      leave_out(change, staging);
    } else {
      work.push_back(&change);
    }
  }

  staging.unwanted =
      GRID_TRY(sift_changes(repo, worktree, work, {status.head, merge_head(worktree)}));
  std::set<std::string_view> unwanted;
  for (const Unwanted& one : staging.unwanted) unwanted.insert(one.file.path);
  for (const Change* change : work) {
    if (unwanted.contains(change->path)) {
      leave_out(*change, staging);
      continue;
    }
    staging.has_work = true;
    if (change->is_repository && submodules_lag && !change->unmerged) continue;
    if (change->unstaged) (change->deleted ? staging.remove : staging.add).push_back(change->path);
  }
  return staging;
}

Result<> stage(const Repo& repo, const WorktreeState& worktree, const Staging& staging) {
  if (!staging.held_back.empty()) {
    GRID_TRY(change(repo, {worktree.path,
                           {"--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-",
                            "--pathspec-file-nul", "HEAD"},
                           join_with_nul(staging.held_back)}));
  }
  return update_index(repo, {worktree.path}, staging);
}

std::string merge_head(const WorktreeState& worktree) {
  const std::string heads = line_in(worktree.git_folder / "MERGE_HEAD");
  return heads.substr(0, heads.find('\n'));
}

Result<std::string> snapshot(const Repo& repo, const WorktreeState& worktree, const Status& status,
                             const Owner& owner, const std::string& tip,
                             const std::string& earlier) {
  std::vector<std::string> parents;
  for (const std::string& commit : {status.head, merge_head(worktree), tip, earlier}) {
    if (!commit.empty() && !contains(parents, commit)) parents.push_back(commit);
  }
  Staging staging = GRID_TRY(plan_staging(repo, worktree, status));
  const Paths held_back = staging.saved_though_held_back();
  staging.add.insert(staging.add.end(), held_back.begin(), held_back.end());
  if (!staging.has_work && held_back.empty() && parents == std::vector{status.head})
    return status.head;

  const std::string tree = GRID_TRY(write_tree(repo, worktree, staging, earlier));
  return commit_tree(repo, tree, parents, commit_message(owner, "Save what was in the worktree"));
}

Result<std::string> commit_tree(const Repo& repo, const std::string& tree,
                                const std::vector<std::string>& parents, const std::string& message,
                                const std::string& date) {
  Call call{repo.root, {"commit-tree", "--no-gpg-sign", tree}, message};
  for (const std::string& parent : parents) {
    call.arguments.insert(call.arguments.end(), {"-p", parent});
  }
  call.variables = {{"GIT_AUTHOR_NAME", "Grid"},
                    {"GIT_AUTHOR_EMAIL", "grid@localhost"},
                    {"GIT_COMMITTER_NAME", "Grid"},
                    {"GIT_COMMITTER_EMAIL", "grid@localhost"}};
  if (!date.empty())
    call.variables.insert({{"GIT_AUTHOR_DATE", date}, {"GIT_COMMITTER_DATE", date}});
  return change(repo, call);
}

Failure commit_failure(const Repo& repo, const Call& call, const Finished& finished,
                       bool reached_hooks) {
  // Git exits with 1 when a hook says no, whatever the hook's own status, and with 128 when it
  // dies.
  if (!finished.timed_out && finished.status == 1 && reached_hooks) {
    return failed("hook_refused", "a git hook refused the commit: " + complaint_of(finished),
                  "fix what the hook reports");
  }
  const auto says = [&](std::string_view words) {
    return finished.err.find(words) != std::string::npos;
  };
  if (!finished.timed_out && (says("failed to write commit object") || says("failed to sign"))) {
    return failed("signing_failed", "git could not sign the commit: " + complaint_of(finished),
                  "make signing work without a terminal, for example by unlocking the key");
  }
  return git_failure(repo, call.arguments, finished);
}

}  // namespace grid::git
