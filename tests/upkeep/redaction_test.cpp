#include <rocksdb/sst_file_reader.h>

#include "events/home.hpp"
#include "replay/recorder.hpp"
#include "replay/redaction/passages.hpp"
#include "tests/upkeep/files.hpp"

namespace grid::test {
namespace {

using replay::Passages;

constexpr const char* secret = "hunter2hunter2";

struct Leak : Workspace {
  std::string seq_of(const std::string& type, std::size_t nth = 0) const {
    return events(type).at(nth)["seq"].dump();
  }

  std::string body_of(const std::string& number) const { return card(number)["body"]; }

  Json redact_text(const std::string& text, int status = 0) const {
    write_file(stage() / "match", text + "\n");
    return json({"audit", "redact", "--match-file", stage() / "match", "-m", "leaked: " + text},
                status);
  }

  /// Each table by itself too, where a value that has been deleted may still lie compressed.
  std::vector<std::string> places_with(std::string_view text) const {
    std::vector<std::string> places;
    for (const auto& [name, content] : files_under(folder())) {
      if (content.find(text) != std::string::npos) places.push_back(name);
      if (name.extension() == ".sst" && table_has(folder() / name, text)) places.push_back(name);
    }
    return places;
  }

  static bool table_has(const fs::path& file, std::string_view text) {
    rocksdb::SstFileReader reader({});
    BOOST_TEST_REQUIRE(reader.Open(file).ok());
    const std::unique_ptr<rocksdb::Iterator> at(reader.NewIterator({}));
    for (at->SeekToFirst(); at->Valid(); at->Next()) {
      if (at->value().ToStringView().find(text) != std::string_view::npos) return true;
    }
    return false;
  }

  void is_gone(std::string_view text) const { BOOST_TEST(join(places_with(text), " ") == ""); }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(redaction)

BOOST_AUTO_TEST_CASE(a_text_is_known_in_any_dress) {
  const Passages passages = must(Passages::whole("pass \"é😀\\x\"\n  second line\n"));
  for (const std::string dressed :
       {"pass \"é😀\\x\"\n  second line", "pass \"é😀\\x\"\r\n>   second line",
        R"(pass \"\u00e9\ud83d\ude00\\x\"\n  second line)",
        R"(pass \\\"é😀\\\\x\\\"\\n\u003e second line)"}) {
    BOOST_TEST(passages.are_in("a " + dressed + " z"));
    BOOST_TEST(passages.erased_from("a " + dressed + " z") == "a [erased] z");
  }
  BOOST_TEST(!passages.are_in("pass \"é😀\\x\"\n  third line"));
  BOOST_TEST(must(Passages::whole("token")).erased_from("C:\\token") == "C:\\[erased]");
  BOOST_TEST(error_of(Passages::whole(" e \n")).code == "match_too_short");
}

BOOST_AUTO_TEST_CASE(only_what_a_version_added_is_erased) {
  const Passages passages =
      Passages::added("The goal\n## Tasks\n- [ ] Use abc123def456ghi\nyes\n", "The goal\n");
  BOOST_TEST(passages.erased_from("The goal\n## Tasks\n- [x] Use abc123def456ghi\n> yes\n"
                                  "My eyes saw (abc123def456ghi).") ==
             "The goal\n## Tasks\n- [x] [erased]\n> [erased]\nMy eyes saw ([erased]).");
}

BOOST_FIXTURE_TEST_CASE(a_check_command_goes_and_so_do_cached_results, Leak) {
  start();
  ctl({"config", "set", "check_commands", "lint --as hunter2hunter2"});
  ctl({"config", "set", "check_commands", "lint"});
  write_file(folder() / "results/one/output", "failed as hunter2hunter2\n");
  redact_text("hunter2hunter2");
  is_gone("hunter2hunter2");
}

BOOST_FIXTURE_TEST_CASE(an_event_goes_with_its_versions_prompts_transcripts_and_forks, Leak) {
  start();
  script("executor", {"echo 'hunter2 hunter2' >&2; work; review; echo I used hunter2hunter2."});
  const std::string other = file_card("Bystander", {"--body", "Nothing to hide"});
  const std::string number =
      file_card("Leak", {"--body", "The key is hunter2hunter2", "--stage", "prepare",
                         "--skip-plan-approval", "--skip-human-review"});
  wait_done(number);
  const std::string fork = json({"fork", number, "--at", seq_of("work.reported")})["id"].dump();
  const std::string file = card(number)["path"];
  write_file(file, content_of(file) + "\nA thought of my own.\n");
  write_file(folder() / "daemon/messages.log", "card 2: The key is hunter2hunter2\n");
  kill_daemon();  // So that tables have it too.
  ctl({"card", "edit", other, "--title", "Onlooker"});
  BOOST_TEST_REQUIRE(has(join(places_with(secret), " "), ".sst"));

  const std::string filed = seq_of("card.filed", 1);
  const Json done = json({"audit", "redact", filed, "-m", "hunter2hunter2 was pasted"});
  is_gone("hunter2");
  BOOST_TEST(done["cards"] == Json::parse("[2, 3]"));
  BOOST_TEST(done["seq"].dump() == seq_of("text.redacted"));
  BOOST_TEST(has(ctl({"log", "--type", "text.redacted"}), "[erased] was pasted"));
  for (const std::string& rewritten : {number, fork}) {
    BOOST_TEST(body_of(rewritten).starts_with("[erased]\n"));
    BOOST_TEST(has(body_of(rewritten), "## Plan\nAdd a module."));
  }
  BOOST_TEST(body_of(other) == "Nothing to hide");
  BOOST_TEST(has(body_of(number), "A thought of my own."));

  BOOST_TEST(json({"audit", "redact", filed, "-m", secret})["seq"] == done["seq"]);
  is_gone("hunter2");
}

BOOST_FIXTURE_TEST_CASE(a_match_reaches_every_card_and_keeps_the_rest, Leak) {
  start();
  const std::string key = "BEGIN \"hunter2\"\nhunter2 END";
  script("planner", {R"(printf '%s\n' '{"said": "BEGIN \"hunter2\"\nhunter2 END"}' >&2; plan)"});
  const std::string planned = file_card("Planned", {"--stage", "prepare"});
  wait_at(planned, "plan");
  const std::string quoting =
      file_card("Quoting", {"--body", "Before\n> BEGIN \"hunter2\"\n> hunter2 END\nAfter"});
  const std::string deleted = file_card("Deleted", {"--body", "Kept: " + key});
  ctl({"card", "delete", deleted, "--yes"});
  ctl({"note", key, "--card", planned});

  BOOST_TEST(redact_text(key)["cards"] == Json::parse("[1, 2, 3]"));
  is_gone("hunter2");
  BOOST_TEST(body_of(quoting) == "Before\n> [erased]\nAfter");
  ctl({"card", "restore", deleted});
  BOOST_TEST(body_of(deleted) == "Kept: [erased]");
  ctl({"approve", planned});
  wait_at(planned, "review");
}

BOOST_FIXTURE_TEST_CASE(a_busy_card_is_refused_and_a_lost_plan_is_made_again, Leak) {
  start();
  script("planner", {"echo Use hunter2hunter2; plan", "plan"});
  script("executor", {"hold", "work && review"});
  const std::string number = launch();
  await_hold();
  const std::size_t before = events().size();
  BOOST_TEST(redact_text(secret, 3)["error"]["code"] == "card_busy");
  const auto after = events();
  for (std::size_t i = before; i < after.size(); ++i) {
    const std::string type = after[i].at("type");
    BOOST_TEST(type.starts_with("run."), type << " is not the live run's own");
  }

  ctl({"stop", number});
  wait_at(number, "stopped");
  const Finished done =
      try_ctl({"audit", "redact", "--match-file", stage() / "match", "-m", "leak"});
  BOOST_TEST(has(done.err, "gridctl card move 1 prepare"));
  is_gone(secret);
  ctl({"card", "move", number, "prepare"});
  wait_done(number);
}

BOOST_FIXTURE_TEST_CASE(a_run_that_is_printing_it_is_busy_with_it, Leak) {
  start();
  script("planner", {"echo hunter2hunter2 >&2; hold"});
  launch();
  await_hold();
  BOOST_TEST_REQUIRE(eventually([&] { return !content_of(folder() / "runs/1/err").empty(); }));
  BOOST_TEST(redact_text(secret, 3)["error"]["code"] == "card_busy");
}

BOOST_FIXTURE_TEST_CASE(running_it_again_purges_what_a_crash_left, Leak) {
  start({{"max_agents", 0}});
  const std::string number = file_card("Leak", {"--body", "The key is hunter2hunter2"});
  ctl({"card", "edit", number, "--body", "No key"});
  const std::string filed = seq_of("card.filed");
  stop_daemon(*this);
  {  // As far as a redaction comes before it compacts.
    const auto log = must(store::Log::open(folder() / "log"));
    replay::Recorder recorder(*log, must(replay::recover(*log)));
    const Blob text = must(log->record(std::stoull(filed))).event.get<CardFiled>().text.file;
    replay::Batch batch{"cut short", rules::engine(), 0, {now(), 0, Redact{{.blobs = {text}}}}};
    batch.decision = must(rules::decide(recorder.world(), batch.command, batch.author));
    must(recorder.stage(batch));
    must(recorder.commit());
  }
  BOOST_TEST_REQUIRE(!places_with(secret).empty());
  ctl({"server", "start"});
  kill_daemon();  // It leaves an empty write-ahead log.
  ctl({"audit", "redact", filed, "-m", "again"});
  is_gone(secret);
}

BOOST_FIXTURE_TEST_CASE(what_cannot_be_erased_is_named, Leak) {
  start({{"max_agents", 0}});
  file_card("Use hunter2hunter2");
  const std::string places = redact_text(secret)["out_of_reach"].dump();
  BOOST_TEST(has(places, "of these events: " + seq_of("card.filed")));
  BOOST_TEST(has(places, "use-hunter2hunter2.md"));

  for (const std::string& seq : {seq_of("card.filed"), seq_of("project.registered")}) {
    BOOST_TEST(json({"audit", "redact", seq, "-m", "why"}, 2)["error"]["code"] == "no_text");
  }
  ctl({"audit", "redact", "999", "-m", "why"}, 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
