#pragma once
// A long scan on all cores. Reading, hashing and decoding a record take far longer than folding it.

#include "store/log.hpp"

namespace grid::store {

/// As `Log::scan` for folding, with a visitor that stays on the calling thread. `after` is not 0.
Result<> scan_reading_ahead(rocksdb::DB& db, Seq after, const Log::Visitor& visit);

}  // namespace grid::store
