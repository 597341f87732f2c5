#include "effects/git/retiring.hpp"

#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct Retiring : Project {
  std::string names() const {
    return one_line(git({"for-each-ref", "--format=%(refname:lstrip=3)", "refs/grid"}));
  }
  bool survives_collection(const std::string& commit) const {
    git({"gc", "--quiet", "--prune=now"});
    return try_git_in(root(), {"cat-file", "-e", commit}).ok();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(retiring, Retiring)

BOOST_AUTO_TEST_CASE(one_ref_keeps_all_of_a_closed_cards_commits_until_it_is_let_go) {
  const std::string abandoned = work({{"one", "1"}});
  must(git::retire_refs(repo(), tree.owner));
  must(git::let_go(repo(), tree.owner));
  BOOST_TEST(has(names(), "commits/" + abandoned));  // It is still open.

  for (const char* file : {"two", "three"}) {
    close();
    must(git::retire_refs(repo(), tree.owner));
    BOOST_TEST(names() == "7/history 7/saved/closed");
    work({{file, "2"}});
  }
  const std::string last = close().saved;
  must(git::retire_refs(repo(), tree.owner));
  BOOST_TEST(git::is_pinned_by_a_card(repo(), first));
  BOOST_TEST(survives_collection(abandoned));

  must(git::let_go(repo(), tree.owner));
  BOOST_TEST(names() == "");
  BOOST_TEST(!survives_collection(last));
}

BOOST_AUTO_TEST_CASE(the_refs_of_many_earlier_cards_are_chained_and_packed) {
  for (int card = 1; card <= 70; ++card) {
    const fs::path refs = fs::path(".git/refs/grid/ws") / std::to_string(card);
    write(refs / "commits" / first, first + "\n");
    write(refs / "saved/closed", first + "\n");
  }
  must(git::retire_refs(repo(), tree.owner));
  BOOST_TEST(!has(names(), "commits/"));
  BOOST_TEST(tip("refs/grid/ws/70/history^") == first);
  BOOST_TEST(!is_there(root() / ".git/refs/grid/ws/70/saved/closed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
