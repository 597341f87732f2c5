#include "effects/git/moving.hpp"

#include "tests/support/repository.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(moving, Repository)

BOOST_AUTO_TEST_CASE(grids_worktrees_and_their_submodules_follow_the_repository) {
  Repository library;
  library.commit({{"library.txt", "shared\n"}});
  const std::string first = commit({{"README.md", "# Shop\n"}});
  git({"-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.root(), "lib"});
  commit({});
  const fs::path tree = beside("worktrees/7");
  git({"worktree", "add", "--quiet", "--detach", tree});
  git({"worktree", "add", "--quiet", "--detach", beside("mine")});
  git_in(tree, {"-c", "protocol.file.allow=always", "submodule", "update", "--init"});
  const std::string users_link = content_of(beside("mine/.git"));

  git::Repo moved = repo();
  moved.root = beside("far/away");
  must(make_folder(moved.root.parent_path()));
  fs::rename(root(), moved.root);
  must(git::relink_worktrees(moved, beside("worktrees")));

  BOOST_TEST(git_in(tree, {"status", "--porcelain"}) == "");
  BOOST_TEST(git_in(tree / "lib", {"rev-parse", "--show-toplevel"}) == real_path(tree / "lib"));
  BOOST_TEST(content_of(beside("mine/.git")) == users_link);
  BOOST_TEST(must(git::first_commit(moved)) == first);
  BOOST_TEST((git::has_commit(moved, first) && !git::has_commit(library.repo(), first)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
