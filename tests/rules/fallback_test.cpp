// Accounts that take over at a usage limit.

#include "tests/rules/board.hpp"

namespace grid::test {
namespace {

struct Spares : Board {
  void given_fallback() {
    WorkspaceSettings settings = workspace_settings();
    settings.accounts.front().fallback = {"codex"};
    when(ConfigureWorkspace{settings});
  }
  void hits_a_limit(Time resets_at, bool limits_one_model = false) {
    run_ends({.ending = Ending::usage_limit,
              .resets_at = resets_at,
              .commit = "saved",
              .limits_one_model = limits_one_model});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(fallback, Spares)

BOOST_AUTO_TEST_CASE(it_goes_on_from_the_saved_work_and_hands_back_after_the_reset) {
  given_fallback();
  given_mission({.pins = {{Stage::doing, "claude-opus-4-6"}}});
  play_until_run(Role::executor);

  hits_a_limit(noon + 3h);

  play_until_run(Role::executor);
  BOOST_TEST(run().account == "codex");
  BOOST_TEST(run().model.empty());
  BOOST_TEST(run().resumes.empty());
  BOOST_TEST(has(run().reason, "in place of claude"));
  BOOST_TEST(card().tree->tip == "saved");
  now = noon + 4h;
  play_until_run(Role::verifier);
  BOOST_TEST(run().account == "claude");
}

BOOST_AUTO_TEST_CASE(with_all_at_a_limit_it_waits_for_the_first_to_reset) {
  given_fallback();
  given_mission();
  play_until_run(Role::planner);
  hits_a_limit(noon + 3h);
  play_until_run(Role::planner);

  hits_a_limit(noon + 1h);

  BOOST_TEST((std::get<rules::ProceedAt>(next()).at == noon + 1h));
  when(Retry{});
  play_until_run(Role::planner);
  BOOST_TEST(run().account == "claude");
}

BOOST_AUTO_TEST_CASE(a_limit_with_no_time_hands_over_too_but_the_last_account_backs_off) {
  given_fallback();
  given_mission();
  play_until_run(Role::planner);
  hits_a_limit({});
  play_until_run(Role::planner);
  BOOST_TEST(run().account == "codex");

  hits_a_limit({});

  BOOST_TEST(all<AccountPaused>().size() == 1U);
  BOOST_TEST(card().progress.retries == 1U);
}

BOOST_AUTO_TEST_CASE(a_limit_on_one_model_pauses_that_model_alone) {
  given_mission();
  play_until_run(Role::planner);
  hits_a_limit(noon + 3h, /*limits_one_model=*/true);
  BOOST_TEST(!card().is_busy());

  given_mission({.difficulty = Difficulty::easy});
  play_until_run(Role::planner);
  BOOST_TEST(run().model == "sonnet");
  given_mission();
  BOOST_TEST(!card().is_busy());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
