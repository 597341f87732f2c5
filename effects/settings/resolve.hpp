#pragma once
// From layers to settings.

#include <functional>

#include "effects/settings/reading.hpp"

namespace grid::settings {

/// What some defaults depend on.
struct Surroundings {
  std::string path;                  // Where agents are looked for.
  std::function<bool()> has_remote;  // Asked only if no layer sets the delivery.
};

/// The entries of `stronger` replace those of `layer`.
void overlay(Layer& layer, const Layer& stronger);

/// Those of the file, or else the two that need no setting up.
Words account_names(const Reading& workspace);
Result<> require_account(const Reading& workspace, const std::string& name);
Result<> require_runner(const Reading& workspace, const std::string& name);

/// Adds the defaults that depend on other keys or on the surroundings. Fails if the chosen account
/// does not exist: another must not pay in its place.
Result<> add_project_defaults(Layer& layer, const Reading& workspace,
                              const Surroundings& surroundings, Words& warnings);
/// Adds the table's default for every key that is still unset.
Layer with_defaults(Layer layer, const Reading& workspace);

Resolved resolve(const Layer& layer);

/// The layer, and then what the workspace's file holds for each project.
SettingList list_of(const Layer& layer, const Reading& workspace);

}  // namespace grid::settings
