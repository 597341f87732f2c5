// Reading the past, and starting from it.

#include "tests/history/past.hpp"

namespace grid::test {
namespace {

Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(travel, Past)

BOOST_AUTO_TEST_CASE(every_read_prints_later_what_it_printed_then) {
  const std::vector<Words> reads = {{"status"},
                                    {"status", "1"},
                                    {"card", "show", "1"},
                                    {"card", "list", "--all"},
                                    {"card", "diff", "1"},
                                    {"card", "history", "1"},
                                    {"why", "1"},
                                    {"log"},
                                    {"config", "list"},
                                    {"config", "get", "model_tier"}};
  std::vector<std::pair<Words, std::string>> printed;
  const auto remember = [&] {
    const std::string seq = last_seq();
    for (const Words& read : reads) {
      for (const Words& words : {read, with(read, {"--json"})}) {
        printed.emplace_back(with(words, {"--at", seq}), ctl(words));
      }
    }
    BOOST_TEST_REQUIRE(last_seq() == seq);
  };
  start();
  wait_at(begin_card(), "plan");
  remember();
  set("model_tier", "budget");
  ctl({"approve", "1"});
  wait_at("1", "review");
  remember();
  ctl({"approve", "1"});
  wait_done("1");
  remember();

  file_card("A later card");
  set("model_tier", "balanced");
  commit({{"card1.py", "rewritten\n"}});
  kill_daemon();
  for (const auto& [words, then] : printed) {
    BOOST_TEST_INFO(join(words, " "));
    BOOST_TEST(ctl(words) == then);
  }
}

BOOST_AUTO_TEST_CASE(a_moment_is_a_number_or_a_time) {
  start();
  const std::string before = last_seq();
  file_card("First name");
  const std::string filed = field(events("card.filed").at(0), "time");
  ctl({"card", "edit", "1", "--title", "Second name"});

  BOOST_TEST(field(json({"card", "show", "1", "--at", filed}), "title") == "First name");
  BOOST_TEST(field(json({"card", "show", "1", "--at", "0s ago"}), "title") == "Second name");
  for (const std::string& early : Words{before, "0", "2h ago", "2001-02-03", "2001-02-03 14:30"}) {
    BOOST_TEST(has(turned_down({"card", "show", "1", "--at", early}), "no card 1 at that point"));
    BOOST_TEST(listed({"--at", early}).empty());
  }
}

BOOST_AUTO_TEST_CASE(a_bad_moment_is_explained) {
  start();
  file_card("Add a cart");
  BOOST_TEST(has(turned_down({"status", "--at", "soon"}), "2h ago"));
  BOOST_TEST(has(turned_down({"status", "--at", "99999"}), "the log ends at"));
  BOOST_TEST(has(turned_down({"status", "--at", "2999-01-01"}), "future"));
  BOOST_TEST(has(turned_down({"approve", "1", "--at", "1"}), "unknown flag"));
  BOOST_TEST(has(turned_down({"log", "--follow", "--at", "1"}), "do not go together"));
  BOOST_TEST(has(turned_down({"card", "history", "1", "--diff", "3"}), "A..B"));
  BOOST_TEST(has(turned_down({"fork", "1"}), "--at"));
}

BOOST_AUTO_TEST_CASE(history_says_who_and_why_and_what_changed) {
  start({{"max_agents", 0}});
  file_card("First name", {"--body", "Kept line\nOld line\n"});
  const std::string filed = last_seq();
  ctl({"card", "edit", "1", "--title", "Second name", "--body", "Kept line\nNew line\n"});
  const std::string edited = last_seq();
  ctl({"card", "move", "1", "prepare", "-m", "it is urgent"});

  const std::string history = ctl({"card", "history", "1"});
  for (const char* part : {"Ada Tester", "Filed: First name", "Text changed", "it is urgent"}) {
    BOOST_TEST(has(history, part));
  }
  BOOST_TEST(field(json({"card", "history", "1"}), "0/type") == "card.filed");

  const std::string diff = ctl({"card", "history", "1", "--diff", filed + ".." + edited});
  for (const char* part : {"-#1 First name", "+#1 Second name", " Kept line", "-Old", "+New"}) {
    BOOST_TEST(has(diff, part));
  }
  BOOST_TEST(!has(diff, "Prepare"));
  const Json whole = json({"card", "history", "1", "--diff", ".."});
  BOOST_TEST(field(whole, "before/stage") == "inbox");
  BOOST_TEST(field(whole, "after/stage") == "prepare");
  BOOST_TEST(ctl({"card", "history", "1", "--diff", filed + ".." + filed}) == "No changes.\n");
}

BOOST_AUTO_TEST_CASE(why_names_the_wait_its_causes_and_the_way_on) {
  start();
  card_in_review();
  const std::string why = ctl({"why", "1"});
  for (const char* part : {"is in review", "Executor finished", "CLEAR", "gridctl approve 1"}) {
    BOOST_TEST(has(why, part));
  }
  const Json causes = json({"why", "1"}).at("causes");
  BOOST_TEST(field(causes.back(), "type") == "checkpoint.opened");
}

BOOST_AUTO_TEST_CASE(blame_finds_the_card_the_run_and_the_approver) {
  start();
  const std::string mine = git({"rev-parse", "HEAD"});
  const std::string reviewed = field(card_in_review(), "waiting/commit");
  BOOST_TEST(field(json({"blame", reviewed}), "commits/0/approver") == "null");
  ctl({"approve", "1"});
  wait_done("1");

  const Json found = json({"blame", "card1.py"}).at("commits").at(0);
  BOOST_TEST(field(found, "card") == "1");
  BOOST_TEST(field(found, "run") == "2");
  BOOST_TEST(field(found, "verification/status") == "CLEAR");
  BOOST_TEST(field(found, "approver/name") == "Ada Tester");
  BOOST_TEST(field(found, "approved_commit") == reviewed);
  BOOST_TEST(field(found, "landed") == git({"rev-parse", "trunk"}));
  BOOST_TEST(has(ctl({"blame", "trunk"}), "by Ada Tester <ada@example.com>"));
  BOOST_TEST(has(ctl({"blame", mine}), "No card made it"));
  BOOST_TEST(has(turned_down({"blame", "absent.py"}), "neither a commit"));
}

BOOST_AUTO_TEST_CASE(blame_lends_no_commit_the_approval_of_other_work) {
  start();
  script("executor", {"work; echo 1 >try; review", "work; echo 2 >try; review"});
  const std::string dropped = field(card_in_review(), "waiting/commit");
  ctl({"card", "move", "1", "inbox"});
  ctl({"card", "edit", "1", "--skip-plan-approval"});
  ctl({"card", "move", "1", "prepare"});
  wait_at("1", "review");
  ctl({"approve", "1"});
  wait_done("1");
  const Json found = json({"blame", dropped}).at("commits").at(0);
  BOOST_TEST(field(found, "card") == "1");
  BOOST_TEST(field(found, "approver") == "null");
  BOOST_TEST(field(found, "verification/commit") == dropped);
}

BOOST_AUTO_TEST_CASE(a_disc_holds_the_exact_prompt_and_keeps_controls_off_the_terminal) {
  start();
  script("executor", {R"(printf 'a \033[2J noise\n' >&2; work; review)"});
  run();
  const Json disc = json({"disc", "2"});
  BOOST_TEST(field(disc, "role") == "executor");
  BOOST_TEST(field(disc, "prompt") == prompt("executor"));
  BOOST_TEST(has(field(disc, "report"), "Added a module."));
  BOOST_TEST(disc.at("commits").size() == 1U);
  BOOST_TEST(field(json({"disc", "2", "--at", seq_of("run.started", 1)}), "ending") == "null");

  const std::string shown = ctl({"disc", "2"});
  BOOST_TEST(has(shown, "noise"));
  BOOST_TEST(!has(shown, "\x1B"));
  turned_down({"disc", "99"});
  turned_down({"disc", "last"});
}

BOOST_AUTO_TEST_CASE(a_fork_carries_the_text_and_code_of_its_moment_to_done) {
  start();
  script("executor", {"echo early > early.txt; work; review", "echo late > late.txt; review"});
  card_in_review();
  const std::string then = last_seq();
  ctl({"request-changes", "1", "-m", "add more"});
  wait_at("1", "review");
  ctl({"card", "edit", "1", "--title", "A later title"});
  ctl({"reject", "1"});

  const Json fork = json({"fork", "1", "--at", then, "--difficulty", "hard", "-m", "use a queue"});
  BOOST_TEST(field(fork, "stage") == "inbox");
  BOOST_TEST(field(fork, "title") == "Add a cart");
  BOOST_TEST(field(fork, "difficulty") == "hard");
  BOOST_TEST(field(fork, "origin/card") == "1");
  BOOST_TEST(has(field(card("2"), "body"), "Add a module."));
  BOOST_TEST(has(ctl({"card", "show", "2"}), "#1 as of event " + then));

  script("executor", {"work; review"});
  ctl({"card", "move", "2", "prepare"});
  wait_at("2", "plan");
  ctl({"approve", "2"});
  wait_at("2", "review");
  BOOST_TEST(runs_of("planner") == 1U);
  const std::string body = field(card("2"), "body");
  BOOST_TEST(body.find("### Risks") == body.rfind("### Risks"));
  BOOST_TEST(has(prompt("executor", 3), "use a queue"));
  ctl({"approve", "2"});
  wait_done("2");
  BOOST_TEST(has_landed("early.txt"));
  BOOST_TEST(has_landed("card2.py"));
  BOOST_TEST(!has_landed("late.txt"));
}

BOOST_AUTO_TEST_CASE(a_deleted_card_comes_back_as_it_was) {
  start();
  file_card("Add a cart", {"--body", "With a total."});
  const Json before = card("1");
  const std::string then = last_seq();
  const auto has_file = [&] { return is_there(field(before, "path")); };
  BOOST_TEST(has(turned_down({"card", "delete", "1"}), "--yes"));
  BOOST_TEST(has(ctl({"card", "delete", "1", "--yes"}), "gridctl card restore 1"));

  BOOST_TEST(listed({"--all"}).empty());
  BOOST_TEST(eventually([&] { return !has_file(); }));
  BOOST_TEST(has(try_ctl({"card", "show", "1"}).err, "restore"));
  BOOST_TEST(has(ctl({"why", "1"}), "gridctl card restore 1"));
  BOOST_TEST(json({"card", "show", "1", "--at", then}) == before);

  ctl({"card", "restore", "1"});
  BOOST_TEST(card("1") == before);
  BOOST_TEST(eventually(has_file));
  BOOST_TEST(has(ctl({"card", "history", "1"}), "Restored"));
  ctl({"card", "restore", "1"}, refusal);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
