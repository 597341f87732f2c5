// Repositories that move, are replaced or are gone.

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

struct Relocating : Terminal {
  /// Shell code that must succeed. Returns its output.
  std::string sh(const std::string& code) const {
    const Finished finished = shell("set -e; " + code);
    BOOST_TEST_REQUIRE(finished.ok(), code << ": " << finished.out << finished.err);
    return std::string(trim(finished.out));
  }

  /// Leaves an empty folder in its place, for the commands to run in.
  void move_away() const {
    fs::rename(root(), beside("moved"));
    must(make_folder(root()));
  }

  std::string project_names() const {
    Words names;
    for (const Json& project : json({"project", "list"})) names.push_back(field(project, "name"));
    return join(names, " ");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(projects, Relocating)

BOOST_AUTO_TEST_CASE(a_move_brings_work_settings_and_variables_along) {
  ctl({"server", "start"});
  environment["SHOP_FLAVOUR"] = "mint";
  start();
  environment.erase("SHOP_FLAVOUR");
  const std::string id = field(card_in_review(), "id");
  move_away();
  BOOST_TEST(has(ctl({"doctor"}, 1), "gridctl project move shop PATH"));

  ctl({"project", "move", "shop", beside("moved")});
  ctl({"approve", id});
  wait_done(id);

  BOOST_TEST(is_there(beside("moved/card1.py")));
  BOOST_TEST(variable("verifier", "SHOP_FLAVOUR") == "mint");
  BOOST_TEST(sh("gridctl config get test_command --project shop") == "sh tests/run.sh");
  BOOST_TEST(runs_of("executor") == 1U);
}

BOOST_AUTO_TEST_CASE(a_clone_takes_a_project_over_only_once_that_is_gone) {
  start();
  file_card("Stays");
  sh("git clone -q . ../twin; git clone -q . ../heir; cd ../twin; gridctl init");
  BOOST_TEST(project_names() == "shop twin");

  fs::remove_all(root() / ".git");
  BOOST_TEST(has(sh("cd ../heir; gridctl init; gridctl card list"), "Stays"));
  BOOST_TEST(project_names() == "shop twin");
}

BOOST_AUTO_TEST_CASE(another_repository_in_its_folder_inherits_nothing) {
  start();
  set("require_human_approval", "true");
  const std::string id = file_card("Stays", {"--type=agent"});
  move_away();
  git({"init", "--quiet"});
  commit({{"OTHER", "another history\n"}});

  BOOST_TEST(has(complaint({"card", "new", "Stray"}), "gridctl init"));
  ctl({"card", "start", id});
  BOOST_TEST(has(field(wait_at(id, "failure"), "waiting/message"), "another repository"));
  BOOST_TEST(git({"for-each-ref", "refs/grid"}) == "");
  BOOST_TEST(has(complaint({"project", "move", "shop", "."}, refusal), "first commit"));

  ctl({"init"});
  BOOST_TEST(listed() == "");
  BOOST_TEST(sh("gridctl config get require_human_approval") == "false");
  BOOST_TEST(sh("cd ../moved; gridctl init >&2; gridctl config get require_human_approval") ==
             "true");
  BOOST_TEST(project_names() == "shop project");
}

BOOST_AUTO_TEST_CASE(a_removed_project_frees_its_name_and_keeps_its_work) {
  start();
  const Json waiting = card_in_review();
  file_card("Sweep", {"--type=agent", "--cadence=month"});

  const std::string kept_as = field(json({"project", "remove", "shop"}), "name");
  BOOST_TEST(project_names() == "");
  BOOST_TEST(contains(landed(field(waiting, "branch")), "card1.py"));
  BOOST_TEST(!is_there(field(waiting, "worktree")));

  start();
  BOOST_TEST(project_names() == "shop");
  BOOST_TEST(listed({"--all"}) == "");
  BOOST_TEST(listed({"--all", "--project", kept_as}) == "1 2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
