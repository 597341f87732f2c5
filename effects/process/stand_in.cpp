// The stand-in sends how it was started. It then gets either a program, and replies with that one's
// status, or the status to end with.

#include "effects/process/stand_in.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "effects/platform/processes.hpp"
#include "effects/platform/sockets.hpp"
#include "effects/process/child.hpp"
#include "effects/process/environment.hpp"
#include "effects/process/handover.hpp"
#include "events/support/catching.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr int cannot_run = 126;

// A message is any number of full packets, and then one that is not. Each starts with a byte of
// padding, since an empty packet would look like the end of the connection.
constexpr std::size_t packet_bytes = 16384;

Result<> send_message(const Fd& socket, std::string_view text) {
  while (true) {
    const std::string packet = " " + std::string(text.substr(0, packet_bytes - 1));
    if (::send(socket.get(), packet.data(), packet.size(), MSG_NOSIGNAL) < 0)
      return system_failure("send to a stand-in");
    if (packet.size() < packet_bytes) return {};
    text.remove_prefix(packet_bytes - 1);
  }
}

std::optional<std::string> receive_message(const Fd& socket) {
  std::string text;
  std::string packet(packet_bytes, '\0');
  while (true) {
    const ssize_t size = ::recv(socket.get(), packet.data(), packet.size(), 0);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return std::nullopt;
    text.append(packet, 1, static_cast<std::size_t>(size) - 1);
    if (static_cast<std::size_t>(size) < packet_bytes) return text;
  }
}

/// In this process group, so that whatever ends the caller ends it too.
int run_here(const Program& program) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : program.environment) variables.push_back(name + "=" + value);
  pid_t child = 0;
  const int error =
      ::chdir(program.folder.c_str()) != 0
          ? errno
          : ::posix_spawn(&child, program.argv.front().c_str(), nullptr, nullptr,
                          os::pointers_to(program.argv).data(), os::pointers_to(variables).data());
  if (error == 0) return reap(child);
  complain("cannot start " + program.argv.front() + ": " + std::strerror(error));
  return cannot_run;
}

std::optional<int> converse(const fs::path& folder, const Program& self) {
  const Result<Fd> socket = os::socket_in(folder, SOCK_SEQPACKET, ::connect);
  std::string said = encode_order({.spec = {.program = self}});
  while (socket && send_message(*socket, said)) {
    const std::string answer = receive_message(*socket).value_or("");
    if (const auto status = parse_count(answer)) return static_cast<int>(*status);
    const Result<Order> order = decode_order(answer);
    if (!order) break;
    said = std::to_string(run_here(order->spec.program));
  }
  return std::nullopt;
}

}  // namespace

int stand_in(const fs::path& folder, std::vector<std::string> argv) {
  std::error_code ignored;
  const Program self{std::move(argv), fs::current_path(ignored), own_environment()};
  if (const std::optional<int> status = converse(folder, self)) return *status;
  ::kill(0, SIGTERM);
  return cannot_run;
}

Result<std::unique_ptr<StandIns>> StandIns::open(const fs::path& folder,
                                                 const std::vector<std::string>& names,
                                                 Answer answer) {
  const fs::path program = GRID_TRY(supervisor_program());
  GRID_TRY(make_folder(folder));
  for (const std::string& name : names) {
    if (::symlink(program.c_str(), (folder / name).c_str()) != 0)
      return system_failure("create " + (folder / name).string());
  }
  Fd socket = GRID_TRY(os::socket_in(folder, SOCK_SEQPACKET, ::bind));
  if (::listen(socket.get(), SOMAXCONN) != 0) return system_failure("listen for stand-ins");
  return std::make_unique<StandIns>(folder, std::move(socket), std::move(answer));
}

StandIns::StandIns(fs::path folder, Fd socket, Answer answer)
    : folder_(std::move(folder)),
      socket_(std::move(socket)),
      answer_(std::move(answer)),
      accepting_([this] { accept_callers(); }) {}

StandIns::~StandIns() {
  std::ignore = close();
  remove_tree(folder_);
}

Result<> StandIns::close() {
  ::shutdown(socket_.get(), SHUT_RDWR);
  if (accepting_.joinable()) accepting_.join();
  for (Caller& caller : callers_) {
    ::shutdown(caller.socket.get(), SHUT_RDWR);
    take_outcome(caller);
  }
  callers_.clear();
  return outcome_;
}

void StandIns::take_outcome(Caller& caller) {
  Result<> outcome = caller.outcome.get();
  if (outcome_) outcome_ = std::move(outcome);
}

void StandIns::accept_callers() {
  while (true) {
    Fd socket(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket && errno == EINTR) continue;
    if (!socket) return;
    callers_.remove_if([&](Caller& caller) {
      const bool is_over = caller.outcome.wait_for(Duration{}) == std::future_status::ready;
      if (is_over) take_outcome(caller);
      return is_over;
    });
    Caller& caller = callers_.emplace_back();
    caller.socket = std::move(socket);
    caller.outcome = std::async(std::launch::async, [this, &caller] {
      Result<> outcome = catching([&] { return serve(caller.socket); });
      ::shutdown(caller.socket.get(), SHUT_RDWR);
      return outcome;
    });
  }
}

/// A stand-in that was killed is no failure of the answer's: its caller has seen that.
Result<> StandIns::serve(const Fd& socket) const {
  const Result<Order> started = decode_order(receive_message(socket).value_or(""));
  if (!started) return {};
  const Run run = [&](const Program& program) {
    std::ignore = send_message(socket, encode_order({.spec = {.program = program}}));
    const auto status = parse_count(receive_message(socket).value_or(""));
    return static_cast<int>(status.value_or(128 + SIGKILL));
  };
  const int status = GRID_TRY(answer_(started->spec.program, run));
  std::ignore = send_message(socket, std::to_string(status));
  return {};
}

}  // namespace grid
