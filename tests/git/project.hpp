#pragma once

#include <fstream>

#include "effects/git/inspect.hpp"
#include "effects/git/landing.hpp"
#include "effects/git/worktree.hpp"
#include "tests/support/repository.hpp"

namespace grid::test {

using Paths = std::vector<std::string>;

/// A repository with one commit, and a card that may work in it.
struct Project : Repository {
  std::string first = commit({{"a.txt", "a\n"}, {"src/b.txt", "b\n"}, {".gitignore", "*.env\n"}});
  git::Worktree tree{{"ws", 7}, beside("worktrees/7"), "grid/7-cart"};

  git::Opened open() const { return must(git::open_worktree(repo(), tree, "trunk")); }
  std::string save() const { return must(git::save_work(repo(), tree, "Do the work")); }
  git::Closed close() const { return must(git::close_worktree(repo(), tree, false)); }

  /// What the card's agent does.
  void edit(const fs::path& path, std::string_view text) const {
    write_file(tree.path / path, text);
  }
  std::string agent(const git::Arguments& arguments) const { return git_in(tree.path, arguments); }

  /// Opens the worktree and saves these files in it.
  std::string work(const Files& files) const {
    open();
    for (const auto& [path, text] : files) edit(path, text);
    return save();
  }

  std::string tip(const std::string& ref) const { return git({"rev-parse", ref}); }
  std::string show(const std::string& commit, const std::string& path) const {
    return git({"show", commit + ":" + path});
  }
  /// With a space between them.
  std::string files_in(const std::string& commit) const {
    return one_line(git({"ls-tree", "-r", "--name-only", commit}));
  }
  bool is_pinned(const std::string& commit) const {
    return !git({"for-each-ref", "--contains", commit, "refs/grid/ws/7"}).empty();
  }

  fs::path script(const fs::path& path, const std::string& body) const {
    write_file(path, "#!/bin/sh\n" + body + "\n");
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }
  void hook(const std::string& name, const std::string& body) const {
    script(root() / ".git/hooks" / name, body);
  }
  git::Repo impatient() const {
    git::Repo hurried = repo();
    hurried.timeout = std::chrono::seconds(2);
    return hurried;
  }

  /// Commits a submodule at `lib`.
  void add_submodule() const {
    git({"config", "--global", "protocol.file.allow", "always"});
    git({"init", "--quiet", "--initial-branch=trunk", beside("lib")});
    commit_in(beside("lib"), {{"lib.txt", "one\n"}});
    git({"submodule", "add", "--quiet", beside("lib"), "lib"});
    commit({});
  }

  /// Settings that must change nothing about what Grid does.
  void set_awkward_settings() const {
    std::ofstream(home() / ".gitconfig", std::ios::app) << R"(
[merge]
  ff = only
  autoStash = true
  log = true
[pull]
  twohead = ours
[branch]
  autoSetupMerge = always
[branch "trunk"]
  mergeoptions = --squash
[branch "HEAD"]
  mergeoptions = --no-commit
[branch "grid/7-cart"]
  mergeoptions = --no-commit -Xours
[rerere]
  enabled = true
  autoUpdate = true
[commit]
  cleanup = strip
[core]
  commentChar = G
[status]
  showUntrackedFiles = no
[diff]
  noprefix = true
  external = false
  renames = false
  suppressBlankEmpty = true
[color]
  ui = always
)";
  }
};

inline void backdate(const fs::path& path) {
  fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(1));
}

}  // namespace grid::test
