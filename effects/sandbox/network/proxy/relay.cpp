#include "effects/sandbox/network/proxy/relay.hpp"

#include "events/support/text.hpp"

namespace grid::network {
namespace {

using Header = kj::HttpHeaderId;

constexpr std::size_t longest_head = 65536;
constexpr std::size_t most_unwanted_bytes = 1 << 20;
constexpr std::string_view end_of_head = "\r\n\r\n";
constexpr std::string_view connect_verb = "CONNECT ";
constexpr std::string_view get_verb = "GET ";
constexpr std::string_view http_scheme = "http://";

/// Up to its empty line, unless it ends before or is too long. No byte more is read, since what
/// follows is for the peer.
kj::Promise<std::string> read_head(kj::AsyncInputStream& from, std::string head = {}) {
  if (head.ends_with(end_of_head) || head.size() > longest_head) return head;
  const bool may_end_soon = head.ends_with('\r') || head.ends_with('\n');
  auto piece = kj::heapArray<char>(may_end_soon ? 1 : end_of_head.size());
  auto read = from.tryRead(piece.begin(), piece.size(), piece.size());
  return read.then([&from, head = std::move(head),
                    piece = kj::mv(piece)](std::size_t size) mutable -> kj::Promise<std::string> {
    head.append(piece.begin(), size);
    if (size < piece.size()) return std::move(head);
    return read_head(from, std::move(head));
  });
}

/// As kj takes a head: without the empty line, and to write in. Empty if it is not whole.
kj::ArrayPtr<char> lines_in(std::string& head) {
  return {head.data(), head.ends_with(end_of_head) ? head.size() - 2 : 0};
}

kj::Promise<void> write(kj::AsyncOutputStream& to, std::string_view bytes) {
  kj::String copy = kj::heapString(bytes.data(), bytes.size());
  auto written = to.write(copy.begin(), copy.size());
  return written.attach(kj::mv(copy));
}

kj::Promise<void> pour(kj::AsyncInputStream& from, kj::AsyncIoStream& to) {
  return from.pumpTo(to).then([&to](std::uint64_t /*bytes*/) { to.shutdownWrite(); });
}

/// Until `answer` has been passed on, and the client has said all too. A server may answer and
/// hang up while the client still writes, which must not cut that answer off.
kj::Promise<void> splice(kj::AsyncIoStream& client, kj::AsyncIoStream& server,
                         kj::Promise<void> answer) {
  auto upward = pour(client, server).eagerlyEvaluate([&server](kj::Exception&& /*broken*/) {
    server.abortRead();
  });
  return answer.then([upward = kj::mv(upward)]() mutable { return kj::mv(upward); });
}

kj::Promise<void> splice_if_dialed(kj::AsyncIoStream& client, Dialed dialed) {
  return dialed.then([&client](Result<Stream> server) -> kj::Promise<void> {
    if (!server) return kj::READY_NOW;
    auto spliced = splice(client, **server, pour(**server, client));
    return spliced.attach(kj::mv(*server));
  });
}

std::string header_of(const kj::HttpHeaders& headers, Header id) {
  return headers.get(id).orDefault("").cStr();
}

/// Its status is 0 if it is no HTTP.
kj::HttpHeaders::Response parse_answer(kj::HttpHeaders& headers, std::string& head) {
  using Response = kj::HttpHeaders::Response;
  const auto parsed = headers.tryParseResponse(lines_in(head));
  return parsed.is<Response>() ? parsed.get<Response>() : Response{0, ""};
}

Failure bad_request(std::string what) {
  return bad_input("bad_request", "Grid's proxy " + std::move(what));
}

/// The user's proxy would take whatever came after the body for a request, to any host.
Result<std::uint64_t> length_of_body(const kj::HttpHeaders& headers) {
  const std::string length = header_of(headers, Header::CONTENT_LENGTH);
  const auto bytes = parse_count(length.empty() ? "0" : length);
  if (bytes && header_of(headers, Header::TRANSFER_ENCODING).empty()) return *bytes;
  return bad_request("needs a Content-Length to pass plain HTTP on to another proxy");
}

}  // namespace

struct Relay::Request {
  Traffic traffic = Traffic::http;
  kj::HttpMethod method = kj::HttpMethod::GET;
  Endpoint target;
  std::string path;
  kj::HttpHeaders headers;
};

Relay::Relay(Dialer& dialer) : dialer_(dialer) {
  kj::HttpHeaderTable::Builder builder;
  proxy_authorization_ = builder.add("Proxy-Authorization");
  proxy_connection_ = builder.add("Proxy-Connection");
  table_ = builder.build();
}

kj::Promise<void> Relay::serve_request(kj::AsyncIoStream& client) {
  return read_head(client).then([this, &client](std::string head) {
    const Result<Request> request = parse(std::move(head));
    if (!request) return turn_away(client, request.error());
    if (request->traffic == Traffic::tunnel) return serve_tunnel(client, request->target);
    return serve_http(client, *request);
  });
}

kj::Promise<void> Relay::forward(kj::AsyncIoStream& client, const Endpoint& target) {
  // The user's proxy is for the web. A database's client goes past it outside, and so does here.
  if (target.port == http_port && dialer_.upstream_for(target, Traffic::http)) {
    return serve_request(client);
  }
  const bool is_web = target.port == https_port;
  return splice_if_dialed(client, is_web ? open_tunnel(target) : dialer_.outward(target));
}

kj::Promise<void> Relay::let_in(kj::AsyncIoStream& client, std::uint16_t port) {
  return splice_if_dialed(client, dialer_.inward({std::string(localhost), port}));
}

Result<Relay::Request> Relay::parse(std::string head) const {
  const bool is_tunnel = head.starts_with(connect_verb);
  if (is_tunnel) head.replace(0, connect_verb.size(), get_verb);
  kj::HttpHeaders headers(*table_);
  const auto parsed = headers.tryParseRequest(lines_in(head));
  if (!parsed.is<kj::HttpHeaders::Request>()) return bad_request("cannot read the request");
  const auto& line = parsed.get<kj::HttpHeaders::Request>();

  std::string url = line.url.cStr();
  if (is_tunnel) url.insert(0, http_scheme);
  if (url.starts_with('/'))
    url.insert(0, std::string(http_scheme) + header_of(headers, Header::HOST));
  auto target = parse_endpoint(url);
  if (!url.starts_with(http_scheme) || !target || is_pattern(target->host) ||
      url != one_line(url)) {
    return bad_request("takes an http:// address, or CONNECT with a host and a port");
  }
  if (target->port == 0) target->port = is_tunnel ? https_port : http_port;
  std::string path = url.substr(std::min(url.size(), url.find_first_of("/?#", http_scheme.size())));
  if (!path.starts_with('/')) path.insert(0, "/");
  return Request{is_tunnel ? Traffic::tunnel : Traffic::http, line.method, *target, path,
                 headers.clone()};
}

kj::Promise<void> Relay::serve_tunnel(kj::AsyncIoStream& client, const Endpoint& target) {
  Dialed dialed = is_loopback(target.host) ? dialer_.inward(target) : open_tunnel(target);
  return dialed.then([this, &client](Result<Stream> server) {
    if (!server) return turn_away(client, server.error());
    return write(client,
                 kj::HttpHeaders(*table_).serializeResponse(200, "Connection established").cStr())
        .then([&client, server = std::move(server)]() mutable {
          return splice_if_dialed(client, std::move(server));
        });
  });
}

kj::Promise<void> Relay::serve_http(kj::AsyncIoStream& client, const Request& request) {
  const Endpoint& target = request.target;
  const auto upstream = dialer_.upstream_for(target, Traffic::http);
  if (!upstream) {
    Dialed dialed = is_loopback(target.host) ? dialer_.inward(target) : dialer_.outward(target);
    return exchange(client, kj::mv(dialed), head_for(request, upstream), std::nullopt);
  }
  const Result<std::uint64_t> length = length_of_body(request.headers);
  if (!length) return turn_away(client, length.error());
  return exchange(client, dialer_.reach(*upstream), head_for(request, upstream), *length);
}

std::string Relay::head_for(const Request& request, const std::optional<Upstream>& upstream) const {
  const Endpoint& target = request.target;
  const std::string authority = target.port == http_port ? spell({target.host}) : spell(target);
  kj::HttpHeaders headers = request.headers.cloneShallow();
  headers.unset(proxy_authorization_);
  headers.unset(proxy_connection_);
  if (!is_loopback(target.host)) headers.set(Header::HOST, authority.c_str());
  if (upstream || !headers.isWebSocket()) headers.set(Header::CONNECTION, "close");
  if (upstream && !upstream->authorization.empty()) {
    headers.set(proxy_authorization_, upstream->authorization.c_str());
  }
  const std::string url = (upstream ? std::string(http_scheme) + authority : "") + request.path;
  return headers.serializeRequest(request.method, url.c_str()).cStr();
}

kj::Promise<void> Relay::exchange(kj::AsyncIoStream& client, Dialed dialed, std::string head,
                                  std::optional<std::uint64_t> length) const {
  return dialed.then([this, &client, length, head = std::move(head)](Result<Stream> stream) {
    if (!stream) return turn_away(client, stream.error());
    kj::AsyncIoStream& server = **stream;
    auto served = write(server, head).then([this, &client, &server, length] {
      if (!length) return splice(client, server, pass_answer(server, client));
      auto body = client.pumpTo(server, *length).ignoreResult().eagerlyEvaluate(nullptr);
      return pass_answer(server, client).attach(kj::mv(body));
    });
    return served.attach(kj::mv(*stream));
  });
}

/// The client is told to hang up after it, since its next request may be for another host.
kj::Promise<void> Relay::pass_answer(kj::AsyncIoStream& server, kj::AsyncIoStream& client) const {
  return read_head(server).then([this, &server, &client](std::string head) {
    std::string copy = head;
    kj::HttpHeaders headers(*table_);
    const auto line = parse_answer(headers, copy);
    constexpr unsigned switches_protocols = 101;
    if (line.statusCode / 100 == 1 && line.statusCode != switches_protocols) {
      return write(client, head).then([this, &server, &client] {
        return pass_answer(server, client);
      });
    }
    if (line.statusCode >= 200) {
      headers.unset(proxy_connection_);
      headers.set(Header::CONNECTION, "close");
      head = headers.serializeResponse(line.statusCode, line.statusText).cStr();
    }
    return write(client, head).then([&server, &client] { return pour(server, client); });
  });
}

/// The message is in the status line too, since that is all that most clients show.
kj::Promise<void> Relay::turn_away(kj::AsyncIoStream& client, const Error& error) const {
  const unsigned status = error.code == "host_refused"  ? 403
                          : error.code == "bad_request" ? 400
                                                        : 502;
  const std::string body = describe(error) + "\n";
  kj::HttpHeaders headers(*table_);
  headers.set(Header::CONNECTION, "close");
  headers.set(Header::CONTENT_TYPE, "text/plain");
  headers.set(Header::CONTENT_LENGTH, kj::str(body.size()));
  const kj::String head = headers.serializeResponse(status, one_line(error.message).c_str());
  // To hang up on a body that is unread would reset the connection, and lose the answer.
  return write(client, head.cStr() + body).then([&client] {
    client.shutdownWrite();
    return client.readAllBytes(most_unwanted_bytes).ignoreResult();
  });
}

Dialed Relay::open_tunnel(const Endpoint& target) {
  const auto upstream = dialer_.upstream_for(target, Traffic::tunnel);
  if (!upstream) return dialer_.outward(target);
  return dialer_.reach(*upstream).then([this, upstream, target](Result<Stream> proxy) -> Dialed {
    if (!proxy) return Dialed(std::move(proxy));
    return ask_for_tunnel(kj::mv(*proxy), *upstream, target);
  });
}

Dialed ask_for_tunnel(Stream proxy, const Upstream& upstream, const Endpoint& target) {
  const std::string authority = spell(target);
  auto table = kj::heap<kj::HttpHeaderTable>();
  kj::HttpHeaders headers(*table);
  headers.set(Header::HOST, authority.c_str());
  if (!upstream.authorization.empty()) {
    headers.add("Proxy-Authorization", upstream.authorization.c_str());
  }
  std::string request = headers.serializeRequest(kj::HttpMethod::GET, authority.c_str()).cStr();
  request.replace(0, get_verb.size(), connect_verb);

  kj::AsyncIoStream& stream = *proxy;
  return write(stream, request)
      .then([&stream] { return read_head(stream); })
      .then([table = kj::mv(table),
             proxy = kj::mv(proxy)](std::string head) mutable -> Result<Stream> {
        kj::HttpHeaders answer(*table);
        const unsigned status = parse_answer(answer, head).statusCode;
        if (status / 100 == 2) return kj::mv(proxy);
        return failed("unreachable", "the user's own proxy answered with " +
                                         (status == 0 ? "no HTTP" : std::to_string(status)));
      });
}

}  // namespace grid::network
