#include <sys/stat.h>

#include "tests/settings/fixture.hpp"

namespace grid::test {

using namespace std::chrono_literals;

namespace {

std::string model_for(const Settings& settings, Tier tier, Difficulty difficulty) {
  for (const Routing& cell : settings.routing_table) {
    if (cell.tier == tier && cell.difficulty == difficulty) return cell.model;
  }
  return {};
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reading, Workspace)

BOOST_AUTO_TEST_CASE(with_no_files_the_defaults_apply) {
  const auto workspace = must(files.workspace());
  BOOST_TEST(workspace.warnings.empty());
  BOOST_TEST(workspace.settings.max_agents == 4U);
  BOOST_TEST(workspace.settings.max_runs_per_day == 500U);
  BOOST_TEST(workspace.settings.max_awaiting_review == 20U);
  BOOST_TEST((workspace.settings.heartbeat_interval == 30s));
  const std::vector<Account> implicit{{.name = "claude",
                                       .kind = AccountKind::claude,
                                       .network = true,
                                       .web_search = true,
                                       .sandbox = Sandbox::bubblewrap},
                                      {.name = "codex",
                                       .kind = AccountKind::codex,
                                       .network = true,
                                       .web_search = true,
                                       .sandbox = Sandbox::bubblewrap}};
  BOOST_TEST((workspace.settings.accounts == implicit));

  const Settings project = settings();
  BOOST_TEST((project.runs == RunLimits{300s, 600s, 7200s, 5s}));
  BOOST_TEST((project.test_timeout == 1800s && project.setup_timeout == 1800s));
  BOOST_TEST((project.git_timeout == 600s));
  BOOST_TEST((project.auto_approve && project.auto_decisions && project.dynamic_routing));
  BOOST_TEST((!project.require_human_approval && !project.parallel_tests));
  BOOST_TEST(project.delivery == Delivery::merge);
  BOOST_TEST(project.routing_table.size() == 12U);
  BOOST_TEST(model_for(project, Tier::quality, Difficulty::easy) == "sonnet");
  BOOST_TEST(model_for(project, Tier::balanced, Difficulty::normal) == "sonnet");
  BOOST_TEST(model_for(project, Tier::budget, Difficulty::normal) == "haiku");
  BOOST_TEST(!is_there(home.root));
}

BOOST_AUTO_TEST_CASE(each_layer_overrides_those_below_it) {
  const auto section = [](const char* name) {
    return std::string(R"({"model": 1, "grid": {"baseRef": ")") + name + "\"}}";
  };
  configure(R"({"base_ref": "top", "runs": {"max_seconds": 9}})");
  BOOST_TEST(settings().base_ref == "top");
  configure(R"({"base_ref": "top", "runs": {"max_seconds": 9}, "projects": {
      "shop": {"base_ref": "named", "pass_env": ["DB"]}, "other": {"base_ref": "wrong"}}})");
  BOOST_TEST(listed("base_ref") == "\"named\" from " + home.config().string() + " (projects.shop)");
  configure_project(R"({"base_ref": "own", "runs": {"backoff_seconds": 0.1}})");
  BOOST_TEST(settings().base_ref == "own");
  write_file(repository.home() / ".claude/settings.json", section("user"));
  BOOST_TEST(settings().base_ref == "user");
  repository.write(".claude/settings.json", section("shared"));
  BOOST_TEST(settings().base_ref == "shared");
  repository.write(".claude/settings.local.json", section("local"));
  BOOST_TEST(settings().base_ref == "local");

  BOOST_TEST((settings().runs == RunLimits{300s, 600s, 9s, 100ms}));
  BOOST_TEST(join(settings().pass_env, " ") == "DB");
  BOOST_TEST(warnings() == "");
}

BOOST_AUTO_TEST_CASE(files_are_read_as_people_save_them) {
  configure(
      "\xEF\xBB\xBF{\r\n\"model_tier\": \"Balanced\",\r\n\"budget_limit\": 1e-9,\r\n"
      "\"routing_table\": {\"Budget\": {\"very_hard\": \"big\"}}}\r\n");
  configure_project(" \n");
  BOOST_TEST(settings().model_tier == Tier::balanced);
  BOOST_TEST(settings().budget_limit.micros == 1);
  BOOST_TEST(model_for(settings(), Tier::budget, Difficulty::very_hard) == "big");
  BOOST_TEST(settings().routing_table.size() == 12U);
}

BOOST_AUTO_TEST_CASE(letter_case_and_stray_spaces_do_not_matter_but_in_names) {
  configure(R"({" Max_Agents ": 7, "TIME_ZONE": " utc ", "Projects": {"shop": {
      "Base-Ref": " Trunk ", "DELIVERY": "Draft PR ", "pass_env": [" Db "]}}})");
  BOOST_TEST(must(files.workspace()).warnings.empty());
  BOOST_TEST(must(files.workspace()).settings.max_agents == 7U);
  BOOST_TEST(settings().base_ref == "Trunk");
  BOOST_TEST(settings().delivery == Delivery::draft_pr);
  BOOST_TEST(join(settings().pass_env, ",") == "Db");
}

BOOST_AUTO_TEST_CASE(fallbacks_are_accounts_and_make_no_circle) {
  configure(R"({"accounts": {"a": {"kind": "claude"}, "b": {"kind": "codex"},
                             "c": {"kind": "claude", "fallback": " b, a"}}})");
  BOOST_TEST(join(must(files.workspace()).settings.accounts.at(2).fallback, " ") == "b a");
  BOOST_TEST(settings().account == "c");
  BOOST_TEST(has(error_of(files.set(place, "accounts.a.fallback", "c")).message, "a -> c -> a"));
  BOOST_TEST(has(error_of(files.set(place, "accounts.a.fallback", "a")).message, "a -> a"));
  BOOST_TEST(has(error_of(files.set(place, "accounts.a.fallback", "d")).message, "no account"));
  must(files.set(place, "accounts.a.fallback", R"(["b"])"));
}

BOOST_AUTO_TEST_CASE(card_types_are_edited_and_added) {
  using enum Stage;
  configure(R"({"card_types": {"chore": {"asks": true}, "plain": {}, " Hot Fix": {"role": "Master",
      "stages": ["Closed", "review", "doing", "inbox", "review"], "prompt": "Be quick.\n"}}})");
  const auto loaded = must(files.workspace());
  const std::vector<TypeSettings> types{
      {.name = "chore", .asks = true},
      {"hot-fix", {inbox, doing, review, closed}, TypeRole::master},
      {.name = "plain"}};
  BOOST_TEST((loaded.settings.card_types == types));
  BOOST_TEST(loaded.warnings.empty());
  configure("{");
  BOOST_TEST(must(files.type_prompt("hot-fix")) == "Be quick.");
  BOOST_TEST(must(files.type_prompt("chore")) == "");
}

BOOST_AUTO_TEST_CASE(no_type_skips_inbox_doing_or_closed) {
  using enum Stage;
  configure(R"({"card_types": {"spike": {"stages": ["prepare"]}}})");
  const auto loaded = must(files.workspace());
  BOOST_TEST(
      (loaded.settings.card_types.at(0).stages == std::vector{inbox, prepare, doing, closed}));
  BOOST_TEST(has(loaded.warnings.at(0), "no type skips"));
  BOOST_TEST(has(error_of(files.set(place, "card_types.spike.stages", R"(["doing"])")).message,
                 "no type skips"));
}

BOOST_AUTO_TEST_CASE(a_broken_file_is_reported_with_its_place) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\n\"max_agents\": 1,\n\n}", "line 2: JSON allows no trailing comma"},
      {"{\n  // mine\n}", "line 2: JSON allows no comments"},
      {"{\"a\": 1,\n\"a\": 2}", "line 2: the key a appears twice"},
      {"{\"a\": 1\n\"b\": 2}", "line 2: this is not valid JSON"},
      {"{\n\"a\": {\n\n", "line 2: the JSON ends too early"},
      {"{\"a\": 1e999}", "line 1: this is not valid JSON"},
      {"[]", "must be a JSON object"},
      {"{\"runs\": 3}", "runs must be a JSON object"},
      {"{\r\n\r\n\"max_agents\": \"4\"}", "line 3: max_agents must be a whole number"},
      {R"({"max_agents": -1})", "max_agents must be a whole number"},
      {R"({"max_agents": 1.5})", "max_agents must be a whole number"},
      {R"({"runs": {"max_seconds": 0}})", "runs.max_seconds must be a number of seconds"},
      {R"({"git_timeout_seconds": 1e18})", "must be a number of seconds"},
      {R"({"budget_limit": -2})", "must be a number of dollars"},
      {R"({"base_ref": "--force"})", "base_ref must be a name"},
      {R"({"model_tier": "qualty"})", "did you mean quality?"},
      {R"({"projects": {"a": {"auto_approve": 0}}})", "projects.a.auto_approve must be true or"},
      {R"({"time_zone": "Europe/Rigga"})", "did you mean Europe/Riga?"},
      {R"({"card_types": {"a": {"stages": ["reveiw"]}}})", "did you mean review?"},
      {R"({"card_types": {"a": {"role": "boss"}}})", "must be plain or master or sub"},
      {R"({"card_types": {"a/b": {}}})", "no usable name for a type"},
      {R"({"card_types": {"a": {"asks": true}, "A": {"asks": false}}})", "appears twice"},
      {R"({"accounts": {"a": {"kind": "apc"}}})", "acp"},
      {R"({"accounts": {"codex": {"sandbox": "bubblewarp"}}})", "bubblewrap"},
      {R"({"accounts": {"work": {}}})", "accounts.work has no kind"},
      {R"({"routing_table": {"budget": {"easy": "a", "Easy": "b"}}})", "appears twice"},
      {std::string("\xFF\xFE{\0}", 5), "not valid UTF-16"},
      {std::string("{\0}\0", 4), "UTF-16"},
      {"{\n\"base_ref\": \"caf\xE9\"}", "not valid UTF-8 text (line 2"},
      {std::string(100'000, '['), "deeper than the limit of 32"},
      {std::string(2'000'000, ' '), "larger than the limit of 1 MiB"},
  };
  for (const auto& [content, expected] : cases) {
    configure(content);
    const std::string said = describe(error_of(files.workspace()));
    BOOST_TEST(has(said, home.config().string()));
    BOOST_TEST(has(said, expected));
  }
}

BOOST_AUTO_TEST_CASE(a_pipe_in_place_of_a_file_is_refused) {
  must(make_folder(own_file().parent_path()));
  BOOST_REQUIRE(::mkfifo(own_file().c_str(), 0600) == 0);
  BOOST_TEST(has(error_of(files.project(place)).message, "not a regular file"));
}

BOOST_AUTO_TEST_CASE(a_broken_claude_file_matters_only_if_it_mentions_grid) {
  repository.write(".claude/settings.json", "{\"permissions\": [,");
  BOOST_TEST(warnings() == "");
  repository.write(".claude/settings.json", "{\"grid\": [,");
  BOOST_TEST(has(error_of(files.project(place)).message, ".claude/settings.json, line 1"));
}

BOOST_AUTO_TEST_CASE(keys_that_do_not_apply_warn_once) {
  configure(R"({"max_agent": 1, "max_seconds": 1, "runs.max_seconds": 1, "dev_server": null,
                "daemon": {"max_runtime_hours": 24, "notifications": {"webhook": null}}})");
  const auto own = must(files.workspace()).warnings;
  BOOST_REQUIRE(own.size() == 3U);
  BOOST_TEST(has(own[0], "line 1: unknown key max_agent; did you mean max_agents?"));
  BOOST_TEST(has(own[1], "did you mean runs.max_seconds?"));
  BOOST_TEST(has(own[2], "nested object"));

  configure_project(R"({"accounts": {"x": {"kind": 1}}, "pass_env": ["KEY"], "max_agents": 9,
                        "projects": {}, "forced_model": "big"})");
  BOOST_TEST(must(files.project(place)).warnings.size() == 5U);
  BOOST_TEST(has(warnings(), "pass_env does not apply here"));
  BOOST_TEST((settings().pass_env.empty() && settings().forced_model.empty()));
}

BOOST_AUTO_TEST_CASE(mission_keys_have_defaults_and_take_fractions) {
  using namespace std::chrono_literals;
  BOOST_TEST((settings().max_runtime == 24h && settings().keep_finished == 7 * 24h));
  BOOST_TEST((settings().max_active == 1U && settings().policy == PolicyFlags{}));
  BOOST_TEST(!contains(settings().notifying.events, Notification::start));

  configure_project(R"({"review": "max", "ux_gate": "off", "auto_verify": false,
                        "notify_on": {"start": true},
                        "daemon": {"max_runtime_hours": 0.5, "notify_on": {"stall": false}}})");
  const Settings set = settings();
  BOOST_TEST((set.policy == PolicyFlags{.review = ReviewPolicy::max, .ux_gate = 0}));
  BOOST_TEST((set.max_runtime == 30min && set.skips_verification));
  BOOST_TEST(contains(set.notifying.events, Notification::start));
  BOOST_TEST(!contains(set.notifying.events, Notification::stall));
}

BOOST_AUTO_TEST_CASE(a_webhook_comes_from_the_workspace_alone_and_is_never_listed) {
  configure_project(R"({"daemon": {"notifications": {"webhook": "http://127.0.0.1/theirs"}}})");
  BOOST_TEST(has(warnings(), "webhook does not apply here"));
  BOOST_TEST(must(files.webhook()).url == "");

  configure(R"({"daemon": {"notifications": {"webhook": "http://127.0.0.1/mine"}}})");
  BOOST_TEST(must(files.webhook()).url == "http://127.0.0.1/mine");
  const SettingList list = must(files.list(place, {}));
  for (const SettingView& setting : list.settings) BOOST_TEST(!has(setting.value, "127.0.0.1"));
}

BOOST_AUTO_TEST_CASE(half_a_price_is_not_used) {
  configure(R"({"accounts": {"codex": {"prices": {"input": 1, "output": 8,
                "big-1.5": {"input": 2, "cached_input": 0.5, "output": 9}, "tiny": {"input": 1}}}}})");
  const std::vector<Price> whole{{"big-1.5", Money{2'000'000}, Money{500'000}, Money{9'000'000}},
                                 {"", Money{1'000'000}, {}, Money{8'000'000}}};
  BOOST_TEST((must(files.account("codex")).account.prices == whole));
  BOOST_TEST(has(must(files.workspace()).warnings.at(0), "prices.tiny is not used yet"));
}

BOOST_AUTO_TEST_CASE(a_deploy_command_asks_for_a_person_by_default) {
  configure_project(R"({"deploy_command": "make deploy"})");
  BOOST_TEST(settings().require_human_approval);
  configure(R"({"require_human_approval": false})");
  BOOST_TEST(!settings().require_human_approval);
}

BOOST_AUTO_TEST_CASE(a_remote_changes_the_default_delivery) {
  BOOST_TEST(settings().delivery == Delivery::merge);
  repository.git({"remote", "add", "origin", repository.beside("elsewhere")});
  BOOST_TEST(settings().delivery == Delivery::branch);
  BOOST_TEST(!must(files.chosen(place)).delivery);
  configure_project(R"({"delivery": "merge"})");
  BOOST_TEST(settings().delivery == Delivery::merge);
}

BOOST_AUTO_TEST_CASE(the_default_account_is_found_on_the_path_or_in_the_file) {
  configure(R"({"delivery": "merge"})");
  place.repo.environment["PATH"] = repository.beside("bin");
  BOOST_TEST(settings().account == "");
  for (const char* name : {"codex", "claude"}) {
    write_file(repository.beside("bin") / name, "");
    fs::permissions(repository.beside("bin") / name, fs::perms::owner_all);
    BOOST_TEST(settings().account == name);
  }
  configure(R"({"accounts": {"work": {"kind": "codex"}}})");
  BOOST_TEST((settings().account == "work" && warnings().empty()));
  configure(R"({"accounts": {"work": {"kind": "codex"}, "home": {"kind": "claude"}}})");
  BOOST_TEST(settings().account == "home");
  BOOST_TEST(has(warnings(), "config set default_account"));
  configure(R"({"default_account": "wrok", "accounts": {"work": {"kind": "codex"}}})");
  BOOST_TEST(has(describe(error_of(files.project(place))), "did you mean work?"));
}

BOOST_AUTO_TEST_CASE(an_account_survives_a_broken_file) {
  configure(R"({"accounts": {"mine": {"kind": "command", "command": ["./agent", "./x"],
      "env": {"A": "1"}, "models": {"opus": "big"}, "network": false, "sandbox": "off"}}})");
  BOOST_TEST(must(files.account("mine")).command[0] == "./agent");
  write_file(home.folder() / "agent", "");
  configure("{");
  const AgentAccount agent = must(files.account("mine"));
  BOOST_TEST(join(agent.command, " ") == (home.folder() / "agent").string() + " ./x");
  BOOST_TEST(agent.env.at("A") == "1");
  BOOST_TEST((agent.account ==
              Account{"mine", AccountKind::command, {"A"}, {}, {{"opus", "big"}}, false, true}));
  BOOST_TEST(error_of(files.account("claude")).code == "unknown_account");
  BOOST_TEST(has(error_of(SettingsFiles(home, {}).account("mine")).message, "ends too early"));
}

BOOST_AUTO_TEST_CASE(secrets_are_never_shown) {
  configure(R"({"test_command": "DB=pg://me:hunter2@db API_TOKEN=hunter2 make test",
      "accounts": {"claude": {"env": {"DIR": "hunter2"}, "command": ["/opt/claude", "--api-key",
        "hunter2", "--password=hunter2", "Authorization: Bearer hunter2", "sk-ant-hunter2",
        "hunter2hunter2hunter2hunter2", "--model", "claude-sonnet-4-5-20250929"]}}})");
  for (const SettingView& view : must(files.list(std::nullopt, {})).settings) {
    BOOST_TEST(lacks(view.value, "hunter2"), view.value);
  }
  BOOST_TEST(has(listed("test_command"), "DB=pg://***@db API_TOKEN=*** make test"));
  BOOST_TEST(has(listed("accounts.claude.command"), R"(["/opt/claude", "--api-key", "***")"));
  BOOST_TEST(has(listed("accounts.claude.command"), "claude-sonnet-4-5-20250929"));

  for (const char* content :
       {R"({"accounts": {"claude": {"env": {"K": "hunter2}}}})", R"({"pass_env": ["K=hunter2"]})",
        R"({"accounts": {"claude": {"env": {"K=hunter2": ""}}}})",
        R"({"model_tier": "hunter2"})"}) {
    configure(content);
    BOOST_TEST(lacks(describe(error_of(files.workspace())), "hunter2"), content);
  }
}

BOOST_AUTO_TEST_CASE(shell_variables_are_the_strongest_source) {
  const std::vector<Variable> variables{
      {"GRID_MODEL_TIER", "BUDGET"}, {"GRID_AUTO_APPROVE", "False"},
      {"GRID_AUTO_DECISIONS", ""},   {"GRID_DYNAMIC_ROUTING", "0"},
      {"GRID_BUDGET_LIMIT", "$2.5"}, {"CLAUDE_CODE_SUBAGENT_MODEL", "big"}};
  BOOST_TEST((must(shell_settings(variables)) ==
              ShellSettings{Tier::budget, false, false, std::nullopt, Money{2'500'000}, "big"}));
  configure_project(R"({"budget_limit": 9})");
  BOOST_TEST(listed("budget_limit", variables) == "2.5 from GRID_BUDGET_LIMIT");
  BOOST_TEST(listed("auto_decisions", variables) == "true from default");
  for (const char* bad : {"lots", "-1", "nan", "null", "$"}) {
    BOOST_TEST(has(error_of(shell_settings({{"GRID_BUDGET_LIMIT", bad}})).message,
                   "GRID_BUDGET_LIMIT must be"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
