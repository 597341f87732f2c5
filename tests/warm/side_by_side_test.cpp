// Which cards' tests run at once.

#include "tests/warm/project.hpp"

namespace grid::test {
namespace {

/// The tests of the first card's work go on until `go` is in their tree.
struct TwoCards : Project {
  void begin_first(const Json& patch) {
    begin("bubblewrap", "true",
          "[ -e card1.txt ] && [ $GRID_CARD = 1 ] || exit 0;"
          "touch holding; until [ -e go ]; do sleep 0.05; done",
          patch);
    ctl({"quick", "fix a typo", "--detach"});
    BOOST_TEST_REQUIRE(eventually([&] { return is_there(tree / "holding"); }));
    ctl({"quick", "fix another typo", "--detach"});
  }

  bool second_waits() const {
    return eventually([&] { return has(card("2")["activity"].dump(), "parallel_tests"); });
  }

  const fs::path tree = folder() / "worktrees/1-check";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(side_by_side, TwoCards)

BOOST_AUTO_TEST_CASE(in_the_sandbox_a_suite_that_hangs_holds_up_no_other_card) {
  begin_first(Json::object());
  wait_done("2");
  BOOST_TEST(is_there(tree / "holding"));
}

BOOST_AUTO_TEST_CASE(cards_that_share_a_port_of_the_machine_take_turns) {
  begin_first({{"allow_hosts", Words{"localhost:5432"}}});
  BOOST_TEST(second_waits());
}

BOOST_AUTO_TEST_CASE(the_setting_wins) {
  begin_first({{"parallel_tests", false}});
  BOOST_TEST(second_waits());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
