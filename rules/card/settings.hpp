#pragma once
// How a card's flags and the calling shell override its project's settings.

#include "events/error.hpp"
#include "rules/world.hpp"

namespace grid::rules {

/// `options` with a command's flags applied. Choosing a difficulty clears earlier pins.
Result<CardOptions> change_options(const Workspace& workspace, CardOptions options,
                                   const CardChanges& changes);

/// The flags of a fork: its own, and otherwise its origin's. Waived gates are not handed on.
CardChanges inherit(const Card& origin, CardChanges changes);

/// `newer` where it is set, and otherwise `older`.
ShellSettings overlay(ShellSettings older, const ShellSettings& newer);

Settings override_settings(Settings settings, const ShellSettings& shell,
                           const CardOptions& options);

}  // namespace grid::rules
