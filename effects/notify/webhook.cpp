#include "effects/notify/webhook.hpp"

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <kj/async-io.h>
#include <kj/compat/http.h>
#include <kj/compat/tls.h>
#include <kj/compat/url.h>
#include <kj/debug.h>

#include <algorithm>

#include "effects/sandbox/network/proxy/relay.hpp"
#include "events/home.hpp"

namespace grid::notify {
namespace {

constexpr kj::Duration patience = 10 * kj::SECONDS;

struct Destination {
  kj::Url url;
  network::Endpoint endpoint;
  std::optional<network::Upstream> proxy;

  bool is_secure() const { return url.scheme == "https"; }
  /// As its certificate has it.
  std::string name() const {
    const std::string host = url.host.cStr();
    return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  }
};

Result<Destination> destination_of(const std::string& address, const network::Proxies& proxies) {
  kj::Maybe<kj::Url> parsed = kj::Url::tryParse(address.c_str(), kj::Url::REMOTE_HREF,
                                                {.percentDecode = false, .allowEmpty = true});
  const auto endpoint = network::parse_endpoint(address);
  if (parsed == nullptr || !endpoint) return bad_input("bad_address", "its address is not valid");
  Destination to{kj::mv(KJ_ASSERT_NONNULL(parsed)), *endpoint};
  if (to.endpoint.port == 0)
    to.endpoint.port = to.is_secure() ? network::https_port : network::http_port;

  const std::string& proxy = to.is_secure() ? proxies.https : proxies.http;
  if (proxy.empty() || network::goes_directly(to.endpoint, proxies.exempt)) return to;
  to.proxy = network::parse_upstream(proxy);
  if (to.proxy) return to;
  return bad_input("bad_proxy",
                   "your proxy is not of the form http://HOST:PORT, and NO_PROXY does not name the "
                   "webhook's host");
}

std::optional<Miss> miss_in(unsigned status, kj::StringPtr retry_after) {
  if (status / 100 == 2) return std::nullopt;
  if (status == 407) return Miss{"your proxy did not take its login (status 407)", false};
  const std::string answer = "it answered with status " + std::to_string(status);
  if (status / 100 == 3) return Miss{answer + ", and redirects are not followed", false};
  if (status < 500 && status != 408 && status != 429) return Miss{answer, false};
  return Miss{answer, true, parse_retry_after(retry_after.cStr(), now())};
}

/// One request on a connection of its own. Each step throws if it fails, or time is up.
class Exchange {
 public:
  explicit Exchange(const Destination& to) : to_(to) {}

  std::optional<Miss> send(const Post& request) {
    Result<network::Stream> stream = connect();
    if (!stream) return Miss{stream.error().message};
    kj::HttpHeaderTable::Builder builder;
    const kj::HttpHeaderId retry_after = builder.add("Retry-After");
    const kj::Own<kj::HttpHeaderTable> table = builder.build();
    auto client = kj::newHttpClient(*table, **stream);

    const kj::String target =
        to_.url.toString(is_relayed() ? kj::Url::HTTP_PROXY_REQUEST : kj::Url::HTTP_REQUEST);
    const kj::HttpHeaders headers = headers_for(request, *table);
    auto sent = client->request(kj::HttpMethod::POST, target, headers, request.body.size());
    await(sent.body->write(request.body.data(), request.body.size()));
    sent.body = nullptr;
    const auto response = await(kj::mv(sent.response));
    return miss_in(response.statusCode, response.headers->get(retry_after).orDefault(""));
  }

 private:
  /// The proxy reads the request itself, where otherwise it only opens a tunnel.
  bool is_relayed() const { return to_.proxy && !to_.is_secure(); }

  template <class T>
  T await(kj::Promise<T> step) {
    return io_.provider->getTimer().timeoutAt(deadline_, kj::mv(step)).wait(io_.waitScope);
  }

  Result<network::Stream> connect() {
    const std::string peer = to_.proxy ? spell(to_.proxy->endpoint) : to_.url.host.cStr();
    auto address = await(io_.provider->getNetwork().parseAddress(peer.c_str(), to_.endpoint.port));
    network::Stream stream = await(address->connect());
    if (!to_.is_secure()) return stream;
    if (to_.proxy) {
      auto tunnel = await(network::ask_for_tunnel(kj::mv(stream), *to_.proxy, to_.endpoint));
      if (!tunnel) return tunnel;
      stream = kj::mv(*tunnel);
    }
    tls_ = kj::heap<kj::TlsContext>();  // Loading the system's certificates takes a while.
    return await(tls_->wrapClient(kj::mv(stream), to_.name().c_str()));
  }

  kj::HttpHeaders headers_for(const Post& request, const kj::HttpHeaderTable& table) const {
    kj::HttpHeaders headers(table);
    headers.set(kj::HttpHeaderId::HOST, to_.url.host);
    headers.set(kj::HttpHeaderId::CONTENT_TYPE, request.content_type.c_str());
    headers.add("User-Agent", request.user_agent.c_str());
    for (const auto& [name, value] : request.headers) headers.add(name.c_str(), value.c_str());
    KJ_IF_MAYBE (user, to_.url.userInfo) {
      std::string login = std::string(user->username.cStr()) + ":";
      KJ_IF_MAYBE (password, user->password) {
        login += password->cStr();
      }
      headers.add("Authorization", kj::heapString(network::basic_authorization(login).c_str()));
    }
    if (is_relayed() && !to_.proxy->authorization.empty())
      headers.add("Proxy-Authorization", to_.proxy->authorization.c_str());
    return headers;
  }

  const Destination& to_;
  kj::AsyncIoContext io_ = kj::setupAsyncIo();
  kj::TimePoint deadline_ = io_.provider->getTimer().now() + patience;
  kj::Own<kj::TlsContext> tls_;
};

}  // namespace

std::optional<Miss> post(const Post& request, const network::Proxies& proxies) {
  const Result<Destination> to = destination_of(request.url, proxies);
  if (!to) return Miss{to.error().message, false};
  std::optional<Miss> miss;
  // What kj has to say names the host.
  if (kj::runCatchingExceptions([&] { miss = Exchange(*to).send(request); }) == nullptr)
    return miss;
  return Miss{std::string("it could not be reached") + (to->proxy ? " through your proxy" : "") +
              ", did not answer, or has no valid certificate"};
}

Duration parse_retry_after(std::string_view header, Time now) {
  const std::string text(header);
  absl::Duration wait;
  if (double seconds = 0; absl::SimpleAtod(text, &seconds) && seconds > 0) {
    wait = absl::Seconds(seconds);
  } else if (absl::Time date; absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", text, &date, nullptr)) {
    wait = date - absl::FromUnixMillis(now.time_since_epoch().count());
  }
  return absl::ToChronoMilliseconds(std::clamp(wait, absl::ZeroDuration(), absl::Hours(1)));
}

}  // namespace grid::notify
