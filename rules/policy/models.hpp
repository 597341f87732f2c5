#pragma once
// Which model and effort a run gets, and why. A mission's policy may raise both.

#include "rules/state/card.hpp"
#include "rules/state/world.hpp"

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

/// Sets the model, the effort and the reason for them.
void set_model(const Workspace& workspace, const Card& card, const Account& account,
               RunStarted& run);

/// What the executor gains if `repair` is about the same failure as the last one.
std::optional<CapabilityRaised> raise_capability(const Card& card, const FeedbackGiven& repair);

}  // namespace grid::rules
