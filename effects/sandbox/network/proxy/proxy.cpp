#include "effects/sandbox/network/proxy/proxy.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "effects/process/environment.hpp"
#include "effects/sandbox/network/proxy/layout.hpp"
#include "effects/sandbox/network/proxy/relay.hpp"
#include "events/support/text.hpp"

namespace grid::network {
namespace {

using namespace std::chrono_literals;

/// As env and timeout say that the fault is theirs.
constexpr int own_failure = 125;

struct Sandbox {
  pid_t bubblewrap = 0;
  /// Bubblewrap reports here. Behind a proxy, the program starts at the first byte that is sent.
  Fd channel;
  pid_t init = 0;  // The first process inside. 0 if bubblewrap failed before.
};

using Service = std::function<kj::Promise<void>(Relay&, kj::AsyncIoStream&)>;

struct Listener {
  Endpoint endpoint;
  Service serve;
  Fd socket;
};

[[noreturn]] void give_up() {
  write_all(STDERR_FILENO, not_started_line);
  ::_exit(own_failure);
}

[[noreturn]] void give_up(const Error& error) {
  complain("the sandbox's proxy failed: " + error.message);
  give_up();
}

std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// From the JSON object that bubblewrap writes.
pid_t read_child_pid(const Fd& info) {
  std::string text;
  std::array<char, 512> piece{};
  while (!contains(text, '}')) {
    const ssize_t size = ::read(info.get(), piece.data(), piece.size());
    if (size <= 0) return 0;
    text.append(piece.data(), static_cast<std::size_t>(size));
  }
  const auto start = text.find(':', text.find("\"child-pid\"")) + 1;
  const std::string number = text.substr(start, text.find_first_of(",}", start) - start);
  return static_cast<pid_t>(parse_count(trim(number)).value_or(0));
}

Result<Sandbox> start_sandbox(const Program& program, const std::string& hosts_file) {
  const Fd hosts = GRID_TRY(os::memory_file(hosts_file));
  auto [ours, theirs] = GRID_TRY(open_channel());
  const pid_t bubblewrap = GRID_TRY(os::spawn(
      program.argv.front(), program,
      {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, theirs.get(), theirs.get(), hosts.get()}));
  theirs = Fd();
  const pid_t init = read_child_pid(ours);
  return Sandbox{bubblewrap, std::move(ours), init};
}

/// Each connection takes two. The sandbox has started by now, and keeps the limit as it was.
void allow_many_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

Result<> add_addresses(Inside& inside, const Layout& layout) {
  GRID_TRY(inside.add_address(proxy_endpoint.host));
  std::set<std::string> added;
  for (const Forward& forward : layout.forwards) {
    const std::string& address = forward.inside.host;
    if (is_loopback(address) || address.starts_with(stand_in_prefix)) continue;
    // One that is refused, as IPv6 may be, is still reached through the proxy's variables.
    if (added.insert(address).second) std::ignore = inside.add_address(address);
  }
  return {};
}

Result<std::vector<Listener>> listen_inside(const Inside& inside, const Layout& layout) {
  std::vector<Listener> listeners;
  listeners.push_back({proxy_endpoint, &Relay::serve_request});
  for (const Forward& forward : layout.forwards) {
    listeners.push_back(
        {forward.inside, [target = forward.target](Relay& relay, kj::AsyncIoStream& client) {
           return relay.forward(client, target);
         }});
  }
  std::vector<int> families;
  for (const Listener& listener : listeners) families.push_back(family_of(listener.endpoint.host));
  std::vector<Fd> sockets = inside.open_sockets(families);
  for (std::size_t at = 0; at < listeners.size(); ++at) {
    if (!sockets[at] && families[at] == AF_INET6) continue;
    GRID_TRY(listen_at(sockets[at], listeners[at].endpoint));
    listeners[at].socket = std::move(sockets[at]);
  }
  std::erase_if(listeners, [](const Listener& listener) { return !listener.socket; });
  return listeners;
}

Result<Listener> listen_outside(std::uint16_t port) {
  Listener listener{
      {"127.0.0.1", port},
      [port](Relay& relay, kj::AsyncIoStream& client) { return relay.let_in(client, port); },
      open_socket(AF_INET)};
  GRID_TRY(listen_at(listener.socket, listener.endpoint));
  return listener;
}

class Server final : kj::TaskSet::ErrorHandler {
 public:
  Server(const ProxyOrder& order, const Inside* inside)
      : dialer_(*io_.lowLevelProvider, order, inside), relay_(dialer_), tasks_(*this) {}

  void run(std::vector<Listener>& listeners) {
    std::vector<kj::Own<kj::ConnectionReceiver>> receivers;
    for (Listener& listener : listeners) {
      receivers.push_back(io_.lowLevelProvider->wrapListenSocketFd(
          listener.socket.release(), kj::LowLevelAsyncIoProvider::TAKE_OWNERSHIP));
      tasks_.add(accept(*receivers.back(), listener.serve));
    }
    kj::NEVER_DONE.wait(io_.waitScope);
  }

 private:
  kj::Promise<void> accept(kj::ConnectionReceiver& receiver, const Service& serve) {
    return kj::evalNow([&] { return receiver.accept(); })
        .then([this, &serve](Stream client) -> kj::Promise<void> {
          auto served = serve(relay_, *client);
          tasks_.add(served.attach(kj::mv(client)));
          return kj::READY_NOW;
        })
        .catch_([this](kj::Exception&& /*failure*/) {
          // As when no descriptor is left, until some connection ends.
          return io_.provider->getTimer().afterDelay(100 * kj::MILLISECONDS);
        })
        .then([this, &receiver, &serve] { return accept(receiver, serve); });
  }

  /// A connection that breaks is for its two ends to notice.
  void taskFailed(kj::Exception&& /*failure*/) override {}

  kj::AsyncIoContext io_ = kj::setupAsyncIo();
  Dialer dialer_;
  Relay relay_;
  kj::TaskSet tasks_;
};

Result<> start_serving(const ProxyOrder& order, const Layout& layout, pid_t init) {
  allow_many_files();
  Inside inside = GRID_TRY(Inside::enter(init));
  GRID_TRY(add_addresses(inside, layout));
  std::vector<Listener> listeners = GRID_TRY(listen_inside(inside, layout));
  if (order.served_port != 0) listeners.push_back(GRID_TRY(listen_outside(order.served_port)));
  std::thread([order, inside = std::move(inside), listeners = std::move(listeners)]() mutable {
    Server(order, &inside).run(listeners);
  }).detach();
  return {};
}

/// Once bubblewrap has ended. Its own failures look like the program's, but for this report.
bool has_run_the_program(const Sandbox& sandbox) {
  std::array<char, 1024> report{};
  ::recv(sandbox.channel.get(), report.data(), report.size() - 1, MSG_DONTWAIT);
  return std::strstr(report.data(), "\"exit-code\"") != nullptr;
}

/// An interrupt ends bubblewrap at once, while the program inside may have a last request to make.
int await_end(const Sandbox& sandbox, const Fd& end_of_init) {
  int status = 0;
  ::waitpid(sandbox.bubblewrap, &status, 0);
  if (!WIFSIGNALED(status) && !has_run_the_program(sandbox)) give_up();
  if (WIFSIGNALED(status) && end_of_init) await_readable({end_of_init.get()}, instant_after(1min));
  return exit_status(status);
}

}  // namespace

void run_proxy(const std::vector<std::string>& command) {
  // A stop signals the whole tree. The proxy takes no notice, and ends with the sandbox.
  os::capture_signals();
  Program program{.argv = command, .environment = own_environment()};
  const ProxyOrder order = take_order(program.environment);
  const Layout layout =
      lay_out(order.allowed, read_file("/etc/hosts").value_or(""), machine_name());
  if (!order.refusals.empty()) {
    std::ignore = replace_file(names_beside(order.refusals), layout.hosts_file);
  }

  const Result<Sandbox> sandbox = start_sandbox(program, layout.hosts_file);
  if (!sandbox) give_up(sandbox.error());
  if (sandbox->init == 0) ::_exit(await_end(*sandbox, {}));
  const Fd end_of_init = os::watch_end(sandbox->init);
  if (const Result<> serving = start_serving(order, layout, sandbox->init); !serving) {
    ::kill(sandbox->init, SIGKILL);
    reap(sandbox->bubblewrap);
    give_up(serving.error());
  }
  write_all(sandbox->channel.get(), "\n");
  ::_exit(await_end(*sandbox, end_of_init));
}

void start_proxy_at(Fd socket, ProxyOrder order) {
  allow_many_files();
  std::thread([order = std::move(order), socket = std::move(socket)]() mutable {
    std::vector<Listener> listeners;
    listeners.push_back({{}, &Relay::serve_request, std::move(socket)});
    Server(order, nullptr).run(listeners);
  }).detach();
}

void run_watched(const std::vector<std::string>& command) {
  os::capture_signals();
  const Program program{.argv = command, .environment = own_environment()};
  Result<std::pair<Fd, Fd>> channel = open_channel();
  if (!channel) give_up(channel.error());
  const Result<pid_t> bubblewrap =
      os::spawn(command.front(), program,
                {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, channel->second.get()});
  if (!bubblewrap) give_up(bubblewrap.error());
  ::_exit(await_end({*bubblewrap, std::move(channel->first)}, {}));
}

}  // namespace grid::network
