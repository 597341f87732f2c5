#include "effects/git/remote.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/git/hooks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/git/variants.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

std::string tracking_ref(const Remote& remote, const std::string& branch) {
  return fmt::format("refs/remotes/{}/{}", remote.name, branch);
}

Result<Finished> try_fetch(const Remote& remote, const std::string& refspec) {
  return try_change(remote.repo, {remote.repo.root,
                                  {"fetch", "--quiet", "--no-tags", "--no-prune",
                                   "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules",
                                   "--", remote.name, refspec}});
}

Failure refusal(const Remote& remote, std::string_view what, const Finished& finished) {
  const std::string how =
      finished.timed_out ? "did not end within " + format_duration(remote.repo.timeout) : "failed";
  return failed("remote_refused",
                fmt::format("{} {} {}: {}", what, remote.name, how, complaint_of(finished)),
                "see that the same works with git alone, with no prompt; then retry");
}

Result<Push> describe_push(const Remote& remote, const std::string& commit,
                           const std::string& branch) {
  const Repo& repo = remote.repo;
  const std::string there = last_fetched(remote, branch);
  return Push{
      remote.name,
      GRID_TRY(read_line(repo, repo.root, {"remote", "get-url", "--push", "--", remote.name})),
      fmt::format("{0} {1} {0} {2}\n", branch_ref(branch), commit,
                  there.empty() ? std::string(commit.size(), '0') : there)};
}

/// What Git LFS's own pre-push would do, if a hook had the user's login.
Result<> upload_large_files(const Remote& remote, const Push& push) {
  const Repo& repo = remote.repo;
  const fs::path store =
      lfs_objects(repo, *GRID_TRY(repo.hooks->config(repo)), GRID_TRY(common_folder(repo)));
  if (paths_in(store).empty()) return {};
  const Finished finished = GRID_TRY(try_change(
      repo,
      without_hooks({repo.root, {"lfs", "pre-push", "--", push.remote, push.url}, push.refs})));
  if (finished.ok()) return {};
  return refusal(remote, "uploading large files to", finished);
}

/// Git would run pre-push in the user's checkout, and hand it all that opens the remote.
Result<> prepare_push(const Remote& remote, const std::string& commit, const std::string& branch) {
  const Push push = GRID_TRY(describe_push(remote, commit, branch));
  if (GRID_TRY(has_push_hook(remote.repo))) {
    const fs::path tree = GRID_TRY(remote.make_tree(commit));
    GRID_TRY(name_branch_in_scratch(remote.repo, tree, branch));
    GRID_TRY(run_push_hook(remote.repo, tree, push));
  }
  return upload_large_files(remote, push);
}

/// Of each commit, newest first, what a rebase leaves as it is.
Result<Paths> signatures(const Repo& repo, Arguments selection) {
  selection.insert(selection.begin(),
                   {"log", "-z", "--no-show-signature", "--no-notes", "--format=%at %B"});
  selection.emplace_back("--");
  return read_paths(repo, repo.root, selection);
}

}  // namespace

Result<Remote> find_remote(Repo repo, const std::string& wanted, const std::string& base) {
  const std::string listed = GRID_TRY(read(repo, repo.root, {"remote"}));
  const auto lines = lines_of(listed);
  const std::vector<std::string> names(lines.begin(), lines.end());
  if (names.empty()) {
    return failed("remote_refused", "the repository has no remote",
                  "add one with `git remote add origin URL`, or choose the delivery `merge`");
  }
  std::string name = wanted;
  if (name.empty()) {
    name =
        read_line(repo, repo.root, {"config", fmt::format("branch.{}.remote", base)}).value_or("");
    if (!contains(names, name)) name = names.size() == 1 ? names[0] : "origin";
  }
  if (contains(names, name)) return Remote{std::move(repo), name};
  return failed("remote_refused", fmt::format("the repository has no remote \"{}\"", name),
                "name one with `gridctl config set remote NAME`: " + suggest(name, names));
}

Result<std::vector<std::string>> urls_of(const Remote& remote) {
  const Repo& repo = remote.repo;
  std::string used = GRID_TRY(read_line(repo, repo.root, {"remote", "get-url", "--", remote.name}));
  const auto written = read_line(repo, repo.root, {"config", "remote." + remote.name + ".url"});
  return std::vector{std::move(used), written.value_or("")};
}

Result<std::string> fetch(const Remote& remote, const std::string& branch) {
  const Repo& repo = remote.repo;
  const std::string copy = tracking_ref(remote, branch);
  const Finished finished =
      GRID_TRY(try_fetch(remote, fmt::format("+{}:{}", branch_ref(branch), copy)));
  if (finished.ok()) return resolve(repo, repo.root, copy);
  if (finished.err.find("couldn't find remote ref") == std::string::npos) {
    return refusal(remote, "fetching from", finished);
  }
  if (!last_fetched(remote, branch).empty()) GRID_TRY(Transaction().remove(copy).apply(repo));
  return "";
}

std::string last_fetched(const Remote& remote, const std::string& branch) {
  return resolve(remote.repo, remote.repo.root, tracking_ref(remote, branch)).value_or("");
}

bool fetch_commit(const Remote& remote, const std::string& commit, const std::string& ref) {
  const auto is_here = [&] { return resolve(remote.repo, remote.repo.root, commit).has_value(); };
  return is_here() || (try_fetch(remote, ref) && is_here());
}

Result<Pushed> push(const Remote& remote, const std::string& commit, const std::string& branch) {
  const Repo& repo = remote.repo;
  GRID_TRY(prepare_push(remote, commit, branch));
  const Finished finished = GRID_TRY(try_change(
      repo, {repo.root,
             {"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=check",
              "--", remote.name, fmt::format("{}:{}", commit, branch_ref(branch))}}));
  if (finished.ok()) return Pushed::done;
  // The remote has the last word: the connection may have broken after it took the push.
  if (const std::string tip = fetch(remote, branch).value_or(""); !tip.empty()) {
    if (GRID_TRY(holds(repo, tip, commit))) return Pushed::done;
    if (!GRID_TRY(holds(repo, commit, tip))) return Pushed::behind;
  }
  return refusal(remote, fmt::format("pushing {} to", branch), finished);
}

Result<bool> either_holds(const Repo& repo, const Bases& bases, const std::string& commit) {
  if (GRID_TRY(holds(repo, bases.local, commit))) return true;
  return !bases.remote.empty() && GRID_TRY(holds(repo, bases.remote, commit));
}

Result<bool> either_has_changes_of(const Repo& repo, const Bases& bases, const std::string& commit,
                                   const std::vector<std::string>& aside) {
  if (GRID_TRY(has_changes_of(repo, bases.local, commit, aside))) return true;
  if (bases.remote.empty() || bases.remote == bases.local) return false;
  return has_changes_of(repo, bases.remote, commit, aside);
}

Result<std::string> fork_point(const Repo& repo, const Bases& bases, const std::string& commit) {
  std::string local = GRID_TRY(merge_base(repo, bases.local, commit));
  if (bases.remote.empty()) return local;
  const std::string remote = merge_base(repo, bases.remote, commit).value_or(local);
  return GRID_TRY(holds(repo, remote, local)) ? remote : local;
}

Result<std::string> newest_base(const Repo& repo, const Bases& bases, const std::string& work) {
  if (bases.remote.empty() || GRID_TRY(holds(repo, bases.local, bases.remote))) return bases.local;
  const bool loses_nothing = GRID_TRY(either_holds(repo, {bases.remote, work}, bases.local));
  return loses_nothing ? bases.remote : bases.local;
}

Result<std::string> base_to_push_on(const Remote& remote, const std::string& branch,
                                    const Bases& bases, const std::string& work) {
  std::string base = GRID_TRY(newest_base(remote.repo, bases, work));
  if (bases.remote.empty() || GRID_TRY(either_holds(remote.repo, {base, work}, bases.remote)))
    return base;
  return failed(
      "remote_refused",
      fmt::format("{0} and {1}/{0} each have commits that the other lacks", branch, remote.name),
      fmt::format("bring them together with `git pull --rebase {} {}`, then retry", remote.name,
                  branch));
}

Result<std::string> base_before(const Repo& repo, const std::string& landed,
                                const std::vector<std::string>& heads) {
  Arguments only_in_heads = heads;
  only_in_heads.insert(only_in_heads.end(), {"--no-merges", "^" + landed});
  const Paths originals = GRID_TRY(signatures(repo, only_in_heads));
  std::multiset<std::string> unmatched(originals.begin(), originals.end());

  // A rebase has left a row of copies. A merge or a squash has left one new commit.
  std::size_t copies = 0;
  const std::string most = fmt::format("--max-count={}", originals.size());
  for (const std::string& commit : GRID_TRY(signatures(repo, {"--first-parent", most, landed}))) {
    if (unmatched.extract(commit).empty()) break;
    ++copies;
  }
  return resolve(repo, repo.root, fmt::format("{}~{}", landed, std::max<std::size_t>(copies, 1)));
}

}  // namespace grid::git
