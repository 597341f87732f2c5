#pragma once
// Which trees may be given what an earlier set-up made, or may pass on what their own makes.

#include "effects/context/effect_context.hpp"
#include "effects/steps/warm/walk.hpp"

namespace grid::warm {

/// A tree as it was checked out: never set up, and with no edit and no file of anyone's.
struct Target {
  fs::path folder;
  fs::path notes;
  fs::path home;  // That of its sandbox. Empty if it has none.
  std::string key;
  Paths copied_in;  // The user's private files and hooks.
};

/// Whether a set-up with this code may make something else for each card, such as a database.
bool is_for_one_card(std::string_view code);

/// Nothing if warm trees are off, or are not for this one.
Result<std::optional<Target>> target_at(const EffectContext& context, const fs::path& folder);

/// The key of the entry that the tree was given. Empty if it was set up by itself.
Result<std::string> key_given_to(const EffectContext& context, const fs::path& folder);
Result<> note_given(const Target& target);
/// Before a set-up runs there, which may change the sandbox's home too.
Result<> note_cold(const EffectContext& context, const fs::path& folder);

/// Nothing if no agent and none of the project's commands has had this home. Else the id of the
/// entry whose set-up was the last in it, if there is one.
std::optional<std::string> entry_in_home(const fs::path& home);

}  // namespace grid::warm
