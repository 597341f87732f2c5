#pragma once
// Reading records in their order. Private to store/.

#include "store/database.hpp"

namespace grid::store {

class Cursor {
 public:
  /// Before the record that follows `after`. Only the log's first is held to what came before it.
  Cursor(rocksdb::DB& db, Seq after);

  /// False at the end of the log. A gap or a break in the chain is an error.
  Result<bool> read(Record& record, Detail detail);
  /// The bytes of the record that was read last, until the next is.
  std::string_view stored() const { return at_->value().ToStringView(); }

 private:
  std::unique_ptr<rocksdb::Iterator> at_;
  Seq seq_;
  bool has_begun_ = false;
  std::string hash_;  // Of the record before, if that is known.
};

Failure broken_chain(Seq seq);

}  // namespace grid::store
