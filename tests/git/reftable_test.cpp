// Repositories whose refs are in no files of their own. These need git 2.46, and skip without it.

#include "effects/git/own_state.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/process/environment.hpp"
#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct InReftable : Project {
  InReftable() { git({"refs", "migrate", "--ref-format=reftable"}); }

  /// Leaves a cherry-pick or a revert stopped at a conflict.
  void stop_in(const fs::path& folder, const std::string& operation) const {
    const std::string earlier = commit_in(folder, {{"src/b.txt", operation + " 1\n"}});
    commit_in(folder, {{"src/b.txt", operation + " 2\n"}});
    BOOST_TEST_REQUIRE(!try_git_in(folder, {operation, earlier}).ok());
  }
};

bool has_reftables(boost::unit_test::test_unit_id /*suite*/) {
  const Finished help = must(run_to_end({{"git", "help", "--all"}, "/", own_environment()}));
  return help.out.find("\n   refs ") != std::string::npos;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reftable, InReftable, *boost::unit_test::precondition(has_reftables))

BOOST_AUTO_TEST_CASE(the_users_cherry_pick_or_revert_is_noticed) {
  tree = {tree.owner, root(), "trunk", WorkspaceMode::base};
  for (const std::string operation : {"cherry-pick", "revert"}) {
    stop_in(root(), operation);
    const Error error = error_of(git::enter_checkout(repo(), tree, "trunk", tip("HEAD")));
    BOOST_TEST(has(error.message, "a git operation is under way"));
    git({operation, "--abort"});
  }
  BOOST_TEST(git::enter_checkout(repo(), tree, "trunk", tip("HEAD")).has_value());
}

BOOST_AUTO_TEST_CASE(an_agents_cherry_pick_lends_the_commit_no_author) {
  open();
  edit("src/b.txt", "theirs\n");
  agent({"commit", "--all", "--message=Theirs", "--author=Bo <bo@example.com>"});
  const std::string theirs = agent({"rev-parse", "HEAD"});
  commit_in(tree.path, {{"src/b.txt", "later\n"}});
  BOOST_TEST_REQUIRE(!try_git_in(tree.path, {"cherry-pick", theirs}).ok());
  edit("src/b.txt", "both\n");
  BOOST_TEST(git({"log", "-1", "--format=%an", save()}) != "Bo");
}

BOOST_AUTO_TEST_CASE(the_lock_of_a_killed_git_is_cleared) {
  open();
  write(".git/worktrees/7/reftable/tables.list.lock", "");
  backdate(root() / ".git/worktrees/7/reftable/tables.list.lock");
  edit("a.txt", "work");
  BOOST_TEST(show(save(), "a.txt") == "work");
}

BOOST_AUTO_TEST_CASE(a_sandbox_knows_where_head_was_before) {
  open();
  agent({"update-ref", "ORIG_HEAD", first});
  Program program{.folder = tree.path, .environment = repo().environment};
  const git::OwnState state = must(git::make_own_state(repo(), program, beside("state")));
  BOOST_TEST(read_file(state.copy / "ORIG_HEAD").value_or("") == first + "\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
