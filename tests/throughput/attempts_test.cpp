// Competing attempts, with real tests.

#include "tests/delivery/project.hpp"

namespace grid::test {
namespace {

class Contest : public Project {
 public:
  /// Each attempt writes `half` with that body, and a test of that condition.
  void given_attempts(const std::vector<std::pair<std::string, std::string>>& attempts) {
    commit({{".gitignore", "__pycache__\n"},
            {"test_old.py",
             "import unittest\nclass Old(unittest.TestCase):\n    def test_old(self):\n        "
             "self.assertEqual(len('a'), 1)\n"}});
    configure();
    ctl({"init", "--name", "shop", "--test", "python3 -m unittest"});
    int card = 1;
    for (const auto& [body, condition] : attempts) {
      const fs::path folder = stage() / std::to_string(++card);
      write_file(folder / "half.py", fmt::format("def half(n):\n    return {}\n", body));
      write_file(
          folder / "test_half.py",
          fmt::format("import unittest\nfrom half import half\nclass Half(unittest.TestCase):\n"
                      "    def test_half(self):\n        self.assertTrue({})\n",
                      condition));
    }
    script("executor",
           {R"(cp "$T/$GRID_CARD"/* .; review "commit_message: Halve as $GRID_CARD does")"});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(attempts, Contest)

BOOST_AUTO_TEST_CASE(the_one_whose_tests_catch_the_others_lands) {
  given_attempts(
      {{"n // 2", "half(4) == 2"}, {"n / 2", "half(3) == 1.5"}, {"n - 2", "half(4) == 2"}});

  const Json card = run(0, {"--attempts", "3"});

  BOOST_TEST(card["chosen_attempt"] == 3);
  BOOST_TEST(has(read("half.py"), "n / 2"));
  BOOST_TEST(git({"log", "-1", "--format=%s %(trailers:key=Grid-Card)"}) ==
             "Halve as 3 does Grid-Card: 1");
  BOOST_TEST(calls("planner").size() == 1U);
  BOOST_TEST(calls("reviewer").empty());
  BOOST_TEST(has(ctl({"card", "show", "1"}), "Added a module."));
  BOOST_TEST(has(ctl({"card", "diff", "4"}), "n - 2"));
  BOOST_TEST(git({"branch", "--format=%(refname:short)"}) == "trunk");
}

BOOST_AUTO_TEST_CASE(the_reviewer_settles_tests_that_contradict_each_other_and_a_person_overrules) {
  given_attempts({{"n // 2", "half(3) == 1"}, {"n / 2", "half(3) == 1.5"}});
  script("reviewer", {"block 'choose: 3'"});
  const std::string id = file_card(
      "Halve a number", {"--stage", "prepare", "--skip-plan-approval", "--attempts", "2"});

  BOOST_TEST(wait_at(id, "review")["chosen_attempt"] == 3);
  BOOST_TEST(has(calls("reviewer").at(0).prompt, "The code of card 2 fails these tests of card 3"));
  ctl({"card", "choose", "2"});
  wait_at(id, "review");
  ctl({"approve", id});
  wait_done(id);

  BOOST_TEST(has(read("half.py"), "n // 2"));
  BOOST_TEST(has(read("test_half.py"), "== 1)"));
  BOOST_TEST(calls("executor").size() == 2U);
}

BOOST_AUTO_TEST_CASE(tests_that_only_use_other_names_count_against_nobody) {
  given_attempts({{"n / 2", "half(4) == 2"}, {"n / 2\nTWO = 2", "half(4) == 2"}});
  const fs::path tests = stage() / "3/test_half.py";
  write_file(tests, "from half import TWO\n" + content_of(tests));

  run(0, {"--attempts", "2"});

  BOOST_TEST(events("attempts.compared").at(0)["data"]["failures"].empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
