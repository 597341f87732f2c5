#include "tests/views/webhook.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "events/support/text.hpp"

namespace grid::test {
namespace {

/// Until either side hangs up.
void tunnel(const Fd& client, std::uint16_t port) {
  const Fd server(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(server.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return;
  std::array<pollfd, 2> ends{{{client.get(), POLLIN, 0}, {server.get(), POLLIN, 0}}};
  while (::poll(ends.data(), ends.size(), -1) > 0) {
    const std::size_t from = ends[0].revents != 0 ? 0 : 1;
    std::array<char, 4096> bytes{};
    const ssize_t size = ::recv(ends.at(from).fd, bytes.data(), bytes.size(), 0);
    if (size <= 0) return;
    ::send(ends.at(1 - from).fd, bytes.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
  }
}

}  // namespace

Webhook::Webhook(std::vector<int> statuses, Habits habits)
    : statuses_(std::move(statuses)),
      habits_(std::move(habits)),
      listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* name = reinterpret_cast<sockaddr*>(&address);
  BOOST_TEST_REQUIRE(::bind(listener_.get(), name, size) == 0);
  BOOST_TEST_REQUIRE(::listen(listener_.get(), SOMAXCONN) == 0);
  BOOST_TEST_REQUIRE(::getsockname(listener_.get(), name, &size) == 0);
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this] {
    while (Fd connection{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      serve(std::move(connection));
    }
  });
}

Webhook::~Webhook() {
  ::shutdown(listener_.get(), SHUT_RDWR);  // Which ends the thread.
}

void Webhook::serve(Fd connection) {
  std::string head;
  while (!head.ends_with("\r\n\r\n")) {
    const std::string byte = read_all(connection.get(), 1).value_or("");
    if (byte.empty()) return;
    head += byte;
  }
  const std::string_view header = "content-length:";
  const std::size_t at = lower_ascii(head).find(header);
  const std::size_t size =
      at == std::string::npos ? 0 : std::stoul(head.substr(at + header.size()));
  const int status = keep({head, size == 0 ? "" : read_all(connection.get(), size).value_or("")});
  if (status == never) {
    unanswered_.push_back(std::move(connection));
    return;
  }
  std::string reply = "HTTP/1.1 " + std::to_string(status) + " Status\r\nLocation: " + url();
  if (!habits_.retry_after.empty()) reply += "\r\nRetry-After: " + habits_.retry_after;
  reply += "\r\nContent-Length: 0\r\n\r\n";
  ::send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
  if (status == 200 && head.starts_with("CONNECT ")) tunnel(connection, habits_.tunnel_port);
}

int Webhook::keep(Request request) {
  const std::scoped_lock lock(mutex_);
  requests_.push_back(std::move(request));
  return statuses_[std::min(requests_.size(), statuses_.size()) - 1];
}

std::vector<Webhook::Request> Webhook::await_requests(std::size_t count) const {
  std::vector<Request> requests;
  const bool have_come = eventually([&] {
    const std::scoped_lock lock(mutex_);
    requests = requests_;
    return requests.size() >= count;
  });
  std::string bodies;
  for (const Request& request : requests) bodies += "\n" + request.body;
  BOOST_TEST_REQUIRE(have_come, "only these came:" << bodies);
  return requests;
}

std::vector<Json> Webhook::await_posts(std::size_t count) const {
  std::vector<Json> posts;
  for (const Request& request : await_requests(count)) posts.push_back(Json::parse(request.body));
  return posts;
}

}  // namespace grid::test
