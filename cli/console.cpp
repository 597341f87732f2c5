#include "cli/console.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "events/home.hpp"
#include "events/support/files.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

constexpr std::string_view erase_rest_of_line = "\x1B[K";
constexpr std::string_view erase_below = "\x1B[J";

[[noreturn]] void end_quietly() {
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
  ::_exit(128 + SIGPIPE);  // The signal was blocked.
}

/// Also when another program has left the descriptor non-blocking.
bool write_patiently(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = fd, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

Console::Console(int output_fd, int errors_fd)
    : output_(inspect(output_fd)), errors_(inspect(errors_fd)) {}

Console::Destination Console::inspect(int fd) {
  const bool is_terminal = ::isatty(fd) == 1;
  const bool wants_plain = !own_variable("NO_COLOR").empty() || own_variable("TERM") == "dumb";
  return {fd, is_terminal, Style{.colour = is_terminal && !wants_plain}};
}

void Console::print(std::string_view text) {
  if (text.empty()) return;
  clear_status();
  if (write_patiently(output_.fd, text)) return;
  if (errno == EPIPE) end_quietly();
  lost_output_ = system_failure("write the output").value();
}

void Console::print_error(std::string_view text) {
  if (text.empty()) return;
  clear_status();
  write_patiently(errors_.fd, text);
}

void Console::warn(const std::string& warning) {
  if (contains(warnings_, warning)) return;
  warnings_.push_back(warning);
  print_error(errors_.style.paint(Tone::attention, "warning:") + " " + printable(warning) + "\n");
}

std::size_t Console::columns(Channel channel) const {
  winsize size{};
  const bool known = ::ioctl(stream(channel).fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

std::size_t Console::rows(Channel channel) const {
  winsize size{};
  return ::ioctl(stream(channel).fd, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : 24;
}

void Console::show_screen(const std::vector<std::string_view>& lines) {
  constexpr std::string_view go_home_unwrapped = "\x1B[H\x1B[?7l";
  constexpr std::string_view erase_below_and_wrap = "\x1B[J\x1B[?7h";
  // No mode outlasts the one write, so the terminal is in order however the process ends.
  std::string screen(go_home_unwrapped);
  for (const std::string_view line : lines) screen.append(erase_rest_of_line).append(line) += '\n';
  print(screen.append(erase_below_and_wrap));
}

Layout Console::layout() const {
  return {style(), output_.is_terminal ? columns(Channel::output) : Layout::endless};
}

void Console::show_status(Channel channel, std::string_view text) {
  status_ = channel;
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string drawing = "\r";
  for (const std::string_view& line : lines) {
    drawing.append(line)
        .append(erase_rest_of_line)
        .append(&line == &lines.back() ? erase_below : "\n");
  }
  // The cursor rests on the first line, which so is found again however a resize wraps the rest.
  if (lines.size() > 1) drawing += "\x1B[" + std::to_string(lines.size() - 1) + "A\r";
  write_patiently(stream(channel).fd, drawing);
}

void Console::clear_status() {
  if (!status_) return;
  write_patiently(stream(*status_).fd,
                  std::string("\r").append(erase_rest_of_line).append(erase_below));
  status_.reset();
}

bool Console::can_ask() const {
  return output_.is_terminal && ::isatty(STDIN_FILENO) == 1;
}

std::optional<std::string> Console::ask(std::string_view prompt) {
  print(prompt);
  std::string line;
  while (!line.ends_with('\n')) {
    const auto typed = read_all(STDIN_FILENO, 1);
    if (!typed || typed->empty()) {
      print("\n");
      return std::nullopt;
    }
    line += *typed;
  }
  return std::string(trim(line));
}

void Console::end_if_unread() const {
  pollfd output{.fd = output_.fd};
  if (::poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0) end_quietly();
}

}  // namespace grid::cli
