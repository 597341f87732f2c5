#pragma once
// An agent's conversation, opened for a person. It is confined as the agent's runs were, since the
// agent has written both the worktree and the session. The context is that of the operation.

#include "effects/context/effect_context.hpp"

namespace grid {

/// Starts it on a pseudo-terminal, of which the variables in `shell` tell.
Result<> open_conversation(const EffectContext& context, const fs::path& terminal,
                           const Environment& shell);

/// Blocks until it has ended, keeps its login in step meanwhile, and tidies up. Any daemon can.
Result<> attend_conversation(const EffectContext& context);

}  // namespace grid
