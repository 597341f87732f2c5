#pragma once
// What the two forges' REST interfaces are asked, for this folder's own use.

#include "effects/forge/forge.hpp"

namespace grid::forge {

/// Of that branch of the project itself, newest first, without their checks and reviews.
Result<std::vector<PullRequest>> requests_of(const Forge& forge, const std::string& branch);
Result<PullRequest> open_request(const Forge& forge, const Offer& offer);

}  // namespace grid::forge
