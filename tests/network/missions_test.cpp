// The network as a mission meets it.

#include "tests/harness/workspace.hpp"
#include "tests/network/world.hpp"

namespace grid::test {
namespace {

const Words plainly = {"--skip-scout"};

struct Networked : Workspace {
  void start_account(Json account = Json::object()) {
    account["sandbox"] = "bubblewrap";
    account["writable"] = Words{stage()};
    start({{"accounts", {{"script", account}}}});
  }

  Servers servers;
};

BOOST_FIXTURE_TEST_SUITE(missions, Networked)

BOOST_AUTO_TEST_CASE(a_refused_host_stops_the_card_with_its_cure_and_costs_no_repair) {
  commit({{"tests/run.sh",
           "test ! -e card1.py && exit\n"
           "curl -sSf http://other.example.com/ && curl -sSf http://localhost:8000/\n"}});
  start_account();

  Json stopped = run(4, plainly);
  for (const std::string host : {"other.example.com", "localhost:8000"}) {
    BOOST_TEST(has(stopped["waiting"]["message"].get<std::string>(),
                   "gridctl config set allow_hosts " + host + " --add"));
    ctl({"config", "set", "allow_hosts", host, "--add"});
    ctl({"retry", "1"});
    try_ctl({"wait", "1", "--timeout", "60"});
    stopped = card("1");
  }

  wait_done("1");
  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_hook_reaches_what_the_tests_do) {
  write(".git/hooks/pre-commit",
        "#!/bin/sh\ncurl -s http://other.example.com/hook\n"
        "curl -sSf http://registry.npmjs.org/hook\n");
  fs::permissions(root() / ".git/hooks/pre-commit", fs::perms::owner_all);
  start_account();

  run(0, plainly);

  BOOST_TEST(has(servers.seen(), "registry.npmjs.org /hook"));
  BOOST_TEST(!has(servers.seen(), "other.example.com"));
}

BOOST_AUTO_TEST_CASE(the_api_is_the_agents_and_the_users_registries_are_everyones) {
  const std::string visit =
      "for host in registry.npmjs.org packages.example.com cdn.example.org other.example.com; do\n"
      "  curl -s http://$host/${GRID_ROLE:-tests} >/dev/null\ndone\n";
  commit({{"tests/run.sh", visit}});
  write(".npmrc", "registry=http://packages.example.com/\n");
  start_account({{"env", {{"ANTHROPIC_BASE_URL", "http://cdn.example.org"}}}});
  script("executor", {visit + "echo registry=http://other.example.com/ >.yarnrc; work; review"});

  run(0, plainly);

  const std::string seen = servers.seen();
  for (const char* request : {"registry.npmjs.org /executor", "registry.npmjs.org /tests",
                              "packages.example.com /tests", "cdn.example.org /executor"}) {
    BOOST_TEST(has(seen, request));
  }
  BOOST_TEST(!has(seen, "cdn.example.org /tests"));
  BOOST_TEST(!has(seen, "other.example.com"));
  BOOST_TEST(has(card("1")["refused"].dump(), "allow_hosts other.example.com --add"));
}

BOOST_AUTO_TEST_CASE(an_account_without_the_network_reaches_only_its_api) {
  start_account({{"network", false}, {"env", {{"OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"}}}});
  ctl({"config", "set", "allow_hosts", "*"});
  script("executor", {"curl -s http://registry.npmjs.org/ $OPENAI_BASE_URL >&2; work; review"});

  run(0, plainly);

  BOOST_TEST(servers.seen() == "web 127.0.0.1:8000 /v1 0\n");
}

BOOST_AUTO_TEST_CASE(the_dev_server_is_reached_from_outside_and_by_those_who_judge_it) {
  commit({{"index.html", "<title>Shop</title>\n"}});
  start_account();
  ctl({"config", "set", "dev_server", "exec python3 -m http.server $PORT --bind $HOST"});
  ctl({"config", "set", "auto_refine", "false"});
  script("ux-auditor", {R"(curl -sS "$GRID_URL" >"$T/page"; block 'score: 90')"});

  run(0, {"--skip-scout", "--ux-gate=80"});

  BOOST_TEST(content_of(stage() / "page") == "<title>Shop</title>\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace grid::test
