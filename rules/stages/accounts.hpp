#pragma once
// Which account pays for a run: the card's own, or a fallback while that is at a usage limit.

#include <vector>

#include "rules/state/decision.hpp"

namespace grid::rules {

/// The account, and then those that stand in for it, each once. Empty if it is unknown.
std::vector<const Account*> with_fallbacks(const Workspace& workspace, const std::string& name);

struct Payer {
  const Account* account = nullptr;  // Null if the settings no longer have the card's.
  Time paused_until{};               // Set if all are at a limit. This one is free first.
};

/// For a run of the current card in that role.
Payer payer_for(Decision& decision, Role role);

/// A run has met a usage limit. False if nothing is paused, as nobody knows for how long.
bool pause_account(Decision& decision, const EndRun& ended, const RunStarted& run);

/// Ends the pauses that the current card waits for. False if there are none.
bool resume_accounts(Decision& decision);

}  // namespace grid::rules
