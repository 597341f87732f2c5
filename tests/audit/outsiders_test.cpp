// What the real programs export, as other people's tools read it.

#include <cstdlib>

#include "tests/harness/proved.hpp"

namespace grid::test {
namespace {

constexpr const char* markup = R"x(=SUM(1,2) "<img src=x onerror=alert(1)>" {})x";

/// Prints the rows as JSON objects. Python's reader is strict about quotes, and this about width.
constexpr const char* read_csv = R"(
import csv, io, json, sys
header, *rows = csv.reader(io.TextIOWrapper(sys.stdin.buffer, "utf-8", newline=""), strict=True)
print(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
)";

class Office : public Workspace {
 public:
  Office() { start(); }

  std::string exported(const std::string& format, Words flags = {}) const {
    flags.insert(flags.begin(), {"audit", "export", "--format", format});
    return ctl(flags);
  }

  Finished run_tool(const Words& argv, const std::string& input = {}) const {
    return must(run_to_end({argv, stage(), environment, input}));
  }

  Json csv_rows(const Words& flags = {}) const {
    const Finished read = run_tool({"python3", "-c", read_csv}, exported("csv", flags));
    BOOST_TEST_REQUIRE(read.ok(), read.err);
    return Json::parse(read.out);
  }

  /// A card that a person has walked through both gates.
  void deliver(const std::string& title, const std::string& body) const {
    const std::string id =
        file_card(title, {"--stage", "prepare", "--difficulty", "normal", "--body", body});
    for (const char* gate : {"plan", "review"}) {
      wait_at(id, gate);
      ctl({"approve", id});
    }
    wait_done(id);
  }

  /// The shell code that follows a heading of the manual.
  static std::string recipe(const std::string& heading) {
    const std::string manual = content_of(source_folder() / "docs/audit.md");
    const std::size_t start = manual.find("```sh\n", manual.find(heading)) + 6;
    return manual.substr(start, manual.find("```", start) - start);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(outsiders, Office)

BOOST_AUTO_TEST_CASE(openssl_verifies_a_seal_as_the_manual_says) {
  const std::string seal = ctl({"audit", "seal"});
  write_file(stage() / "key.pem", ctl({"audit", "key"}));
  write_file(stage() / "seal.txt", seal);
  const Words check{"bash", "-ec", recipe("### A seal, with openssl")};
  const Finished verified = run_tool(check);
  BOOST_TEST(verified.ok(), verified.err);
  BOOST_TEST(has(verified.out, json({"audit", "key"})["fingerprint"].get<std::string>().substr(7)));

  write_file(stage() / "seal.txt", std::string(seal).insert(seal.find('\n') + 1, "1"));
  BOOST_TEST(!run_tool(check).ok());
}

BOOST_AUTO_TEST_CASE(openssl_verifies_an_export_as_the_manual_says) {
  file_card("Añadir \\ \"quotes\"");
  std::string lines = exported("jsonl");
  write_file(stage() / "key.pem", ctl({"audit", "key"}));
  write_file(stage() / "audit.jsonl", lines);
  const Words check{"bash", "-ec", recipe("### An export, with openssl")};
  const Finished verified = run_tool(check);
  BOOST_TEST(verified.ok(), verified.err);

  write_file(stage() / "audit.jsonl", lines.replace(lines.find("quotes"), 1, "Q"));
  BOOST_TEST(!run_tool(check).ok());
}

BOOST_AUTO_TEST_CASE(a_log_is_held_to_a_seal_that_was_kept_elsewhere) {
  const Json seal = json({"audit", "seal"});
  const fs::path kept = stage() / "seal.txt";
  write_file(kept, seal["note"].get<std::string>());
  file_card("Later");
  BOOST_TEST(json({"audit", "verify", "--against", kept})["extends_seal"] == seal["size"]);

  write_file(kept, Office().ctl({"audit", "seal"}));
  ctl({"audit", "verify", "--against", kept}, 5);
}

BOOST_AUTO_TEST_CASE(filters_take_events_times_cards_and_projects) {
  file_card("First");
  const std::string second = file_card("Second");
  const Json filed = events("card.filed").at(1);
  const std::string seq = filed["seq"].dump();
  BOOST_TEST(csv_rows({"--since", filed["time"]}).at(0)["seq"] == seq);
  BOOST_TEST(csv_rows({"--since", seq}).empty());
  BOOST_TEST(csv_rows({"--card", second}).size() == 1U);
  BOOST_TEST(csv_rows({"--until", "2999-01-01"}).back()["seq"] == seq);
  BOOST_TEST(csv_rows({"--project", "shop"}).at(0)["type"] == "project.registered");
  BOOST_TEST(csv_rows().at(0)["type"] == "workspace.configured");
  ctl({"audit", "export", "--since", seq, "--until", "1"}, 2);
}

BOOST_AUTO_TEST_CASE(no_cell_of_a_csv_export_is_a_formula) {
  const std::string id = file_card(markup, {"--body", "two\nlines, \"quoted\""});
  const Words formulas{"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "＝1"};
  for (const std::string& formula : formulas) ctl({"note", "--card", id, "--", formula});

  const Json rows = csv_rows({"--card", id, "--with-content"});
  BOOST_TEST_REQUIRE(rows.size() == 1 + formulas.size());
  BOOST_TEST(rows[0]["title"] == std::string("'") + markup);
  BOOST_TEST(has(rows[0]["content"].get<std::string>(), "two\nlines, \"quoted\""));
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    BOOST_TEST(rows[i + 1]["notes"] == "'" + formulas[i]);
  }
  BOOST_TEST(!has(exported("csv"), "lines, "));
}

BOOST_AUTO_TEST_CASE(markup_stays_text_in_the_report) {
  script("planner",
         {"printf '## Plan\\n</pre><script>A</script>\\n## Tasks\\n- [ ] It\\n## Related\\n'"});
  script("executor",
         {"gridctl note '<script>B</script> &amp;'; echo '<script>C' >&2; work; review"});
  deliver(markup, "<script>D</script>");

  const std::string page = exported("html", {"--with-content"});
  for (const char* text :
       {"=SUM(1,2) &quot;&lt;img src=x onerror=alert(1)&gt;&quot; {}",
        "&lt;/pre&gt;&lt;script&gt;A", "&lt;script&gt;B&lt;/script&gt; &amp;amp;",
        "&lt;script&gt;C", "&lt;script&gt;D"}) {
    BOOST_TEST(has(page, text));
  }
  for (const char* tag : {"<script", "<img", "<link", "http://", "https://"}) {
    BOOST_TEST(!has(page, tag));
  }
  const std::string without_content = exported("html");
  BOOST_TEST((has(without_content, "script&gt;A") && has(without_content, "script&gt;B")));
  BOOST_TEST((!has(without_content, "script&gt;C") && !has(without_content, "script&gt;D")));
}

BOOST_AUTO_TEST_CASE(the_report_names_who_approved_which_commit_even_before_its_period) {
  deliver("Add a cart", "");
  const Json approved = events("work.approved").at(0);
  const Json delivered = events("work.delivered").at(0);
  const std::string page = exported("html", {"--since", approved["seq"].dump()});
  for (const std::string& fact :
       Words{"<dt>Approved by</dt><dd><p>Ada Tester (ada@example.com",
             "approval is of commit <code>" + approved["data"]["commit"].get<std::string>(),
             "Commit <code>" + delivered["data"]["landed"].get<std::string>(), "Add a module.",
             "Executor</td><td>script", "the tests pass", "<dt>Overrides</dt><dd>None.",
             "runs the tests</td><td><code>sh tests/run.sh", "<b>1</b>approved by a person",
             "partial"}) {
    BOOST_TEST(has(page, fact));
  }
  const std::string later = exported("html", {"--since", delivered["seq"].dump()});
  BOOST_TEST((has(later, "No change was delivered") && !has(later, "Add a cart")));
}

BOOST_FIXTURE_TEST_CASE(the_report_has_the_evidence_and_no_false_alarm, Workspace) {
  start_with_proved_work(*this);
  run();
  const std::string page = ctl({"audit", "export", "--format", "html"});
  for (const char* fact :
       {"1 new test fails without this change", "prove the change:</p><ul><li>", "test_tax",
        "Mutants that the proving tests missed", "failed, as they are meant to",
        "“pass”, before the delivery", "<code>required</code>"}) {
    BOOST_TEST(has(page, fact));
  }
  BOOST_TEST(!has(page, "failed with status"));
}

BOOST_AUTO_TEST_CASE(the_report_shows_the_plan_as_it_was_approved_until_that_is_erased) {
  const std::string id = file_card("Add a cart", {"--stage", "prepare", "--difficulty", "normal"});
  wait_at(id, "plan");
  ctl({"card", "edit", id, "--body", "## Plan\nMY_OWN_PLAN\n## Tasks\n- [ ] It\n## Related\n"});
  const std::string edited = events("card.written").back()["seq"].dump();
  ctl({"approve", id});
  wait_at(id, "review");
  ctl({"approve", id});
  wait_done(id);
  const std::string page = exported("html");
  BOOST_TEST((has(page, "MY_OWN_PLAN") && !has(page, "Add a module.")));
  BOOST_TEST(has(page, "Ada Tester</td><td>Text changed"));
  BOOST_TEST(page.find("Text changed") == page.rfind("Text changed"));

  ctl({"audit", "redact", edited, "-m", "MY_REASON"});
  const std::string later = exported("html", {"--with-content"});
  BOOST_TEST(!has(later, "MY_OWN_PLAN"));
  BOOST_TEST((has(later, "<pre>[erased]</pre>") && has(later, "MY_REASON")));
}

BOOST_AUTO_TEST_CASE(the_reports_history_has_an_edit_that_was_made_in_the_cards_file) {
  const std::string id = file_card("Add a cart", {"--type", "agent", "--body", "A goal."});
  const fs::path file = card(id)["path"].get<std::string>();
  BOOST_TEST_REQUIRE(eventually([&] { return is_there(file); }));
  write_file(file, content_of(file) + "A thought.\n");
  BOOST_TEST_REQUIRE(eventually([&] { return !events("card.written").empty(); }));
  ctl({"card", "move", id, "doing"});
  wait_done(id);

  const std::string page = exported("html");
  BOOST_TEST(has(page, "An edit to a file</td><td>Text changed"));
  BOOST_TEST(page.find("Text changed") == page.rfind("Text changed"));
}

BOOST_AUTO_TEST_CASE(the_report_tells_automatic_approval_from_an_override) {
  run();
  script("executor", {"work; touch broken; review"});
  const std::string id = run(4)["id"].dump();
  ctl({"approve", id});
  wait_done(id);

  const std::string automatic = exported("html", {"--card", "1"});
  BOOST_TEST(has(automatic, "Grid, automatically, with no review by a person"));
  BOOST_TEST(has(automatic, "<b>0</b>with an override"));
  const std::string overridden = exported("html", {"--card", id});
  BOOST_TEST(has(overridden, "Ada Tester approved the work although"));
  BOOST_TEST(has(overridden, "failed with status 1"));
  BOOST_TEST(has(overridden, "<b>1</b>with an override"));
}

BOOST_AUTO_TEST_CASE(the_report_counts_each_changed_card_once_and_has_the_findings) {
  script("reviewer", {"block 'findings: [{severity: minor, title: ODD_NAME, detail: TOO_SHORT}]'"});
  run(0, {"--delivery", "branch", "--review", "on"});
  ctl({"land", "1"});
  script("executor", {"review 'no_change: It is there'"});
  const std::string id = run(4)["id"].dump();
  ctl({"approve", id});
  wait_done(id);

  const std::string page = exported("html");
  BOOST_TEST(events("work.delivered").size() == 3U);
  for (const char* fact : {"<b>1</b>delivered", "<b>1</b>approved automatically",
                           "<b>0</b>approved by a person", "<b>1</b>with no change",
                           "the card changed no file", "minor</span> ODD_NAME", "TOO_SHORT"}) {
    BOOST_TEST(has(page, fact), fact);
  }
}

BOOST_AUTO_TEST_CASE(the_report_counts_a_masterplan_once_and_says_if_nothing_was_tested) {
  environment["GRID_AUTO_VERIFY"] = "false";
  const std::string id = file_card("Add a shop", {"--type", "master", "--skip-plan-approval"});
  file_card("Add a cart", {"--parent", id});
  ctl({"card", "move", id, "prepare"});
  wait_at(id, "review");
  ctl({"approve", id});
  wait_done(id);

  const std::string page = exported("html");
  for (const char* fact : {"<b>1</b>delivered", "<b>0</b>approved automatically",
                           "Grid, as a part of card 1", "so no test was run"}) {
    BOOST_TEST(has(page, fact), fact);
  }
}

BOOST_AUTO_TEST_SUITE_END()

// It runs only when it is named, as the ctest `cloudevents` does.
BOOST_FIXTURE_TEST_SUITE(cloudevents, Office, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(the_sdk_accepts_every_exported_line) {
  const char* modules = std::getenv("CLOUDEVENTS_MODULES");
  if (modules == nullptr) {
    BOOST_FAIL("CLOUDEVENTS_MODULES must name the node_modules with the SDK; scripts/test sets it");
  }
  environment["NODE_PATH"] = modules;
  run();
  const Words reader{"node", source_folder() / "tests/audit/read_events.js"};
  for (const Words& flags : {Words{}, Words{"--with-content"}, Words{"--card", "1"}}) {
    const std::string lines = exported("jsonl", flags);
    const Finished read = run_tool(reader, lines);
    BOOST_TEST(read.ok(), read.err);
    BOOST_TEST(lines_of(read.out).size() == lines_of(lines).size());
    BOOST_TEST(read.out.ends_with("audit.sealed\n"));
  }

  std::string invalid = exported("jsonl");
  BOOST_TEST(!run_tool(reader, invalid.replace(invalid.find("gridchain"), 9, "gridChain")).ok());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
