#include "events/home.hpp"

#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>

namespace grid {

std::string own_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::uint32_t protocol() {
  return static_cast<std::uint32_t>(std::stoul(GRID_PROTOCOL, nullptr, 16));
}

std::string_view grid_version() {
  return GRID_VERSION;
}

Result<Home> Home::from_environment() {
  fs::path root = own_variable("GRID_HOME");
  if (root.empty() && own_variable("HOME").empty()) {
    return bad_input("no_home", "neither GRID_HOME nor HOME is set",
                     "set GRID_HOME to the folder that Grid should keep its workspaces in");
  }
  if (root.empty()) root = fs::path(own_variable("HOME")) / ".grid";

  std::string workspace = own_variable("GRID_WORKSPACE");
  if (workspace.empty()) workspace = "default";
  if (workspace.starts_with('.') || workspace.find('/') != std::string::npos) {
    return bad_input("bad_workspace", "GRID_WORKSPACE must be a plain name, not " + workspace,
                     "use GRID_HOME to choose the folder");
  }
  std::error_code error;
  const fs::path absolute = fs::absolute(root, error);
  const fs::path resolved = fs::weakly_canonical(absolute, error);
  return Home{error ? absolute : resolved, workspace};
}

Time now() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (::getentropy(bytes.data(), count) != 0) std::abort();
  return bytes;
}

}  // namespace grid
