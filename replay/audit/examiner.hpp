#pragma once

#include "replay/audit/lines.hpp"
#include "replay/audit/seal.hpp"
#include "replay/audit/texts.hpp"

namespace grid::replay::audit {

/// Follows the lines of a JSON Lines export. Nothing in them is vouched for until `finish`.
class Examiner {
 public:
  /// With `kept`, it also finds out whether the export extends that seal.
  explicit Examiner(std::optional<Seal> kept = {});

  /// The line's event, or nothing for the seal.
  Result<std::optional<EventLine>> take(std::string_view line);
  Result<Verified> finish();

  const std::string& origin() const { return origin_; }
  /// The error for the line after the last that was taken.
  Failure overlong_line() const;

 private:
  Failure broken_line(std::string_view line) const;
  Failure at_line(std::string_view what) const;
  Result<> take_attributes(std::string_view line);
  Result<> take_whole(const EventLine& event, store::Hash leaf);
  Result<> take_proven(const EventLine& event, const store::Hash& leaf);
  Result<> take_seal(const Framing& framing);
  Result<> hold_to_kept_seal() const;

  std::optional<Seal> kept_;
  std::optional<store::Hash> root_when_kept_;

  std::uint64_t line_number_ = 0;
  std::string chain_;
  std::string origin_;
  store::Head last_event_;
  store::Tree tree_;  // Of a full export.
  TextCount texts_;
  TextCount erased_;
  Verified found_;  // In a partial export, `size` and `root` are what its proofs come to.
  std::optional<Verifier> signer_;  // Once the seal has been read.
};

/// The error for a file that is not the export that was signed.
Failure export_damage(const std::string& what);

}  // namespace grid::replay::audit
