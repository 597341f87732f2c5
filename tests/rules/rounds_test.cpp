// Rounds on an open pull request, and cards that come from issues.

#include "tests/rules/story.hpp"

namespace grid::test {
namespace {

struct Offered : Story {
  void given_open_request(bool auto_merge = false) {
    given_settings([&](Settings& settings) {
      settings.delivery = Delivery::pr;
      settings.max_pr_rounds = 2;
      settings.auto_merge = auto_merge;
    });
    given_mission();
    work_is_pushed();
  }

  void work_is_pushed() {
    play_until_step(StepKind::deliver);
    request.head = card().step->intent.commit;
    forge_shows({});
  }

  void forge_shows(std::vector<Concern> concerns) {
    when(EndStep{.step = card().step.value().intent.step,
                 .pull_request = request,
                 .concerns = std::move(concerns)},
         rules::engine());
  }

  Concern failed_check() const { return {ConcernKind::check, "check " + request.head, "lint"}; }
  static Concern remark(const std::string& key) { return {ConcernKind::remark, key, "bo"}; }

  void issue_is_labelled(bool starts) {
    given_settings([&](Settings& settings) {
      settings.intake_label = "grid";
      settings.intake_starts = starts;
    });
    when(TakeIssue{.project = 1, .source = issue.url, .title = "Add a cart", .issue = issue},
         rules::engine());
  }

  PullRequest request{.url = "pulls/1", .number = 1, .target = "trunk"};
  Issue issue{.url = "issues/1", .number = 1, .is_open = true, .text = {"first"}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(rounds, Offered)

BOOST_AUTO_TEST_CASE(a_round_is_checked_and_verified_before_it_is_pushed) {
  given_open_request();
  history.clear();

  forge_shows({failed_check(), {ConcernKind::conflict, "conflict", "trunk"}});

  BOOST_TEST(card().step->intent.merge_base);
  work_is_pushed();
  BOOST_TEST(all<WorkChecked>().at(0).verification.commit == request.head);
  BOOST_TEST(all<WorkJudged>().at(0).commit == request.head);
  BOOST_TEST(all<RoundAnswered>().at(0).commit == request.head);
  BOOST_TEST(card().is_in(StepKind::follow));
}

BOOST_AUTO_TEST_CASE(past_the_last_round_a_person_is_needed_who_can_grant_more) {
  given_open_request();
  for (const char* key : {"comment-1", "comment-2"}) {
    forge_shows({remark(key)});
    work_is_pushed();
  }

  forge_shows({remark("comment-3")});

  BOOST_TEST(waits_at(CheckpointKind::failure));
  BOOST_TEST(!card().is_busy());
  when(Retry{});
  forge_shows({remark("comment-3")});
  BOOST_TEST(card().stage == Stage::doing);
}

BOOST_AUTO_TEST_CASE(a_check_gets_one_round_for_each_commit) {
  given_open_request();
  const Concern check = failed_check();
  forge_shows({check});
  work_is_pushed();

  forge_shows({check});

  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_CASE(new_commits_are_taken_in_with_no_executor_and_count_as_rounds) {
  given_open_request();
  forge_shows({failed_check()});
  play_until_step(StepKind::deliver);
  history.clear();

  step_meets(Obstacle::head_moved);

  play_until_step(StepKind::deliver);
  BOOST_TEST(all<WorkChecked>().size() == 1U);
  for (const RunStarted& started : all<RunStarted>()) BOOST_TEST(started.role != Role::executor);
  step_meets(Obstacle::head_moved);
  BOOST_TEST(waits_at(CheckpointKind::failure));
}

BOOST_AUTO_TEST_CASE(a_person_asks_for_changes_to_an_open_pull_request) {
  given_open_request();

  when(RequestChanges{{"Rename it"}});

  step_meets(Obstacle::cancelled);
  play_until_run(Role::executor);
  BOOST_TEST(rules::is_in_a_round(card()));
}

BOOST_AUTO_TEST_CASE(a_rejected_card_is_not_opened_again_by_asking_for_changes) {
  given_open_request();
  when(Reject{});
  BOOST_TEST(refusal(RequestChanges{{"Rename it"}}) == "not_waiting");
}

BOOST_AUTO_TEST_CASE(days_of_waiting_for_a_review_are_not_the_missions_hours) {
  given_settings([](Settings& settings) {
    settings.delivery = Delivery::pr;
    settings.max_pr_rounds = 1;
    settings.max_runtime = 24h;
  });
  given_mission();
  work_is_pushed();
  now += 72h;

  forge_shows({remark("comment-1")});

  BOOST_TEST(!card().checkpoint);
}

BOOST_AUTO_TEST_CASE(nothing_is_merged_by_default) {
  given_open_request();
  BOOST_TEST(!card().step->intent.merges);
}

BOOST_AUTO_TEST_CASE(auto_merge_asks_only_while_nothing_stands_against_it) {
  given_open_request(/*auto_merge=*/true);
  BOOST_TEST(card().step->intent.merges);
  std::vector<PullRequest> unfit(5, request);
  unfit[0].checks = ChecksState::pending;
  unfit[1].checks = ChecksState::failed;
  unfit[2].changes_requested_by = {"bo"};
  unfit[3].is_draft = true;
  unfit[4].target = "grid/1-below";
  for (const PullRequest& one : unfit) {
    request = one;
    forge_shows({});
    BOOST_TEST(!card().step->intent.merges);
  }
}

BOOST_AUTO_TEST_CASE(an_issue_becomes_one_card_which_waits_in_inbox) {
  issue_is_labelled(/*starts=*/false);
  BOOST_TEST(card().stage == Stage::inbox);
  id = 0;
  issue_is_labelled(/*starts=*/false);
  BOOST_TEST(world.last_card() == 1U);
}

BOOST_AUTO_TEST_CASE(a_card_at_work_hears_of_edits_and_only_a_writer_ends_it) {
  issue_is_labelled(/*starts=*/true);
  issue.text = {"second"};
  when(FollowIssue{issue}, rules::engine());
  BOOST_TEST(card().progress.has_unheard_message());

  issue.is_open = false;
  when(FollowIssue{issue}, rules::engine());
  BOOST_TEST(card().is_active());

  issue.is_open = true;
  when(FollowIssue{issue}, rules::engine());
  issue.is_open = false;
  issue.closed_by = "bo";
  when(FollowIssue{issue}, rules::engine());
  BOOST_TEST((card().resolution == Resolution::dropped));
}

BOOST_AUTO_TEST_CASE(an_issue_that_a_stranger_may_have_edited_since_its_labelling_is_not_started) {
  given_settings([](Settings& settings) {
    settings.intake_label = "grid";
    settings.intake_starts = true;
  });

  when(TakeIssue{1, issue.url, "Add a cart", {}, issue, /*may_be_edited=*/true}, rules::engine());

  BOOST_TEST(card().stage == Stage::inbox);
  BOOST_TEST(!card().is_autonomous);
  BOOST_TEST(has(all<WarningRaised>().at(0).message.text, "since it was labelled"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
