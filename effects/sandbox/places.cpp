#include "effects/sandbox/places.hpp"

#include "effects/agents/login/cli.hpp"

namespace grid::sandbox {

fs::path path_of(const Place& place, const Environment& variables) {
  const fs::path folder = named_or_usual(variables, place.variable, place.usual);
  return *place.below == '\0' ? folder : folder / place.below;
}

fs::path expand_home(const std::string& path, const Environment& variables) {
  return path.starts_with("~/") ? value_of(variables, "HOME") + path.substr(1) : path;
}

}  // namespace grid::sandbox
