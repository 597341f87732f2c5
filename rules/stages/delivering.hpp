#pragma once
// The steps of a delivery: land or push, follow the pull request, the deliverer, the deployment.

#include "rules/stages/due.hpp"

namespace grid::rules {

/// For a card whose work has been approved: its next step towards being delivered, if there is one.
Due deliver(Decision& decision);

/// Whether the tests must pass on `merge` before it lands.
bool is_merge_to_be_tested(const Card& card, const std::string& merge);

}  // namespace grid::rules
