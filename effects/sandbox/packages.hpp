#pragma once
// The user's package managers: their settings, the certificates that they trust, and their caches.

#include "effects/sandbox/view.hpp"

namespace grid::sandbox {

void add_package_managers(View& view, const Bounds& bounds, const Environment& variables);

/// The user's .npmrc if it holds a login to the public registry, and otherwise nothing. That login
/// can publish, to a host that every run reaches, so it shows only where a person says so.
fs::path npm_login(const Environment& variables);
/// Writes what shows in its place.
Result<> copy_npm_settings(const Bounds& bounds, const Environment& variables);

/// Their settings alone, for a runner.
Result<std::vector<Mount>> package_settings(const Bounds& bounds, const Environment& variables);

}  // namespace grid::sandbox
