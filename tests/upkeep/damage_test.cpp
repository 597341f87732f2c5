#include <fmt/core.h>
#include <rocksdb/db.h>

#include "store/keys.hpp"
#include "tests/upkeep/files.hpp"

namespace grid::test {
namespace {

constexpr std::size_t card_count = 12;

/// It does not compress, and so has blocks of a table to itself.
std::string body_for(std::size_t card) {
  std::string body;
  for (std::uint64_t noise = card + 1; body.size() < 3000;) {
    noise = noise * 6364136223846793005U + 1442695040888963407U;
    body += fmt::format("{:x}", noise >> 20U);
  }
  return body;
}

struct Victim : Workspace {
  fs::path log() const { return folder() / "log"; }

  std::vector<fs::path> files(const std::string& extension) const {
    std::vector<fs::path> found;
    for (const auto& [name, content] : files_under(log())) {
      if (name.extension() == extension && !content.empty()) found.push_back(log() / name);
    }
    BOOST_TEST_REQUIRE(!found.empty());
    return found;
  }

  static void change(const fs::path& file, const std::function<void(std::string&)>& edit) {
    std::string bytes = content_of(file);
    edit(bytes);
    write_file(file, bytes);
  }

  void put(const std::string& key, const std::function<void(std::string&)>& edit) const {
    rocksdb::DB* opened = nullptr;
    BOOST_TEST_REQUIRE(rocksdb::DB::Open({}, log() / "db", &opened).ok());
    const std::unique_ptr<rocksdb::DB> db(opened);
    std::string value;
    BOOST_TEST_REQUIRE(db->Get({}, key, &value).ok());
    edit(value);
    BOOST_TEST_REQUIRE(db->Put({}, key, value).ok());
    BOOST_TEST_REQUIRE(db->CompactRange({}, nullptr, nullptr).ok());  // The old value goes.
  }

  /// Forgets what `act` adds to the log, as a lost write-ahead log does.
  void lose(const std::function<void()>& act) const {
    kill_daemon();
    ctl({"server", "start"});
    act();
    kill_daemon();
    fs::remove(files(".log").back());
  }
};

/// A third of its cards are in each of two tables, and the last third in the write-ahead log.
struct Filled : Victim {
  Filled() {
    start({{"max_agents", 0}});
    for (std::size_t card = 1; card <= card_count; ++card) {
      file_card(fmt::format("Card {}", card), {"--body", body_for(card)});
      if (card == card_count) history = events();
      if (card % 4 == 0) kill_daemon();
    }
  }

  /// Returns what the repair said.
  Json is_noticed_and_repaired() {
    const auto damaged = files_under(log());
    const Finished listed = try_ctl({"card", "list", "--json"});
    if (listed.status == 5) {
      BOOST_TEST(has(listed.out, "doctor --repair"));
      const auto refused = files_under(log());
      for (const auto& [name, content] : damaged) {
        const bool has_data = name.extension() == ".sst" || name.extension() == ".log";
        if (!has_data || content.empty()) continue;
        BOOST_TEST((refused.contains(name) && refused.at(name) == content), name << " was changed");
      }
    } else {
      BOOST_TEST_REQUIRE(listed.status == 0);
      BOOST_TEST(Json::parse(listed.out).size() == card_count);
      ctl({"doctor"}, 5);
      stop_daemon(*this);
    }

    const auto before = files_under(log());
    Json repair = json({"doctor", "--repair"});
    BOOST_TEST_REQUIRE(repair["repaired"] == true);
    BOOST_TEST((files_under(repair["aside"].get<std::string>()) == before), "aside differs");

    const std::size_t kept = repair["kept"];
    const std::vector<Json> now = events();
    BOOST_TEST_REQUIRE(now.size() > kept);
    BOOST_TEST(now[kept]["type"] == "log.repaired");
    for (std::size_t at = 0; at < kept; ++at) BOOST_TEST(now[at] == history.at(at));
    if (!repair["lost_events"].is_null())
      BOOST_TEST(repair["lost_events"] == history.size() - kept);

    start();
    BOOST_TEST(card(file_card("After the repair"))["stage"] == "inbox");
    return repair;
  }

  std::size_t cards_kept() const { return json({"card", "list"}).size() - 1; }

  std::vector<Json> history;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(damage)

BOOST_FIXTURE_TEST_CASE(the_last_record_is_cut_short, Filled) {
  change(files(".log").back(), [](std::string& bytes) { bytes.resize(bytes.size() - 7); });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 11U);
  BOOST_TEST(has(card("11")["body"].get<std::string>(), body_for(11)));
}

BOOST_FIXTURE_TEST_CASE(a_bit_flips_in_the_last_record, Filled) {
  change(files(".log").back(), [](std::string& bytes) { bytes[bytes.size() - 20] ^= 1; });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 11U);
}

BOOST_FIXTURE_TEST_CASE(a_bit_flips_in_the_middle, Filled) {
  change(files(".log").back(), [](std::string& bytes) { bytes[bytes.size() * 5 / 8] ^= 1; });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 10U);
}

BOOST_FIXTURE_TEST_CASE(a_sector_is_zeroed, Filled) {
  change(files(".log").back(),
         [](std::string& bytes) { bytes.replace(bytes.size() * 3 / 8, 512, 512, '\0'); });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 9U);
}

BOOST_FIXTURE_TEST_CASE(the_write_ahead_log_is_cut_in_half, Filled) {
  change(files(".log").back(), [](std::string& bytes) { bytes.resize(bytes.size() / 2 + 100); });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 10U);
}

BOOST_FIXTURE_TEST_CASE(the_write_ahead_log_is_deleted, Filled) {
  fs::remove(files(".log").back());
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 8U);
}

BOOST_FIXTURE_TEST_CASE(a_byte_flips_among_the_texts_of_a_table, Filled) {
  change(files(".sst").back(), [](std::string& bytes) { bytes[100] ^= 1; });
  const Json repair = is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == card_count);
  BOOST_TEST((repair["lost_texts"] == 1 || repair["lost_texts"] == 2));

  // The card files that were set aside still have what the log has lost.
  const fs::path cards = fs::path(repair["aside"].get<std::string>()).parent_path() / "cards";
  std::string views;
  for (const auto& [name, content] : files_under(cards)) views += content;
  for (std::size_t card = 5; card <= 8; ++card) BOOST_TEST(has(views, body_for(card)));
}

BOOST_FIXTURE_TEST_CASE(a_byte_flips_among_the_events_of_a_table, Filled) {
  change(files(".sst").back(), [](std::string& bytes) { bytes.at(bytes.rfind("Card ")) ^= 1; });
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() >= 4U);
  BOOST_TEST(cards_kept() < 8U);
}

BOOST_FIXTURE_TEST_CASE(a_table_is_missing, Filled) {
  fs::remove(files(".sst").back());
  is_noticed_and_repaired();
  BOOST_TEST(cards_kept() == 4U);
}

BOOST_FIXTURE_TEST_CASE(the_whole_database_is_missing, Filled) {
  fs::remove_all(log() / "db");
  BOOST_TEST(is_noticed_and_repaired()["kept"] == 0);
}

BOOST_FIXTURE_TEST_CASE(the_manifest_is_garbage, Filled) {
  write_file(log() / "db" / trim(content_of(log() / "db/CURRENT")), std::string(300, 'x'));
  BOOST_TEST(is_noticed_and_repaired()["lost_events"] == 0);
}

BOOST_FIXTURE_TEST_CASE(the_head_file_is_missing, Filled) {
  fs::remove(log() / "head");
  BOOST_TEST(is_noticed_and_repaired()["lost_events"].is_null());
  BOOST_TEST(cards_kept() == card_count);
}

BOOST_FIXTURE_TEST_CASE(an_event_is_changed_under_a_good_checksum, Filled) {
  const Seq seq = history.at(history.size() - 3)["seq"];
  put(store::keys::record(seq), [](std::string& bytes) { bytes.at(bytes.find("Card")) = 'W'; });
  BOOST_TEST(is_noticed_and_repaired()["kept"] == seq - 1);
}

BOOST_FIXTURE_TEST_CASE(a_whole_log_is_not_touched, Filled) {
  const auto before = files_under(folder());
  BOOST_TEST(json({"doctor", "--repair"})["repaired"] == false);
  BOOST_TEST((files_under(folder()) == before));
}

BOOST_FIXTURE_TEST_CASE(a_newer_format_is_refused_unchanged, Filled) {
  log_is_damaged = true;
  const auto is_refused = [&] {
    const auto before = files_under(log());
    BOOST_TEST(json({"card", "list"}, 1)["error"]["code"] == "newer_format");
    BOOST_TEST(json({"doctor", "--repair"}, 1)["error"]["code"] == "newer_format");
    BOOST_TEST((files_under(log()) == before));
  };
  put(store::keys::format, [](std::string& version) { version = "2"; });
  is_refused();
  change(log() / "head", [](std::string& head) { head.replace(0, 10, "grid-log 2"); });
  is_refused();

  fs::remove(log() / "head");  // It is damaged as well now.
  BOOST_TEST(json({"doctor", "--repair"}, 1)["error"]["code"] == "newer_format");
}

BOOST_FIXTURE_TEST_CASE(a_new_card_leaves_the_work_of_a_lost_one_alone, Victim) {
  start();
  script("executor", {"echo precious >first.txt; git add .; git commit -qm First; "
                      "echo unsaved >draft.txt; echo $$ >$T/pid; hold"});
  Json lost;
  lose([&] {
    const std::string number = launch();
    await_hold();
    lost = card(number);
  });
  const std::string branch = lost["branch"];
  const std::string tip = git({"rev-parse", branch});
  const fs::path aside =
      fs::path(json({"doctor", "--repair"})["aside"].get<std::string>()).parent_path();
  BOOST_TEST(!is_alive(std::stoi(content_of(stage() / "pid"))));

  script("executor", {"work && review"});
  BOOST_TEST(run()["id"] == lost["id"]);
  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(!contains(landed(), "first.txt"));
  BOOST_TEST(!contains(landed(), "draft.txt"));
  BOOST_TEST(git({"rev-parse", branch}) == tip);
  BOOST_TEST(content_of(folder() / "worktrees/1.aside-1/draft.txt") == "unsaved\n");
  BOOST_TEST(has(content_of(aside / "runs/2/input"), "implement search"));
  BOOST_TEST(is_there(aside / "cards/shop" / fs::path(lost["path"].get<std::string>()).filename()));
}

BOOST_FIXTURE_TEST_CASE(a_card_whose_stop_was_lost_does_not_go_on, Victim) {
  start();
  script("executor", {"work; hold", "review"});
  const std::string number = launch();
  await_hold();
  lose([&] {
    ctl({"stop", number});
    wait_at(number, "stopped");
  });
  ctl({"doctor", "--repair"});
  wait_at(number, "stopped");
  BOOST_TEST(calls("executor").size() == 1U);

  ctl({"retry", number});
  wait_done(number);
  BOOST_TEST(contains(landed(), "card1.py"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
