#pragma once
// How a card's flags and the calling shell override its project's settings.

#include "events/support/error.hpp"
#include "rules/state/world.hpp"

namespace grid::rules {

/// The runner that every workspace has.
inline constexpr std::string_view this_machine = "local";

inline bool names_a_runner(const Settings& settings) {
  return !settings.runner.empty() && settings.runner != this_machine;
}

/// `options` with a command's flags applied. Choosing a difficulty clears earlier pins.
Result<CardOptions> change_options(const Workspace& workspace, CardOptions options,
                                   const CardChanges& changes);

/// The flags of a fork: its own, and otherwise its origin's. Waived gates are not handed on, and
/// neither is a masterplan. `head` is the origin's masterplan, or else itself.
CardChanges inherit(const Card& origin, const Card& head, CardChanges changes);

/// `newer` where it is set, and otherwise `older`.
ShellSettings overlay(ShellSettings older, const ShellSettings& newer);

Settings override_settings(Settings settings, const ShellSettings& shell,
                           const CardOptions& options);

/// The card's settings, with `options` in place of its present ones.
Settings settings_with(const Card& card, const CardOptions& options, const Settings& inherited);

/// Nobody knows who has saved a file, so past Inbox a file may not change these.
bool changes_guarded_keys(const Card& before, const Card& after);

}  // namespace grid::rules
