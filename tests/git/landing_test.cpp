#include "tests/git/project.hpp"

namespace grid::test {
namespace {

using How = git::Landing::How;

struct Approved : Project {
  std::string approved = work({{"a.txt", "done\n"}, {"new/c.txt", "c\n"}});
  git::MergeOrder order{tree.owner, 1, "trunk", approved, "Land the cart", beside("scratch")};

  git::Candidate candidate() const { return must(git::make_candidate(repo(), order)); }
  git::Landing land() const { return must(git::land(repo(), "trunk", candidate())); }

  void check_lands() const {
    const git::Landing landing = land();
    BOOST_TEST((landing.how == How::landed), landing.why);
    BOOST_TEST(tip("refs/heads/trunk") == candidate().commit);
  }

  void check_held_up_by(const std::string& reason) const {
    const std::string before = tip("trunk") + git({"status", "--porcelain", "--ignored"});
    const git::Landing landing = land();
    BOOST_CHECK(landing.how == How::checkout_busy);
    BOOST_TEST(has(landing.why + landing.complaint, reason));
    BOOST_TEST(has(landing.why, root().string()));
    BOOST_TEST(tip("trunk") + git({"status", "--porcelain", "--ignored"}) == before);
    BOOST_TEST(git({"stash", "list"}) == "");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(landing, Approved)

BOOST_AUTO_TEST_CASE(a_commit_is_replayed_with_no_checkout_where_no_file_needs_merging) {
  order.replay_from = tip("trunk");
  commit({{"theirs.txt", "theirs\n"}});
  write_file(beside("a-file"), "");
  order.scratch = beside("a-file") / "impossible";

  check_lands();

  BOOST_TEST(git({"diff", "--name-only", "trunk~1", "trunk"}) == "a.txt\nnew/c.txt");
  BOOST_TEST(show("trunk", "theirs.txt") == "theirs");
}

BOOST_AUTO_TEST_CASE(a_file_that_both_have_changed_is_replayed_by_the_bases_attributes) {
  commit({{"list", "1\n2\n3\n4\n5\n"}, {".gitattributes", "list -merge\n"}});
  order.replay_from = tip("trunk");
  git({"switch", "--quiet", "--detach"});
  commit({{"list", "one\n2\n3\n4\n5\n"}});
  order.approved = tip("HEAD");
  git({"switch", "--quiet", "trunk"});
  commit({{"list", "1\n2\n3\n4\nfive\n"}});

  BOOST_TEST(join(candidate().conflicts, " ") == "list");
}

BOOST_AUTO_TEST_CASE(unrelated_files_of_the_users_survive) {
  set_awkward_settings();
  write("src/b.txt", "staged\r\n");
  git({"add", "src/b.txt"});
  write("src/b.txt", "edited\r\n");
  write("new/mine", "untracked");
  write("local.env", "ignored");
  backdate(root() / "a.txt");
  BOOST_TEST(!must(git::has_landed(repo(), "trunk", candidate())));

  check_lands();
  BOOST_TEST(tip("trunk") == approved);
  BOOST_TEST(content_of(root() / "a.txt") == "done\n");
  BOOST_TEST(content_of(root() / "src/b.txt") == "edited\r\n");
  BOOST_TEST(show("", "src/b.txt") == "staged");
  BOOST_TEST(git({"status", "--porcelain", "-uall", "--ignored"}) ==
             "MM src/b.txt\n?? new/mine\n!! local.env");
}

BOOST_AUTO_TEST_CASE(an_overlapping_edit_holds_it_up_and_is_not_stashed) {
  set_awkward_settings();
  write("a.txt", "mine");
  check_held_up_by("a.txt");
  git({"add", "a.txt"});
  check_held_up_by("a.txt");
  BOOST_TEST(content_of(root() / "a.txt") == "mine");
  git({"reset", "--quiet"});
  fs::remove(root() / "a.txt");
  check_held_up_by("a.txt");
  git({"restore", "a.txt"});
  check_lands();
}

BOOST_AUTO_TEST_CASE(an_untracked_or_ignored_file_in_the_way_holds_it_up) {
  for (const std::string path : {"new/c.txt", "new", "new/c.txt/inner"}) {
    write(path, "mine");
    for (const char* ignored : {"", "new\n", "c.txt\n", "inner\n"}) {
      write(".git/info/exclude", ignored);
      check_held_up_by("new");
      BOOST_TEST(content_of(root() / path) == "mine");
    }
    fs::remove_all(root() / "new");
  }
}

BOOST_AUTO_TEST_CASE(an_operation_under_way_is_left_undisturbed) {
  git({"switch", "--create", "side"});
  commit({{"src/b.txt", "side\n"}});
  git({"switch", "trunk"});
  commit({{"src/b.txt", "trunk\n"}});
  commit({{"later", "1"}});
  for (const std::string operation : {"rebase", "merge", "cherry-pick"}) {
    BOOST_TEST(!try_git_in(root(), {operation, "side"}).ok());
    check_held_up_by(operation);
    git({operation, "--abort"});
  }
  git({"bisect", "start", "trunk", first});
  check_held_up_by("bisect");
  git({"bisect", "reset"});
  write(".git/index.lock", "");
  check_held_up_by("index.lock");
  fs::remove(root() / ".git/index.lock");
  check_lands();
}

BOOST_AUTO_TEST_CASE(it_lands_in_whichever_worktree_has_the_target) {
  git({"switch", "--create", "side"});
  git({"worktree", "add", beside("other"), "trunk"});
  check_lands();
  BOOST_TEST(content_of(beside("other/a.txt")) == "done\n");
  BOOST_TEST(git_in(beside("other"), {"status", "--porcelain"}) == "");
  BOOST_TEST(tip("HEAD") == first);
}

BOOST_AUTO_TEST_CASE(it_lands_on_a_target_that_is_checked_out_nowhere) {
  git({"switch", "--detach"});
  write("a.txt", "mine");
  check_lands();
  BOOST_TEST(content_of(root() / "a.txt") == "mine");
  BOOST_TEST(tip("HEAD") == first);
}

BOOST_AUTO_TEST_CASE(landing_on_a_cards_branch_brings_its_submodules) {
  add_submodule();
  order.target = tree.branch;
  order.approved = tip("trunk");
  BOOST_CHECK(must(git::land(repo(), tree.branch, candidate())).how == How::landed);
  BOOST_TEST(content_of(tree.path / "lib/lib.txt") == "one\n");
  BOOST_TEST(save() == candidate().commit);
}

BOOST_AUTO_TEST_CASE(an_alias_of_the_branch_updates_its_checkout) {
  git({"symbolic-ref", "refs/heads/master", "refs/heads/trunk"});
  BOOST_CHECK(must(git::land(repo(), "master", candidate())).how == How::landed);
  BOOST_TEST(git({"status", "--porcelain"}) == "");
}

BOOST_AUTO_TEST_CASE(commits_that_landed_meanwhile_are_merged_once) {
  std::string base;
  for (const char* name : {"1", "2", "3", "4", "5"}) base = commit({{name, name}});
  set_awkward_settings();
  const git::Candidate merged = candidate();
  BOOST_TEST(tip("trunk") == base);
  BOOST_TEST(git({"log", "-1", "--format=%P%n%B", merged.commit}) ==
             base + " " + approved + "\nLand the cart\n\nGrid-Card: 7\nGrid-Workspace: ws");
  BOOST_TEST(git({"show", merged.commit + ":5", merged.commit + ":a.txt"}) == "5done");
  BOOST_TEST(is_pinned(merged.commit));

  hook("pre-merge-commit", "exit 1");
  check_lands();
  const std::string later = commit({});
  BOOST_TEST(candidate().commit == merged.commit);
  BOOST_CHECK(land().how == How::landed);
  BOOST_TEST(must(git::has_landed(repo(), "trunk", merged)));
  order.step = 2;
  BOOST_TEST(candidate().commit == approved);
  BOOST_CHECK(land().how == How::landed);
  BOOST_TEST(tip("trunk") == later);
}

BOOST_AUTO_TEST_CASE(a_conflict_names_its_paths_and_moves_nothing) {
  const std::string base = commit({{"a.txt", "theirs\n"}});
  const git::Candidate conflicted = candidate();
  BOOST_TEST(conflicted.commit == "");
  BOOST_TEST(join(conflicted.conflicts, "|") == "a.txt");
  BOOST_TEST(!git::land(repo(), "trunk", conflicted).has_value());
  BOOST_TEST(tip("trunk") == base);
  BOOST_TEST(!is_there(order.scratch));
}

BOOST_AUTO_TEST_CASE(a_target_that_moved_either_way_is_not_landed_on) {
  commit({{"regretted", "1"}});
  candidate();
  commit({});
  BOOST_CHECK(land().how == How::base_moved);
  git({"reset", "--hard", first});
  BOOST_CHECK(land().how == How::base_moved);
  BOOST_TEST(tip("trunk") == first);
}

BOOST_AUTO_TEST_CASE(a_post_merge_hook_runs_and_cannot_fail_a_landing) {
  hook("post-merge", "touch ../ran; exit 1");
  check_lands();
  BOOST_TEST(is_there(beside("ran")));

  git({"reset", "--hard", first});
  hook("post-merge", "exec sleep 600");
  BOOST_CHECK(must(git::land(impatient(), "trunk", candidate())).how == How::landed);
}

BOOST_AUTO_TEST_CASE(a_merge_is_not_made_without_its_signature) {
  commit({{"later", "1"}});
  git({"config", "commit.gpgSign", "true"});
  git({"config", "gpg.program", "false"});
  BOOST_TEST(error_of(git::make_candidate(repo(), order)).code == "signing_failed");
  BOOST_TEST(!is_there(order.scratch));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
