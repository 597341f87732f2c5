#pragma once
// Work on the files of an open log. All of it may be done while the log is being appended to.

#include "store/log.hpp"

namespace grid::store {

/// Every text that is stored, whether a record names it or not.
Result<std::vector<Blob>> stored_texts(const Log& log);

/// An erased text stays in the database's files until they are rewritten. This does that, and
/// returns once the old files are gone.
Result<> purge_erased_texts(const Log& log);

/// Reads every block of every table, the caches' too.
Result<> check_tables(const Log& log);

/// Makes `folder` a log with at least the records up to `last`. It shares no file with this one.
Result<> copy_log(const Log& log, Seq last, const fs::path& folder);

}  // namespace grid::store
