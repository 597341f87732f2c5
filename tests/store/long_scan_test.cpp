// A scan for folding reads 4,096 records by itself, and the rest ahead in stretches of 2,048.

#include <fmt/core.h>
#include <rocksdb/db.h>

#include "store/keys.hpp"
#include "store/log.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

constexpr std::array<Seq, 4> beside_a_boundary{4096, 4097, 6144, 6145};

struct LongLog {
  static std::string title_of(Seq seq) { return fmt::format("title {}", seq); }

  void grow_to(Seq size) {
    std::vector<Record> records;
    while (last < size) {
      ++last;
      records.push_back({.seq = last, .event = CardRetitled{title_of(last)}});
    }
    must(log->append(records, {}));
  }

  /// Notes in `reached` how far it came. Each record must be the next one.
  Result<> scan(Seq after = 0, const store::Log::Visitor& visit = {}) {
    reached = after;
    const auto take = [&](const Record& record) -> Result<bool> {
      const bool is_next =
          record.seq == ++reached &&
          record.event.get<CardRetitled>().title.ends_with(std::to_string(reached));
      if (!is_next) BOOST_FAIL("event " << record.seq << " came in place of " << reached);
      return visit ? visit(record) : true;
    };
    return log->scan(after, take, store::Detail::for_folding);
  }

  /// What a scan says while that record is spoilt behind the log's back.
  std::string damage_from(Seq seq, const std::function<void(rocksdb::DB&, std::string)>& spoil) {
    const auto db = must(log->database(store::Log::Use::write));
    std::string bytes;
    BOOST_TEST_REQUIRE(db->Get({}, store::keys::record(seq), &bytes).ok());
    spoil(*db, bytes);
    const Error error = error_of(scan());
    BOOST_TEST(error.kind == ErrorKind::damaged);
    db->Put({}, store::keys::record(seq), bytes);
    return error.message;
  }

  Scratch scratch;
  std::unique_ptr<store::Log> log = must(store::Log::open(scratch.path()));
  Seq last = 0;
  Seq reached = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(a_long_scan, LongLog)

BOOST_AUTO_TEST_CASE(gives_each_record_once_and_in_order_wherever_the_log_ends) {
  // The last is so long that the memory of a stretch is used again, even with eight readers.
  for (const Seq size : {4095, 4096, 4097, 6143, 6144, 6145, 8192, 24'000}) {
    grow_to(size);
    must(scan());
    BOOST_TEST(reached == size);
  }
  must(scan(/*after=*/1000));
  BOOST_TEST(reached == 24'000U);
}

BOOST_AUTO_TEST_CASE(ends_when_its_visitor_stops_or_fails) {
  grow_to(10'000);
  for (const Seq end : beside_a_boundary) {
    must(scan(0, [&](const Record& record) { return record.seq != end; }));
    BOOST_TEST(reached == end);
  }
  const auto fail = [](const Record& record) -> Result<bool> {
    if (record.seq == 5000) return failed("gave_up", "it gave up");
    return true;
  };
  BOOST_TEST(error_of(scan(0, fail)).code == "gave_up");
  BOOST_TEST(reached == 5000U);
}

BOOST_AUTO_TEST_CASE(finds_a_changed_record_by_the_one_after_it) {
  grow_to(10'000);
  for (const Seq seq : beside_a_boundary) {
    const std::string said = damage_from(seq, [&](rocksdb::DB& db, std::string bytes) {
      db.Put({}, store::keys::record(seq), bytes.replace(bytes.find(title_of(seq)), 5, "other"));
    });
    BOOST_TEST(has(said, fmt::format("event {} or {} has been changed", seq, seq + 1)));
    BOOST_TEST(reached == seq);
  }
}

BOOST_AUTO_TEST_CASE(finds_a_missing_record_after_all_those_before_it) {
  grow_to(10'000);
  for (const Seq seq : beside_a_boundary) {
    const std::string said = damage_from(seq, [&](rocksdb::DB& db, const std::string& /*bytes*/) {
      db.Delete({}, store::keys::record(seq));
    });
    BOOST_TEST(has(said, fmt::format("event {} is missing", seq)));
    BOOST_TEST(reached == seq - 1);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
