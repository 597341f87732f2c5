#pragma once
// The stored bytes of records, in their order. Private to store/.

#include <deque>
#include <future>

#include "store/database.hpp"

namespace grid::store {

struct Stored {
  std::string_view bytes;
  std::string_view hash;  // Their leaf hash.
};

/// Once it has come a long way, other threads read and hash ahead of it: that takes twice as long
/// as decoding and folding.
class Cursor {
 public:
  /// Over the records after `after`, up to `last`.
  Cursor(rocksdb::DB& db, Seq after, Seq last)
      : db_(db), start_(after), ordered_(after), last_(last) {}

  /// It lasts until the next call. Nothing at the end. A gap is an error.
  Result<std::optional<Stored>> next();

 private:
  /// Records that follow each other, each after its hash.
  struct Stretch {
    std::string buffer;
    std::vector<std::size_t> ends;
    Result<bool> is_whole = true;  // Otherwise none follows it.
  };

  static Result<bool> fill(Stretch& stretch, rocksdb::DB& db, Seq first, Seq last);
  void order_more();

  rocksdb::DB& db_;
  const Seq start_;
  Seq ordered_;  // The last record of the last stretch.
  const Seq last_;
  Stretch stretch_;
  std::size_t taken_ = 0;  // Of that.
  std::deque<std::future<Stretch>> ahead_;
};

}  // namespace grid::store
