// The proof, with a real runner: what is run and reused, and who may excuse a gap.

#include "tests/harness/shop.hpp"

namespace grid::test {
namespace {

const std::string test_file = R"(import unittest

import cart


class Cart(unittest.TestCase):
    def test_count(self):
        self.assertEqual(cart.count([4, 5]), 2)

    def test_fax(self):
        self.assertEqual(cart.FAX, 1)
)";

const std::string adds_total = R"(
printf '\n\ndef total(prices):\n    return sum(prices) + 1\n' >>cart.py
printf '\n    def test_total(self):\n        self.assertEqual(cart.total([4]), 5)\n' >>test_cart.py
review)";

const std::string drops_fax = "sed -i /FAX/d cart.py; sed -i '/fax/,$d' test_cart.py; ";

struct ProvingShop : Shop {
  ProvingShop() {
    commit({{".gitignore", "__pycache__\n"},
            {"cart.py", "FAX = 1\n\n\ndef count(prices):\n    return len(prices)\n"},
            {"test_cart.py", test_file}});
  }

  void begin() {
    configure({{"proof", "required"}});
    ctl({"init", "--name", "shop", "--test", "python3 -m unittest"});
  }

  std::size_t commands_run(const std::string& purpose) const {
    const std::string purposes = logged("command.ran", "run/purpose");
    const std::vector<std::string_view> all = split(purposes, ' ');
    return static_cast<std::size_t>(std::count(all.begin(), all.end(), purpose));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(proof, ProvingShop)

BOOST_AUTO_TEST_CASE(work_that_has_landed_is_a_known_base_and_no_mutant_is_left) {
  begin();
  script("executor", {adds_total});
  BOOST_TEST(has(field(run(), "verification/evidence/proving_tests"), "test_total"));
  BOOST_TEST(commands_run("mutant") > 0U);
  BOOST_TEST(git({"show", "trunk:cart.py"}).ends_with("return sum(prices) + 1"));

  script("executor", {"echo More >>README.md; review"});
  run();
  BOOST_TEST(commands_run("base-tests") == 0U);  // The first base was tried by `init`.
  BOOST_TEST(commands_run("tests") == 2U);
  BOOST_TEST(fs::is_empty(folder() / "worktrees"));
}

BOOST_AUTO_TEST_CASE(a_test_that_is_removed_on_request_is_excused_by_name) {
  begin();
  script("planner", {"plan 'type: chore' 'changes_tests: [test_fax]'"});
  script("executor",
         {drops_fax + "review", "review 'excuses: [{gap: tests-missing, reason: NO_MORE_FAXES}]'"});
  script("verifier", {"verdict pass",
                      "printf '## Verification\\nAsked for.\\n'; "
                      "block 'verdict: pass' 'accept: [tests-missing:test_cart.py]'"});
  BOOST_TEST(has(field(run_to("failure"), "waiting/message"), "gone or skipped"));
  BOOST_TEST(has(prompt("executor", 2), "test_fax"));
  BOOST_TEST(has(prompt("verifier"), "NO_MORE_FAXES"));

  ctl({"retry", "1"});
  const Json done = wait_done("1");
  BOOST_TEST(field(done, "verification/excused/0/excuse") == "NO_MORE_FAXES");
  BOOST_TEST(!has(git({"show", "trunk:test_cart.py"}), "fax"));
  BOOST_TEST(commands_run("tests") == 1U);
}

BOOST_AUTO_TEST_CASE(a_failure_of_the_machines_is_run_anew_after_a_retry) {
  begin();
  const fs::path database = stage() / "database";
  set("test_command", "test -e " + database.string() + " && python3 -m unittest");
  script("executor", {adds_total, "review"});
  run_to("failure");

  write_file(database, "");
  ctl({"retry", "1"});
  wait_done("1");
}

BOOST_AUTO_TEST_CASE(a_command_that_names_the_users_checkout_stops_before_any_run) {
  begin();
  set("test_command", "python3 " + (root() / "test_cart.py").string());
  script("executor", {adds_total});
  BOOST_TEST(has(field(run_to("failure"), "waiting/message"), "test_cart.py"));
  BOOST_TEST(runs_of("executor") == 0U);
}

BOOST_AUTO_TEST_CASE(the_verifier_runs_the_work_itself_in_a_tree_that_is_thrown_away) {
  environment["PYTHONPATH"] = root();
  begin();
  script("executor", {"mkdir __pycache__; touch __pycache__/left; " + adds_total});
  script("verifier",
         {"ls -R >\"$T/files\"; echo x >verifier.txt; cd /; "
          "python3 -c 'import cart; print(cart.total([1]))' >\"$T/total\"; verdict pass"});
  run();

  BOOST_TEST(has(left("total"), "2"));
  BOOST_TEST(!has(left("files"), "left"));
  BOOST_TEST(!has_landed("verifier.txt"));
  BOOST_TEST(calls("verifier").at(0).folder != calls("executor").at(0).folder);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
