#include "server/http/connection.hpp"

#include <fmt/core.h>
#include <kj/compat/url.h>
#include <kj/encoding.h>

#include "actors/workers.hpp"
#include "events/support/catching.hpp"
#include "events/support/json.hpp"
#include "events/support/json_in.hpp"
#include "events/support/text.hpp"

namespace grid::server::http {
namespace {

constexpr std::size_t most_workers = 128;
constexpr kj::Duration patience = 30 * kj::SECONDS;  // For a body to come, or a write to go.

constexpr const char* page_policy =
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'";
constexpr const char* data_policy = "default-src 'none'; frame-ancestors 'none'; sandbox";

kj::Own<kj::AsyncOutputStream> send_head(kj::HttpService::Response& response, const Head& head) {
  static const kj::HttpHeaderTable table;
  kj::HttpHeaders headers(table);
  headers.set(kj::HttpHeaderId::CONTENT_TYPE, head.type.c_str());
  headers.add("Content-Security-Policy", head.is_page ? page_policy : data_policy);
  headers.add("X-Content-Type-Options", "nosniff");
  headers.add("Referrer-Policy", "no-referrer");
  headers.add("Cross-Origin-Resource-Policy", "same-origin");
  headers.add("Cross-Origin-Opener-Policy", "same-origin");
  headers.add("Cache-Control", "no-store");
  if (head.status == 401) headers.add("WWW-Authenticate", "Bearer");
  if (!head.download.empty()) {
    const kj::StringPtr name = head.download.c_str();
    headers.add("Content-Disposition",
                kj::str("attachment; filename*=UTF-8''", kj::encodeUriComponent(name)));
  }
  kj::Maybe<std::uint64_t> size;
  if (head.size) size = *head.size;
  return response.send(head.status, phrase_of(head.status), headers, size);
}

kj::Promise<void> send_error(kj::HttpService::Response& response, const Error& error) {
  auto json = kj::heapString(to_json(error).c_str());
  auto body = send_head(response, {.status = status_of(error), .size = json.size()});
  auto written = body->write(json.begin(), json.size());
  return written.attach(kj::mv(json), kj::mv(body));
}

/// A worker's hold on a reply. All of its state is touched on the loop alone.
class Exchange final : public Responder {
 public:
  Exchange(kj::Timer& timer, kj::HttpService::Response& response)
      : timer_(timer), response_(&response) {}
  ~Exchange() noexcept override {}  // NOLINT(modernize-use-equals-default): KJ's may throw.

  Result<> begin(const Head& head) override {
    return on_loop([&]() -> kj::Promise<void> {
      body_ = send_head(*response_, head);
      return kj::READY_NOW;
    });
  }

  Result<> write(std::string_view bytes) override {
    return on_loop([&] {
      return writing_.wrap(timer_.timeoutAfter(patience, body_->write(bytes.data(), bytes.size())));
    });
  }

  bool has_begun() const { return body_.get() != nullptr; }

  /// The reply is over, or its client has gone.
  void close() {
    writing_.cancel("the client has gone");
    body_ = nullptr;
    response_ = nullptr;
  }

 private:
  Result<> on_loop(const std::function<kj::Promise<void>()>& act) {
    const auto if_open = [&]() -> kj::Promise<void> {
      if (response_ == nullptr) throw std::runtime_error("the client has gone");
      return act();
    };
    if (kj::runCatchingExceptions([&] { loop_.executeSync(if_open); }) == nullptr) return {};
    return failed("abandoned", "the client has stopped listening");
  }

  const kj::Executor& loop_ = kj::getCurrentThreadExecutor();
  kj::Timer& timer_;
  kj::HttpService::Response* response_;
  kj::Own<kj::AsyncOutputStream> body_;
  kj::Canceler writing_;
};

std::string copy_of(const kj::String& text) {
  return {text.cStr(), text.size()};
}

Result<Incoming> read_head(kj::HttpMethod method, kj::StringPtr target,
                           const kj::HttpHeaders& headers) {
  if (method != kj::HttpMethod::GET && method != kj::HttpMethod::POST) {
    return bad_input("bad_method", "only GET and POST are served");
  }
  Incoming request{.is_post = method == kj::HttpMethod::POST};
  const kj::Maybe<kj::Url> parsed = kj::Url::tryParse(target, kj::Url::HTTP_REQUEST);
  KJ_IF_MAYBE (url, parsed) {
    for (const kj::String& part : url->path) request.path.push_back(copy_of(part));
    for (const auto& pair : url->query) request.query[copy_of(pair.name)] = copy_of(pair.value);
  } else {
    return bad_input("bad_url", "the address cannot be read");
  }
  headers.forEach([&](kj::StringPtr key, kj::StringPtr value) {
    const std::string name = lower_ascii(key.cStr());
    if (name == "host") request.host = value.cStr();
    if (name == "origin") request.origin = value.cStr();
    if (name == "authorization") request.authorization = value.cStr();
    if (name == "last-event-id") request.last_event_id = value.cStr();
  });
  return request;
}

Result<std::size_t> size_of_body(const Incoming& request, kj::AsyncInputStream& body) {
  if (!request.is_post || !request.is_for_api()) return 0;
  if (body.tryGetLength() == nullptr) {
    return bad_input("no_length", "a request must say how long it is", "send Content-Length");
  }
  const std::uint64_t size = body.tryGetLength().orDefault(0);
  if (size <= most_json_bytes) return size;
  return bad_input(
      "too_large",
      fmt::format("the request is over the limit of {} MiB", most_json_bytes / limits::mib),
      "send fewer attachments at a time");
}

class Connection final : public kj::HttpService {
 public:
  Connection(Shared& shared, kj::AsyncIoStream& client) : shared_(shared), client_(client) {}

  kj::Promise<void> request(kj::HttpMethod method, kj::StringPtr target,
                            const kj::HttpHeaders& headers, kj::AsyncInputStream& body,
                            Response& response) override {
    const auto admitted = admit(method, target, headers, body);
    if (!admitted) return send_error(response, admitted.error());
    std::string& bytes = (*admitted)->body;
    kj::Promise<void> read = kj::READY_NOW;
    if (!bytes.empty()) {
      read = shared_.timer.timeoutAfter(patience, body.read(bytes.data(), bytes.size()));
    }
    return read.then([this, request = *admitted, &response] { return serve(request, response); });
  }

 private:
  /// With room for its body, of which nothing is read before the guard has passed it.
  Result<std::shared_ptr<Incoming>> admit(kj::HttpMethod method, kj::StringPtr target,
                                          const kj::HttpHeaders& headers,
                                          kj::AsyncInputStream& body) const {
    Incoming request = GRID_TRY(read_head(method, target, headers));
    GRID_TRY(guard(request, shared_.address));
    if (shared_.workers >= most_workers) {
      return failed("too_busy", "too many requests are under way", "try again in a moment");
    }
    request.body.resize(GRID_TRY(size_of_body(request, body)));
    return std::make_shared<Incoming>(std::move(request));
  }

  kj::Promise<void> serve(const std::shared_ptr<Incoming>& request, Response& response) {
    auto exchange = std::make_shared<Exchange>(shared_.timer, response);
    auto pair = kj::newPromiseAndCrossThreadFulfiller<std::optional<Error>>();
    // Behind a pointer, since a job holds nothing whose destructor may throw.
    auto done = std::make_shared<decltype(pair.fulfiller)>(kj::mv(pair.fulfiller));
    actors::on_a_worker([&shared = shared_, request, exchange, done] {
      const Result<> served = catching([&] { return shared.handler(*request, *exchange); });
      (*done)->fulfill(served ? std::nullopt : std::optional(served.error()));
      --shared.workers;
    });
    ++shared_.workers;

    auto finish = [this, exchange,
                   &response](const std::optional<Error>& error) -> kj::Promise<void> {
      if (error && !exchange->has_begun()) return send_error(response, *error);
      if (error) client_.shutdownWrite();  // Or a part would pass for the whole.
      return kj::READY_NOW;
    };
    // KJ would keep only a reference to a function that is not moved.
    return pair.promise.then(std::move(finish)).attach(kj::defer([exchange] {
      exchange->close();
    }));
  }

  Shared& shared_;
  kj::AsyncIoStream& client_;
};

}  // namespace

kj::Own<kj::HttpService> attend(Shared& shared, kj::AsyncIoStream& client) {
  return kj::heap<Connection>(shared, client);
}

}  // namespace grid::server::http
