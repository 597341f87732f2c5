#include "tests/git/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(inspecting, Project)

BOOST_AUTO_TEST_CASE(the_root_is_the_main_checkout) {
  open();
  BOOST_TEST(must(git::find_root(root() / "src")) == root());
  BOOST_TEST(must(git::find_root(tree.path / "src")) == root());
  BOOST_TEST(has(error_of(git::find_root(home())).hint, "git init"));
}

BOOST_AUTO_TEST_CASE(a_submodule_or_a_bare_clones_worktree_can_be_a_project) {
  add_submodule();
  git_in(root() / "lib", {"worktree", "add", "--detach", beside("of-lib")});
  BOOST_TEST(must(git::find_root(beside("of-lib"))) == root() / "lib");

  git({"clone", "--bare", root(), beside("bare/.git")});
  git_in(beside("bare"), {"worktree", "add", "trunk", "trunk"});
  BOOST_TEST(must(git::find_root(beside("bare/trunk/src"))) == beside("bare/trunk"));
}

BOOST_AUTO_TEST_CASE(a_repository_with_no_commit_is_refused_with_the_fix) {
  const Repository unborn;
  BOOST_TEST(has(error_of(git::require_commit(unborn.repo())).hint, "git commit"));
  BOOST_TEST(error_of(git::detect_base(unborn.repo())).code == "no_commit");
  BOOST_TEST(error_of(git::open_worktree(unborn.repo(), tree, "trunk")).code == "no_commit");

  const std::string empty = unborn.commit({});
  BOOST_TEST(must(git::open_worktree(unborn.repo(), tree, "trunk")).base == empty);
}

BOOST_AUTO_TEST_CASE(the_base_is_detected_and_never_assumed) {
  git({"branch", "master"});
  commit({{"a.txt", "newer\n"}});
  BOOST_TEST(must(git::detect_base(repo())) == "trunk");
  git({"switch", "--detach"});
  BOOST_TEST(must(git::detect_base(repo())) == "trunk");
  BOOST_TEST(!must(git::has_remote(repo())));

  git({"remote", "add", "origin", beside("nowhere")});
  git({"update-ref", "refs/remotes/origin/team/develop", first});
  git({"symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/team/develop"});
  BOOST_TEST(must(git::detect_base(repo())) == "trunk");
  git({"branch", "team/develop", first});
  BOOST_TEST(must(git::detect_base(repo())) == "team/develop");
  BOOST_TEST(must(git::has_remote(repo())));
}

BOOST_AUTO_TEST_CASE(a_branch_is_not_confused_with_a_tag) {
  git({"tag", "trunk"});
  const std::string second = commit({});
  BOOST_TEST(must(git::branch_tip(repo(), "trunk")) == second);
  BOOST_TEST(must(git::merge_base(repo(), first, second)) == first);
  BOOST_TEST(has(error_of(git::branch_tip(repo(), "main")).hint, "trunk"));
}

BOOST_AUTO_TEST_CASE(a_missing_identity_comes_with_the_commands) {
  BOOST_TEST(must(git::identity(repo())).name == "Ada Tester");
  BOOST_TEST(must(git::identity(repo())).email == "ada@example.com");
  write_file(home() / ".gitconfig", "[user]\nuseConfigOnly = true\n");
  BOOST_TEST(has(error_of(git::identity(repo())).hint, "user.email"));
}

BOOST_AUTO_TEST_CASE(a_second_edit_to_the_checkout_shows_and_the_index_is_not_written) {
  set_awkward_settings();
  write(".grid/config.json", "{}");
  write(".git/info/exclude", "mine");
  must(git::exclude_grid_folder(repo()));
  must(git::exclude_grid_folder(repo()));
  BOOST_TEST(content_of(root() / ".git/info/exclude") == "mine\n.grid/\n");

  write("new dir/née.txt", "1");
  backdate(root() / "a.txt");
  const std::string index = content_of(root() / ".git/index");
  const git::Checkout before = must(git::look_at_checkout(repo()));
  BOOST_TEST(before.branch == "trunk");
  BOOST_TEST(before.head == first);
  BOOST_REQUIRE(before.changes.size() == 1);
  BOOST_TEST(has(before.changes[0], "new dir/née.txt\t1\t"));
  write("new dir/née.txt", "22");
  BOOST_CHECK(must(git::look_at_checkout(repo())).changes != before.changes);
  BOOST_CHECK(content_of(root() / ".git/index") == index);
}

BOOST_AUTO_TEST_CASE(a_diff_is_plain_whatever_the_settings) {
  const std::string from = commit({{"a.txt", "a\n\nz\n"}});
  git({"mv", "src/b.txt", "src/é.txt"});
  const std::string to = commit({{"a.txt", "a\n\ny\n"}});
  set_awkward_settings();
  const std::string text = must(git::diff(repo(), from, to));
  BOOST_TEST(has(text, "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n a\n \n-z\n+y\n"));
  BOOST_TEST(has(text, "rename to src/é.txt"));
}

BOOST_AUTO_TEST_CASE(ignored_files_are_no_activity_and_removals_are) {
  open();
  for (const char* path : {"a.txt", "src/b.txt", ".gitignore"}) backdate(tree.path / path);
  const Time idle = git::last_change(repo(), tree.path);
  edit("src/log.env", "noise");
  BOOST_CHECK(git::last_change(repo(), tree.path) == idle);
  fs::remove(tree.path / "src/b.txt");
  BOOST_CHECK(git::last_change(repo(), tree.path) > idle);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
