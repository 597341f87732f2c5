#pragma once
// Whether a project's tests can run at all, which no change to its code would mend.

#include "rules/proof/trial.hpp"

namespace grid::rules {

/// What they lack, as a clause. Empty if they ran, whether they passed or not.
std::string why_cannot_run(const TrialResult& result);

/// The base's whole suite, as every check asks for it.
Pending<Outcome> try_base(const std::string& command, const std::string& base,
                          const Trials& trials);

}  // namespace grid::rules
