#pragma once

#include <map>

#include "rules/state/world.hpp"

namespace grid::test {

/// Nothing lands without evidence for that commit, or a recorded excuse. Asks the rules nothing.
class Proofs {
 public:
  /// `card` is as it was just before the record.
  void take(const rules::Card& card, const Record& record);

 private:
  struct Case {
    bool has_evidence = false;  // From a check that Grid ran.
    std::vector<GapName> gaps;  // That it found.
    std::vector<GapName> accepted;
    bool is_passed = false;  // By the verifier, or by a person in its place.
    bool is_approved_by_a_person = false;
  };

  struct Cases {
    CardId masterplan = 0;
    std::map<std::string, Case> by_commit;
    std::string last_checked;
    std::vector<GapName> excuses;  // That its executor has given.
    bool has_just_checked = false;
  };

  void take_check(const rules::Card& card, const Verification& found);
  bool is_accepted_in_a_subcard(const rules::Card& card, const GapName& gap);
  static void expect_fit_to_land(const rules::Card& card, const Case& known);

  std::map<CardId, Cases> cards_;
};

}  // namespace grid::test
