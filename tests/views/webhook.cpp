#include "tests/views/webhook.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

namespace grid::test {

Webhook::Webhook(std::vector<int> statuses)
    : statuses_(std::move(statuses)), listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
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
  const std::size_t size = std::stoul(head.substr(lower_ascii(head).find(header) + header.size()));
  const std::string body = read_all(connection.get(), size).value_or("");

  const std::scoped_lock lock(mutex_);
  const int status = statuses_[std::min(posts_.size(), statuses_.size() - 1)];
  posts_.push_back(Json::parse(body, nullptr, /*allow_exceptions=*/false));
  if (status == never) {
    unanswered_.push_back(std::move(connection));
    return;
  }
  const std::string reply = "HTTP/1.1 " + std::to_string(status) + " Status\r\nLocation: " + url() +
                            "\r\nContent-Length: 0\r\n\r\n";
  ::send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
}

std::vector<Json> Webhook::await_posts(std::size_t count) const {
  std::vector<Json> posts;
  const bool have_come = eventually([&] {
    const std::scoped_lock lock(mutex_);
    posts = posts_;
    return posts.size() >= count;
  });
  BOOST_TEST_REQUIRE(have_come, "only these came: " << Json(posts));
  return posts;
}

}  // namespace grid::test
