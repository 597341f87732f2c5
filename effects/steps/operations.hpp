#pragma once
// Operations: what a request has Grid do outside, beside any run or step.

#include "effects/context/effect_context.hpp"

namespace grid {

/// Proposes EndOperation. Blocks.
Proposal perform_operation(const WorkspaceContext& workspace, const rules::World& world,
                           const rules::Operation& operation, const TakeGitLease& take_lease);

/// The proposal for an operation that has ended so.
Proposal outcome_of(const rules::Operation& operation, Result<EndOperation> done);

}  // namespace grid
