#include "effects/git/crypt.hpp"

#include "effects/git/screen/history.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "effects/git/users_checkout.hpp"
#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct Unlocked : Project {
  Unlocked() {
    git({"crypt", "init"});
    git({"crypt", "init", "--key-name=other"});
    base = commit({{".gitattributes", "*.key filter=git-crypt\n*.p12 filter=git-crypt-other\n"},
                   {"prod.key", "swordfish\n"},
                   {"a.p12", "tuna\n"}});
  }

  void allow() const { git({"config", "grid.decrypt", "true"}); }
  std::size_t count_unwanted_in(const std::string& commit) const {
    return must(git::sift(repo(), must(git::files_written_between(repo(), base, commit)))).size();
  }

  std::string base;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(git_crypt, Unlocked)

BOOST_AUTO_TEST_CASE(nothing_is_decrypted_for_a_card_unasked) {
  const git::Worktree here{{"ws", 8}, root(), "trunk", WorkspaceMode::base};
  BOOST_TEST(has(error_of(git::open_worktree(repo(), tree, "trunk")).hint, "grid.decrypt true"));
  BOOST_TEST(has(error_of(git::open_scratch(repo(), tree.path, base)).message, "git-crypt"));
  BOOST_TEST(has(error_of(git::enter_checkout(repo(), here, "trunk", base)).message, "git-crypt"));
  BOOST_TEST(!is_there(tree.path));
}

BOOST_AUTO_TEST_CASE(once_allowed_files_are_read_in_plain_text_and_committed_encrypted) {
  allow();
  const std::string done = work({{"prod.key", "marlin\n"}, {"new.p12", "cod\n"}});
  BOOST_TEST(content_of(tree.path / "a.p12") == "tuna\n");
  BOOST_TEST(git::is_encrypted(show(done, "new.p12")));
  BOOST_TEST(count_unwanted_in(done) == 0U);

  const std::string merged = must(git::merge_into(repo(), tree, commit({{"a.p12", "eel\n"}}))).tip;
  must(git::open_scratch(repo(), beside("scratch"), merged));
  BOOST_TEST(content_of(beside("scratch/prod.key")) == "marlin\n");
  BOOST_TEST(content_of(beside("scratch/a.p12")) == "eel\n");
}

BOOST_AUTO_TEST_CASE(without_its_attribute_a_file_is_neither_committed_nor_saved) {
  allow();
  const std::string done =
      work({{".gitattributes", "*.p12 filter=git-crypt-other\n"}, {"prod.key", "marlin\n"}});
  BOOST_TEST(tip(done + ":prod.key") == tip(base + ":prod.key"));

  agent({"commit", "--all", "--message=By the agent"});
  BOOST_TEST(count_unwanted_in(tip(tree.branch)) == 1U);
  agent({"reset", "--quiet", done});

  BOOST_TEST(tip(close().saved + ":prod.key") == tip(base + ":prod.key"));
  BOOST_TEST(content_of(git::left_out_folder(tree.path) / "prod.key") == "marlin\n");
}

BOOST_AUTO_TEST_CASE(a_locked_repository_takes_no_new_file_in_plain_text) {
  git({"crypt", "lock", "--all"});
  BOOST_TEST(work({{"new.key", "cod\n"}}) == base);
  BOOST_TEST(git::is_encrypted(content_of(tree.path / "prod.key")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
