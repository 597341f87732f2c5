#pragma once

#include "rules/state/decision.hpp"

namespace grid::rules {

/// For a refinement whose exerciser has ended: files a subcard for each of the first few kinds of
/// user that it has named, or else for those that any product has. It does so only once.
void file_personas(Decision& decision, std::vector<std::string> users);

}  // namespace grid::rules
