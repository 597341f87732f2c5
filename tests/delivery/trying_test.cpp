// Nothing is paid for in a project whose commands cannot run.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

/// Its tests need the program `shop-runner`, which is not installed at first.
class Unequipped : public Project {
 public:
  Unequipped() {
    environment["PATH"] = beside("bin").string() + ":" + environment["PATH"];
    configure();
  }
  void install() const { program(beside("bin/shop-runner"), "exit 0"); }
  Json init(Words flags = {}) const {
    flags.insert(flags.begin(), {"init", "--test", "shop-runner --all"});
    return json(flags);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(trying, Unequipped)

BOOST_AUTO_TEST_CASE(init_and_doctor_name_the_program_that_is_missing) {
  const Json tried = init()["tried"];

  BOOST_TEST(tried["health"] == "failed");
  BOOST_TEST(has(tried["message"].get<std::string>(), "`shop-runner`"));
  BOOST_TEST(has(ctl({"doctor"}, 1), "`shop-runner`"));
  install();
  BOOST_TEST(init()["tried"]["health"] == "ok");
  ctl({"doctor"});
  BOOST_TEST(git({"worktree", "list", "--porcelain"}).find("worktree ", 1) == std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_first_card_tries_them_if_init_did_not) {
  BOOST_TEST(init({"--no-try"})["tried"].is_null());

  BOOST_TEST(has(run(4)["waiting"]["message"].get<std::string>(), "`shop-runner`"));

  BOOST_TEST(events("run.started").empty());
  install();
  ctl({"retry", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_CASE(a_program_that_goes_later_costs_no_repair) {
  install();
  init();
  const std::string id = launch_held();
  fs::remove(beside("bin/shop-runner"));

  release();

  BOOST_TEST(has(stops_at(id, "failure"), "`shop-runner`"));
  BOOST_TEST(calls("executor").size() == 1U);
  install();
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(a_person_may_have_a_card_mend_the_tests) {
  commit({{"tests/run.sh", "shop-runner\n"}});
  script("executor", {"echo true >tests/run.sh; review"});
  start();
  run(4);

  ctl({"approve", "1"});

  ctl({"wait", "1"}, 4);  // The test command's own script has changed, which a person must see.
  BOOST_TEST(card("1")["verification"]["tests"] == "passed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
