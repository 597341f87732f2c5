#include <capnp/dynamic.h>
#include <capnp/message.h>

#include <cstdlib>
#include <ctime>

#include "cli/render/board.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/history.hpp"
#include "cli/render/mission.hpp"
#include "cli/render/reports.hpp"
#include "cli/render/sentence.hpp"
#include "cli/render/spans.hpp"
#include "cli/render/timeline.hpp"
#include "events/schema/events.codec.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"

namespace grid::test {
namespace {

using namespace cli;
using namespace std::chrono_literals;

constexpr FeedLayout plain{.activity_columns = 40};

LogPage page_of(const std::vector<Event>& events) {
  LogPage page;
  for (const Event& event : events) {
    page.records.push_back({.seq = page.records.size() + 1, .card = 7, .event = event});
  }
  return page;
}

std::vector<Event> one_of_each() {
  std::vector<Event> events;
  for (const auto& member : capnp::Schema::from<wire::Event>().getUnionFields()) {
    capnp::MallocMessageBuilder message;
    auto root = message.initRoot<wire::Event>();
    capnp::toDynamic(wire::Event::Builder(root)).init(member);
    unpack(root.asReader(), events.emplace_back());
  }
  return events;
}

CardView waiting_card() {
  return {.id = 7,
          .title = "Add a cart",
          .stage = Stage::review,
          .type = "bug",
          .branch = "grid/7-add-a-cart",
          .waiting = WaitingView{.kind = CheckpointKind::review,
                                 .message = "Look at the diff",
                                 .commands = {"gridctl approve 7"},
                                 .card = 7}};
}

Board busy_board() {
  CardView waiting = waiting_card();
  waiting.checkpoints = {*waiting.waiting};
  const ScheduleView nightly{{.cadence = Cadence::day, .cadence_at = "03:00"}, Time{3h}};
  return {
      {{.id = 1, .title = "Later", .type = "auto", .blocked = true, .open_blockers = {2}},
       {.id = 2, .title = "Migrate", .stage = Stage::doing, .subcards = {3, 4}, .open_subcards = 1},
       {.id = 3, .title = "Move the data", .stage = Stage::doing, .parent = 2, .running = true},
       {.id = 5, .title = "Sweep", .fires = nightly},
       waiting},
      2};
}

MissionView mission_in_wave_two() {
  const CardView head{.id = 1,
                      .title = "Add a shop",
                      .stage = Stage::doing,
                      .running = true,
                      .cost_usd = Money{420'000},
                      .activity = "waiting for its subcards"};
  const CardView cart{.id = 3,
                      .title = "日本語のカート \x1B[2J",
                      .wave = 2,
                      .running = true,
                      .activity = "the executor is working"};
  return {.head = {head},
          .parts = {{{.id = 2, .title = "Store", .wave = 1, .resolution = Resolution::done},
                     {{"Keep orders", true}}},
                    {cart, {{"Write it", true}, {"Test it"}, {"Describe it"}}, Role::executor},
                    {{.id = 4, .title = "Checkout", .wave = 3}, {{"Take money"}}}},
          .status = MissionStatus::executing,
          .wave = 2,
          .waves = 3,
          .percent = 40,
          .started = Time{1h},
          .commits = 5,
          .budget_usd = Money{5'000'000},
          .remaining = 130s};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(render)

BOOST_AUTO_TEST_CASE(every_event_is_one_line_of_the_log) {
  const auto events = one_of_each();
  BOOST_TEST(events.size() == std::size(Names<Event>::all));
  for (const Event& event : events) BOOST_TEST(!describe_event(event, {}).text.empty());
  BOOST_TEST(lines_of(render_log(page_of(events), {})).size() == events.size());
}

BOOST_AUTO_TEST_CASE(a_log_line_says_when_which_card_who_and_what) {
  ::setenv("TZ", "XXX-2", 1);
  ::tzset();
  LogPage page = page_of({NoteAdded{.note = {.quote = Blob{"id"}}}});
  page.records[0].time = Time{1h};
  page.records[0].author = {.kind = AuthorKind::person, .name = "Ada"};
  page.quotations = {{"id", "two\nlines"}};
  BOOST_TEST(render_log(page, {}) ==
             "    1  1970-01-01 03:00:00  #7    Ada           Note: two lines\n");
}

BOOST_AUTO_TEST_CASE(the_feed_puts_activity_between_events_and_skips_bookkeeping) {
  LogPage page = page_of({
      CardMoved{.from = Stage::prepare, .to = Stage::doing},
      RunStarted{.run = 2, .role = Role::executor, .model = "opus", .conversation = 2},
      RunHeartbeat{},
      RunEnded{.role = Role::executor},
      CommandRan{{.purpose = Purpose::tests, .command = {"make test"}, .status = 2, .took = 3s}},
      WorkChecked{{.confidence = 0.7,
                   .gaps = {{.file = "a.py", .line = 3, .reason = {"red\nA\n1\n2\n3\n4\n5"}}},
                   .tests = TestResult::failed,
                   .commit = "0123456789abcdef"}},
  });
  page.activity = {{.text = "Read a.py", .after_seq = 2},
                   {.text = std::string(60, 'x'), .after_seq = 3}};
  BOOST_TEST(render_feed(page, plain) ==
             "Doing\n"
             "  ◐ Executor started (opus, medium effort)\n"
             "    │ Read a.py\n"
             "    │ xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…\n"
             "  ✓ Executor finished (cost unknown)\n"
             "  ✗ Tests failed with status 2 after 3s: make test\n"
             "      its output: gridctl log --output 5\n"
             "  ✗ Checked 0123456789: tests failed (GAPS_FOUND)\n"
             "    - a.py:3: red\n"
             "      A\n      …\n      2\n      3\n      4\n      5\n");
  BOOST_TEST(has(render_feed(page, {.names_cards = true, .activity_columns = 40}), "#7   Doing"));
}

BOOST_AUTO_TEST_CASE(the_feed_leaves_out_what_adds_nothing_and_the_log_does_not) {
  const std::vector<Event> events{CardWritten{},
                                  CardTyped{"feature"},
                                  NoteAdded{{"- gotchas: cents"}, /*is_lesson=*/true},
                                  CommandRan{{.purpose = Purpose::base_tests}},
                                  FindingsDecided{},
                                  FeedbackGiven{.kind = FeedbackKind::unresolved},
                                  CheckpointResolved{.how = Settlement::approved},
                                  RefinementSkipped{}};
  BOOST_TEST(render_feed(page_of(events), plain) == "");
  const std::string log = render_log(page_of(events), {});
  BOOST_TEST(lines_of(log).size() == events.size());
  BOOST_TEST(!has(log, "No repair"));
}

BOOST_AUTO_TEST_CASE(the_feed_gives_a_cause_once) {
  const Note refusal{"a git hook refused the commit: UNTIDY"};
  const LogPage page = page_of({
      StepEnded{.kind = StepKind::deliver, .obstacle = Obstacle::hook_refused, .detail = refusal},
      CardMoved{.from = Stage::deliver, .to = Stage::doing, .reason = refusal},
      FeedbackGiven{.role = Role::executor, .message = refusal},
      FeedbackGiven{
          .role = Role::executor, .message = {"The checks found: A"}, .details = {Finding{}}},
      CheckpointOpened{.kind = CheckpointKind::failure, .message = {"No luck. " + refusal.text}},
  });
  BOOST_TEST(render_feed(page, {.names_cards = true}) ==
             "#7     ✗ Delivering the work could not go on: a git hook refused the commit: UNTIDY\n"
             "#7   Doing\n"
             "#7     ! Repair asked of the executor\n"
             "#7     ! Repair asked of the executor\n"
             "#7     ! Waiting, as it ran into a failure: No luck.\n");
}

BOOST_AUTO_TEST_CASE(control_characters_reach_no_view) {
  const std::string text = "a\x1B[2Jb\rc\x07";
  LogPage page = page_of({CardFiled{.title = text}, CardMoved{.reason = {text}},
                          RunStarted{.model = text}, WorkChecked{{.gaps = {{.file = text}}}}});
  page.records[0].author = {.kind = AuthorKind::agent, .name = text};
  page.activity = {{.text = text}};
  const CardView card{
      .title = text,
      .type = text,
      .body = text,
      .branch = text,
      .running = true,
      .waiting = WaitingView{.message = text, .options = {text}, .commands = {text}},
      .problem = text,
      .verification = VerificationView{.gaps = {{.reason = text}}},
      .activity = text,
      .checkpoints = {{.message = text, .options = {text}, .commands = {text}}},
      .findings = {{.title = text, .file = text, .detail = text}},
      .drift = {text},
      .attachments = {text},
      .pull_request = PullRequest{.url = text}};
  for (const std::string& view :
       {render_log(page, {}), render_feed(page, plain), render_card(card, {}),
        render_card_list({card}, {}), render_board({{card}}, {}),
        render_board({{card}}, {{.columns = 200}}),
        render_branch({.title = text, .branch = text, .worktree = text}, {}),
        render_suggestions({.overlaps = {{.title = text, .files = {text}}}}, {}),
        render_summary(card, {}), render_change("Filed", card, {}),
        render_spinner(text, 0s, 80, {}), render_diff(text, {}),
        render_briefing({.project = text, .notices = {text}}, {})}) {
    BOOST_TEST(view.find_first_of("\x1B\r\x07") == std::string::npos, view);
    BOOST_TEST(has(view, "a␛[2Jb"));
  }
}

BOOST_AUTO_TEST_CASE(the_spinner_fits_any_width) {
  BOOST_TEST(width_of("日本語 e\xCC\x81") == 8U);
  BOOST_TEST(fitted("日本語のカード", 6) == "日本…");
  BOOST_TEST(render_spinner("Testing", 65s, 80, {}) == "◓ Testing · 1m 5s");
  for (std::size_t columns = 2; columns < 40; ++columns) {
    BOOST_TEST(width_of(render_spinner("日本語のカードを書いています 🎉", 65s, columns, {})) <
               columns);
  }
}

BOOST_AUTO_TEST_CASE(a_narrow_feed_wraps_between_words) {
  const LogPage page = page_of({NoteAdded{.note = {"prices are kept in whole cents"}}});
  BOOST_TEST(render_feed(page, {.names_cards = true, .columns = 30}) ==
             "#7     · Note: prices are kept\n"
             "         in whole cents\n");
}

BOOST_AUTO_TEST_CASE(a_verbose_feed_shows_every_step) {
  const LogPage page = page_of({StepStarted{.kind = StepKind::check}, RunHeartbeat{}});
  BOOST_TEST(render_feed(page, plain) == "");
  BOOST_TEST(render_feed(page, {.is_verbose = true}) == "  · Checking the work\n");
}

BOOST_AUTO_TEST_CASE(the_panel_folds_what_is_not_under_way_first) {
  BOOST_TEST(render_panel(mission_in_wave_two(), {.columns = 80}, 10, Time{1h + 4s}) ==
             "\n◐ Waiting for its subcards · 4s\n"
             "  ✓ Wave 1 · 1 of 1 done\n"
             "  ▸ Wave 2 · 0 of 1 done\n"
             "    └─ ◐ #3 日本語のカート ␛[2J · the executor is working\n"
             "       ├─ ✓ Write it\n"
             "       ├─ ▸ Test it\n"
             "       └─ ░ Describe it\n"
             "  ░ Wave 3 · 0 of 1 done\n"
             "  ██████░░░░░░░░░░ 40% · $0.42 of $5.00 · wave 2 of 3 · about 2m left");
}

BOOST_AUTO_TEST_CASE(the_panel_fits_any_window) {
  for (std::size_t columns = 2; columns < 90; ++columns) {
    for (std::size_t rows = 1; rows < 16; ++rows) {
      const std::string text =
          render_panel(mission_in_wave_two(), {.columns = columns}, rows, Time{2h});
      BOOST_TEST_REQUIRE(lines_of(text).size() <= rows, text);
      for (const std::string_view line : lines_of(text))
        BOOST_TEST_REQUIRE(width_of(line) < columns, text);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_missions_status_has_its_question_tasks_and_estimate) {
  MissionView mission = mission_in_wave_two();
  mission.head.card.waiting = waiting_card().waiting;
  mission.head.card.cost_usd.reset();
  const std::string text = render_mission(mission, {}, Time{2h});
  for (const char* part : {"40% · wave 2 of 3", "about 2m", "unknown of $5.00", "░ Take money",
                           "Look at the diff", "gridctl approve 7"}) {
    BOOST_TEST(has(text, part));
  }
}

BOOST_AUTO_TEST_CASE(a_closed_mission_gets_a_box_or_in_a_pipe_a_line) {
  MissionView mission = mission_in_wave_two();
  BOOST_TEST(render_closing(mission, {}) == "");
  mission.ended = Time{1h + 5min};
  mission.head.card.resolution = Resolution::done;
  mission.head.card.verification = VerificationView{.tests = TestResult::passed};
  BOOST_TEST(render_closing(mission, {}) ==
             "Mission complete after 5m: 1 of 3 subcards done, 5 commits, tests passed\n");
  const std::string box = render_closing(mission, {.columns = 24});
  BOOST_TEST(has(box, "║ ✓ 5 commits"));
  for (const std::string_view line : lines_of(box)) BOOST_TEST(width_of(line) == 24U, box);
  mission.parts.clear();
  BOOST_TEST(render_closing(mission, {}) == "Mission complete after 5m: 5 commits, tests passed\n");
}

BOOST_AUTO_TEST_CASE(a_card_shows_its_wave_and_ux_gate) {
  CardView card{.id = 7, .stage = Stage::closed, .wave = 2, .resolution = Resolution::done};
  card.ux_gate = UxView{.threshold = 80, .score = 65, .reasons = "The cart is hidden"};
  BOOST_TEST(has(one_line(render_card(card, {})), "Wave 2"));
  BOOST_TEST(has(render_summary(card, {}), "failed with 65, 15 short of 80"));
  BOOST_TEST(has(render_summary(card, {}), "The cart is hidden"));
}

BOOST_AUTO_TEST_CASE(only_an_open_card_shows_its_context_and_what_the_sandbox_refused) {
  CardView card{.id = 7, .stage = Stage::doing, .refused = {{.name = "~/data"}}};
  card.context = ContextUse{.tokens = 165'000, .window = 200'000};
  const std::string open = one_line(render_card(card, {}));
  BOOST_TEST(has(open, "Context ████████░░ 82%, 165.0k of 200.0k tokens"));
  BOOST_TEST(has(open, "~/data"));
  card.resolution = Resolution::done;
  const std::string closed = render_card(card, {}) + render_summary(card, {});
  BOOST_TEST((!has(closed, "Context") && !has(closed, "~/data")));
}

BOOST_AUTO_TEST_CASE(every_summary_and_change_ends_with_a_command) {
  const auto ends_with = [](const std::string& text, const std::string& command) {
    BOOST_TEST(text.ends_with(": gridctl " + command + "\n"), text);
  };
  CardView card{.id = 7, .stage = Stage::doing};
  ends_with(render_summary(card, {}), "watch 7");
  card.stage = Stage::closed;
  card.resolution = Resolution::rejected;
  ends_with(render_summary(card, {}), "why 7");
  ends_with(render_change("Rejected", card, {}), "card move 7 inbox");
  card.resolution = Resolution::done;
  card.delivered = DeliveryView{Delivery::merge, "trunk", "0123456789", /*is_empty=*/true};
  BOOST_TEST(has(render_summary(card, {}), "Nothing to deliver"));
  ends_with(render_change("Approved", card, {}), "card show 7");
  card.refinement = 9;
  ends_with(render_summary(card, {}), "watch 9");
  card.may_land = true;
  ends_with(render_summary(card, {}), "land 7");
}

BOOST_AUTO_TEST_CASE(a_summary_gives_the_result_or_the_way_on) {
  CardView card = waiting_card();
  BOOST_TEST(render_summary(card, {}) ==
             "! Paused in Review: #7 Add a cart\n"
             "  Branch  grid/7-add-a-cart\n"
             "  Cost    unknown\n\n"
             "Waiting for you: its work needs review\n"
             "  Look at the diff\n"
             "    gridctl approve 7\n");
  card.waiting.reset();
  card.resolution = Resolution::done;
  card.cost_usd = Money{420'000};
  card.delivered = DeliveryView{Delivery::merge, "trunk", "0123456789abcdef"};
  card.verification =
      VerificationView{.status = Status::clear, .confidence = 1, .tests = TestResult::passed};
  BOOST_TEST(render_summary(card, {}) ==
             "✓ Done: #7 Add a cart\n"
             "  Evidence  tests passed (CLEAR)\n"
             "  Delivery  Landed on trunk as 0123456789\n"
             "  Cost      $0.42\n\n"
             "See what changed with: gridctl card diff 7\n");
  card.cost_is_partial = true;
  BOOST_TEST(has(render_summary(card, {}), "$0.42, plus runs of unknown cost"));
}

BOOST_AUTO_TEST_CASE(a_past_state_offers_no_command_for_any_checkpoint) {
  CardView card = waiting_card();
  card.checkpoints = {*card.waiting, *card.waiting};
  const std::string text = render_state({.card = card}, {});
  BOOST_TEST(has(text, "Look at the diff"));
  BOOST_TEST(!has(text, "gridctl approve"));
}

BOOST_AUTO_TEST_CASE(spending_names_a_role_as_the_feed_does) {
  const Span span{.name = std::string(name_of(Role::ux_auditor)), .took = 1min};
  BOOST_TEST(has(render_spending({span}, {}), "UX auditor, 1 run"));
}

BOOST_AUTO_TEST_CASE(spending_tells_elapsed_time_from_the_sum_of_what_overlapped) {
  const std::vector<Span> spans{
      {.kind = SpanKind::queue, .card = 1, .start = Time{1h}, .took = 6min},
      {.name = "executor", .card = 2, .start = Time{1h + 1min}, .took = 5min},
      {.name = "executor", .card = 3, .start = Time{1h + 2min}, .took = 3min},
      {.kind = SpanKind::step, .name = "deliver", .card = 1, .start = Time{9h}, .took = 1min}};
  const std::string text = one_line(render_spending(spans, {}));
  for (const char* part : {"2 runs 8m 80%", "Queued 1m 10%", "Summed, 2 runs 10m", "Elapsed 7m"})
    BOOST_TEST(has(text, part), part << " in " << text);
}

BOOST_AUTO_TEST_CASE(the_board_starts_with_what_needs_a_person) {
  BOOST_TEST(render_board(busy_board(), {{}, Time{1h}}) ==
             "Needs you\n"
             "  #7 Add a cart · its work needs review\n"
             "    Look at the diff\n"
             "    gridctl approve 7\n\n"
             "Inbox 1\n"
             "  #1 Later  blocked by #2\n\n"
             "Doing 1\n"
             "  #2 Migrate          2 subcards, 1 open\n"
             "    #3 Move the data  ◐ running\n\n"
             "Review 1\n"
             "  #7 Add a cart  ! needs you (review) · bug\n\n"
             "Schedules 1\n"
             "  #5 Sweep  fires in 2h · every day at 03:00\n\n"
             "5 open cards. 2 ideas in the backlog: gridctl card list --ideas\n");
}

BOOST_AUTO_TEST_CASE(the_board_has_columns_where_they_fit_and_is_never_too_wide) {
  Board board = busy_board();
  board.cards[0].title = "日本語のカードを書いています日本語のカードを書いています and so on";
  BOOST_TEST(has(one_line(render_board(board, {{.columns = 120}})),
                 "Inbox 1 Prepare Doing 1 Review 1 Deliver Verify"));
  BOOST_TEST(has(render_board(board, {{.columns = 80}}), "Inbox 1\n"));
  for (std::size_t columns = 24; columns < 220; ++columns) {
    const std::string text = render_board(board, {{.columns = columns}});
    for (const std::string_view line : lines_of(text))
      BOOST_TEST_REQUIRE(width_of(line) <= columns, line);
  }
}

BOOST_AUTO_TEST_CASE(a_huge_board_counts_what_it_does_not_show) {
  Board board;
  for (CardId id = 1; id <= 10'000; ++id) {
    board.cards.push_back({.id = id, .title = "A card"});
    if (id % 10 == 0) board.cards.back().checkpoints = {{.card = id}};
  }
  for (const std::size_t columns : {60U, 200U}) {
    const std::string text = render_board(board, {{.columns = columns}});
    BOOST_TEST(lines_of(text).size() < 30U);
    for (const char* part : {"#10000", "… 9992 more", "… 995 more"}) BOOST_TEST(has(text, part));
  }
}

BOOST_AUTO_TEST_CASE(the_hint_after_a_change_fits_the_card) {
  const std::vector<std::pair<CardView, std::string>> hints = {
      {{.id = 7, .activity = "cleaning up"}, "gridctl card start 7"},
      {{.id = 7, .idea = true}, "gridctl card promote 7"},
      {{.id = 7, .fires = ScheduleView{}}, "gridctl card fire 7"},
      {{.id = 7, .parent = 3}, "gridctl card start 3"},
      {{.id = 7, .blocked_by = {2, 3}, .blocked = true, .open_blockers = {3}}, "blocked by #3"},
      {{.id = 7, .deleted = true}, "gridctl card restore 7"},
      {{.id = 7, .stage = Stage::doing}, "gridctl watch 7"}};
  for (const auto& [card, hint] : hints) BOOST_TEST(has(render_change("Changed", card, {}), hint));
}

BOOST_AUTO_TEST_CASE(columns_line_up_under_wide_characters) {
  const CardView wide{.id = 1, .title = "日本語", .type = "bug", .activity = "queued"};
  const CardView narrow{.id = 10, .title = "abc", .type = "bug", .activity = "queued"};
  BOOST_TEST(render_card_list({wide, narrow}, {}) ==
             "#1   Inbox  bug  日本語  queued\n"
             "#10  Inbox  bug  abc     queued\n");
}

BOOST_AUTO_TEST_CASE(a_timeline_fits_any_width_and_keeps_every_word) {
  const std::string title =
      "a title that goes on for \x1B[2J rather longer than a narrow window is wide";
  const Author ada{.kind = AuthorKind::person, .name = "Ada"};
  const Timeline timeline{
      .frames = {{.command = "edit_card",
                  .records = {{.seq = 7, .author = ada, .event = CardRetitled{title}}},
                  .changes = {{"title", "old", title}}}}};
  for (const std::size_t columns : {30U, 60U, 80U, 100U}) {
    const std::string text = Chronicle(timeline, {.columns = columns}).render_all();
    for (const std::string_view line : lines_of(text)) BOOST_TEST(width_of(line) <= columns, line);
    BOOST_TEST(has(one_line(text), "Ada edit-card"));
    BOOST_TEST(has(one_line(text), "Retitled: " + safe_line(title)));
    BOOST_TEST(!has(text, "\x1B"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
