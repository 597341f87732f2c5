#include "server/http/board_server.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "events/support/text.hpp"
#include "server/http/routes.hpp"

namespace grid::server::http {
namespace {

constexpr std::size_t token_bytes = 32;

Result<Fd> listen_on_loopback(std::uint16_t port) {
  Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!socket) return system_failure("open a socket for the board");
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in place{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) == 0 &&
      ::listen(socket.get(), SOMAXCONN) == 0) {
    return socket;
  }
  const std::string reason = std::generic_category().message(errno);
  return failed("port_unavailable", fmt::format("cannot listen on port {}: {}", port, reason),
                "choose another with --port");
}

Result<std::uint16_t> port_of(const Fd& socket) {
  sockaddr_in place{};
  socklen_t size = sizeof place;
  if (::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&place), &size) != 0) {
    return system_failure("find the board's port");
  }
  return ntohs(place.sin_port);
}

/// "PORT TOKEN"
std::optional<Address> read_address(const fs::path& file) {
  const std::string text = read_file(file).value_or("");
  const std::vector<std::string_view> words = split(trim(text), ' ');
  if (words.size() != 2 || words[1].size() != 2 * token_bytes) return std::nullopt;
  const auto port = parse_count(words[0]);
  if (!port || *port == 0 || *port > UINT16_MAX) return std::nullopt;
  return Address{static_cast<std::uint16_t>(*port), std::string(words[1])};
}

}  // namespace

void BoardServer::resume() {
  const std::lock_guard lock(mutex_);
  const std::optional<Address> earlier = read_address(file_);
  if (!earlier) return;
  Result<Fd> socket = listen_on_loopback(earlier->port);
  if (socket) return listen(std::move(*socket), *earlier);
  // An open page may have shown the token to whoever has the port now.
  remove_file(file_);
  complain("the web board stays closed until `gridctl board`: " + socket.error().message);
}

Result<BoardAddress> BoardServer::open(std::uint16_t port) {
  const std::lock_guard lock(mutex_);
  if (!address_ || (port != 0 && port != address_->port)) {
    // A new port gets a new token, since pages go on calling the old one.
    Fd socket = GRID_TRY(listen_on_loopback(port));
    const Address address{GRID_TRY(port_of(socket)), hex(random_bytes(token_bytes))};
    GRID_TRY(replace_file(file_, fmt::format("{} {}\n", address.port, address.token)));
    listen(std::move(socket), address);
  }
  return BoardAddress{
      fmt::format("http://127.0.0.1:{}/?token={}", address_->port, address_->token)};
}

void BoardServer::listen(Fd socket, const Address& address) {
  if (!listener_) listener_.emplace(std::bind_front(route, std::ref(dispatcher_)));
  listener_->listen(std::move(socket), address);
  address_ = address;
}

}  // namespace grid::server::http
