#include "effects/notify/webhook.hpp"

#include <kj/async-io.h>
#include <kj/compat/http.h>
#include <kj/compat/tls.h>

namespace grid::notify {
namespace {

constexpr kj::Duration patience = 10 * kj::SECONDS;

/// The response's status. Throws if there is none.
unsigned exchange(const std::string& url, const std::string& json) {
  kj::AsyncIoContext io = kj::setupAsyncIo();
  kj::Timer& timer = io.provider->getTimer();
  kj::Network& network = io.provider->getNetwork();
  kj::Own<kj::TlsContext> tls;
  kj::Own<kj::Network> secure;
  if (url.starts_with("https:")) {  // Loading the system's certificates takes a while.
    tls = kj::heap<kj::TlsContext>();
    secure = tls->wrapNetwork(network);
  }
  kj::HttpHeaderTable table;
  auto client = kj::newHttpClient(timer, table, network, secure.get());
  kj::HttpHeaders headers(table);
  headers.set(kj::HttpHeaderId::CONTENT_TYPE, "application/json");
  headers.add("User-Agent", "Grid");

  auto request = client->request(kj::HttpMethod::POST, url.c_str(), headers, json.size());
  auto response = request.body->write(json.data(), json.size()).then([&] {
    request.body = nullptr;
    return kj::mv(request.response);
  });
  return timer.timeoutAfter(patience, kj::mv(response)).wait(io.waitScope).statusCode;
}

}  // namespace

std::optional<Miss> post(const std::string& url, const std::string& json) {
  unsigned status = 0;
  // What kj has to say names the host.
  if (kj::runCatchingExceptions([&] { status = exchange(url, json); }) != nullptr) {
    return Miss{"it could not be reached, did not answer, or has no valid certificate"};
  }
  if (status / 100 == 2) return std::nullopt;
  const std::string answer = "it answered with status " + std::to_string(status);
  if (status / 100 == 3) return Miss{answer + ", and redirects are not followed", false};
  return Miss{answer, status >= 500 || status == 408 || status == 429};
}

}  // namespace grid::notify
