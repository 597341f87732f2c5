#pragma once
// What programs must be able to write outside their folder. What is missing is made, since it
// could not be made from inside.

#include "effects/sandbox/sandbox.hpp"

namespace grid::sandbox {

/// Those that exist, and those of the package managers on the PATH in `variables`.
std::vector<fs::path> package_caches(const Environment& variables);

/// A browser that has opened the web board holds its token there. They need not exist.
std::vector<fs::path> browser_profiles(const Environment& variables);

/// The account's `writable`.
void add_chosen_places(Bounds& bounds, const AgentAccount& account, const Environment& variables);

/// Where the agent keeps its login and its conversations, and its own program.
void add_agents_places(Bounds& bounds, const AgentAccount& account, const Environment& variables);

}  // namespace grid::sandbox
