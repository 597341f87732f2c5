// A person takes over from an agent, and hands the card back.

#include "tests/harness/shop.hpp"

namespace grid::test {
namespace {

struct AtTheKeyboard : Shop {
  std::string on_a_terminal(const Words& command) const {
    Words argv{"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", "gridctl"};
    argv.insert(argv.end(), command.begin(), command.end());
    return must(run_to_end({.argv = argv, .folder = root(), .environment = environment})).out;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(takeover, AtTheKeyboard)

BOOST_AUTO_TEST_CASE(the_conversation_opens_on_a_terminal_with_only_an_agents_rights) {
  script("executor", {"claude_begins the-session; work; hold"});
  script("person", {"echo Mine >mine.txt; echo ON_THE_SCREEN >/dev/tty; gridctl reject 1; "
                    "echo $? >$T/status"});
  const Words command{source_folder() / "tests/missions/streams.sh", stage()};
  start({{"accounts", {{"script", {{"kind", "claude"}, {"command", command}}}}},
         {"require_human_approval", true}});
  begin_card({"--type=agent"});
  await_hold();

  const std::string shown = on_a_terminal({"takeover", "1"});

  BOOST_TEST(has(shown, "ON_THE_SCREEN"));
  BOOST_TEST(has(shown, "gridctl recheck 1"));
  BOOST_TEST(has(left("argv"), "--setting-sources user --resume the-session"));
  BOOST_TEST(!has(left("argv"), "stream-json"));
  BOOST_TEST(left("status") == std::to_string(refusal));
  BOOST_TEST(logged("operation.ended", "kind") == "try-commands take-over");
  const Json checked = json({"recheck", "1"}, at_checkpoint);
  BOOST_TEST(contains(landed(field(checked, "branch")), "mine.txt"));
  BOOST_TEST(runs_of("executor") == 1U);
}

BOOST_AUTO_TEST_CASE(any_other_agent_gives_way_to_a_shell_and_without_a_terminal_only_stops) {
  start();
  script("executor", {"work; hold"});
  const std::string id = launch();
  await_hold();

  const std::string said = ctl({"takeover", id});

  const Json stopped = card(id);
  BOOST_TEST(field(stopped, "waiting/kind") == "stopped");
  BOOST_TEST(contains(landed(field(stopped, "branch")), "card1.py"));
  BOOST_TEST(has(said, field(stopped, "worktree")));
  BOOST_TEST(has(said, "gridctl retry 1"));

  environment["SHELL"] = "/bin/ls";
  BOOST_TEST(has(on_a_terminal({"takeover", id}), "card1.py"));
  BOOST_TEST(has(ctl({"takeover", id, "--shell"}), "card1.py"));
  BOOST_TEST(field(json({"takeover", file_card("Later")}, refusal), "error/code") == "no_worktree");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
