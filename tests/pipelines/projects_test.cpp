// A masterplan across two repositories.

#include "effects/platform/paths.hpp"
#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

/// The masterplan is card 1, in the shop. Card 2 is in the project "api", card 3 in the shop waits
/// for it, and card 4 has the api's branch.
class TwoProjects : public Project {
 public:
  TwoProjects() {
    start();
    must(make_folder(api));
    git_in(api, {"init", "--quiet", "--initial-branch=stable"});
    commit_in(api, {{"check.sh", "test ! -e wrong\n"}});
    ctl_in_api({"init", "--name", "api", "--test", "sh check.sh"});
    script("planner", {"plan 'subcards: [{key: a, title: Serve it, project: api}, {key: b, title: "
                       "Show it, blocked_by: [a]}]'"});
  }

  void ctl_in_api(Words arguments) const {
    arguments.insert(arguments.begin(), os::program_folder() / "gridctl");
    const Finished finished = must(run_to_end({arguments, api, environment}));
    BOOST_TEST_REQUIRE(finished.ok(), finished.err);
  }
  Json run_pipeline(int status) const { return run(status, {"--route=pipeline", "--skip-scout"}); }
  std::string in_api() const { return git_in(api, {"ls-tree", "--name-only", "stable"}); }
  std::string order_of_landings() const {
    std::string cards;
    for (const Json& event : events("work.delivered")) {
      if (event["data"]["target"] == "trunk" || event["data"]["target"] == "stable")
        cards += event["card"].dump();
    }
    return cards;
  }

  const fs::path api = beside("api");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(projects, TwoProjects)

BOOST_AUTO_TEST_CASE(each_repository_gets_its_own_work_in_the_order_of_the_blockers) {
  const Json card = run_pipeline(0);

  BOOST_TEST(in_api() == "card2.py\ncheck.sh");
  BOOST_TEST(join(landed(), " ") == "README.md card3.py tests/run.sh");
  BOOST_TEST(order_of_landings() == "41");
  BOOST_TEST(card["project_branches"][0]["delivered"]["commit"] ==
             git_in(api, {"rev-parse", "stable"}));
  BOOST_TEST(has(calls("planner").at(0).prompt, "`api`"));
  BOOST_TEST(has(calls("executor").at(1).prompt, "Added a module."));
  BOOST_TEST(has(ctl({"card", "show", "4"}), "**Serve it**: Added a module."));
  BOOST_TEST(calls("integrator").size() == 1U);
  BOOST_TEST(calls("verifier").size() == 2U);
  BOOST_TEST(has(ctl({"replay", "1"}), "Serve it"));
  BOOST_TEST(json({"budget", "report", "1"})["total"]["runs"] == events("run.ended").size());
}

BOOST_AUTO_TEST_CASE(nothing_is_delivered_until_all_have_passed) {
  script("verifier", {"if [ $GRID_CARD = 1 ]; then verdict fail; else verdict pass; fi"});
  script("planner",
         {"plan 'subcards: [{key: a, title: Serve it, project: api}, {key: b, title: Show it}]'",
          "block 'subcards: []'"});

  run_pipeline(4);

  BOOST_TEST(eventually([&] { return has(card("4")["activity"].dump(), "(card 1) has passed"); }));
  BOOST_TEST(order_of_landings().empty());
  ctl({"reject", "1"});
  BOOST_TEST(eventually([&] { return card("4")["settled"] == true; }));
  BOOST_TEST(in_api() == "check.sh");
}

BOOST_AUTO_TEST_CASE(a_delivery_that_fails_half_way_says_what_has_landed) {
  write("card3.py", "in the way\n");

  const std::string message = run_pipeline(4)["waiting"]["message"];

  const std::string commit = short_commit(git_in(api, {"rev-parse", "stable"}));
  BOOST_TEST(has(message,
                 "landed in api (card 4, on stable as " + commit + "), and not in shop (card 1)"));
  fs::remove(root() / "card3.py");
  ctl({"retry", "1"});
  wait_done("1");
  BOOST_TEST(order_of_landings() == "41");
}

BOOST_AUTO_TEST_CASE(the_other_projects_own_gate_holds_and_its_rejection_stops_the_masterplan) {
  ctl_in_api({"config", "set", "require_human_approval", "true"});
  BOOST_TEST(run_pipeline(4)["waiting"]["card"] == 4);

  ctl({"reject", "4"});

  BOOST_TEST(has(stops_at("1", "human-action"), "will not be done"));
  BOOST_TEST(order_of_landings().empty());
}

BOOST_AUTO_TEST_CASE(
    a_subcard_that_fails_elsewhere_shows_at_home_and_its_rejection_stops_the_rest) {
  script("planner",
         {"plan 'subcards: [{key: a, title: Serve it, project: api}, {key: b, title: Show it}]'"});
  script("executor", {"[ $GRID_CARD != 2 ] || exit 1; work; review"});
  BOOST_TEST(run_pipeline(4)["waiting"]["card"] == 2);
  BOOST_TEST(has(ctl({"status"}), "gridctl retry 2"));
  BOOST_TEST(has(ctl({"digest"}), "gridctl retry 2"));

  ctl({"reject", "2"});

  BOOST_TEST(has(stops_at("1", "human-action"), "2 (Serve it), which will not be done"));
  BOOST_TEST(order_of_landings().empty());
}

BOOST_AUTO_TEST_CASE(a_revert_undoes_every_project_and_a_second_one_pays_for_nothing) {
  run_pipeline(0);
  const std::size_t runs = calls("executor").size();

  BOOST_TEST(has(ctl({"revert", "1"}), "Card 6 then reverts the masterplan's work in api"));
  wait_done("5");
  wait_done("6");
  ctl({"revert", "4"});
  wait_done("7");

  BOOST_TEST(order_of_landings() == "4156");
  BOOST_TEST(in_api() == "check.sh");
  BOOST_TEST(!contains(landed(), "card3.py"));
  BOOST_TEST(calls("executor").size() == runs);
}

BOOST_AUTO_TEST_CASE(work_that_is_left_on_branches_lands_with_one_command) {
  run(0, {"--route=pipeline", "--skip-scout", "--delivery=branch"});
  BOOST_TEST(in_api() == "check.sh");

  ctl({"land", "1"});

  BOOST_TEST(order_of_landings() == "41");
}

BOOST_AUTO_TEST_CASE(a_masterplan_may_have_nothing_to_change_at_home) {
  script("planner", {"plan 'subcards: [{key: a, title: Serve it, project: api}]'"});

  run_pipeline(0);

  BOOST_TEST(in_api() == "card2.py\ncheck.sh");
}

BOOST_AUTO_TEST_CASE(an_unknown_project_goes_back_to_the_planner) {
  script("planner", {"plan 'subcards: [{key: a, title: Serve it, project: apy}]'"});

  const Json card = run_pipeline(4);

  BOOST_TEST(card["subcards"].empty());
  BOOST_TEST(has(card["waiting"]["message"].get<std::string>(), "shop, api"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
