#pragma once
// Which model a run gets, and why.

#include "events/schema/settings.hpp"

namespace grid::rules {

struct ModelChoice {
  std::string model;  // In the account's own terms. Empty leaves the agent on its default.
  Effort effort = Effort::medium;
  std::string reason;
};

/// Unless a pin says otherwise.
Effort effort_for(Difficulty difficulty);

/// With `stronger`, a model from the table is the one above it. A pin stays.
ModelChoice choose_model(const Settings& settings, const Account& account, Difficulty difficulty,
                         const std::vector<Pin>& pins, Stage stage, bool stronger = false);

}  // namespace grid::rules
