// Types, blockers, masterplans, findings and files, on the rules alone.

#include "rules/queries.hpp"
#include "tests/rules/story.hpp"

namespace grid::test {
namespace {

struct Board : Story {
  CardId file(const CardChanges& changes = {}, bool start = false) {
    when(FileCard{.project = 1,
                  .title = "A card",
                  .text = {{"text"}, full_outline()},
                  .changes = changes,
                  .start = start});
    return id;
  }

  Board& on(CardId card) {
    id = card;
    return *this;
  }

  void configure(const std::function<void(Settings&)>& change) {
    Settings settings = project_settings();
    change(settings);
    when(ConfigureProject{1, settings});
  }

  void with_no_agents() {
    WorkspaceSettings settings = workspace_settings();
    settings.max_agents = 0;
    when(ConfigureWorkspace{settings});
  }

  void proceed() { when(Proceed{}, rules::engine()); }
  Stage stage_of(CardId card) const { return world.card(card)->stage; }
  CardView view() const {
    return rules::view_of(world, card(), "", [](const Blob& blob) { return blob.id; });
  }

  std::vector<Stage> walk() const {
    std::vector<Stage> stages;
    for (const CardMoved& moved : all<CardMoved>()) stages.push_back(moved.to);
    return stages;
  }

  void reviewer_finds(const std::vector<Severity>& severities) {
    play_until_run(Role::reviewer);
    ReportFacts report = good_report();
    for (const Severity severity : severities) report.findings.push_back({severity});
    run_reports(report);
  }

  void file_is_saved(ReadFile action) { when(std::move(action), {.kind = AuthorKind::file}); }
};

CardChanges blocked_by(CardId blocker) {
  return {.blocked_by = CardIds{{blocker}}};
}

using enum Stage;

}  // namespace

BOOST_FIXTURE_TEST_SUITE(types, Board)

BOOST_AUTO_TEST_CASE(research_is_never_checked_or_delivered) {
  given_mission({.type = "research"});
  play_until_run(Role::executor);
  BOOST_TEST(!card().is_being_executed());
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, closed}));
  BOOST_TEST(all<WorkChecked>().empty());
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(a_custom_type_walks_its_stages_and_keeps_them_once_started) {
  WorkspaceSettings settings = workspace_settings();
  settings.card_types = {
      {.name = "spike", .stages = {inbox, prepare, doing, closed}, .asks = false}};
  when(ConfigureWorkspace{settings});
  given_card({.type = "Spike"});
  when(ConfigureWorkspace{workspace_settings()});
  BOOST_TEST(refusal(MoveCard{.to = review}) == "stage_skipped");
  play_until_run(Role::planner);
  when(ConfigureWorkspace{settings});
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, closed}));
  BOOST_TEST(all<WorktreeRemoved>().at(0).branch_kept);
}

BOOST_AUTO_TEST_CASE(a_guided_card_takes_turns_with_a_person) {
  given_card({.type = "guided", .skip_plan_approval = true});
  play_until_run(Role::planner);
  ReportFacts report = good_report();
  report.outline = {full_outline().sections, {false, false, false}, {2}};
  run_reports(report);
  play_until_run(Role::executor);
  run_reports(report);
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::human_action));
  BOOST_TEST(card().checkpoint->task == 2U);

  report.outline.tasks = {true, true, false};
  must(attempt(TickTask{2}, person(), CardText{{"ticked"}, report.outline}));
  play_until_run(Role::executor);
  run_reports(report);
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, deliver, closed}));
}

BOOST_AUTO_TEST_CASE(delivery_may_come_after_verify) {
  configure([](Settings& settings) { settings.deliver_at = DeliverAt::after_verify; });
  given_mission();
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, verify, deliver, closed}));
}

BOOST_AUTO_TEST_CASE(work_that_is_never_delivered_keeps_its_branch) {
  configure([](Settings& settings) { settings.deliver_at = DeliverAt::never; });
  given_mission();
  play_on();
  BOOST_TEST((walk() == std::vector{prepare, doing, review, verify, closed}));
  BOOST_TEST(all<WorktreeRemoved>().at(0).branch_kept);
}

BOOST_AUTO_TEST_CASE(a_deployment_is_repeated_only_by_a_person) {
  configure([](Settings& settings) { settings.deploy_command = Blob{"deploy"}; });
  given_mission();
  play_until_step(StepKind::deploy);
  step_meets(Obstacle::disk_full);
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::failure));
  when(Retry{});
  BOOST_TEST(card().is_in(StepKind::deploy));
}

BOOST_AUTO_TEST_CASE(one_card_at_a_time_has_the_main_checkout) {
  const CardId first = file({.workspace_mode = WorkspaceMode::branch}, /*start=*/true);
  const CardId second = file({.workspace_mode = WorkspaceMode::base}, /*start=*/true);
  BOOST_TEST(has(view().activity, "main checkout"));
  on(first).step_meets(Obstacle::checkout_busy);
  on(second).proceed();
  BOOST_TEST(card().is_in(StepKind::ready));
}

BOOST_AUTO_TEST_CASE(a_message_during_a_run_gives_the_agent_another_turn) {
  given_mission();
  play_until_run(Role::executor);
  when(Say{{"use cents"}});
  run_reports();
  play_until_run(Role::executor);
  BOOST_TEST(card().progress.messages.size() == 1U);
  play_on();
  BOOST_TEST(card().runs == 4U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(blockers, Board)

BOOST_AUTO_TEST_CASE(a_blocked_card_starts_when_its_blocker_is_done) {
  given_mission();
  const CardId first = id;
  const CardId second = file(blocked_by(first), /*start=*/true);
  BOOST_TEST(!card().is_busy());
  BOOST_TEST(refusal(MoveCard{.to = doing}) == "blocked");
  on(first).play_on();
  on(second).proceed();
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(a_blocker_that_was_not_done_has_a_person_asked) {
  const CardId first = file();
  const CardId second = file(blocked_by(first), /*start=*/true);
  on(first).when(Reject{});
  on(second).proceed();
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::human_action));
  when(Approve{});
  BOOST_TEST(card().is_busy());
}

BOOST_AUTO_TEST_CASE(no_card_waits_in_silence_for_one_that_cannot_close) {
  const CardId first = file();
  const CardId second = file(blocked_by(first), /*start=*/true);
  on(first).when(EditCard{.changes = {.schedule = {.cadence = Cadence::day}}});
  on(second).proceed();
  BOOST_TEST(waits_at(CheckpointKind::human_action));

  const CardId third = file();
  file({.workspace_mode = WorkspaceMode::branch}, /*start=*/true);
  when(EditCard{.changes = blocked_by(third)});
  when(EndStep{.step = 1,
               .worktree = WorktreeReady{"grid/4", "/shop", "base", WorkspaceMode::branch}},
       rules::engine());
  BOOST_TEST(waits_at(CheckpointKind::conflict));
}

BOOST_AUTO_TEST_CASE(a_definition_whose_blocker_was_rejected_does_not_fire) {
  const CardId blocker = file();
  when(Reject{});
  file({.schedule = {.cadence = Cadence::day}, .blocked_by = CardIds{{blocker}}});
  when(FireCard{});
  BOOST_TEST(all<CardFired>().empty());
  BOOST_TEST(all<FiringSkipped>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_cycle_is_refused_and_printed) {
  const CardId first = file();
  const CardId last = file(blocked_by(file(blocked_by(first))));
  const Error error = error_of(on(first).attempt(EditCard{.changes = blocked_by(last)}));
  BOOST_TEST(has(error.message, "1 -> 3 -> 2 -> 1"));
  BOOST_TEST(card().blocked_by.empty());
}

BOOST_AUTO_TEST_CASE(a_masterplan_and_its_subcard_cannot_wait_for_each_other) {
  const CardId master = file({.type = "master"});
  const CardId subcard = file({.parent = master});
  BOOST_TEST(refusal(EditCard{.changes = blocked_by(master)}) == "cycle");
  BOOST_TEST(on(master).refusal(EditCard{.changes = blocked_by(subcard)}) == "cycle");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(masterplans, Board)

BOOST_AUTO_TEST_CASE(only_a_masterplan_owns_and_only_a_subcard_is_owned) {
  const CardId plain = file();
  const CardId master = file({.type = "master"});
  const auto filing = [](CardChanges changes) {
    return FileCard{.project = 1, .title = "A", .changes = std::move(changes)};
  };
  BOOST_TEST(refusal(filing({.parent = plain})) == "not_a_masterplan");
  BOOST_TEST(refusal(filing({.type = "sub"})) == "bad_family");
  BOOST_TEST(refusal(filing({.type = "bug", .parent = master})) == "bad_family");
}

BOOST_AUTO_TEST_CASE(subcards_never_lag_and_go_along_in_one_batch) {
  with_no_agents();
  const CardId master = file({.type = "master"});
  const CardId early = file({.parent = master});
  on(master).when(MoveCard{.to = doing});
  const CardId late = file({.blocked_by = CardIds{{early}}, .parent = master});
  BOOST_TEST((stage_of(early) == doing && stage_of(late) == doing));
  BOOST_TEST(refusal(MoveCard{.to = prepare}) == "behind_masterplan");
  BOOST_TEST(on(master).refusal(MoveCard{.to = review}) == "subcards_open");

  on(early).when(MoveCard{.to = closed});
  on(master).when(MoveCard{.to = inbox});
  BOOST_TEST((stage_of(early) == closed && stage_of(late) == inbox));
  when(MoveCard{.to = closed});
  BOOST_TEST((world.card(early)->resolution == Resolution::dropped));
  BOOST_TEST((world.card(late)->resolution == Resolution::with_masterplan));
}

BOOST_AUTO_TEST_CASE(planned_subcards_land_on_its_branch_before_it_goes_on) {
  given_mission({.type = "master"});
  const CardId master = id;
  play_until_run(Role::planner);
  ReportFacts report = good_report();
  report.subcards = {{.title = "Schema", .text = {{"a"}}},
                     {.title = "Pages", .text = {{"b"}}, .blocked_by = {0}}};
  run_reports(report);
  BOOST_TEST((card().stage == doing && !card().is_busy()));

  for (const CardId subcard : {master + 1, master + 2}) {
    on(subcard).proceed();
    BOOST_TEST(card().settings().base_ref == world.card(master)->tree->place.branch);
    play_on();
    BOOST_TEST((card().resolution == Resolution::done));
    BOOST_TEST(world.card(master)->tree->tip == card().last_tip);
  }
  on(master).proceed();
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
  BOOST_TEST(view().cost_usd.value().micros == 5 * 250'000);
}

BOOST_AUTO_TEST_CASE(a_subcards_checkpoint_shows_on_it_and_stopping_it_stops_them) {
  const CardId master = file({.type = "master"});
  const CardId subcard = file({.parent = master});
  on(master).when(MoveCard{.to = doing});
  step_succeeds();
  on(subcard).proceed();
  play_until_run(Role::executor);
  on(master).when(Stop{});
  BOOST_TEST(world.card(subcard)->stopping);
  on(subcard).run_ends(Ending::stopped);
  on(master).when(Retry{});
  on(subcard).play_until_run(Role::executor);

  run_ends(Ending::no_credit);
  BOOST_TEST(on(master).view().waiting.value().card == subcard);
  BOOST_TEST(must(rules::find_waiting(world, master)) == subcard);
}

BOOST_AUTO_TEST_CASE(an_agent_files_subcards_on_its_own_card_alone) {
  const CardId other = file({.type = "master"});
  given_mission({.type = "master"});
  play_until_run(Role::planner);
  const Author agent{.kind = AuthorKind::agent, .card = id, .run = run().run};
  const auto filing = [](CardChanges changes) {
    return FileCard{.project = 1, .title = "A", .changes = std::move(changes)};
  };
  BOOST_TEST(refusal(filing({.parent = other}), agent) == "agent_not_allowed");
  BOOST_TEST(refusal(filing({.account = "codex", .parent = agent.card}), agent) ==
             "agent_not_allowed");
  when(FileCard{.project = 1,
                .title = "A",
                .changes = {.parent = agent.card},
                .start = true,
                .shell = {.budget_limit = Money{500}}},
       agent);
  BOOST_TEST(card().settings().budget_limit.micros == 0);
  BOOST_TEST((card().stage == prepare));
}

BOOST_AUTO_TEST_CASE(rejecting_it_with_its_branch_kept_keeps_theirs) {
  const CardId master = file({.type = "master"});
  const CardId subcard = file({.parent = master});
  on(master).when(Reject{.keep_branch = true});
  BOOST_TEST(world.card(subcard)->keep_branch);
}

BOOST_AUTO_TEST_CASE(a_new_plan_after_inbox_replaces_the_subcards_of_the_old) {
  given_mission({.type = "master"});
  const CardId master = id;
  ReportFacts report = good_report();
  report.subcards = {{.title = "Schema", .text = {{"a"}}}};
  play_until_run(Role::planner);
  run_reports(report);
  on(master + 1).proceed();
  play_until_run(Role::executor);
  on(master).when(MoveCard{.to = inbox});
  when(MoveCard{.to = prepare});
  play_until_run(Role::planner);
  run_reports(report);
  BOOST_TEST((stage_of(master + 1) == closed && stage_of(master + 2) == doing));
}

BOOST_AUTO_TEST_CASE(deleting_takes_its_subcards_and_leaves_linked_cards) {
  const CardId master = file({.type = "master"});
  const CardId subcard = file({.parent = master});
  const CardId linked = file(blocked_by(master));
  on(master).when(DeleteCard{});
  BOOST_TEST((world.card(subcard)->is_deleted() && !world.card(linked)->is_deleted()));
  when(RestoreCard{});
  BOOST_TEST(!world.card(subcard)->is_deleted());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(findings, Board)

BOOST_AUTO_TEST_CASE(a_critical_one_holds_autopilot_and_approval_until_it_is_decided) {
  given_mission({.difficulty = Difficulty::hard});
  const CardId reviewed = id;
  reviewer_finds({Severity::critical, Severity::minor});
  BOOST_TEST_REQUIRE(waits_at(CheckpointKind::review));
  BOOST_TEST(refusal(approval()) == "findings_on_fix");
  BOOST_TEST(refusal(MoveCard{.to = deliver, .tip = card().tree->tip}) == "findings_on_fix");

  Approve approve = approval();
  approve.choices = {{3, Choice::drop}};
  BOOST_TEST(refusal(approve) == "unknown_finding");
  approve.choices = {{1, Choice::later}, {2, Choice::later}};
  when(approve);
  BOOST_TEST((card().stage == deliver));
  BOOST_TEST(world.last_card() == reviewed + 1);
  BOOST_TEST(world.card(reviewed + 1)->follows == reviewed);
}

BOOST_AUTO_TEST_CASE(those_on_fix_go_back_and_a_fresh_reviewer_reads_the_result) {
  given_mission({.difficulty = Difficulty::very_hard});
  reviewer_finds({Severity::critical, Severity::major});
  when(RequestChanges{{"see the findings"}, {{2, Choice::fix}}});
  BOOST_TEST(all<FeedbackGiven>().back().findings.size() == 2U);
  play_until_run(Role::reviewer);
  BOOST_TEST(run().conversation == run().run);
  play_on();
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(saved_files, Board)

BOOST_AUTO_TEST_CASE(each_key_is_taken_or_put_back_on_its_own) {
  with_no_agents();
  file({}, /*start=*/true);
  file_is_saved({.title = "A better title",
                 .keys = {{"type", {.type = "chore"}},
                          {"contract", {.contract = false}},
                          {"difficulty", {.difficulty = Difficulty::hard}}},
                 .stage = doing});
  BOOST_TEST((card().title == "A better title" && card().difficulty == Difficulty::hard));
  BOOST_TEST((card().type == "auto" && card().stage == prepare && !card().options.waives_contract));
  for (const char* key : {"`type`", "`contract`", "`status`"}) BOOST_TEST(has(view().problem, key));

  file_is_saved({.stage = inbox});
  BOOST_TEST((card().stage == inbox && view().problem.empty()));
}

BOOST_AUTO_TEST_CASE(closing_and_reopening_is_no_way_round_the_plan_gate) {
  given_card();
  play_on();
  file_is_saved({.stage = closed});
  file_is_saved({.stage = doing});
  BOOST_TEST((card().stage == closed));
  BOOST_TEST(all<PlanApproved>().empty());
}

BOOST_AUTO_TEST_CASE(a_save_neither_delivers_again_nor_calls_the_work_done) {
  given_mission();
  play_until_run(Role::verifier);
  for (const Stage to : {deliver, closed}) {
    file_is_saved({.stage = to});
    BOOST_TEST((card().stage == verify));
  }
}

BOOST_AUTO_TEST_CASE(going_to_inbox_leaves_what_was_delivered_on_the_base_itself) {
  given_mission({.workspace_mode = WorkspaceMode::base});
  const WorktreeReady place{"trunk", "/shop", "base", WorkspaceMode::base};
  when(EndStep{.step = 1, .worktree = place}, rules::engine());
  while (card().stage != verify) {
    if (card().run) run_reports();
    EndStep ended = success_of(card().step.value().intent, card().tree->tip);
    ended.worktree = place;
    when(ended, rules::engine());
  }
  file_is_saved({.stage = inbox});
  BOOST_TEST(card().keep_branch);
}

BOOST_AUTO_TEST_CASE(a_save_never_approves_work) {
  given_card({.skip_plan_approval = true});
  play_on();
  file_is_saved({.stage = deliver});
  BOOST_TEST(waits_at(CheckpointKind::review));
  BOOST_TEST(has(view().problem, "cannot approve"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(firing, Board)

BOOST_AUTO_TEST_CASE(a_slot_fires_once_and_the_definition_stays_in_inbox) {
  file({.type = "agent", .schedule = {.cadence = Cadence::day}});
  BOOST_TEST(refusal(MoveCard{.to = doing}) == "definition");
  when(KeepSchedule{.next = now + 1h, .schedule = card().schedule}, rules::engine());
  const KeepSchedule slot{.slot = now + 1h, .next = now + 25h, .schedule = card().schedule};
  when(slot, rules::engine());
  when(slot, rules::engine());
  BOOST_TEST(all<CardFired>().size() == 1U);
  BOOST_TEST(all<FiringSkipped>().empty());
  BOOST_TEST((std::get<rules::AwaitSlot>(next()).slot == now + 25h));
}

BOOST_AUTO_TEST_CASE(overlap_skips_queues_or_runs_beside) {
  const std::vector<std::tuple<Overlap, std::size_t, std::size_t>> cases{
      {Overlap::skip, 1, 1}, {Overlap::queue, 1, 2}, {Overlap::parallel, 2, 2}};
  for (const auto& [overlap, at_once, in_the_end] : cases) {
    const CardId definition =
        file({.type = "agent", .schedule = {.cadence = Cadence::week, .on_overlap = overlap}});
    on(definition).when(FireCard{});
    on(definition).when(FireCard{});
    BOOST_TEST(world.card(definition)->firings.count == at_once);
    on(definition + 1).when(MoveCard{.to = closed});
    BOOST_TEST(world.card(definition)->firings.count == in_the_end);
  }
}

BOOST_AUTO_TEST_CASE(a_run_card_that_changes_nothing_is_done) {
  file({.type = "agent", .schedule = {.cadence = Cadence::month}});
  when(FireCard{});
  play_until_run(Role::executor);
  ReportFacts report = good_report();
  report.no_change = Note{"all is up to date"};
  run_reports(report);
  check_finds({{.kind = FindingKind::empty_diff}});
  BOOST_TEST((walk() == std::vector{doing, closed}));
  BOOST_TEST((card().resolution == Resolution::done));
}

BOOST_AUTO_TEST_CASE(a_trigger_spares_its_own_runs_and_a_chain_ends_at_depth_eight) {
  with_no_agents();
  const CardChanges on_created{
      .type = "agent", .schedule = {.trigger = Trigger::created, .on_overlap = Overlap::parallel}};
  file(on_created);
  file();
  BOOST_TEST(all<CardFired>().size() == 1U);
  file(on_created);
  file();
  BOOST_TEST(all<CardFired>().size() == 1U + 2 * 8);
  BOOST_TEST(has(all<FiringSkipped>().at(0).reason.text, "8 cards deep"));
}

BOOST_AUTO_TEST_CASE(triggers_watch_stages_and_notifications_of_their_own_project) {
  when(RegisterProject{"/other", "other"});
  when(ConfigureProject{2, project_settings()});
  const CardId on_review = file({.type = "agent", .schedule = {.trigger_stage = review}});
  const CardId on_complete =
      file({.type = "agent", .schedule = {.trigger_notif = Notification::complete}});
  const CardId elsewhere = file({.type = "agent", .schedule = {.trigger = Trigger::closed}});
  when(EditCard{.changes = {.project = 2}});
  given_mission();
  play_on();
  BOOST_TEST(world.card(on_review)->firings.count == 1U);
  BOOST_TEST(world.card(on_complete)->firings.count == 1U);
  BOOST_TEST(world.card(elsewhere)->firings.count == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
