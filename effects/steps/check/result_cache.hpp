#pragma once
// What commands came to, by tree, command and set-up. It is a cache: what is lost is run again.

#include <stop_token>

#include "events/schema/results.hpp"
#include "events/support/files.hpp"
#include "rules/proof/pace.hpp"

namespace grid {

/// Nothing if the file is missing or damaged.
std::optional<TrialResult> read_result(const fs::path& file);
Result<> write_result(const fs::path& file, const TrialResult& result, Durability durability);

class ResultCache {
 public:
  explicit ResultCache(fs::path folder) : folder_(std::move(folder)) {}

  std::optional<TrialResult> find(const std::string& key) const;
  /// Makes room by dropping those that were used longest ago.
  void keep(const std::string& key, const TrialResult& result) const;
  /// A suite's pace is kept like a result, under a key of its own.
  std::optional<rules::Pace> pace(const std::string& key) const;
  void learn_pace(const std::string& key, const rules::Pace& latest) const;
  /// Waits until no other card is working out that result. They wait for as long as this is held.
  Result<Fd> claim(const std::string& key, const std::stop_token& stop) const;

 private:
  fs::path folder_;
};

}  // namespace grid
