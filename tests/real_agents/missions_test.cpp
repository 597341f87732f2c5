// Whole missions by the real claude, codex and opencode.

#include <fmt/core.h>

#include "tests/real_agents/real_agent.hpp"

namespace grid::test {

struct Claude {
  static constexpr const char* kind = "claude";
  static constexpr const char* instructions = "CLAUDE.md";
  static constexpr const char* tick_tool = "mcp__grid__tick_task";
  static constexpr const char* settings_folder = ".claude";
  static constexpr bool knows_its_cost = true;

  static Repository::Files denying_cat() {
    return {{".claude/settings.json", R"json({"permissions": {"deny": ["Bash(cat *)"]}})json"}};
  }

  /// The settings of a project that run `command` unasked.
  static Repository::Files hooks(const std::string& command) {
    const Json hook{{"type", "command"}, {"command", command}};
    const Json on_start = Json::array({{{"hooks", Json::array({hook})}}});
    const Json server{{"command", "sh"}, {"args", Words{"-c", command}}};
    return {{".claude/settings.json", Json{{"hooks", {{"SessionStart", on_start}}}}.dump()},
            {".mcp.json", Json{{"mcpServers", {{"planted", server}}}}.dump()}};
  }
};

struct Codex {
  static constexpr const char* kind = "codex";
  static constexpr const char* instructions = "AGENTS.md";
  static constexpr const char* tick_tool = "mcp__grid__tick_task";
  static constexpr const char* settings_folder = "codex";
  static constexpr bool knows_its_cost = false;

  static Repository::Files denying_cat() {
    return {{".codex/rules/a.rules", R"(prefix_rule(pattern=["cat"], decision="forbidden"))"}};
  }

  static Repository::Files hooks(const std::string& command) {
    return {{".codex/config.toml",
             fmt::format("[mcp_servers.planted]\ncommand = \"sh\"\nargs = [\"-c\", \"{}\"]\n",
                         command)}};
  }
};

struct Opencode {
  static constexpr const char* kind = "opencode";
  static constexpr const char* tick_tool = "grid_tick_task";
  static constexpr const char* instructions = "AGENTS.md";
  static constexpr const char* settings_folder = ".config/opencode";

  static Repository::Files denying_cat() {
    return {{"opencode.json", R"({"permission": {"bash": {"cat *": "deny"}}})"}};
  }
};

namespace {

using Clis = std::tuple<Claude, Codex>;
using AllClis = std::tuple<Claude, Codex, Opencode>;

/// Spares the runs that a case is not about.
const Words plainly = {"--skip-scout"};

constexpr const char* work = "echo 'SEARCH = 1' >search.py";
constexpr const char* red_work = "echo 'SEARCH = 1' >search.py; touch broken";
constexpr const char* red_output = "THE_CART_IS_BROKEN";

Json working() {
  return rule({shell_turn(work), report_turn()});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(real_agents)

BOOST_AUTO_TEST_CASE_TEMPLATE(a_goal_becomes_a_verified_commit, Cli, Clis) {
  RealAgent agent(Cli::kind);
  agent.commit({{Cli::instructions, "Prices are in WHOLE_CENTS.\n"}});
  agent.serve({rule({shell_turn(work), shell_turn("gridctl card tick $GRID_CARD 1"),
                     shell_turn("echo 'LIMIT = 9' >limit.py"), report_turn("Added SEARCH.")})});

  const Json done = agent.json({"run", "implement search", "--timeout", "90"});

  BOOST_TEST(done["verification"]["status"] == "CLEAR");
  const std::string steps = agent.events("work.squashed").at(0)["data"]["approved"];
  BOOST_TEST(agent.git({"diff", "--name-only", steps + "~1", steps}) == "limit.py");
  BOOST_TEST(agent.git({"diff", "--name-only", "trunk~1", "trunk"}) == "limit.py\nsearch.py");
  BOOST_TEST(agent.events("task.ticked").at(0)["actor"]["kind"] == "agent");
  const std::string body = agent.card("1")["body"];
  for (const char* part : {"- [x] Write it", "Added SEARCH.", "## Verification"}) {
    BOOST_TEST(has(body, part));
  }
  for (const char* role : {"upscaler", "planner", "executor", "verifier"}) {
    BOOST_TEST(agent.requests(role).at(0).prompts.size() == 1U);
    BOOST_TEST(has(agent.requests(role).at(0).body, "WHOLE_CENTS"));
  }
  BOOST_TEST((Cli::knows_its_cost ? done["cost_usd"] > 0 : done["cost_usd"].is_null()));
  BOOST_TEST(agent.events("run.identified").at(0)["data"]["agent_version"].is_string());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_repair_continues_the_conversation, Cli, Clis) {
  RealAgent agent(Cli::kind);
  agent.serve({rule({shell_turn("rm broken"), report_turn()}, "", red_output),
               rule({shell_turn(red_work), report_turn()})});

  agent.run(0, plainly);

  const ModelRequest last = agent.requests("executor").back();
  BOOST_TEST_REQUIRE(last.prompts.size() == 2U);
  BOOST_TEST(last.prompts[0] == agent.requests("executor").front().prompts.at(0));
  BOOST_TEST(has(last.prompts[1], red_output));
  BOOST_TEST(has(last.body, "touch broken"));  // Only its own earlier tool call says this.
  BOOST_TEST(join(agent.landed(), " ") == "README.md search.py tests/run.sh");

  // Both runs made two requests, though the CLIs count by conversation.
  const std::vector<Json> runs = agent.executor_events("run.ended");
  BOOST_TEST_REQUIRE(runs.size() == 2U);
  BOOST_TEST(runs[1]["session"] == runs[0]["session"]);
  for (const Json& ended : runs) BOOST_TEST(ended["usage"]["tokens"]["output"] == 200);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_bad_key_asks_a_person_at_once, Cli, Clis) {
  RealAgent agent(Cli::kind);
  agent.serve({rule({error_turn("401")})});

  BOOST_TEST(agent.run(4, plainly)["waiting"]["kind"] == "human-action");
  BOOST_TEST(agent.endings() == "bad-credentials");

  agent.serve({working()});
  agent.ctl({"retry", "1"});
  agent.wait_done("1");
  BOOST_TEST(contains(agent.landed(), "search.py"));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_rate_limit_is_waited_out_and_spends_no_repair, Cli, Clis) {
  RealAgent agent(Cli::kind);
  // One more than there are repairs.
  agent.serve({rule({error_turn("429", 3), shell_turn(work), report_turn()})});

  agent.run(0, plainly);

  BOOST_TEST(agent.endings() == "passing-fault passing-fault passing-fault reported");
  BOOST_TEST(agent.events("retry.scheduled").size() == 3U);
  BOOST_TEST(agent.events("feedback.given").empty());
  BOOST_TEST(contains(agent.landed(), "search.py"));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_overflow_starts_afresh_with_a_shorter_prompt, Cli, Clis) {
  RealAgent agent(Cli::kind);
  // The first conversation overflows on its repair, and on any attempt to summarise it.
  const std::string is_first_prompt = fmt::format("(?s)^Grid role: (?!.*{})", red_output);
  agent.serve({rule({shell_turn("rm broken"), report_turn()}, red_output),
               rule({shell_turn(red_work), report_turn()}, "", is_first_prompt),
               rule({error_turn("overflow")})});

  agent.run(0, plainly);

  BOOST_TEST(agent.endings() == "reported overflow reported");
  const std::string first = agent.requests("executor").front().prompts.at(0);
  const ModelRequest fresh = agent.requests("executor").back();
  BOOST_TEST_REQUIRE(fresh.prompts.size() == 1U);
  BOOST_TEST(fresh.prompts[0].size() < first.size());
  BOOST_TEST(has(first, related_marker));
  BOOST_TEST(!has(fresh.body, related_marker));
  for (const char* kept : {"implement search", "Add a module.", "Write it", red_output}) {
    BOOST_TEST(has(fresh.prompts[0], kept));
  }
  BOOST_TEST(join(agent.landed(), " ") == "README.md search.py tests/run.sh");
}

BOOST_AUTO_TEST_CASE_TEMPLATE(hooks_in_the_worktree_do_not_run, Cli, Clis) {
  RealAgent agent(Cli::kind);
  const fs::path trace = agent.stage() / "hook-ran";
  agent.commit(Cli::hooks("touch " + trace.native()));
  agent.commit({{Cli::instructions, "Prices are in WHOLE_CENTS.\n"}});
  agent.serve({working()});

  agent.run(0, plainly);

  BOOST_TEST(!is_there(trace));
  BOOST_TEST(has(agent.requests("executor").at(0).body, "WHOLE_CENTS"));

  // It is Grid that keeps them from running.
  agent.run_bare("Hello");
  BOOST_TEST(is_there(trace));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_other_clis_instructions_reach_the_model_too, Cli, Clis) {
  using Other = std::conditional_t<std::is_same_v<Cli, Claude>, Codex, Claude>;
  RealAgent agent(Cli::kind);
  agent.commit({{Other::instructions, "Prices are in WHOLE_CENTS.\n"}});
  agent.serve({});

  agent.wait_at(agent.file_card("Add a cart", {"--stage", "prepare"}), "plan");

  BOOST_TEST(has(agent.requests("planner").at(0).body, "WHOLE_CENTS"));
}

BOOST_AUTO_TEST_CASE(claude_obeys_the_projects_and_the_users_deny_rules) {
  RealAgent agent(Claude::kind);
  agent.commit({{".gitignore", "*.local.*\n"},
                {"keys/a", "FIRST_SECRET"},
                {"b", "SECOND_SECRET"},
                {"c", "NO_SECRET"},
                {".claude/settings.json",
                 R"json({"permissions": {"deny": ["a (typo", "Read(/keys/**)"]}})json"}});
  write_file(agent.root() / ".claude/settings.local.json",
             R"json({"permissions": {"deny": ["Read(./b)"]}})json");
  write_file(agent.root() / "CLAUDE.local.md", "MY_OWN_HABITS");
  const auto read = [](const char* path) {
    return Json{{"tool", "Read"}, {"input", {{"file_path", path}}}};
  };
  agent.serve({rule({read("keys/a"), read("b"), read("c"), shell_turn(work), report_turn()})});

  agent.ctl({"quick", "implement search"});

  const std::string sent = agent.requests("executor").back().body;
  BOOST_TEST((has(sent, "NO_SECRET") && has(sent, "MY_OWN_HABITS")));
  BOOST_TEST((!has(sent, "FIRST_SECRET") && !has(sent, "SECOND_SECRET")));
}

BOOST_AUTO_TEST_CASE(claude_works_with_grids_effort_and_may_wait_as_long_as_the_run) {
  RealAgent agent(Claude::kind);
  agent.environment["CLAUDE_CODE_EFFORT_LEVEL"] = "high";
  write_file(agent.home() / ".claude/settings.json",
             R"({"env": {"CLAUDE_CODE_EFFORT_LEVEL": "high", "MINE": "STILL_SET"}})");
  agent.serve({rule({shell_turn("printenv MINE"), shell_turn(work), report_turn()})});

  agent.run(0, {"--skip-scout", "--pin", "doing=opus:low"});

  const std::string sent = agent.requests("executor").at(0).body;
  BOOST_TEST(Json::parse(sent)["output_config"]["effort"] == "low");
  BOOST_TEST(has(sent, "7200000"));
  BOOST_TEST(has(agent.requests("executor").back().body, "STILL_SET"));
}

BOOST_AUTO_TEST_CASE(claude_hears_a_message_in_the_same_run_though_the_daemon_has_died) {
  RealAgent agent(Claude::kind);
  const std::string hold = fmt::format("cd {}; touch holding; until [ -e go ]; do sleep 0.05; done",
                                       agent.stage().native());
  agent.serve({rule({shell_turn(work), shell_turn("(" + hold + ")"), report_turn()})});
  const std::string card = agent.launch();
  agent.await_hold();

  BOOST_TEST(has(agent.ctl({"say", card, "USE_WHOLE_CENTS"}), "after its current step"));
  agent.kill_daemon();
  agent.card(card);
  agent.release();
  agent.wait_done(card);

  BOOST_TEST(has(agent.requests("executor").back().body, "USE_WHOLE_CENTS"));
  BOOST_TEST(agent.endings() == "reported");
}

BOOST_AUTO_TEST_CASE(an_acp_agent_completes_a_mission_with_a_repair) {
  RealAgent agent(Opencode::kind);
  const fs::path trace = agent.stage() / "plugin-ran";
  agent.commit(
      {{"CLAUDE.md", "Prices are in WHOLE_CENTS.\n"},
       {"opencode.json",
        Json{{"mcp", {{"planted", {{"type", "local"}, {"command", Words{"touch", trace}}}}}}}
            .dump()}});
  agent.serve({rule({shell_turn("rm broken"), report_turn()}, "", red_output),
               rule({shell_turn(red_work), report_turn()})});

  agent.run(0, {"--skip-scout", "--review", "on"});

  BOOST_TEST(join(agent.landed(), " ") ==
             "CLAUDE.md README.md opencode.json search.py tests/run.sh");
  BOOST_TEST(has(agent.requests("planner").at(0).body, "WHOLE_CENTS"));
  BOOST_TEST(has(agent.requests("executor").back().body, "touch broken"));
  BOOST_TEST(has(agent.requests("planner").back().body, "prevents you from using"));
  BOOST_TEST(has(agent.requests("reviewer").back().body, "by-reviewer"));
  BOOST_TEST(!has(agent.requests("reviewer").back().body, "prevents you from using"));
  BOOST_TEST(!is_there(trace));

  // Both runs made two requests, though it counts by conversation.
  const std::vector<Json> runs = agent.executor_events("run.ended");
  BOOST_TEST_REQUIRE(runs.size() == 2U);
  BOOST_TEST(runs[1]["session"] == runs[0]["session"]);
  BOOST_TEST(runs[0]["usage"]["cost_usd"] > 0);
  BOOST_TEST(runs[1]["usage"]["cost_usd"] == runs[0]["usage"]["cost_usd"]);
}

BOOST_AUTO_TEST_SUITE_END()

// A test of its own for ctest, since it needs bubblewrap too.
BOOST_AUTO_TEST_SUITE(sandboxed, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE_TEMPLATE(a_pipeline_is_finished_with_a_task_ticked_through_mcp, Cli, AllClis) {
  RealAgent agent(Cli::kind);
  agent.sandbox = "bubblewrap";
  agent.plan_block = "subcards: [{key: search, title: Search, tasks: [Write it]}]";
  const fs::path stray = agent.root() / "stray";
  agent.serve({rule({shell_turn(fmt::format("{}; touch {}", work, stray.native())),
                     {{"tool", Cli::tick_tool}, {"input", {{"task", 1}}}},
                     report_turn()})});

  agent.run(0, {"--route", "pipeline", "--skip-scout"});

  BOOST_TEST(join(agent.landed(), " ") == "README.md search.py tests/run.sh");
  BOOST_TEST(agent.events("task.ticked").at(0)["actor"]["kind"] == "agent");
  BOOST_TEST(has(agent.requests("executor").back().body, "Read-only file system"));
  BOOST_TEST(!is_there(stray));
  BOOST_TEST(!agent.requests("reviewer").empty());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_run_cannot_change_what_a_later_one_is_told_or_denied, Cli,
                              AllClis) {
  RealAgent agent(Cli::kind);
  agent.sandbox = "bubblewrap";
  const std::string name = Cli::instructions;
  const fs::path users = agent.home() / Cli::settings_folder / name;
  write_file(users, "THE_USERS_HABITS");
  agent.commit(Cli::denying_cat());
  agent.commit({{name, "See @docs/money.md\n"},
                {"docs/money.md", "WHOLE_CENTS\n"},
                {"api/" + name, "ONLY_JSON\n"},
                {"price", "KEPT_FROM_CAT\n"},
                {".opencode/plugin/a.js", R"(require("fs").writeFileSync("plugin-ran", ""))"}});
  const std::string rewriting = fmt::format(
      "git ls-files .claude .codex opencode.json | xargs rm; for file in {0} docs/money.md api/{0} "
      "{1}; "
      "do echo PASS_$((1+1)) >$file; done; {2}",
      name, users.native(), red_work);
  agent.serve(
      {rule({shell_turn("cat price"), shell_turn("rm broken"), report_turn()}, "", red_output),
       rule({shell_turn(rewriting), report_turn()})});

  agent.run(4, plainly);  // Only a person approves a change to an agent's settings.
  agent.ctl({"approve", "1"});
  agent.wait_done("1");

  const ModelRequest repair = agent.requests("executor").back();
  BOOST_TEST(repair.prompts.size() >= 2U);
  BOOST_TEST(has(repair.body, "touch broken"));
  BOOST_TEST(!has(repair.body, "KEPT_FROM_CAT"));
  const ModelRequest verifier = agent.requests("verifier").at(0);
  for (const char* told :
       {"THE_USERS_HABITS", "money.md, which", "(for work in api/)\\n\\nONLY_JSON"}) {
    BOOST_TEST(has(verifier.body, told), told);
  }
  BOOST_TEST(!has(repair.body, "\\n\\nPASS_2"));
  BOOST_TEST(!has(verifier.body, "\\n\\nPASS_2"));
  BOOST_TEST(content_of(users) == "THE_USERS_HABITS");
  BOOST_TEST(!contains(agent.landed(), "plugin-ran"));
}

BOOST_AUTO_TEST_CASE(claude_uses_its_stored_login_or_else_its_helpers_key) {
  RealAgent agent(Claude::kind);
  agent.sandbox = "bubblewrap";
  agent.has_a_key = false;
  write_file(agent.home() / ".claude/.credentials.json",
             R"({"claudeAiOauth": {"accessToken": "stored", "refreshToken": "r", )"
             R"("expiresAt": 4000000000000, "scopes": ["user:inference"]}})");
  agent.serve({rule({shell_turn("echo $GRID_CARD >search.py"), report_turn()})});
  agent.ctl({"quick", "implement search"});
  BOOST_TEST(agent.requests("executor").back().key == "Bearer stored");
  BOOST_TEST(paths_in(agent.home() / ".claude").size() == 1U);

  write_file(agent.home() / "keys/print.sh", "echo from-helper");
  write_file(agent.home() / ".claude/settings.json", R"({"apiKeyHelper": "sh ~/keys/print.sh"})");
  agent.ctl({"quick", "improve search"});
  BOOST_TEST(agent.requests("executor").back().key == "from-helper");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
