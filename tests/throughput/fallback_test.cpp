// A spare account, behind a stand-in for claude that is at its limit.

#include "tests/delivery/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(spare_accounts, Project)

BOOST_AUTO_TEST_CASE(the_fallback_is_told_of_the_saved_work_and_the_log_says_who_paid) {
  const fs::path limited = program(stage() / "claude", R"(
    [ "$1" != --version ] || { echo '9.0.0 (Claude Code)'; exit; }
    cat >/dev/null
    echo 'BEGUN = 1' >begun.py
    echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":4102444800}}'
    exit 1)");
  const Json account{
      {"kind", "claude"}, {"command", {limited}}, {"sandbox", "off"}, {"fallback", "script"}};
  start({{"accounts", {{"own", account}}}});

  const std::string feed = ctl({"quick", "fix a typo"});

  BOOST_TEST(has(feed + ctl({"log", "1"}), "The account script takes over from own."));
  BOOST_TEST(has(calls("executor").at(0).prompt, "Another agent began this card"));
  BOOST_TEST(join(landed(), " ") == "README.md begun.py card1.py tests/run.sh");
  std::map<std::string, int> runs;
  const Json report = json({"budget", "report"});
  for (const Json& line : report["by_account"]) runs[line["name"]] = line["runs"];
  BOOST_TEST((runs == std::map<std::string, int>{{"own", 1}, {"script", 2}}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
