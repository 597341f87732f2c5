#include "effects/git/variants.hpp"
#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct Sparse : Project {
  std::string base = commit({{"api/rate.txt", "1\n"}, {"api/old.txt", "old\n"}});

  std::string users_view() const {
    return content_of(root() / ".git/config") + content_of(root() / ".git/info/sparse-checkout") +
           git({"config", "core.sparseCheckout"}) + git({"status", "--porcelain"});
  }

  void check_that_grid_sees_all() const {
    BOOST_REQUIRE(!is_there(root() / "api"));
    const std::string before = users_view();
    open();
    BOOST_TEST(is_there(tree.path / "api/old.txt"));
    fs::remove(tree.path / "api/old.txt");
    const std::string done = work({{"api/rate.txt", "2\n"}, {"src/b.txt", "c\n"}, {"new/n", ""}});

    const fs::path scratch = beside("scratch");
    must(git::open_scratch(repo(), scratch, done));
    BOOST_TEST(content_of(scratch / "api/rate.txt") == "2\n");
    const std::string variant =
        must(git::compose(repo(), done, base, {{"api/old.txt"}}, beside("index")));
    must(git::reset_scratch(repo(), scratch, variant));
    BOOST_TEST(is_there(scratch / "api/old.txt"));
    must(git::close_scratch(repo(), scratch));

    commit({{"src/meanwhile.txt", "m\n"}});
    const auto candidate =
        must(git::make_candidate(repo(), {tree.owner, 1, "trunk", done, "Land", scratch}));
    const git::Landing landing = must(git::land(repo(), "trunk", candidate));
    BOOST_TEST((landing.how == git::Landing::How::landed), landing.why);
    BOOST_TEST(show("trunk", "api/rate.txt") == "2");
    BOOST_TEST(content_of(root() / "src/b.txt") == "c\n");
    BOOST_TEST(!is_there(root() / "api"));
    BOOST_TEST(users_view() == before);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sparse_checkouts, Sparse)

BOOST_AUTO_TEST_CASE(with_a_cone) {
  git({"sparse-checkout", "set", "--cone", "src"});
  check_that_grid_sees_all();
}

BOOST_AUTO_TEST_CASE(with_patterns) {
  git({"sparse-checkout", "set", "--no-cone", "/src/"});
  check_that_grid_sees_all();
}

BOOST_AUTO_TEST_CASE(with_a_sparse_index) {
  git({"sparse-checkout", "set", "--cone", "--sparse-index", "src"});
  check_that_grid_sees_all();
}

BOOST_AUTO_TEST_CASE(with_the_setting_that_all_worktrees_share) {
  git({"config", "core.sparseCheckout", "true"});
  write(".git/info/sparse-checkout", "/src/\n");
  git({"read-tree", "-mu", "HEAD"});
  check_that_grid_sees_all();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
