// What holds for every command.

#include <algorithm>
#include <cctype>

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

/// Each of these takes a REF, which goes where the word stands.
const std::vector<Words> with_ref{{"status", "REF"},
                                  {"watch", "REF"},
                                  {"wait", "REF"},
                                  {"stop", "REF"},
                                  {"approve", "REF"},
                                  {"request-changes", "REF", "-m", "no"},
                                  {"answer", "REF", "yes"},
                                  {"retry", "REF"},
                                  {"recheck", "REF"},
                                  {"takeover", "REF"},
                                  {"land", "REF"},
                                  {"reject", "REF"},
                                  {"card", "show", "REF"},
                                  {"card", "edit", "REF", "--title", "New"},
                                  {"card", "move", "REF", "prepare"},
                                  {"card", "diff", "REF"},
                                  {"card", "tick", "REF", "1"},
                                  {"note", "text", "--card", "REF"},
                                  {"heartbeat", "--card", "REF"},
                                  {"log", "REF"}};

Words naming(Words command, const std::string& ref) {
  std::replace(command.begin(), command.end(), std::string("REF"), ref);
  return command;
}

/// From the lines of `gridctl help` that are indented by two spaces.
std::vector<Words> commands_in(const std::string& help) {
  std::vector<Words> commands;
  for (const std::string_view line : lines_of(help)) {
    if (!line.starts_with("  ") || line.size() < 3 || std::islower(line[2]) == 0) continue;
    const auto words = split(line.substr(2, line.find("  ", 2) - 2), ' ');
    if (words.front() != "gridctl") commands.emplace_back(words.begin(), words.end());
  }
  return commands;
}

bool has_control_character(std::string_view text) {
  return text.find_first_of("\x1b\a\r\b") != text.npos || text.find("\xc2\x9b") != text.npos;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(conventions, Terminal)

BOOST_AUTO_TEST_CASE(every_command_has_an_example_and_turns_down_an_unknown_flag) {
  const std::vector<Words> commands = commands_in(ctl({"help", "--all"}));
  BOOST_TEST(commands.size() >= 25U);
  for (Words command : commands) {
    command.emplace_back("--help");
    BOOST_TEST(has(lower_ascii(ctl(command)), "example"));
    command.back() = "--jsno";
    BOOST_TEST(has(complaint(command), "--json"));
  }
  BOOST_TEST(!is_there(folder()));
}

BOOST_AUTO_TEST_CASE(help_begins_with_what_a_day_needs) {
  BOOST_TEST(commands_in(ctl({"--help"})).size() == 14U);
  BOOST_TEST(has(ctl({"--help"}), "gridctl help --all"));
  BOOST_TEST(has(ctl({"run", "--help"}), "gridctl help run --all"));
  BOOST_TEST(!has(ctl({"run", "--help"}), "--ux-gate"));
  BOOST_TEST(has(ctl({"help", "run", "--all"}), "--ux-gate"));
}

BOOST_AUTO_TEST_CASE(a_goal_may_come_with_a_file_and_an_attachment) {
  start({{"max_agents", 0}});
  write_file(stage() / "goal.md", "Match on titles only.\n");
  const Words goal{"run",      "add search",       "--body-file", stage() / "goal.md",
                   "--attach", stage() / "goal.md"};
  const auto with = [&](const char* flag) {
    Words words = goal;
    words.emplace_back(flag);
    return words;
  };

  BOOST_TEST(!has(field(json(with("--dry-run")), "next_command"), "--dry-run"));
  BOOST_TEST(has(try_ctl({"run", "add search", "--dry-run", "--base=tunk"}).err, "tunk"));
  BOOST_TEST(events("card.filed").empty());

  ctl(with("--detach"));
  BOOST_TEST(field(card("1"), "title") == "add search");
  BOOST_TEST(has(field(card("1"), "body"), "Match on titles only."));
  BOOST_TEST(card("1").at("attachments").size() == 1U);
}

BOOST_AUTO_TEST_CASE(whatever_files_or_changes_a_card_prints_it_as_json) {
  start();
  script("planner", {"block 'ask: {kind: decision, question: Which}'", "plan"});
  script("executor", {"hold"});
  const auto prints_card = [&](const Words& command, int status = 0) {
    BOOST_TEST(field(json(command, status), "id") == "1");
  };
  prints_card({"card", "new", "Add a cart"});
  prints_card({"card", "edit", "1", "--body", "Soon."});
  prints_card({"card", "move", "1", "prepare"});
  prints_card({"wait", "1"}, at_checkpoint);
  prints_card({"answer", "1", "That one"});
  wait_at("1", "plan");
  prints_card({"request-changes", "1", "-m", "Again"});
  wait_at("1", "plan");
  prints_card({"approve", "1"});
  await_hold();
  prints_card({"note", "Seen", "--card", "1"});
  prints_card({"heartbeat", "--card", "1"});
  prints_card({"card", "tick", "1", "1"});
  prints_card({"stop", "1"});
  prints_card({"retry", "1"});
  prints_card({"reject", "1"});
  prints_card({"wait", "1"}, 1);
  prints_card({"status", "1"});
}

BOOST_AUTO_TEST_CASE(every_other_command_prints_one_json_document) {
  start();
  run();
  const std::vector<Words> commands{{"init"},
                                    {"status"},
                                    {"card", "list"},
                                    {"card", "diff", "1"},
                                    {"config", "list"},
                                    {"config", "get", "max_agents"},
                                    {"config", "set", "max_agents", "2"},
                                    {"config", "trust"},
                                    {"server", "start"},
                                    {"server", "status"},
                                    {"server", "stop"},
                                    {"help"},
                                    {"help", "run"},
                                    {"version"}};
  for (const Words& command : commands) BOOST_TEST(json(command).is_structured());
}

BOOST_AUTO_TEST_CASE(a_card_has_every_promised_field) {
  start();
  const Json done = run();
  for (const char* key : {"id", "title", "stage", "type", "difficulty", "project", "path", "parent",
                          "subcards", "blocked_by", "wave", "run_of", "branch", "worktree",
                          "running", "cost_usd", "waiting", "problem", "resolution"}) {
    BOOST_TEST(done.contains(key), key);
  }
  BOOST_TEST(done.at("id").is_number_integer());
  BOOST_TEST(done.at("verification").at("gaps").is_array());
  BOOST_TEST(field(done, "worktree") == "null");
  BOOST_TEST(field(done, "project") == "shop");
  BOOST_TEST(field(done, "mission/route") == "flow");
  BOOST_TEST(field(done, "mission/mode") == "autopilot");
  BOOST_TEST(field(done, "mission/id").ends_with("-implement-search"));
  BOOST_TEST(!json({"card", "list", "--all"}).at(0).value("body", Json()).is_string());
}

BOOST_AUTO_TEST_CASE(a_card_answers_to_each_of_its_names) {
  start({{"max_agents", 0}});
  file_card("Add a cart");
  const Json mission = card(launch());
  const std::string stem = fs::path(field(mission, "path")).stem();
  for (const std::string& ref : Words{"2", "#2", stem, field(mission, "mission/id"), "impl"}) {
    BOOST_TEST(field(card(ref), "id") == "2");
  }
  file_card("2 for 1 offers");
  BOOST_TEST(field(card("2"), "id") == "2");
}

BOOST_AUTO_TEST_CASE(no_command_guesses_at_an_unknown_or_ambiguous_card) {
  start();
  file_card("Add a cart");
  file_card("Add a catalogue");
  for (const Words& command : with_ref) {
    BOOST_TEST(has(turned_down(naming(command, "99")), "99"));
    const std::string words = turned_down(naming(command, "add-a-ca"));
    BOOST_TEST(has(words, "cart"));
    BOOST_TEST(has(words, "catalogue"));
  }
  for (const char* ref : {"", "#", "0", "99999999999999999999999", "../shop"}) {
    turned_down({"reject", ref});
  }
}

BOOST_AUTO_TEST_CASE(an_answer_that_nothing_waits_for_is_refused) {
  start();
  file_card("Add a cart");
  for (const Words& command : std::vector<Words>{{"approve", "1"},
                                                 {"request-changes", "1", "-m", "no"},
                                                 {"answer", "1", "yes"},
                                                 {"retry", "1"},
                                                 {"card", "move", "1", "verify"}}) {
    BOOST_TEST(!has(turned_down(command, refusal), " #1"));
  }
}

BOOST_AUTO_TEST_CASE(near_spellings_are_suggested) {
  start();
  file_card("Add a cart");
  const std::vector<std::pair<Words, std::string>> slips{
      {{"aprove", "1"}, "approve"},
      {{"card", "shwo", "1"}, "show"},
      {{"run", "add a list", "--detatch"}, "--detach"},
      {{"card", "move", "1", "prepair"}, "prepare"},
      {{"card", "new", "A list", "--type", "featur"}, "feature"},
      {{"card", "list", "--type", "featur"}, "feature"},
      {{"card", "edit", "1", "--difficulty", "hrad"}, "hard"},
      {{"card", "new", "A list", "--account", "scirpt"}, "script"},
      {{"card", "new", "A list", "--base", "trunc"}, "trunk"},
      {{"card", "new", "A list", "--project", "shpo"}, "shop"},
      {{"card", "show", "add-a-crat"}, "add-a-cart"},
      {{"config", "get", "max_agent"}, "max_agents"},
      {{"config", "set", "model_teir", "budget"}, "model_tier"},
      {{"log", "--type", "card.move"}, "card.moved"}};
  for (const auto& [command, meant] : slips) BOOST_TEST(has(turned_down(command), meant));
}

BOOST_AUTO_TEST_CASE(names_ignore_case_and_separators) {
  start({{"max_agents", 0}});
  for (const char* level : {"Very Hard", "VERY_HARD", "very-hard"}) {
    const std::string id = file_card("A", {std::string("--difficulty=") + level, "--type", "BUG"});
    BOOST_TEST(field(card(id), "difficulty") == "very-hard");
    BOOST_TEST(field(card(id), "type") == "bug");
  }
  BOOST_TEST(field(json({"card", "move", "1", "PrePare"}), "stage") == "prepare");
}

BOOST_AUTO_TEST_CASE(control_characters_never_reach_the_terminal) {
  start();
  const std::string nasty = "a\x1b[2J\x1b]0;x\a\r\b\xc2\x9bz";
  write_file(stage() / "nasty", nasty + "\n");
  script("planner", {R"(said=$(cat "$T/nasty"); echo "$said" >&2
                        gridctl note "$said" >&2; plan; echo "$said")"});
  script("executor", {R"(cat "$T/nasty" >&2; exit 1)"});
  const Finished feed = try_ctl({"run", "implement " + nasty});
  BOOST_TEST(feed.status == at_checkpoint);
  BOOST_TEST(!has_control_character(feed.out + feed.err));

  for (const Words& command : std::vector<Words>{
           {"status"}, {"status", "1"}, {"card", "list"}, {"card", "show", "1"}, {"log"}}) {
    BOOST_TEST(!has_control_character(everything_from(command)), join(command, " "));
  }
  BOOST_TEST(!has_control_character(complaint({"card", "show", nasty})));
  BOOST_TEST(!has_control_character(complaint({nasty})));
  BOOST_TEST(has(field(card("1"), "body"), "\x1b[2J"));
}

BOOST_AUTO_TEST_CASE(the_project_is_the_current_folders_or_the_one_named) {
  start();
  BOOST_TEST(shell("cd tests && gridctl card new One").status == 0);
  BOOST_TEST(shell("cd \"$T\" && gridctl card new Two --project shop").status == 0);
  BOOST_TEST(listed() == "1 2");

  const Finished outside = shell("cd \"$T\" && gridctl card new Three");
  BOOST_TEST(outside.status == bad_usage);
  BOOST_TEST(has(outside.err, "repository"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
