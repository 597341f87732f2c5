#include "store/log.hpp"

#include <rocksdb/db.h>

#include "store/keys.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

struct Shelf {
  Result<> add(const std::string& title, const Blobs& blobs = {}) {
    const Seq seq = last + 1;
    std::vector<Record> records{{.seq = seq,
                                 .card = seq % 2,
                                 .batch_first = seq,
                                 .command_id = title,
                                 .event = CardRetitled{title}}};
    GRID_TRY(log->append(records, blobs.entries()));
    last = seq;
    return {};
  }

  void fill_and_close(int count) {
    for (int number = 1; number <= count; ++number) must(add("title " + std::to_string(number)));
    log.reset();
  }

  Result<std::vector<std::string>> titles() {
    if (!log) log = GRID_TRY(store::Log::open(scratch.path()));
    std::vector<std::string> found;
    GRID_TRY(log->scan(0, [&](const Record& record) {
      found.push_back(record.event.get<CardRetitled>().title);
      return true;
    }));
    return found;
  }

  fs::path write_ahead_log() const {
    for (const auto& entry : fs::directory_iterator(scratch / "db")) {
      if (entry.path().extension() == ".log") return entry.path();
    }
    return {};
  }

  /// Goes behind the log's back.
  void tamper(const std::function<void(rocksdb::DB&)>& change) {
    log.reset();
    rocksdb::DB* db = nullptr;
    BOOST_TEST_REQUIRE(rocksdb::DB::Open({}, scratch / "db", &db).ok());
    change(*std::unique_ptr<rocksdb::DB>(db));
  }

  Scratch scratch;
  std::unique_ptr<store::Log> log = must(store::Log::open(scratch.path()));
  Seq last = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(the_log, Shelf)

BOOST_AUTO_TEST_CASE(an_append_outlasts_the_process) {
  const std::string id = log->workspace_id();
  must(add("one"));
  BOOST_TEST(fs::file_size(write_ahead_log()) > 0U);
  log.reset();

  BOOST_TEST(must(titles()) == std::vector<std::string>{"one"});
  BOOST_TEST(log->workspace_id() == id);
}

BOOST_AUTO_TEST_CASE(no_damage_to_the_write_ahead_log_gives_a_shorter_log) {
  fill_and_close(200);
  const fs::path path = write_ahead_log();
  const std::string whole = content_of(path);
  const auto overwritten = [&](std::size_t at, const std::string& bytes) {
    return std::string(whole).replace(at, bytes.size(), bytes);
  };
  const std::size_t half = whole.size() / 2;
  for (const std::string& broken :
       {whole.substr(0, whole.size() - 5), whole.substr(0, half), std::string(),
        overwritten(half, "flip"), overwritten(whole.size() - 9, "flip"),
        overwritten(half, std::string(512, '\0')),
        overwritten(whole.size() - 2000, std::string(2000, '\0'))}) {
    write_file(path, broken);
    BOOST_TEST(error_of(titles()).kind == ErrorKind::damaged);
    BOOST_TEST((content_of(path) == broken), "a damaged log is left as it is");
  }
  fs::remove(path);
  BOOST_TEST(has(error_of(titles()).message, "200 were acknowledged"));

  write_file(path, whole);
  BOOST_TEST(must(titles()).size() == 200U);
}

BOOST_AUTO_TEST_CASE(a_torn_write_that_was_never_acknowledged_is_dropped) {
  must(add("one"));
  const std::string head = content_of(scratch / "head");
  fill_and_close(1);
  write_file(scratch / "head", head);
  fs::resize_file(write_ahead_log(), fs::file_size(write_ahead_log()) - 5);

  BOOST_TEST(must(titles()).size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_head_file_may_lag_but_not_be_missing_or_garbled) {
  const std::string empty_head = content_of(scratch / "head");
  fill_and_close(3);
  write_file(scratch / "head", "garbage");
  BOOST_TEST(error_of(titles()).kind == ErrorKind::damaged);
  fs::remove(scratch / "head");
  BOOST_TEST(error_of(titles()).kind == ErrorKind::damaged);

  write_file(scratch / "head", empty_head);
  BOOST_TEST(must(titles()).size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_missing_database_is_not_made_again) {
  fill_and_close(1);
  fs::remove_all(scratch / "db");
  BOOST_TEST(error_of(titles()).kind == ErrorKind::damaged);
}

BOOST_AUTO_TEST_CASE(a_changed_or_removed_record_breaks_the_chain) {
  fill_and_close(3);
  tamper([](rocksdb::DB& db) {
    std::string bytes;
    db.Get({}, store::keys::record(2), &bytes);
    db.Put({}, store::keys::record(2), bytes.replace(bytes.rfind("title 2"), 5, "other"));
  });
  BOOST_TEST(has(error_of(titles()).message, "event 2 or 3 has been changed"));

  tamper([](rocksdb::DB& db) { db.Delete({}, store::keys::record(2)); });
  BOOST_TEST(has(error_of(titles()).message, "event 2 is missing"));
}

BOOST_AUTO_TEST_CASE(a_newer_format_is_refused) {
  fill_and_close(1);
  tamper([](rocksdb::DB& db) { db.Put({}, store::keys::format, "2"); });
  BOOST_TEST(error_of(titles()).code == "newer_format");
  write_file(scratch / "head", "grid-log 2\nwhatever comes then\n");
  BOOST_TEST(error_of(titles()).code == "newer_format");
}

BOOST_AUTO_TEST_CASE(indexes_are_only_a_cache) {
  fill_and_close(5);
  tamper([](rocksdb::DB& db) {
    db.DeleteRange({}, db.DefaultColumnFamily(), store::keys::indexes, store::keys::after_indexes);
  });
  must(titles());

  std::vector<Seq> seqs;
  must(log->scan_card(1, 1, [&](const Record& record) {
    seqs.push_back(record.seq);
    return true;
  }));
  BOOST_TEST((seqs == std::vector<Seq>{3, 5}));
  BOOST_TEST(must(log->find_command("title 4")).value().seq == 4U);
}

BOOST_AUTO_TEST_CASE(a_text_is_salted_and_can_be_erased_without_breaking_the_log) {
  Blobs blobs;
  const Blob erased = blobs.add("secret");
  const Blob changed = blobs.add("secret");
  BOOST_TEST((erased.id != changed.id));
  must(add("one", blobs));
  BOOST_TEST(must(log->text(erased)).value() == "secret");

  tamper([&](rocksdb::DB& db) {
    db.Delete({}, store::keys::blob(erased.id));
    db.Put({}, store::keys::blob(changed.id), "something else entirely");
  });

  BOOST_TEST(must(titles()).size() == 1U);
  BOOST_TEST(!must(log->text(erased)));
  BOOST_TEST(error_of(log->text(changed)).kind == ErrorKind::damaged);
}

BOOST_AUTO_TEST_CASE(an_unused_log_rests_and_wakes_when_it_is_needed) {
  int wakings = 0;
  log->on_waking([&] { ++wakings; });
  must(add("one"));
  BOOST_TEST(!log->rest());
  BOOST_TEST(log->rest());

  must(add("two"));

  BOOST_TEST(wakings == 1);
  BOOST_TEST(must(titles()).size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
