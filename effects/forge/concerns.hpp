#pragma once
// What a pull request calls for.

#include "effects/forge/forge.hpp"

namespace grid::forge {

struct Raised {
  Concern concern;  // Without its text.
  std::string text;
};

struct Examination {
  PullRequest request;  // With who is passed over, and with the checks that fail on the base.
  std::vector<Raised> raised;
};

struct Background {
  std::vector<std::string> heard;  // The keys of the remarks that have been dealt with.
  std::string base_tip;
  std::string fork_point;
  bool lags = false;  // The forge does not show the latest push yet, so its checks are old.
};

Result<Examination> examine(const Forge& forge, const Sight& sight, const Background& background);

}  // namespace grid::forge
