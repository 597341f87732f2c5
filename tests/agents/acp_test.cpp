// Grid's ACP client and its reader, against a scripted agent.

#include "effects/agents/agent.hpp"
#include "effects/process/command.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

Json update(const std::string& kind, Json fields) {
  fields["sessionUpdate"] = kind;
  return {{"update", fields}};
}

Json say(const std::string& text) {
  return update("agent_message_chunk", {{"content", {{"type", "text"}, {"text", text}}}});
}

Json cost(double dollars) {
  return update("usage_update", {{"cost", {{"amount", dollars}, {"currency", "USD"}}}});
}

Json error(int code, const std::string& message) {
  return {{"error", {{"code", code}, {"message", message}}}};
}

struct Talk {
  Scratch worktree;
  AgentAccount account{{.kind = AccountKind::acp, .network = true, .web_search = true}};
  AgentOrder order{.worktree = worktree.path()};
  std::string prompt = "Grid role: executor";
  Json script = Json::object();
  bool gives_raw_input = true;

  std::string heard;  // By the agent.
  std::string feed;
  std::string session;

  void on(const std::string& method, const std::vector<Json>& steps) { script[method] = steps; }

  AgentResult run() {
    account.command = {"python3", source_folder() / "tests/agents/acp_agent.py", script.dump()};
    Program program = agent_program(account, order, {{"PATH", std::getenv("PATH")}});
    program.environment["GRID_CARD"] = "7";
    program.input = prompt;
    const Finished finished = must(run_to_end(program));
    BOOST_TEST(finished.status <= 1, finished.err);
    heard = finished.err;
    const auto reader = AgentReader::make(AccountKind::acp, order, {});
    feed = join(reader->feed(Channel::out, finished.out), "|");
    session = reader->session();
    return reader->finish({.status = finished.status});
  }

  /// The answers to these tool calls, "y" or "n" for each.
  std::string answers_to(const std::vector<std::pair<std::string, std::string>>& calls) {
    std::vector<Json> steps;
    steps.reserve(calls.size());
    for (const auto& [kind, words] : calls) {
      Json call{{"toolCallId", std::to_string(steps.size())}, {"kind", kind}, {"title", words}};
      if (gives_raw_input) call["rawInput"]["command"] = words;
      steps.push_back({{"ask", call}});
    }
    on("session/prompt", steps);
    run();
    std::string answers;
    for (const std::string_view line : lines_of(heard)) {
      if (has(line, "allow_once")) answers += "y";
      if (has(line, "reject_once")) answers += "n";
    }
    return answers;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(acp, Talk)

BOOST_AUTO_TEST_CASE(the_last_message_is_the_report) {
  prompt += std::string(300'000, '.');
  order.guidance = {worktree / "guidance", "Prices are in cents."};
  write_file(order.guidance.file(), order.guidance.instructions);
  const Json usage{{"inputTokens", 10}, {"cachedReadTokens", 90}, {"outputTokens", 5}};
  on("session/prompt",
     {say("I will look."),
      update("tool_call", {{"toolCallId", "t"}, {"kind", "execute"}, {"status", "pending"}}),
      update("tool_call_update", {{"toolCallId", "t"}, {"title", "make"}, {"status", "completed"}}),
      say("## Sum"),
      say("mary\nDone."),
      cost(0.25),
      {{"result", {{"stopReason", "end_turn"}, {"usage", usage}}}}});

  const AgentResult result = run();

  BOOST_TEST(result.ending == Ending::reported);
  BOOST_TEST(result.report == "## Summary\nDone.");
  BOOST_TEST(feed == "I will look.|Bash: make|## Summary");
  BOOST_TEST(session == "s1");
  BOOST_TEST((result.usage == Usage{Money{250'000}, {100, 90, 5}}));
  for (const char* part : {R"(["mcp"])", R"({"name":"GRID_CARD","value":"7"})"}) {
    BOOST_TEST(has(heard, part));
  }
  BOOST_TEST(has(heard, prompt));
  BOOST_TEST(has(heard, "Prices are in cents."));
}

BOOST_AUTO_TEST_CASE(a_conversation_is_continued_without_its_history_or_its_cost) {
  order.resumes = "old";
  on("session/load", {say("Long ago."), cost(1)});
  on("session/prompt", {say("Mended."), cost(1.5)});
  const AgentResult result = run();
  BOOST_TEST(result.report == "Mended.");
  BOOST_TEST(session == "old");
  BOOST_TEST(result.usage.cost_usd.value().micros == 500'000);

  order.earlier_cost = Money{1'250'000};
  on("session/load", {});
  BOOST_TEST(run().usage.cost_usd.value().micros == 250'000);

  on("session/load", {error(-32603, "no such session")});
  BOOST_TEST(run().ending == Ending::conversation_lost);
  on("initialize", {{{"result", {{"protocolVersion", 1}}}}});
  BOOST_TEST(run().ending == Ending::conversation_lost);
}

BOOST_AUTO_TEST_CASE(permissions_follow_the_role) {
  const std::vector<std::pair<std::string, std::string>> calls = {
      {"read", "a.py"},      {"other", "grid_note"}, {"execute", "git log -3"},
      {"fetch", "the docs"}, {"edit", "a.py"},       {"execute", "gridctl status >a.py"},
      {"execute", "lsof"},   {"other", "send_mail"}, {"switch_mode", "yolo"}};
  BOOST_TEST(answers_to(calls) == "yyyyyyyyy");
  order.access = Access::research;
  BOOST_TEST(answers_to(calls) == "yyyynnnnn");
  order.access = Access::read;
  BOOST_TEST(answers_to(calls) == "yyynnnnnn");
  BOOST_TEST(has(feed, "was refused: send_mail"));
}

BOOST_AUTO_TEST_CASE(only_geminis_title_is_taken_for_the_command) {
  const std::vector<std::pair<std::string, std::string>> calls = {
      {"execute", "git log -3"},
      {"execute", "rm a.py"},
      {"execute", "ls" + std::string(2000, ' ') + "; rm a.py"}};
  order.access = Access::read;
  gives_raw_input = false;
  BOOST_TEST(answers_to(calls) == "nnn");
  on("initialize",
     {{{"result", {{"protocolVersion", 1}, {"agentInfo", {{"name", "gemini-cli"}}}}}}});
  BOOST_TEST(answers_to(calls) == "ynn");
}

BOOST_AUTO_TEST_CASE(the_model_the_effort_and_the_mode_are_chosen_from_what_it_offers) {
  order.model = "big";
  BOOST_TEST(run().ending == Ending::not_started);
  BOOST_TEST(!has(heard, "session/prompt"));

  order.effort = Effort::xhigh;
  order.access = Access::read;
  on("session/new", {Json::parse(R"({"result": {"sessionId": "s1",
    "modes": {"availableModes": [{"id": "yolo"}, {"id": "default"}]},
    "configOptions": [{"id": "m", "category": "model"},
                      {"id": "e", "category": "thought_level", "options": [{"value": "high"}]}]}})")});
  BOOST_TEST(run().model == "big");
  for (const char* part : {R"("value":"big")", R"("value":"high")", R"("modeId":"default")"}) {
    BOOST_TEST(has(heard, part));
  }
  order.effort.reset();
  run();
  BOOST_TEST(!has(heard, R"("value":"high")"));
}

BOOST_AUTO_TEST_CASE(failures_are_told_apart) {
  const std::vector<std::pair<Json, Ending>> cases = {
      {error(-32000, "Log in"), Ending::bad_credentials},
      {error(401, "No"), Ending::bad_credentials},
      {error(-32603, "Internal error: invalid x-api-key"), Ending::bad_credentials},
      {error(429, "Later"), Ending::passing_fault},
      {error(-32603, "Overloaded"), Ending::passing_fault},
      {error(-32603, "Your credit balance is too low."), Ending::no_credit},
      {error(-32603, "prompt is too long"), Ending::overflow},
      {error(-32603, "Oops"), Ending::failed},
      {{{"result", {{"stopReason", "refusal"}}}}, Ending::failed},
      {{{"result", 7}}, Ending::failed},
      {{{"exit", 3}}, Ending::failed}};
  for (const auto& [step, ending] : cases) {
    on("session/prompt", {step});
    BOOST_TEST(run().ending == ending, step.dump());
  }
  on("initialize", {{{"result", {{"protocolVersion", 2}}}}});
  BOOST_TEST(has(run().detail, "version 1"));
}

BOOST_AUTO_TEST_CASE(a_run_is_cancelled_at_its_cap) {
  order.cap = Money{500'000};
  on("session/prompt", {cost(0.6), {{"await", true}}, {{"result", {{"stopReason", "cancelled"}}}}});
  const AgentResult result = run();
  BOOST_TEST(result.ending == Ending::over_budget);
  BOOST_TEST(result.usage.cost_usd.value().micros == 600'000);
  BOOST_TEST(has(heard, "session/cancel"));
}

BOOST_AUTO_TEST_CASE(a_malformed_message_gets_a_protocol_error) {
  const std::string deep = std::string(30'000, '[') + std::string(30'000, ']');
  on("session/prompt",
     {"Loading...", deep, R"({"id": 4, "method": 5})",
      R"({"id": 5, "method": "fs/read_text_file"})",
      R"({"method": "session/update", "params": {"update": 3}})", R"({"id": 99, "result": 1})",
      R"({"id": 6, "method": "session/request_permission", "params": []})", say("Done.")});
  BOOST_TEST(run().report == "Done.");
  for (const char* part : {"-32700", "-32600", "-32601", "cancelled"}) BOOST_TEST(has(heard, part));
  BOOST_TEST(has(feed, "protocol error"));

  on("initialize", std::vector<Json>(300, "usage: agent [OPTION]"));
  const AgentResult result = run();
  BOOST_TEST(result.ending == Ending::not_started);
  BOOST_TEST(has(result.detail, "protocol error"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
