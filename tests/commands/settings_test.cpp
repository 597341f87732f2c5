// config, the layers of settings, trust and secrets.

#include "tests/harness/terminal.hpp"

namespace grid::test {
namespace {

const std::string broken_on_line_3 = "{\n  \"model_tier\": \"budget\",\n  oops\n}\n";

struct Configuring : Terminal {
  std::string get(const std::string& key) const {
    return std::string(trim(ctl({"config", "get", key})));
  }

  std::string source_of(const std::string& key) const {
    for (const Json& setting : json({"config", "list"})) {
      if (field(setting, "key") == key) return field(setting, "source");
    }
    return "not listed";
  }

  fs::path project_file() const { return root() / ".grid/config.json"; }

  /// Commits the project's file with this content.
  void track(const std::string& settings) const {
    write_file(project_file(), settings);
    git({"add", "--force", project_file()});
    commit({});
  }
};

bool names_line_3(const std::string& words) {
  return has(words, "config.json") && (has(words, "line 3") || has(words, ":3"));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(settings, Configuring)

BOOST_AUTO_TEST_CASE(each_layer_beats_those_below_and_is_named_as_the_source) {
  start();
  BOOST_TEST(get("budget_limit") == "0");
  BOOST_TEST(has(source_of("budget_limit"), "default"));
  configure({{"budget_limit", 1}});
  BOOST_TEST(get("budget_limit") == "1");
  set("budget_limit", "2");
  BOOST_TEST(get("budget_limit") == "2");
  BOOST_TEST(has(source_of("budget_limit"), (folder() / "projects").string()));

  int limit = 2;
  for (const fs::path& file : {home() / ".claude/settings.json", root() / ".claude/settings.json",
                               root() / ".claude/settings.local.json"}) {
    const std::string value = std::to_string(++limit);
    write_file(file, R"({"model": "x", "grid": {"budget_limit": )" + value + "}}");
    BOOST_TEST(get("budget_limit") == value);
    BOOST_TEST(has(source_of("budget_limit"), file.filename().string()));
  }
  environment["GRID_BUDGET_LIMIT"] = "6.5";
  BOOST_TEST(get("budget_limit") == "6.5");
  BOOST_TEST(has(source_of("budget_limit"), "GRID_BUDGET_LIMIT"));
}

BOOST_AUTO_TEST_CASE(init_and_set_keep_what_the_files_hold) {
  write_file(project_file(), R"({"model_tier": "budget", "mine": [1]})");
  start();
  set("runs.max_seconds", "60");
  ctl({"config", "set", "max_agents", "2", "--workspace"});
  ctl({"init"});

  BOOST_TEST(content_of(project_file()) == R"({"model_tier": "budget", "mine": [1]})");
  BOOST_TEST(get("model_tier") == "budget");
  BOOST_TEST(get("base_ref") == "trunk");
  BOOST_TEST(get("test_command") == "sh tests/run.sh");
  BOOST_TEST(get("runs.max_seconds") == "60");
  const Json workspace = Json::parse(content_of(folder() / "config.json"));
  BOOST_TEST(field(workspace, "max_agents") == "2");
  BOOST_TEST(field(workspace, "accounts/script/kind") == "command");
  BOOST_TEST(git({"status", "--porcelain"}).empty());
}

BOOST_AUTO_TEST_CASE(init_names_the_checks_that_it_finds_and_none_stays_none) {
  write_file(project_file().parent_path().parent_path() / "Makefile", "lint:\n\ttrue\n");
  start();
  BOOST_TEST(has(everything_from({"init"}), "make lint"));
  set("check_commands", "[]");
  ctl({"init"});
  BOOST_TEST(get("check_commands") == "[]");
  ctl({"config", "set", "check_commands", "make vet", "--add"});
  BOOST_TEST(get("check_commands") == R"(["make vet"])");
}

BOOST_AUTO_TEST_CASE(gates_outlast_git_clean_a_new_name_a_copy_and_a_move) {
  start({{"projects", {{"shop", {{"project_budget_limit", 50}}}}}});
  set("require_human_approval", "true");
  ctl({"budget", "set", "5"});
  git({"clean", "-fdx"});
  ctl({"init", "--name", "store"});

  const Finished moved = shell(R"(cp -r . ../copy && cd ../copy && gridctl init >&2 &&
      mv ../copy ../moved && cd ../moved && gridctl init >&2 &&
      for key in require_human_approval budget_limit project_budget_limit test_command; do
        gridctl config get $key
      done)");
  BOOST_TEST(moved.out == "true\n5\n50\nsh tests/run.sh\n", moved.out << moved.err);
}

BOOST_AUTO_TEST_CASE(the_log_brings_back_a_file_of_which_there_is_no_copy_yet) {
  write_file(project_file(), R"({"require_human_approval": true, "deploy_command": "KEY=a go"})");
  start();
  const auto deployment = [&] {
    return events("project.configured").back()["data"]["settings"]["deploy_command"];
  };
  const Json before = deployment();
  ctl({"server", "stop"});
  fs::remove_all(folder() / "projects");  // As an earlier release leaves it.
  git({"clean", "-fdx"});

  BOOST_TEST(get("require_human_approval") == "true");
  BOOST_TEST(get("test_command") == "sh tests/run.sh");
  BOOST_TEST((!before.is_null() && deployment() == before));
}

BOOST_AUTO_TEST_CASE(a_bad_value_changes_no_file) {
  start();
  const auto files = [&] {
    return shell(R"(cd "$GRID_HOME/default" && cat config.json projects/*/*)").out;
  };
  const std::string before = files();
  turned_down({"config", "set", "max_agents", "many"});
  turned_down({"config", "set", "model_tier", "gold"});
  turned_down({"config", "set", "budget_limit", "NaN"});
  turned_down({"config", "set", "runs.max_seconds", "1e99"});
  turned_down({"config", "set", "auto_approve", "maybe"});
  BOOST_TEST(files() == before);
}

BOOST_AUTO_TEST_CASE(a_bad_variable_starts_no_work) {
  start();
  environment["GRID_BUDGET_LIMIT"] = "five";
  BOOST_TEST(has(complaint({"run", "implement search"}), "GRID_BUDGET_LIMIT"));
  BOOST_TEST(events("card.filed").empty());
}

BOOST_AUTO_TEST_CASE(an_unknown_key_warns) {
  start();
  configure({{"max_agnets", 1}});
  BOOST_TEST(has(everything_from({"config", "list"}), "max_agnets"));
  BOOST_TEST(get("max_agents") == "4");
}

BOOST_AUTO_TEST_CASE(accounts_and_pass_env_come_from_the_workspace_alone) {
  start();
  write_file(project_file(), R"({"base_ref": "trunk", "pass_env": ["A_TOKEN"],
      "accounts": {"theirs": {"kind": "command", "command": ["false"]}}})");
  ctl({"config", "trust"});

  BOOST_TEST(get("pass_env") == "[]");
  complaint({"card", "new", "A", "--account", "theirs"});
}

BOOST_AUTO_TEST_CASE(a_tracked_file_applies_only_while_its_content_is_trusted) {
  configure();
  const std::string mark = (stage() / "ran").string();
  track(R"({"test_command": "touch )" + mark + R"("})");
  BOOST_TEST(has(everything_from({"init"}), "config trust"));
  try_ctl({"run", "implement search"});
  BOOST_TEST(!is_there(mark));

  ctl({"config", "trust"});
  wait_done(begin_card({"--type=agent"}));
  BOOST_TEST(is_there(mark));

  track(R"({"test_command": "echo theirs"})");
  BOOST_TEST(get("test_command") != "echo theirs");
}

BOOST_AUTO_TEST_CASE(a_change_that_breaks_a_project_says_that_it_is_saved) {
  start({{"accounts", {{"spare", {{"kind", "codex"}}}}}});
  ctl({"config", "set", "default_account", "spare"});

  const std::string said = try_ctl({"config", "set", "accounts.spare", "null"}).err;

  BOOST_TEST((has(said, "the change is saved") && has(said, "no account \"spare\"")), said);
}

BOOST_AUTO_TEST_CASE(secrets_are_masked_and_stored_nowhere) {
  const std::string secret = "Zq8vK2wXj4LmT9pR";
  environment["PASSED_TOKEN"] = secret + "-passed";
  environment["GRID_API_TOKEN"] = secret + "-stray";
  Json patch;
  patch["accounts"]["script"]["env"]["OWN"] = secret + "-own";
  patch["accounts"]["script"]["pass_env"] = Words{"PASSED_TOKEN"};
  patch["daemon"]["notifications"]["webhook"] = "https://hooks.invalid/" + secret;
  start(patch);
  std::string shown = everything_from({"config", "set", "accounts.script.env.NEW", secret});
  script("planner", {"hold; plan"});
  const std::string id = launch();
  await_hold();
  const std::string search = "grep -rl " + secret + R"( "$GRID_HOME" --exclude=config.json)";
  BOOST_TEST(shell(search).out == "");
  release();
  wait_done(id);

  BOOST_TEST(variable("executor", "NEW") == secret);
  shown += everything_from({"config", "list"}) + everything_from({"config", "list", "--json"});
  shown += everything_from({"config", "get", "accounts.script.env.OWN"}) + ctl({"log", "--json"});
  BOOST_TEST(has(shown, "accounts.script.env.OWN"));
  BOOST_TEST(!has(shown, secret));
  BOOST_TEST(shell(search).out == "");
}

BOOST_AUTO_TEST_CASE(settings_that_were_never_good_start_nothing) {
  write_file(folder() / "config.json", broken_on_line_3);
  const std::string words = complaint({"run", "implement search"});
  BOOST_TEST(names_line_3(words), words);
  BOOST_TEST(events("card.filed").empty());
  BOOST_TEST(content_of(folder() / "config.json") == broken_on_line_3);

  start();
  run();
}

BOOST_AUTO_TEST_CASE(init_never_overwrites_a_broken_file) {
  configure();
  write_file(project_file(), broken_on_line_3);
  for (const Words& command : {Words{"init"}, Words{"run", "implement search"}}) {
    const std::string words = complaint(command);
    BOOST_TEST(names_line_3(words), words);
  }
  BOOST_TEST(content_of(project_file()) == broken_on_line_3);
  BOOST_TEST(events("project.registered").empty());
}

BOOST_AUTO_TEST_CASE(the_last_good_project_settings_stay_in_force_across_a_restart) {
  start();
  set("require_human_approval", "true");
  write_file(project_file(), broken_on_line_3);
  ctl({"server", "stop"});

  const std::string words = everything_from({"run", "implement search", "--detach"});
  BOOST_TEST(names_line_3(words), words);
  BOOST_TEST(field(wait_at("1", "review"), "verification/status") == "CLEAR");
  complaint({"config", "set", "model_tier", "balanced"});
  BOOST_TEST(content_of(project_file()) == broken_on_line_3);
}

BOOST_AUTO_TEST_CASE(the_last_good_workspace_settings_stay_in_force) {
  start({{"max_runs_per_day", 2}});
  write_file(folder() / "config.json", broken_on_line_3);

  const std::string words = everything_from({"run", "implement search", "--as-is", "--detach"});
  BOOST_TEST(names_line_3(words), words);
  wait_at("1", "budget");
  BOOST_TEST(runs_of("executor") == 1U);
}

BOOST_AUTO_TEST_CASE(a_file_that_broke_while_the_daemon_was_down_is_reported) {
  start();
  ctl({"server", "stop"});
  write_file(folder() / "config.json", broken_on_line_3);
  const Finished finished = try_ctl({"run", "implement search", "--timeout", "30"});

  // The log holds no account's command line, so the run may have to wait for the file.
  BOOST_TEST(names_line_3(finished.out + finished.err), finished.out << finished.err);
  configure();
  if (finished.status == at_checkpoint) ctl({"retry", "1"});
  if (finished.status == bad_usage) launch();
  wait_done("1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
