#include "effects/process/loopback.hpp"

#include <kj/async-io.h>
#include <kj/compat/http.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "events/support/files.hpp"

namespace grid {
namespace {

/// Throws unless the head of a response comes in time.
void get_front_page(std::uint16_t port, Duration patience) {
  kj::AsyncIoContext io = kj::setupAsyncIo();
  kj::Timer& timer = io.provider->getTimer();
  const kj::HttpHeaderTable table;
  auto client = kj::newHttpClient(timer, table, io.provider->getNetwork(), nullptr);
  kj::HttpHeaders headers(table);
  headers.set(kj::HttpHeaderId::CONNECTION, "close");
  const kj::String url = kj::str("http://127.0.0.1:", port, "/");
  auto request = client->request(kj::HttpMethod::GET, url, headers);
  timer.timeoutAfter(patience.count() * kj::MILLISECONDS, kj::mv(request.response))
      .wait(io.waitScope);
}

}  // namespace

Result<std::uint16_t> free_port() {
  const Fd socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (!socket || ::bind(socket.get(), generic, size) != 0 ||
      ::getsockname(socket.get(), generic, &size) != 0) {
    return system_failure("find a free port");
  }
  return ntohs(address.sin_port);
}

bool answers_http(std::uint16_t port, Duration patience) {
  return kj::runCatchingExceptions([&] { get_front_page(port, patience); }) == nullptr;
}

}  // namespace grid
