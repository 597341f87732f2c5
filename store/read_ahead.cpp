#include "store/read_ahead.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "store/cursor.hpp"

namespace grid::store {
namespace {

constexpr std::size_t stretch_length = 2048;
constexpr unsigned most_readers = 8;

struct Stretch {
  std::vector<Record> records;  // Fewer than its length at a fault, or at the end of the log.
  Result<> outcome;
};

Result<> fill(std::vector<Record>& records, rocksdb::DB& db, Seq after) {
  // It starts one early, so that the link between two stretches is checked like any other.
  Cursor cursor(db, after - 1);
  Record before;
  Result<bool> has_read = cursor.read(before, Detail::for_folding);
  records.resize(stretch_length);
  std::size_t count = 0;
  while (has_read == true && count < stretch_length) {
    has_read = cursor.read(records[count], Detail::for_folding);
    if (has_read == true) ++count;
  }
  records.resize(count);
  GRID_TRY(has_read);
  return {};
}

/// Uses the memory of a spent one. With no thread to be had, it is read when it is asked for.
std::future<Stretch> start_reading(rocksdb::DB& db, Seq after, Stretch spent) {
  return std::async([&db, after, stretch = std::move(spent)]() mutable {
    stretch.outcome = fill(stretch.records, db, after);
    return std::move(stretch);
  });
}

}  // namespace

Result<> scan_reading_ahead(rocksdb::DB& db, Seq after, const Log::Visitor& visit) {
  static const unsigned readers = std::clamp(std::thread::hardware_concurrency(), 1U, most_readers);
  std::deque<std::future<Stretch>> ahead;
  Stretch stretch;
  do {
    for (; ahead.size() <= readers; after += stretch_length) {
      ahead.push_back(start_reading(db, after, std::exchange(stretch, {})));
    }
    stretch = ahead.front().get();
    ahead.pop_front();
    for (const Record& record : stretch.records) {
      if (!GRID_TRY(visit(record))) return {};
    }
  } while (stretch.records.size() == stretch_length);
  return stretch.outcome;
}

}  // namespace grid::store
