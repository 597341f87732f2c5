// Other tools' work arrives whole, once, and at rest.

#include <fmt/core.h>

#include "events/support/encoding.hpp"
#include "tests/harness/workspace.hpp"

namespace grid::test {
namespace {

struct Importing : Workspace {
  Importing() { start(); }

  Json import(const std::string& kind, const std::string& name, int status = 0) const {
    return json({"import", kind, beside(name)}, status);
  }

  Json titled(const std::string& title) const {
    for (const Json& listed : json({"card", "list", "--all"})) {
      if (listed["title"].get<std::string>().starts_with(title)) return card(listed["id"].dump());
    }
    BOOST_FAIL("no card is titled " + title);
    return {};
  }

  std::string body(const std::string& title) const { return titled(title)["body"]; }
  Json id(const std::string& title) const { return titled(title)["id"]; }

  void write_beads(const std::vector<Json>& beads, const std::string& more = {}) const {
    std::string lines;
    for (const Json& one : beads) lines += one.dump() + "\n";
    write_file(beside("issues.jsonl"), lines + more);
  }
};

Json bead(const std::string& id, const std::string& status, const std::string& parent = {},
          const Words& blockers = {}) {
  Json links = Json::array();
  if (!parent.empty()) links.push_back({{"depends_on_id", parent}, {"type", "parent-child"}});
  for (const std::string& other : blockers)
    links.push_back({{"depends_on_id", other}, {"type", "blocks"}});
  return {{"id", id}, {"title", id}, {"status", status}, {"dependencies", links}};
}

std::string plan(int wave, const std::string& objective, const std::string& more_keys = {}) {
  return fmt::format(
      "---\nwave: {}\n{}---\n<objective>\n{}\n</objective>\n<tasks>\n<task type=\"auto\">\n"
      "<name>Task 1: Write it</name>\n<verify>false</verify>\n</task>\n</tasks>\n",
      wave, more_keys, objective);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(importing, Importing)

BOOST_AUTO_TEST_CASE(a_backlog_keeps_its_text_and_links) {
  const std::string long_title = "Pay " + std::string(80, 'y');
  write_file(beside("backlog/tasks/task-2 - Pay.md"),
             "---\nid: SHOP-2\ntitle: " + long_title +
                 "\nassignee: @ada\ndependencies: [task-10, task-99]\ntype: bug\n---\nBy card.\n");
  write_file(beside("backlog/completed/task-10.md"),
             "---\r\nid: task-10\r\ntitle: カート\r\nmood: calm\r\n---\r\n```\r\nunclosed\r\n");
  write_file(beside("backlog/tasks/loose.md"), "# No front matter\nStill a task.\n");
  write_file(beside("backlog/tasks/readme.md"), "# Tasks\n");
  write_file(beside("backlog/tasks/latin.md"), "---\ntitle: Caf\xE9\n---\n");

  const Json result = import("backlog", "backlog", 1);
  BOOST_TEST(result["added"] == 3);
  BOOST_TEST(result["skipped"] == 1);
  BOOST_TEST(result["problems"][0]["line"] == 2);
  BOOST_TEST(has(result["problems"][0].dump(), "latin.md"));
  BOOST_TEST(has(result["notices"].dump(), "stay text: on SHOP-2"));
  BOOST_TEST(titled("Pay")["type"] == "bug");
  BOOST_TEST(titled("Pay")["blocked_by"] == Json::array({id("カート")}));
  for (const std::string& part : Words{long_title, "By card.", "assignee: @ada", "task-99"})
    BOOST_TEST(has(body("Pay"), part));
  BOOST_TEST(titled("カート")["resolution"] == "done");
  BOOST_TEST(has(body("カート"), "mood: calm"));
  BOOST_TEST(titled("No front matter")["stage"] == "inbox");

  fs::rename(beside("backlog"), beside("moved"));
  write_file(beside("moved/tasks/latin.md"), "---\ntitle: Café\n---\n");
  const Json again = import("backlog", "moved");
  BOOST_TEST(again["added"] == 1);
  BOOST_TEST(again["known"] == 3);
}

BOOST_AUTO_TEST_CASE(links_that_break_a_rule_are_left_out_and_named) {
  write_beads({bead("child", "open", "epic"), bead("epic", "open", "", {"child"}),
               bead("grandchild", "closed", "child"), bead("over", "closed"),
               bead("straggler", "open", "over"), bead("hen", "open", "", {"egg"}),
               bead("egg", "open", "", {"hen"}), bead("after", "open", "", {"epic"}),
               bead("knot", "open", "epic", {"after"}), bead("gone", "tombstone")},
              "{broken\n");
  const Json rehearsed = json({"import", "beads", beside("issues.jsonl"), "--dry-run"}, 1);
  BOOST_TEST(json({"card", "list", "--all"}).empty());

  const Json result = import("beads", "issues.jsonl", 1);
  BOOST_TEST(result["added"] == 9);
  BOOST_TEST(result["problems"][0]["line"] == 11);
  BOOST_TEST(result["notices"] == rehearsed["notices"]);
  for (const char* name : {"egg", "straggler", "grandchild", "knot"})
    BOOST_TEST(has(result["notices"].dump(), name));
  BOOST_TEST(titled("epic")["subcards"] == Json({id("child"), id("grandchild"), id("knot")}));
  BOOST_TEST(titled("knot")["blocked_by"].empty());
  BOOST_TEST(titled("straggler")["parent"].is_null());
  BOOST_TEST(titled("straggler")["stage"] == "inbox");
  BOOST_TEST(titled("hen")["blocked_by"] == Json::array({id("egg")}));
}

BOOST_AUTO_TEST_CASE(a_number_that_is_given_out_again_is_another_task_and_a_document_is_none) {
  const auto task = [](const std::string& title) {
    return "---\nid: task-1\ntitle: " + title + "\ncreated_date: '2025-01-02'\n---\n";
  };
  write_file(beside("backlog/tasks/task-1.md"), task("Old"));
  write_file(beside("backlog/docs/guides/doc-1.md"), "# A guide\n");
  BOOST_TEST(import("backlog", "backlog")["added"] == 1);

  write_file(beside("backlog/archive/tasks/task-1.md"), task("Old"));
  write_file(beside("backlog/tasks/task-1.md"), task("New"));
  write_file(beside("backlog/tasks/task-2.md"), "");
  const Json again = import("backlog", "backlog", 1);

  BOOST_TEST(again["added"] == 1);
  BOOST_TEST(id("New") == 2);
  BOOST_TEST(again["problems"][0]["message"] == "it is empty");
}

BOOST_AUTO_TEST_CASE(a_link_means_the_live_task_even_if_the_repository_lies_in_an_archive) {
  const fs::path backlog = beside("archive/shop/backlog");
  write_file(backlog / "archive/tasks/task-1.md", "---\nid: task-1\ntitle: Old\n---\n");
  write_file(backlog / "tasks/task-1.md", "---\nid: task-1\ntitle: New\n---\n");
  write_file(backlog / "tasks/task-2.md",
             "---\nid: task-2\ntitle: Pay\ndependencies: [task-1]\n---\n");

  BOOST_TEST(import("backlog", "archive/shop")["added"] == 3);

  BOOST_TEST(titled("Pay")["blocked_by"] == Json::array({id("New")}));
  BOOST_TEST(titled("New")["stage"] == "inbox");
  BOOST_TEST(titled("Old")["resolution"] == "dropped");
}

BOOST_AUTO_TEST_CASE(utf16_is_read_and_a_line_in_another_encoding_is_named) {
  write_file(beside("backlog/tasks/task-1.md"), encode_text("# Café\n", Encoding::utf16_be));
  BOOST_TEST(import("backlog", "backlog")["added"] == 1);
  write_file(beside("issues.jsonl"), encode_text(bead("Thé", "open").dump(), Encoding::utf16_le));
  BOOST_TEST(import("beads", "issues.jsonl")["added"] == 1);
  BOOST_TEST((id("Café") == 1 && id("Thé") == 2));

  write_beads({bead("plain", "open")}, "{\"title\": \"Caf\xE9\"}\n");
  const Json mixed = import("beads", "issues.jsonl", 1);
  BOOST_TEST(mixed["added"] == 1);
  BOOST_TEST(has(mixed["problems"][0].dump(), "neither UTF-8 nor UTF-16"));
}

BOOST_AUTO_TEST_CASE(nothing_starts_by_itself) {
  file_card("On filing", {"--type", "agent", "--trigger", "created"});
  file_card("On closing", {"--type", "agent", "--trigger", "closed"});
  write_beads({bead("open", "in_progress"), bead("shut", "closed")});
  import("beads", "issues.jsonl");
  BOOST_TEST(json({"card", "list", "--all"}).size() == 4);
  BOOST_TEST(events("card.fired").empty());
}

BOOST_AUTO_TEST_CASE(a_late_subcard_does_not_join_a_masterplan_on_its_way) {
  configure({{"max_agents", 0}});
  write_beads({bead("epic", "open"), bead("early", "open", "epic")});
  import("beads", "issues.jsonl");
  ctl({"card", "start", id("epic").dump()});
  write_beads({bead("epic", "open"), bead("late", "open", "epic")});
  import("beads", "issues.jsonl");
  BOOST_TEST(titled("late")["stage"] == "inbox");
  BOOST_TEST(titled("late")["parent"].is_null());
}

BOOST_AUTO_TEST_CASE(every_link_that_blocks_in_beads_blocks_here) {
  const auto linked = [](const char* name, const char* type, const char* other) {
    Json waiting = bead(name, "open", "", {other});
    waiting["dependencies"][0]["type"] = type;
    return waiting;
  };
  write_beads({bead("epic", "open"),
               bead("part", "open", "epic"),
               bead("spawner", "closed"),
               bead("spawned", "open", "spawner"),
               linked("sum", "waits-for", "epic"),
               linked("gather", "waits-for", "spawner"),
               linked("rescue", "conditional-blocks", "epic"),
               linked("aside", "related", "epic"),
               {{"_type", "memory"}, {"key", "prices"}, {"value", "in cents"}}});

  BOOST_TEST(has(import("beads", "issues.jsonl").dump(), "only if its blocker fails: rescue"));

  BOOST_TEST(titled("sum")["blocked_by"] == Json::array({id("epic")}));
  BOOST_TEST(contains(titled("gather")["blocked_by"], id("spawned")));
  BOOST_TEST(titled("rescue")["blocked_by"] == Json::array({id("epic")}));
  BOOST_TEST(titled("aside")["blocked_by"].empty());
}

BOOST_AUTO_TEST_CASE(beads_with_no_export_is_told_how_to_make_one) {
  write_file(beside("shop/.beads/config.yaml"), "");
  for (const char* path : {"shop", "shop/.beads/issues.jsonl"})
    BOOST_TEST(has(import("beads", path, 2)["error"]["hint"].dump(), "bd export"));
}

BOOST_AUTO_TEST_CASE(gh_knows_the_fields_that_the_hint_and_the_manual_ask_for) {
  // With no field named, it lists them all and asks no host.
  const Program listing{{"gh", "issue", "list", "--json"}, root(), environment};
  const std::string known = must(run_to_end(listing)).err;
  write_file(beside("issues.json"), "{}");
  const std::string hint = import("github", "issues.json", 2)["error"]["hint"];
  for (const std::string& text : {hint, content_of(source_folder() / "docs/importing.md")}) {
    const std::string command = text.substr(text.find("--json "));
    for (const std::string_view field : split(split(command, ' ').at(1), ','))
      BOOST_TEST(has(known, fmt::format("  {}\n", field)));
  }
}

BOOST_AUTO_TEST_CASE(links_reach_across_batches) {
  constexpr int count = 520;
  std::vector<Json> chain;
  for (int link = 1; link <= count; ++link)
    chain.push_back(bead(std::to_string(link), "open", "", {std::to_string(link + 1)}));
  write_beads(chain);
  BOOST_TEST(import("beads", "issues.jsonl")["added"] == count);
  BOOST_TEST(card("501")["blocked_by"] == Json::array({500}));
  ctl({"server", "stop"});
  BOOST_TEST(import("beads", "issues.jsonl")["known"] == count);
}

BOOST_AUTO_TEST_CASE(plans_run_as_a_masterplan_with_no_planner) {
  write_file(beside("01-shop/01-01-PLAN.md"), plan(1, "Lay the ground"));
  write_file(beside("01-shop/01-01-SUMMARY.md"), "It is laid.\n");
  write_file(beside("01-shop/01-02-PLAN.md"), plan(2, "Add a cart", "depends_on: ['01']\n"));
  write_file(beside("01-shop/01-10-PLAN.md"),
             plan(3, "Add a till", "must_haves:\n  artifacts:\n    - path: till.md\n"));
  import("plan", "01-shop");
  BOOST_TEST(card("1")["subcards"] == Json({2, 3, 4}));
  BOOST_TEST(card("2")["resolution"] == "done");
  BOOST_TEST(has(body("Lay the ground"), "It is laid."));
  BOOST_TEST(card("3")["blocked_by"] == Json::array({2}));
  BOOST_TEST(card("4")["blocked_by"] == Json::array({3}));
  BOOST_TEST(has(body("Add a till"), "- [ ] Write it"));

  // The till is only written once the checks have asked for it.
  script("executor", {"work; review", "echo 'It adds up.' >till.md; review"});
  ctl({"card", "start", "1"});
  wait_at("1", "plan");
  ctl({"approve", "1"});
  wait_at("1", "review");
  BOOST_TEST(calls("planner").empty());
  BOOST_TEST(has(ctl({"card", "diff", "1"}), "till.md"));
}

BOOST_AUTO_TEST_CASE(github_issues_arrive_oldest_first) {
  write_file(beside("issues.json"), R"([
    {"number": 3, "title": "Crash", "body": "On start.", "state": "OPEN",
     "labels": [{"name": "bug"}], "comments": [{"author": {"login": "bo"}, "body": "Me too"}]},
    {"number": 2},
    {"number": 1, "title": "Rewrite", "state": "CLOSED", "stateReason": "NOT_PLANNED"}])");
  BOOST_TEST(import("github", "issues.json", 1)["problems"].size() == 1);
  BOOST_TEST(card("1")["resolution"] == "dropped");
  BOOST_TEST(card("2")["type"] == "bug");
  for (const char* part : {"On start.", "Me too", "\"bo\""}) BOOST_TEST(has(body("Crash"), part));

  write_file(beside("issues.json"), "[\n{oops");
  BOOST_TEST(has(import("github", "issues.json", 2).dump(), "issues.json:2"));
  BOOST_TEST(import("plan", "nowhere", 2)["error"]["code"] == "no_such_file");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
