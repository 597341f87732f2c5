#pragma once
// A card's configuration: its stages, and its own copy of the settings.

#include "rules/state/decision.hpp"

namespace grid::rules {

/// Copies the card's settings from its project's, as they are now.
Result<> configure(Decision& decision, const ShellSettings& shell);

/// Its project's, as its masterplan overrides them. Nothing if they have never been read.
std::optional<Settings> inherited_settings(Decision& decision);

/// Has a card that is under way work for another branch from now on.
void change_base(Decision& decision, const std::string& target);
/// Has an active card take the stages of the type that it has now.
Result<> apply_type(Decision& decision);

}  // namespace grid::rules
