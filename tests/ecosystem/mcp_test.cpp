// `gridctl mcp`, for a person's assistant and for Grid's own runs.

#include <fmt/core.h>

#include "tests/harness/workspace.hpp"

namespace grid::test {
namespace {

Json call_of(const std::string& tool, const Json& arguments) {
  return {{"name", tool}, {"arguments", arguments}};
}

std::string message_for(const std::string& tool, const Json& arguments) {
  const Json message{{"jsonrpc", "2.0"},
                     {"id", 1},
                     {"method", "tools/call"},
                     {"params", call_of(tool, arguments)}};
  return message.dump() + "\n";
}

std::string text_of(const Json& result) {
  return result.at("content").at(0).at("text");
}

struct Assistant : Workspace {
  Assistant() { start(); }

  Json result_of(const std::string& tool, const Json& arguments) const {
    return Json::parse(try_ctl({"mcp"}, message_for(tool, arguments)).out).at("result");
  }

  Json call(const std::string& tool, const Json& arguments) const {
    return Json::parse(text_of(result_of(tool, arguments)));
  }

  std::string refusal(const std::string& tool, const Json& arguments) const {
    const Json result = result_of(tool, arguments);
    BOOST_TEST_REQUIRE(result["isError"] == true, result.dump());
    return Json::parse(text_of(result))["error"]["code"];
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(mcp, Assistant)

BOOST_AUTO_TEST_CASE(a_malformed_message_gets_a_protocol_error) {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  const std::vector<std::pair<std::string, int>> cases{
      {"{oops", -32700},
      {"\xFF\xFE", -32700},
      {"7", -32600},
      {"[]", -32600},
      {R"({"id": 1, "method": "ping"})", -32600},
      {R"({"jsonrpc": "2.0", "method": "ping", "id": )" + deep + "}", -32600},
      {R"({"jsonrpc": "2.0", "id": 1, "method": "fly"})", -32601},
      {R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 3})", -32602},
      {R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "x"}})", -32602}};
  std::string input;
  for (const auto& one : cases) input += one.first + "\n";
  input += R"({"jsonrpc": "2.0", "method": "notifications/initialized"})";
  input +=
      "\n"
      R"({"jsonrpc": "2.0", "id": "last", "method": "ping"})";

  const Finished finished = try_ctl({"mcp"}, input);
  const auto replies = lines_of(finished.out);
  BOOST_TEST_REQUIRE(replies.size() == cases.size() + 1);
  for (std::size_t at = 0; at < cases.size(); ++at)
    BOOST_TEST(Json::parse(replies[at])["error"]["code"] == cases[at].second);
  BOOST_TEST(Json::parse(replies.back())["id"] == "last");
  BOOST_TEST(refusal("show_card", {{"card", true}}) == "bad_argument");
  BOOST_TEST(refusal("show_card", Json::object()) == "missing_argument");
}

BOOST_AUTO_TEST_CASE(a_client_that_names_its_version_in_each_request_needs_no_handshake) {
  const std::string version = "io.modelcontextprotocol/protocolVersion";
  const std::string capabilities = "io.modelcontextprotocol/clientCapabilities";
  Json meta{{version, "2026-07-28"}, {capabilities, Json::object()}};
  const auto ask = [&](const char* method, Json params = {}) {
    params["_meta"] = meta;
    const Json request{{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}};
    return Json::parse(try_ctl({"mcp"}, request.dump()).out);
  };

  BOOST_TEST(ask("server/discover")["result"]["supportedVersions"][0] == "2026-07-28");
  for (const char* method : {"server/discover", "tools/list"}) {
    Json result = ask(method)["result"];
    BOOST_TEST(result["resultType"] == "complete");
    BOOST_TEST((result["ttlMs"] == 0 && result["cacheScope"] == "private"));
  }
  Json filed = ask("tools/call", call_of("file_card", {{"title", "Add a cart"}}))["result"];
  BOOST_TEST(filed["resultType"] == "complete");
  BOOST_TEST(filed["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "grid");

  meta.erase(capabilities);
  BOOST_TEST(ask("tools/list")["error"]["code"] == -32602);
  meta[version] = "2099-01-01";
  Json refused = ask("tools/list")["error"];
  BOOST_TEST(refused["code"] == -32022);
  BOOST_TEST(refused["data"]["requested"] == "2099-01-01");
  BOOST_TEST(refused["data"]["supported"][0] == "2026-07-28");
}

BOOST_AUTO_TEST_CASE(an_assistant_crosses_no_gate_and_waives_none) {
  script("planner", {"plan 'type: chore'"});
  BOOST_TEST(call("file_card", {{"title", "Add a cart"}, {"start", true}})["id"] == 1);
  wait_at("1", "plan");
  const Json actor = events("card.filed").at(0)["actor"];
  BOOST_TEST(actor["kind"] == "agent");
  BOOST_TEST(actor["door"] == "mcp");

  for (const char* type : {"chore", "agent"})
    BOOST_TEST(refusal("file_card", {{"title", "More"}, {"type", type}}) == "agent_not_allowed");
  BOOST_TEST(refusal("file_card", {{"title", "More"}, {"skip_human_review", true}}) ==
             "unknown_argument");

  // It would be carried out under a plan that was approved without it.
  configure({{"max_agents", 0}});
  const std::string master = file_card("Rebuild", {"--type", "master"});
  BOOST_TEST(call("file_card", {{"title", "Part"}, {"parent", master}})["type"] == "sub");
  ctl({"card", "start", master});
  BOOST_TEST(refusal("file_card", {{"title", "More"}, {"parent", master}}) == "agent_not_allowed");

  // Claiming to be a run changes the tools on offer, and not who the caller is.
  environment["GRID_CARD"] = "1";
  BOOST_TEST(refusal("tick_task", {{"task", 1}}) == "no_card");
}

BOOST_AUTO_TEST_CASE(its_mission_is_held_to_the_settings_and_not_to_its_variables) {
  ctl({"config", "set", "auto_approve", "false"});
  environment["GRID_AUTO_APPROVE"] = "true";
  call("start_mission", {{"goal", "implement search"}});
  environment.erase("GRID_AUTO_APPROVE");
  wait_at("1", "review");
}

BOOST_AUTO_TEST_CASE(it_does_not_resume_what_a_person_has_stopped) {
  script("executor", {"hold"});
  const std::string mission = launch();
  await_hold();
  ctl({"stop", mission});
  result_of("start_mission", {{"goal", "implement search"}});
  BOOST_TEST(card(mission)["waiting"]["kind"] == "stopped");
}

BOOST_AUTO_TEST_CASE(a_run_notes_and_ticks_but_starts_no_mission) {
  write_file(stage() / "own", message_for("note", {{"text", "prices are in cents"}}) +
                                  message_for("tick_task", {{"task", 1}}) +
                                  message_for("file_subcard", {{"title", "Part"}}));
  write_file(stage() / "more", message_for("start_mission", {{"goal", "implement more"}}));
  script("executor", {R"(work; gridctl mcp <"$T/own" >"$T/own.out"
                         env -u GRID_CARD gridctl mcp <"$T/more" >"$T/more.out"; review)"});
  run();
  BOOST_TEST(has(events("note.added").at(0).dump(), "prices are in cents"));
  BOOST_TEST(events("task.ticked").at(0)["actor"]["door"] == "mcp");
  BOOST_TEST(has(content_of(stage() / "own.out"), "not_a_masterplan"));
  BOOST_TEST(has(content_of(stage() / "more.out"), "agent_not_allowed"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(mcp_sdk, Assistant, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(the_official_client_lists_and_calls_every_tool) {
  const char* modules = std::getenv("MCP_MODULES");
  if (modules == nullptr)
    BOOST_FAIL("MCP_MODULES must name the node_modules with the SDK; scripts/test sets it");
  environment["NODE_PATH"] = modules;
  run();
  const std::vector<std::pair<Json, std::string>> cases{
      {call_of("file_card", {{"title", "Add a cart"}, {"body", "With totals."}}), "inbox"},
      {call_of("show_card", {{"card", 2}}), "With totals."},
      {call_of("list_cards", {{"search", "cart"}}), "Add a cart"},
      {call_of("card_diff", {{"card", "1"}}), "card1.py"},
      {call_of("explain_card", {{"card", "1"}}), "sentences"},
      {call_of("read_history", {{"card", "1"}, {"type", "card.moved"}}), "deliver"},
      {call_of("blame", {{"what", "card1.py"}}), "implement search"},
      {call_of("list_missions", Json::object()), "complete"},
      {call_of("start_mission", {{"goal", "implement sorting"}}), "implement sorting"}};
  Json wanted;
  for (const auto& one : cases) wanted.push_back(one.first);
  wanted.push_back(call_of("approve", {{"card", "1"}}));

  const Finished client =
      must(run_to_end({{"node", source_folder() / "tests/ecosystem/sdk_client.js"},
                       root(),
                       environment,
                       wanted.dump()}));
  BOOST_TEST_REQUIRE(client.ok(), client.err);
  const Json seen = Json::parse(client.out);
  BOOST_TEST(seen["tools"].size() == cases.size());
  for (std::size_t at = 0; at < cases.size(); ++at) {
    BOOST_TEST(seen["results"][at]["isError"] == false);
    BOOST_TEST(has(text_of(seen["results"][at]), cases[at].second));
  }
  BOOST_TEST(seen["results"].back()["code"] == -32602);
  wait_done("3");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
