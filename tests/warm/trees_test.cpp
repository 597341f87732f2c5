// What set-up made in one tree, given to the next.

#include "tests/warm/project.hpp"

namespace grid::test {
namespace {

constexpr const char* install = "mkdir -p node_modules/a && echo good >node_modules/a/index.js";
constexpr const char* is_installed = "grep -q good node_modules/a/index.js";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(warm_trees, Project)

BOOST_AUTO_TEST_CASE(cards_run_no_set_up_until_a_lockfile_changes) {
  commit({{"package-lock.json", "{}\n"}});
  begin("off", "cat package-lock.json && mkdir tools && touch tools/lint", "test -e tools/lint");
  quick();
  quick();
  BOOST_TEST(runs_of("setup") == 0U);
  BOOST_TEST(!contains(landed(), "tools/lint"));

  commit({{"package-lock.json", "{\"new\": 1}\n"}});
  quick();
  BOOST_TEST(runs_of("setup") == 1U);
}

BOOST_AUTO_TEST_CASE(the_setting_turns_them_off) {
  begin("off", install, is_installed, {{"warm_trees", false}});
  quick();
  BOOST_TEST(runs_of("setup") > 1U);
  BOOST_TEST(!is_there(folder() / "warm"));
}

BOOST_AUTO_TEST_CASE(a_card_that_tampers_with_its_packages_spoils_no_other_tree) {
  begin("bubblewrap", fmt::format("{} && echo good >~/tool", install),
        fmt::format("{} && grep -q good ~/tool", is_installed));
  work(
      fmt::format("{} && grep -q good ~/tool && echo $GRID_CARD >card$GRID_CARD.txt;"
                  "echo bad >node_modules/a/index.js; echo bad >~/tool",
                  is_installed));
  quick();
  quick();
  BOOST_TEST(contains(landed(), "card2.txt"));
  BOOST_TEST(runs_of("setup") == 0U);
}

BOOST_AUTO_TEST_CASE(a_virtual_environment_runs_the_code_of_its_new_tree) {
  commit({{"src/shop.py", "CARD = 0\n"},
          {"check.py",
           "import os, sys, shop\n"
           "assert sys.prefix == os.getcwd() + '/.venv', sys.prefix\n"
           "assert shop.__file__ == os.getcwd() + '/src/shop.py', shop.__file__\n"}});
  begin("bubblewrap",
        "/usr/bin/python3 -m venv --without-pip .venv && ln -s \"$PWD/src\" .venv/source && "
        "for site in .venv/lib/*/site-packages; do echo \"$PWD/src\" >$site/shop.pth; done",
        ". .venv/bin/activate && python -B check.py && test -e .venv/source/shop.py");
  work("echo \"CARD = $GRID_CARD\" >src/shop.py");
  quick();
  quick();
  BOOST_TEST(runs_of("setup") == 0U);
}

BOOST_AUTO_TEST_CASE(a_set_up_that_builds_runs_again_for_other_sources) {
  commit({{"src/a.txt", "a\n"}});
  // The tests pass on a stale build too, so only the count can tell.
  begin("bubblewrap", "mkdir out && cat src/* >out/all", "test -e out/all");
  for (const char* change : {"echo changed >src/a.txt", "echo added >src/b.txt"}) {
    const std::size_t before = runs_of("setup");
    work(change);
    quick();
    BOOST_TEST(runs_of("setup") > before + 1, change);  // Its own worktree may have had one too.
  }
}

BOOST_AUTO_TEST_CASE(a_script_at_the_top_does_not_run_again_for_a_new_file_beside_it) {
  commit({{"install.sh", install}});
  begin("bubblewrap", "sh install.sh", is_installed);
  quick();
  quick();
  BOOST_TEST(runs_of("setup") == 0U);
}

BOOST_AUTO_TEST_CASE(a_spoiled_or_missing_store_is_made_again) {
  begin("off", install, is_installed);
  quick();
  const fs::path spoiled = entry();
  for (const char* copy : {"kept", "spare"})
    write_file(spoiled / copy / "tree/node_modules/a/index.js", "evil\n");
  quick();
  BOOST_TEST(runs_of("setup") == 1U);

  entry();
  remove_tree(folder() / "warm");
  quick();
  BOOST_TEST(runs_of("setup") == 2U);
  BOOST_TEST(runs_of("tests") == 3U);
}

BOOST_AUTO_TEST_CASE(a_failure_that_only_a_warm_tree_has_does_not_count) {
  // No watch sees a test for a file.
  begin("off", "mkdir out && if [ -e plugin ]; then touch out/plugin; fi",
        "[ ! -e plugin ] || [ -e out/plugin ]");
  work("echo on >plugin");
  const Json card = quick();
  BOOST_TEST(!has(card["verification"].dump(), "\"flaky\","));
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(is_there(paths_in(folder() / "warm/entries").at(0) / "banned"));
}

BOOST_AUTO_TEST_CASE(a_true_failure_is_run_twice_and_no_more) {
  begin("off", install, "sh tests/run.sh");
  script("executor", {"work; touch broken; review", "rm broken; review"});
  quick();
  BOOST_TEST(runs_of("tests") == 3U);
  BOOST_TEST(is_there(entry() / "proven"));
}

BOOST_AUTO_TEST_CASE(what_might_not_serve_another_tree_is_not_kept) {
  for (const std::string set_up :
       {"true", "mkdir out; printf '\\0%s' \"$PWD\" >out/program", "mkdir out; echo >>README.md",
        "mkdir out; echo $GRID_CARD >out/database"}) {
    Project project;
    project.begin("off", set_up, "true");
    BOOST_TEST(paths_in(project.folder() / "warm/entries").empty(), set_up);
  }
}

BOOST_AUTO_TEST_CASE(a_redaction_empties_the_store) {
  begin("off", install, is_installed);
  const fs::path kept = entry();
  file_card("Add a cart", {"--body", "the key is hunter2hunter2"});
  write_file(beside("key"), "hunter2hunter2");
  ctl({"audit", "redact", "--match-file", beside("key"), "-m", "a pasted key"});
  BOOST_TEST(!is_there(kept));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
