#include "effects/git/users_checkout.hpp"
#include "tests/git/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(opening, Project)

BOOST_AUTO_TEST_CASE(it_forks_from_the_local_base_and_tracks_nothing) {
  git({"remote", "add", "origin", beside("nowhere")});
  git({"update-ref", "refs/remotes/origin/trunk", first});
  const std::string ahead = commit({{"local.txt", "not pushed\n"}});
  git({"switch", "--detach", first});
  set_awkward_settings();
  const std::string config = content_of(root() / ".git/config");

  const git::Opened opened = open();
  BOOST_TEST(opened.base == ahead);
  BOOST_TEST(opened.tip == ahead);
  BOOST_TEST(agent({"branch", "--show-current"}) == "grid/7-cart");
  BOOST_TEST(content_of(root() / ".git/config") == config);
  BOOST_TEST(is_pinned(ahead));
}

BOOST_AUTO_TEST_CASE(its_own_branch_is_adopted_under_any_title) {
  const std::string done = work({{"a.txt", "done\n"}});
  edit("draft.txt", "draft");
  commit({});
  tree.branch = "grid/7-retitled";
  const git::Opened again = open();
  BOOST_TEST(again.branch == "grid/7-cart");
  BOOST_TEST(again.base == first);
  BOOST_TEST(again.tip == done);
  BOOST_TEST(content_of(tree.path / "draft.txt") == "draft");
}

BOOST_AUTO_TEST_CASE(someone_elses_branch_is_left_alone) {
  git({"branch", "grid/7-cart"});
  git({"branch", "grid/7-cart-2/notes"});
  BOOST_TEST(open().branch == "grid/7-cart-3");
  work({{"a.txt", "done\n"}});
  close();
  BOOST_TEST(tip("grid/7-cart") == first);
}

BOOST_AUTO_TEST_CASE(a_branch_named_grid_is_no_obstacle) {
  git({"branch", "grid"});
  BOOST_TEST(open().branch == "grid-7-cart");
}

BOOST_AUTO_TEST_CASE(a_mark_without_its_branch_is_completed) {
  git({"update-ref", "refs/grid/ws/7/branch/grid/7-cart", first});
  write(".git/refs/heads/grid/7-cart.lock", first);
  backdate(root() / ".git/refs/heads/grid/7-cart.lock");
  commit({});
  BOOST_TEST(open().tip == first);
  BOOST_TEST(git({"branch", "--list", "--format=%(refname:short)", "grid/*"}) == "grid/7-cart");
}

BOOST_AUTO_TEST_CASE(a_deleted_worktree_and_branch_come_back_and_others_are_not_pruned) {
  git({"worktree", "add", "--detach", beside("unmounted")});
  fs::remove_all(beside("unmounted"));
  const std::string done = work({{"a.txt", "done\n"}});
  write_file(must(git::notes_folder(repo(), tree.path)) / "set-up", "");
  git({"worktree", "lock", tree.path});
  fs::remove_all(tree.path);
  git({"update-ref", "-d", "refs/heads/grid/7-cart"});

  BOOST_TEST(open().tip == done);
  BOOST_TEST(content_of(tree.path / "a.txt") == "done\n");
  BOOST_TEST(fs::is_empty(must(git::notes_folder(repo(), tree.path))));
  BOOST_TEST(has(git({"worktree", "list"}), "unmounted"));
}

BOOST_AUTO_TEST_CASE(a_half_made_worktree_is_made_again) {
  open();
  const fs::path git_folder = root() / ".git/worktrees/7";
  fs::remove_all(git_folder / "grid");
  write_file(git_folder / "locked", "initializing\n");
  fs::remove(tree.path / "a.txt");
  open();
  BOOST_TEST(content_of(tree.path / "a.txt") == "a\n");
  BOOST_TEST(save() == first);
}

BOOST_AUTO_TEST_CASE(git_never_walks_up_from_a_worktree_that_lost_its_link) {
  tree.path = root() / "inside/7";
  open();
  edit("draft.txt", "draft");
  fs::remove(tree.path / ".git");
  write("a.txt", "the user's\n");
  BOOST_TEST(error_of(git::save_work(repo(), tree, "Work")).code == "worktree_lost");
  BOOST_TEST(error_of(git::discard_changes(repo(), tree, first, "x")).code == "worktree_lost");
  BOOST_TEST(!git::read(repo(), tree.path, {"status"}).has_value());
  BOOST_TEST(tip("trunk") == first);
  BOOST_TEST(content_of(root() / "a.txt") == "the user's\n");

  open();
  BOOST_TEST(content_of(root() / "inside/7.aside-1/draft.txt") == "draft");
}

BOOST_AUTO_TEST_CASE(another_worktree_or_a_link_at_the_path_is_moved_aside) {
  git({"worktree", "add", "-b", "mine", tree.path});
  edit("draft.txt", "draft");
  close();
  open();
  BOOST_TEST(git_in(beside("worktrees/7.aside-1"), {"status", "-sb"}) == "## mine\n?? draft.txt");

  fs::remove_all(tree.path);
  fs::create_directory_symlink(root(), tree.path);
  BOOST_TEST(error_of(git::save_work(repo(), tree, "Work")).code == "worktree_lost");
  open();
  BOOST_TEST(agent({"branch", "--show-current"}) == "grid/7-cart");
  BOOST_TEST(git({"status", "-sb"}) == "## trunk");
}

BOOST_AUTO_TEST_CASE(the_users_checkout_is_never_a_worktree) {
  tree.path = root();
  BOOST_TEST(error_of(git::open_worktree(repo(), tree, "trunk")).code == "not_a_worktree");
  BOOST_TEST(error_of(git::close_scratch(repo(), root().parent_path())).code == "not_a_worktree");
}

BOOST_AUTO_TEST_CASE(a_checkout_between_two_cherry_picks_is_not_entered) {
  tree = {tree.owner, root(), "trunk", WorkspaceMode::base};
  write(".git/sequencer/todo", "pick " + first + "\n");
  const Error error = error_of(git::enter_checkout(repo(), tree, "trunk", first));
  BOOST_TEST(error.code == "checkout_busy");
  BOOST_TEST(has(error.message, "a git operation is under way"));

  git({"cherry-pick", "--quit"});
  BOOST_TEST(must(git::enter_checkout(repo(), tree, "trunk", first)).tip == first);
}

BOOST_AUTO_TEST_CASE(eight_cards_open_at_once) {
  hook("post-checkout", "exit 3");
  std::vector<Result<git::Opened>> results(8);
  std::vector<std::thread> threads;
  for (CardId card = 1; card <= results.size(); ++card) {
    const std::string name = std::to_string(card);
    const git::Worktree own{{"ws", card}, beside("worktrees") / name, "grid/" + name + "-カート"};
    threads.emplace_back(
        [&, own] { results[own.owner.card - 1] = git::open_worktree(repo(), own, "trunk"); });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& result : results) BOOST_TEST(must(result).tip == first);
  BOOST_TEST(lines_of(git({"branch"})).size() == 9);
}

BOOST_AUTO_TEST_CASE(only_included_files_that_are_ignored_are_copied) {
  write(".worktreeinclude", "*.env\n!not.env\nnotes.txt\n");
  for (const char* path : {"a.env", "deep/[b] *.env", "not.env", "notes.txt"}) write(path, "x");
  fs::permissions(root() / "a.env", fs::perms::owner_all);
  fs::create_symlink("a.env", root() / "near.env");
  fs::create_symlink(home() / ".gitconfig", root() / "far.env");
  BOOST_TEST(join(must(git::included_files(repo())), "|") == "a.env|deep/[b] *.env|near.env");

  open();
  BOOST_TEST(content_of(tree.path / "deep/[b] *.env") == "x");
  BOOST_CHECK(fs::status(tree.path / "a.env").permissions() == fs::perms::owner_all);
  edit("a.env", "changed");
  open();
  BOOST_TEST(content_of(tree.path / "near.env") == "changed");
}

BOOST_AUTO_TEST_CASE(an_included_link_stays_a_link_to_the_same_place) {
  write(".worktreeinclude", "*.env\n!local.env\n");
  write("local.env", "not included");
  write_file(home() / "secrets", "outside");
  fs::create_symlink("../home/secrets", root() / "far.env");
  fs::create_symlink(root() / "a.txt", root() / "absolute.env");
  fs::create_symlink("local.env", root() / "dead.env");

  open();
  BOOST_TEST(fs::read_symlink(tree.path / "far.env") == real_path(home() / "secrets"));
  BOOST_TEST(fs::read_symlink(tree.path / "absolute.env") == "a.txt");
  const std::vector<git::Link> dead = must(git::dead_links(repo(), tree.path));
  BOOST_TEST_REQUIRE(dead.size() == 1U);
  BOOST_TEST(dead[0].path == "dead.env");
}

BOOST_AUTO_TEST_CASE(a_copy_overwrites_no_tracked_file_and_follows_no_link) {
  write("a.env", "tracked");
  fs::create_directory_symlink(home(), root() / "conf");
  git({"add", "--force", "a.env"});
  commit({});
  git({"switch", "--detach", first});
  write(".worktreeinclude", "*.env\n");
  write("a.env", "secret");
  write("conf/b.env", "secret");
  open();
  BOOST_TEST(content_of(tree.path / "a.env") == "tracked");
  BOOST_TEST(!is_there(home() / "b.env"));
}

BOOST_AUTO_TEST_CASE(a_submodule_that_cannot_be_fetched_is_a_setup_failure) {
  add_submodule();
  fs::rename(beside("lib"), beside("away"));
  BOOST_TEST(error_of(git::open_worktree(repo(), tree, "trunk")).code == "setup_failed");
  fs::rename(beside("away"), beside("lib"));
  open();
  BOOST_TEST(content_of(tree.path / "lib/lib.txt") == "one\n");
  close();
  BOOST_TEST(!is_there(tree.path));
}

BOOST_AUTO_TEST_CASE(a_scratch_worktree_is_kept_only_for_the_same_commit) {
  const fs::path scratch = beside("scratch");
  must(git::open_scratch(repo(), scratch, first));
  write_file(scratch / "output", "running");
  must(git::open_scratch(repo(), scratch, first));
  BOOST_TEST(is_there(scratch / "output"));
  must(git::open_scratch(repo(), scratch, commit({{"a.txt", "second\n"}})));
  BOOST_TEST(!is_there(scratch / "output"));
  BOOST_TEST(content_of(scratch / "a.txt") == "second\n");
  must(git::close_scratch(repo(), scratch));
  must(git::close_scratch(repo(), scratch));
  BOOST_TEST(!is_there(scratch));
  BOOST_TEST(lines_of(git({"worktree", "list"})).size() == 1);

  open();
  BOOST_TEST(error_of(git::close_scratch(repo(), tree.path)).code == "not_scratch");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
