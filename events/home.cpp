#include "events/home.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>

namespace grid {
namespace {

constexpr const char* socket_name = "socket";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// An address holds 107 bytes, so it names the socket through the descriptor of its folder.
sockaddr_un address_in(const Fd& folder) {
  const std::string path = "/proc/self/fd/" + std::to_string(folder.get()) + "/" + socket_name;
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

Fd new_socket() {
  return Fd(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

}  // namespace

std::string_view grid_version() {
  return GRID_VERSION;
}

Result<Home> Home::from_environment() {
  fs::path root = variable("GRID_HOME");
  if (root.empty() && variable("HOME").empty()) {
    return bad_input("no_home", "neither GRID_HOME nor HOME is set",
                     "set GRID_HOME to the folder that Grid should keep its workspaces in");
  }
  if (root.empty()) root = fs::path(variable("HOME")) / ".grid";

  std::string workspace = variable("GRID_WORKSPACE");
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

Result<Fd> connect_to_daemon(const Home& home) {
  const Fd folder = GRID_TRY(open_file(home.daemon(), O_PATH | O_DIRECTORY));
  const sockaddr_un address = address_in(folder);
  Fd socket = new_socket();
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return system_failure("reach the daemon");
  }
  return socket;
}

Result<Fd> listen_as_daemon(const Home& home) {
  const Fd folder = GRID_TRY(open_file(home.daemon(), O_RDONLY | O_DIRECTORY));
  ::unlinkat(folder.get(), socket_name, 0);
  const sockaddr_un address = address_in(folder);
  Fd socket = new_socket();
  if (::fchmod(folder.get(), 0700) != 0 ||
      ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    return system_failure("listen in " + home.daemon().string());
  }
  return socket;
}

fs::path program_folder() {
  static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  return folder;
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
