#pragma once
// What a new card's own words suggest. Where they give no evidence, there is no guess.

#include "events/schema/rpc.hpp"

namespace grid::rules {

/// The project, type, difficulty and start. `projects` are the names to choose from.
Suggestions guess(std::string_view title, std::string_view body,
                  const std::vector<std::string>& projects);

}  // namespace grid::rules
