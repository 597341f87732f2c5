// What is answered without git must be what git would say.

#include "effects/git/lineage.hpp"
#include "tests/git/project.hpp"

namespace grid::test {
namespace {

/// Its `counted` repository notes each call of git.
struct Counting : Project {
  git::Repo counted = repo();

  Counting() {
    const fs::path real = find_program("git", counted.environment["PATH"]).value();
    script(beside("bin/git"),
           "echo >> '" + beside("calls").string() + "'; exec '" + real.string() + "' \"$@\"");
    counted.environment["PATH"].insert(0, beside("bin").string() + ":");
  }

  std::size_t calls() const { return read_file(beside("calls")).value_or("").size(); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(shortcuts, Counting)

BOOST_AUTO_TEST_CASE(a_branch_is_found_however_it_is_stored) {
  BOOST_TEST(must(git::branch_tip(counted, "trunk")) == first);
  BOOST_TEST(calls() == 0U);
  git({"pack-refs", "--all"});
  BOOST_TEST(must(git::branch_tip(counted, "trunk")) == first);
  const std::string second = commit({});
  BOOST_TEST(must(git::branch_tip(counted, "trunk")) == second);
  git({"symbolic-ref", "refs/heads/alias", "refs/heads/trunk"});
  BOOST_TEST(must(git::branch_tip(counted, "alias")) == second);
}

BOOST_AUTO_TEST_CASE(only_a_branchs_own_name_finds_it) {
  git({"tag", "release"});
  write(".git/refs/heads/trunk.lock", first + "\n");
  for (const char* name : {"../tags/release", "./trunk", "/trunk", "trunk/", "trunk.lock", ""}) {
    BOOST_TEST(error_of(git::branch_tip(repo(), name)).code == "unknown_branch", name);
  }
}

BOOST_AUTO_TEST_CASE(a_worktree_that_is_in_order_is_opened_without_git) {
  const std::string saved = work({{"a.txt", "done\n"}});
  BOOST_TEST(must(git::open_worktree(counted, tree, "trunk")).tip == saved);
  must(git::require_self_contained(counted, tree.path));
  BOOST_TEST(calls() == 0U);

  agent({"commit", "--allow-empty", "--message=By hand"});
  const std::string moved = tip(tree.branch);
  BOOST_TEST(open().tip == moved);
  BOOST_TEST(tip("refs/grid/ws/7/tip") == moved);
  git({"pack-refs", "--all"});
  BOOST_TEST(open().tip == moved);
  BOOST_TEST(open().base == first);
}

BOOST_AUTO_TEST_CASE(git_is_asked_once_how_two_commits_are_related) {
  const std::string ours = work({{"a.txt", "done\n"}});
  const std::string theirs = commit({});
  counted.lineage = std::make_shared<git::Lineage>();
  BOOST_TEST(must(git::merge_base(counted, ours, theirs)) == first);
  BOOST_TEST(!must(git::holds(counted, ours, theirs)));
  BOOST_TEST(!must(git::holds(counted, theirs, ours)));
  BOOST_TEST(must(git::holds(counted, theirs, first)));
  BOOST_TEST(!must(git::holds(counted, first, ours)));
  BOOST_TEST(calls() == 1U);

  // A name may come to mean another commit.
  BOOST_TEST(!must(git::holds(counted, "trunk", ours)));
  git({"merge", "--no-edit", ours});
  BOOST_TEST(must(git::holds(counted, "trunk", ours)));
}

BOOST_AUTO_TEST_CASE(a_nested_repository_is_found_in_a_large_tree_too) {
  open();
  for (int number = 0; number < 2100; ++number) edit(std::to_string(number) + ".env", "");
  must(git::require_self_contained(repo(), tree.path));
  agent({"init", "--quiet", "src"});
  BOOST_TEST(error_of(git::require_self_contained(repo(), tree.path)).code == "nested_work");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
