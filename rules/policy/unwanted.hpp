#pragma once
// Gaps for what nobody meant to commit or to delete. Only a person overrules one.

#include "events/support/error.hpp"
#include "rules/state/card.hpp"

namespace grid::rules {

bool is_unwanted(FindingKind kind);
/// Work with a secret or with conflict markers is neither approved nor published.
Result<> require_fit_to_leave(const Card& card);

/// What a person can do about such gaps. Empty if there is none.
std::string advice_on_unwanted(const Card& card, const std::vector<Finding>& gaps);

}  // namespace grid::rules
