#pragma once
// Watching a set-up, to keep what it makes for later trees.

#include "effects/steps/warm/inputs.hpp"
#include "effects/steps/warm/moving.hpp"
#include "effects/steps/warm/target.hpp"

namespace grid::warm {

/// Not for a banned key, nor if the sandbox's home would hold more than the set-up puts there.
bool can_record(const EffectContext& context, const Target& target);

class Recording {
 public:
  /// Before anything is made for the set-up.
  Recording(const EffectContext& context, Target target);

  /// Just before its job starts.
  void watch();
  /// As soon as that has ended, since git reads the tree too.
  void end_watch();
  /// After it has passed. A failure says why nothing is kept, and is no fault.
  Result<> keep(const std::stop_token& stop);

 private:
  std::string id_in_store() const;
  std::string digest_of_copied_in() const;
  Result<> require_only_additions() const;
  Result<Paths> find_products() const;
  std::vector<Part> parts_with(const Paths& products) const;

  const EffectContext& context_;
  Target target_;
  Result<Listing> before_;
  std::string copied_in_;
  std::string replaced_;  // The id of the entry that did not fit, if there was one.
  std::optional<InputWatch> watch_;
};

}  // namespace grid::warm
