#include "effects/git/inspect.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "effects/git/lineage.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/parts/status.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

struct Stamp {
  std::int64_t size = 0;
  std::chrono::nanoseconds modified{};
};

std::optional<Stamp> stamp_of(const fs::path& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0) return std::nullopt;
  return Stamp{status.st_size, std::chrono::seconds(status.st_mtim.tv_sec) +
                                   std::chrono::nanoseconds(status.st_mtim.tv_nsec)};
}

/// The branches that the remotes call their default, with origin's first.
std::vector<std::string> remote_defaults(const Refs& refs) {
  constexpr std::string_view remotes = "refs/remotes/";
  std::vector<std::string> names;
  for (const Ref& ref : refs_under(refs, remotes)) {
    if (!ref.name.ends_with("/HEAD")) continue;
    const std::string folder = std::string(remotes) + ref.name.substr(0, ref.name.rfind('/') + 1);
    if (!ref.alias_of.starts_with(folder)) continue;
    const auto place = ref.name == "origin/HEAD" ? names.begin() : names.end();
    names.insert(place, ref.alias_of.substr(folder.size()));
  }
  return names;
}

/// For a detached HEAD: the newest branch that is at it, else ahead of it, else behind it, else
/// any.
Result<std::string> likeliest_branch(const Repo& repo) {
  for (const char* filter : {"--points-at=HEAD", "--contains=HEAD", "--merged=HEAD", "--"}) {
    const Refs refs = GRID_TRY(list_refs(repo, {"--sort=-committerdate", filter, "refs/heads"}));
    for (const Ref& branch : refs_under(refs, branch_ref(""))) {
      if (!branch.name.starts_with("grid/")) return branch.name;
    }
  }
  return refused("no_branch", "the repository has no branch for work to land on",
                 "make one with `git switch -c NAME`");
}

/// "Name <email> time zone"
Result<Identity> identity_as(const Repo& repo, const std::string& role) {
  const Finished told = GRID_TRY(try_read(repo, repo.root, {"var", role}));
  const auto open = told.out.find(" <");
  const auto close = told.out.rfind('>');
  if (told.ok() && open < close && close != std::string::npos) {
    return Identity{told.out.substr(0, open), told.out.substr(open + 2, close - open - 2)};
  }
  if (told.err.find("ident") == std::string::npos) return git_failure(repo, {"var"}, told);
  return refused("no_identity", "git does not know who you are, so it cannot commit",
                 "run `git config --global user.name \"Your Name\"` and "
                 "`git config --global user.email you@example.com`");
}

}  // namespace

Result<> require_commit(const Repo& repo) {
  if (GRID_TRY(ask(repo, repo.root, {"rev-parse", "--verify", "--quiet", "HEAD"}))) return {};
  if (!GRID_TRY(list_refs(repo, {"--count=1", "refs/heads"})).empty()) return {};
  return refused("no_commit",
                 fmt::format("the repository {} has no commit yet", repo.root.string()),
                 "make one with `git add -A && git commit --allow-empty -m \"First commit\"`");
}

Result<std::string> detect_base(const Repo& repo) {
  const Refs refs = GRID_TRY(list_refs(repo, {"refs/heads", "refs/remotes/*/HEAD"}));
  std::vector<std::string> names = remote_defaults(refs);
  const fs::path git_folder = git_folder_of(repo.root);
  names.push_back(head_branch(repo, git_folder));
  // A rebase or a bisect detaches HEAD from the branch that the user is really on.
  for (const char* file : {"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"}) {
    const std::string name = line_in(git_folder / file);
    names.push_back(name.starts_with(branch_ref("")) ? name.substr(branch_ref("").size()) : name);
  }
  for (const std::string& name : names) {
    if (!commit_of(refs, branch_ref(name)).empty()) return name;
  }
  GRID_TRY(require_commit(repo));
  return likeliest_branch(repo);
}

Result<std::string> branch_tip(const Repo& repo, const std::string& branch) {
  return GRID_TRY(find_branch(repo, branch)).commit;
}

Result<bool> holds(const Repo& repo, const std::string& tip, const std::string& commit) {
  if (tip == commit) return true;
  const std::string id = GRID_TRY(full_id(repo, commit));
  return GRID_TRY(Lineage::latest_shared(repo, GRID_TRY(full_id(repo, tip)), id)) == id;
}

Result<bool> would_conflict(const Repo& repo, const std::string& a, const std::string& b) {
  const Call call{repo.root,
                  {"merge-tree", "--write-tree", "--name-only", GRID_TRY(full_id(repo, a)),
                   GRID_TRY(full_id(repo, b))}};
  const Finished finished = GRID_TRY(try_change(repo, call));
  if (finished.ok()) return false;
  if (finished.status == 1 && !finished.out.empty()) return true;
  return git_failure(repo, call.arguments, finished);
}

Result<std::string> merge_base(const Repo& repo, const std::string& a, const std::string& b) {
  std::string shared = GRID_TRY(
      Lineage::latest_shared(repo, GRID_TRY(full_id(repo, a)), GRID_TRY(full_id(repo, b))));
  if (!shared.empty()) return shared;
  return failed("unrelated_histories",
                fmt::format("{} and {} have no commit in common", short_commit(a), short_commit(b)),
                "see whether the base branch was replaced, or the clone is too shallow");
}

Result<std::uint32_t> count_beyond(const Repo& repo, const std::string& tip,
                                   const std::string& other) {
  const std::string count = GRID_TRY(read_line(
      repo, repo.root, {"rev-list", "--count", "--end-of-options", other + ".." + tip, "--"}));
  return static_cast<std::uint32_t>(parse_count(count).value_or(0));
}

Result<bool> has_remote(const Repo& repo) {
  return !GRID_TRY(read(repo, repo.root, {"remote"})).empty();
}

Result<Identity> identity(const Repo& repo) {
  GRID_TRY(identity_as(repo, "GIT_COMMITTER_IDENT"));
  return identity_as(repo, "GIT_AUTHOR_IDENT");
}

Result<Checkout> look_at_checkout(const Repo& repo) {
  const Status status = GRID_TRY(status_of(repo, repo.root));
  Checkout checkout{status.branch, status.head};
  for (const Change& change : status.changes) {
    const Stamp stamp = stamp_of(repo.root / change.path).value_or(Stamp{});
    checkout.changes.push_back(
        fmt::format("{}\t{}\t{}", change.path, stamp.size, stamp.modified.count()));
  }
  auto& changes = checkout.changes;
  std::sort(changes.begin(), changes.end());
  changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
  return checkout;
}

Result<std::string> diff(const Repo& repo, const std::string& from, const std::string& to,
                         const std::vector<std::string>& paths) {
  // Plumbing heeds few settings, and those are overridden.
  Arguments arguments({"--literal-pathspecs", "-c", "diff.suppressBlankEmpty=false", "diff-tree",
                       "-r", "--patch", "--unified=3", "--find-renames", "-l2000", "--no-ext-diff",
                       "--no-textconv", "--ignore-submodules=none", "--end-of-options", from, to,
                       "--"});
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  return read(repo, repo.root, arguments);
}

Time last_change(const Repo& repo, const fs::path& worktree) {
  const auto files =
      read_paths(repo, worktree, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  if (!files) return {};
  std::chrono::nanoseconds latest{};
  for (fs::path path : *files) {
    // A removal shows in the time of the folder. Otherwise that is no guide: ignored files move it.
    auto stamp = stamp_of(worktree / path);
    while (!stamp && !path.empty()) {
      path = path.parent_path();
      stamp = stamp_of(worktree / path);
    }
    // A file dated in the future would make an idle run look busy for ever.
    if (stamp && stamp->modified <= std::chrono::system_clock::now().time_since_epoch()) {
      latest = std::max(latest, stamp->modified);
    }
  }
  return Time(std::chrono::duration_cast<Duration>(latest));
}

Result<> exclude_grid_folder(const Repo& repo) {
  constexpr std::string_view pattern = ".grid/";
  const fs::path file = GRID_TRY(common_folder(repo)) / "info/exclude";
  std::string text = is_there(file) ? GRID_TRY(read_file(file)) : "";
  if (contains(lines_of(text), pattern)) return {};
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  GRID_TRY(make_folder(file.parent_path()));
  return replace_file(file, fmt::format("{}{}\n", text, pattern));
}

}  // namespace grid::git
