#include "tests/git/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(closing, Project)

BOOST_AUTO_TEST_CASE(everything_is_saved_before_anything_goes) {
  const std::string done = work({{"done", "1"}});
  agent({"switch", "--detach", first});
  edit("a.txt", "dirty");
  edit("new/file", "untracked");
  edit("cache.env", "ignored");
  hook("pre-commit", "exit 1");
  write_file(home() / ".gitconfig", "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n");

  const git::Closed closed = close();
  BOOST_TEST(!closed.branch_kept);
  BOOST_TEST(fs::is_empty(beside("worktrees")));
  BOOST_TEST(git({"branch"}) == "* trunk");
  git({"reflog", "expire", "--expire=now", "--all"});
  git({"gc", "--quiet", "--prune=now"});
  BOOST_TEST(files_in(closed.saved) == ".gitignore a.txt new/file src/b.txt");
  BOOST_TEST(show(closed.saved, "a.txt") == "dirty");
  BOOST_TEST(show(done, "done") == "1");
  BOOST_TEST(close().saved == closed.saved);
  BOOST_TEST(open().tip == first);
}

BOOST_AUTO_TEST_CASE(if_saving_fails_nothing_is_removed) {
  open();
  edit("a.txt", "dirty");
  hook("reference-transaction", "exit 1");
  BOOST_TEST(!git::close_worktree(repo(), tree, false).has_value());
  BOOST_TEST(content_of(tree.path / "a.txt") == "dirty");
}

BOOST_AUTO_TEST_CASE(a_kept_branch_becomes_the_users) {
  const std::string done = work({{"done", "1"}});
  BOOST_TEST(must(git::close_worktree(repo(), tree, true)).branch_kept);
  BOOST_TEST(close().branch_kept);
  BOOST_TEST(open().branch == "grid/7-cart-2");
  BOOST_TEST(tip("grid/7-cart") == done);
}

BOOST_AUTO_TEST_CASE(a_branch_that_the_user_has_checked_out_stays) {
  const std::string done = work({{"done", "1"}});
  git({"switch", "--ignore-other-worktrees", tree.branch});
  BOOST_TEST(close().branch_kept);
  BOOST_TEST(tip("HEAD") == done);
}

BOOST_AUTO_TEST_CASE(a_locked_worktree_stays) {
  open();
  git({"worktree", "lock", tree.path});
  BOOST_TEST(error_of(git::close_worktree(repo(), tree, false)).code == "worktree_locked");
  BOOST_TEST(is_there(tree.path / "a.txt"));
}

BOOST_AUTO_TEST_CASE(a_deleted_worktree_keeps_its_detached_commit) {
  const std::string done = work({{"done", "1"}});
  agent({"switch", "--detach"});
  const std::string detached = commit_in(tree.path, {{"more", "2"}});
  fs::remove_all(tree.path);
  BOOST_TEST(close().saved == done);
  BOOST_TEST(is_pinned(detached));
  BOOST_TEST(lines_of(git({"worktree", "list"})).size() == 1);
}

BOOST_AUTO_TEST_CASE(a_nested_repository_is_neither_committed_nor_deleted) {
  open();
  for (const std::string folder : {"app", "src"}) {
    agent({"init", "--quiet", folder});
    commit_in(tree.path / folder, {{"b.txt", "b\n"}});
    agent({"add", "--all"});
    BOOST_TEST(save() == first);
    BOOST_TEST(error_of(git::require_self_contained(repo(), tree.path)).code == "nested_work");
    BOOST_TEST(has(error_of(git::close_worktree(repo(), tree, false)).message, "7/" + folder));
    fs::rename(tree.path / folder, beside(folder));
  }
  close();
}

BOOST_AUTO_TEST_CASE(work_in_a_submodule_holds_the_worktree_until_it_is_elsewhere) {
  add_submodule();
  const std::string base = open().base;
  edit("lib/lib.txt", "two\n");
  BOOST_TEST(has(error_of(git::close_worktree(repo(), tree, false)).message, "not committed"));
  const std::string inner = commit_in(tree.path / "lib", {});
  BOOST_TEST(tip(save() + ":lib") == inner);
  BOOST_TEST(error_of(git::discard_changes(repo(), tree, base, "x")).code == "nested_work");

  fs::remove_all(tree.path);
  BOOST_TEST(error_of(git::close_worktree(repo(), tree, false)).code == "nested_work");
  open();
  BOOST_TEST(content_of(tree.path / "lib/lib.txt") == "two\n");
  BOOST_TEST(error_of(git::close_worktree(repo(), tree, false)).code == "nested_work");

  git_in(root() / "lib", {"fetch", tree.path / "lib", "HEAD:refs/heads/from-card"});
  close();
  BOOST_TEST(!is_there(tree.path));
}

BOOST_AUTO_TEST_CASE(a_merge_moves_the_submodule_too) {
  add_submodule();
  work({{"done", "1"}});
  commit_in(beside("lib"), {{"lib.txt", "two\n"}});
  git({"submodule", "update", "--remote"});
  const std::string merged = must(git::merge_into(repo(), tree, commit({}))).tip;
  BOOST_TEST(content_of(tree.path / "lib/lib.txt") == "two\n");
  BOOST_TEST(save() == merged);
  close();
}

BOOST_AUTO_TEST_CASE(discarding_saves_first_and_spares_ignored_and_kept_out_files) {
  const std::string done = work({{"done", "1"}});
  edit("deps/x", "installed");
  must(git::keep_out(repo(), tree.path, {"deps"}));
  edit("cache.env", "ignored");
  BOOST_TEST(!must(git::discard_changes(repo(), tree, done, "review")));

  commit_in(tree.path, {{"committed", "1"}});
  agent({"rm", "--cached", "deps/x"});
  agent({"commit", "--amend", "--no-edit"});
  agent({"switch", "--create", "theirs"});
  const std::string theirs = tip("theirs");
  edit("a.txt", "dirty");
  edit("new/.gitignore", "hidden\n");
  edit("new/hidden", "uncovered");
  agent({"add", "deps"});

  const auto discarded = must(git::discard_changes(repo(), tree, done, "review")).value();
  BOOST_TEST(join(discarded.paths, "|") == "a.txt|committed|new/.gitignore|new/hidden");
  BOOST_TEST(show("refs/grid/ws/7/saved/review", "new/hidden") == "uncovered");
  BOOST_TEST(show(discarded.saved, "a.txt") == "dirty");
  BOOST_TEST(agent({"status", "-sb", "--ignored"}) == "## grid/7-cart\n?? deps/\n!! cache.env");
  BOOST_TEST(tip(tree.branch) == done);
  BOOST_TEST(tip("theirs") == theirs);
}

BOOST_AUTO_TEST_CASE(discarding_in_a_scratch_worktree_moves_no_branch) {
  tree.branch.clear();
  must(git::open_scratch(repo(), tree.path, first));
  agent({"switch", "--create", "theirs"});
  const std::string theirs = commit_in(tree.path, {{"a.txt", "changed"}});
  BOOST_TEST(must(git::discard_changes(repo(), tree, first, "verify")).value().saved == theirs);
  BOOST_TEST(content_of(tree.path / "a.txt") == "a\n");
  BOOST_TEST(tip("theirs") == theirs);

  agent({"init", "--quiet", "app"});
  must(git::close_scratch(repo(), tree.path));
  BOOST_TEST(is_there(beside("worktrees/7.aside-1/app/.git")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
