#include "cli/lent_terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace grid::cli {
namespace {

constexpr int resize_interval_ms = 100;

/// The program is signalled only if it differs.
void copy_window_size(int controller) {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) ::ioctl(controller, TIOCSWINSZ, &size);
}

/// Nothing once that end is closed.
std::optional<std::string> read_some(const pollfd& end) {
  if ((end.revents & ~POLLOUT) == 0) return "";
  std::array<char, 4096> piece{};
  const ssize_t size = ::read(end.fd, piece.data(), piece.size());
  if (size > 0) return std::string(piece.data(), static_cast<std::size_t>(size));
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return "";
  return std::nullopt;
}

/// Until either side hangs up. It never waits to hand over keys, since the program may be waiting
/// for its output to be taken.
void relay_terminal(const Fd& controller) {
  std::string keys;
  while (true) {
    copy_window_size(controller.get());
    const auto wanted = static_cast<short>(keys.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 2> ends{{{.fd = controller.get(), .events = wanted},
                                {.fd = keys.empty() ? STDIN_FILENO : -1, .events = POLLIN}}};
    ::poll(ends.data(), ends.size(), resize_interval_ms);
    const auto shown = read_some(ends[0]);
    const auto typed = read_some(ends[1]);
    if (!shown || !typed || !write_all(STDOUT_FILENO, *shown)) return;
    keys += *typed;
    const ssize_t taken = keys.empty() ? 0 : ::write(controller.get(), keys.data(), keys.size());
    if (taken > 0) keys.erase(0, static_cast<std::size_t>(taken));
  }
}

}  // namespace

Result<std::unique_ptr<LentTerminal>> LentTerminal::open() {
  Fd controller(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
  if (!controller || ::grantpt(controller.get()) != 0 || ::unlockpt(controller.get()) != 0)
    return system_failure("open a terminal");
  const char* name = ::ptsname(controller.get());
  if (name == nullptr) return system_failure("open a terminal");
  Fd device = GRID_TRY(open_file(name, O_RDWR | O_NOCTTY));
  return std::make_unique<LentTerminal>(std::move(controller), std::move(device), name);
}

LentTerminal::LentTerminal(Fd controller, Fd device, fs::path path)
    : device_(std::move(device)), path_(std::move(path)) {
  ::tcgetattr(STDIN_FILENO, &users_modes_);
  ::tcsetattr(device_.get(), TCSANOW, &users_modes_);
  copy_window_size(controller.get());
  termios raw = users_modes_;
  ::cfmakeraw(&raw);
  ::tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
  relay_ = std::thread([controller = std::move(controller)] { relay_terminal(controller); });
}

LentTerminal::~LentTerminal() {
  device_ = Fd();
  relay_.join();
  // What is unread may be the terminal's answers to the program, and must not reach the shell.
  ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &users_modes_);
}

}  // namespace grid::cli
