#include "effects/git/users_checkout.hpp"
#include "tests/git/project.hpp"

namespace grid::test {
namespace {

/// Its files were committed before the attributes that would convert them.
struct Unconverted : Project {
  Unconverted() {
    commit({{"dos.txt", "a\r\nb\r\n"}, {"mixed.bat", "a\r\nb\n"}, {"plain.c", "a\n"}});
    write(".gitattributes", "*.txt text eol=lf\n*.bat text eol=crlf\n");
    git({"add", ".gitattributes"});
    git({"commit", "--message=Set the line ends"});
    backdate(root() / "dos.txt");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(line_ends, Unconverted)

BOOST_AUTO_TEST_CASE(what_only_looks_changed_is_no_work) {
  const std::string base = open().base;
  for (const char* name : {"dos.txt", "mixed.bat"}) backdate(tree.path / name);
  BOOST_TEST(lines_of(agent({"status", "--porcelain"})).size() == 2U);
  BOOST_TEST(!must(git::has_changes(repo(), tree)));

  edit("plain.c", "a\r\n");
  BOOST_TEST(git({"diff", "--name-only", base, save()}) == "plain.c");
}

BOOST_AUTO_TEST_CASE(it_is_not_in_the_way_in_the_users_checkout) {
  const std::string base = tip("trunk");
  BOOST_TEST(must(git::commit_tracked_changes(repo(), "Save")) == "");
  const git::Worktree here{{"ws", 8}, root(), "trunk", WorkspaceMode::base};
  BOOST_TEST(must(git::enter_checkout(repo(), here, "trunk", base)).tip == base);

  const std::string done = work({{"dos.txt", "c\n"}});
  BOOST_CHECK(must(git::land(repo(), "trunk", {base, done})).how == git::Landing::How::landed);
  BOOST_TEST(content_of(root() / "dos.txt") == "c\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
