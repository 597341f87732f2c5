#include "actors/server/rpc_server.hpp"

#include <capnp/rpc-twoparty.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <kj/async-io.h>
#include <kj/async-unix.h>
#include <sys/socket.h>

#include "actors/workers.hpp"
#include "events/home.hpp"
#include "events/schema/rpc.codec.hpp"

namespace grid::actors {
namespace {

/// Time for the last replies to be written, and for followers to hear that this is no crash.
constexpr kj::Duration farewell = 150 * kj::MILLISECONDS;
constexpr kj::Duration pause_after_fault = 100 * kj::MILLISECONDS;

constexpr auto progress_interval = std::chrono::milliseconds(100);

/// A client of an earlier protocol expects all cards in the reply, even if it has a sink.
constexpr std::uint32_t lists_in_pieces_since = 3;

struct Context {
  const Serve& serve;
  kj::PromiseFulfiller<void>& stop;
};

Failure client_gone() {
  return failed("abandoned", "the client has stopped listening");
}

/// A client's sink. Each write waits for the one before it: so both sides work at once, and yet
/// nothing piles up.
class RemoteSink {
 public:
  explicit RemoteSink(wire::Sink::Client sink) : sink_(kj::mv(sink)) {}

  /// For one worker thread, for as long as this lasts.
  Outlet outlet() {
    return {std::bind_front(&RemoteSink::write, this),
            std::bind_front(&RemoteSink::progress, this)};
  }

  /// The reply stands only if the client has taken all that was written.
  kj::Promise<Reply> conclude(Reply reply) {
    if (reply.outcome.is<Error>()) return reply;
    return last_write_.addBranch().then(
        [reply = std::move(reply)] { return reply; },
        [](const kj::Exception& /*problem*/) { return Reply{client_gone().value()}; });
  }

 private:
  using Clock = std::chrono::steady_clock;

  Result<> write(std::string_view bytes) {
    return on_loop([&] {
      return last_write_.addBranch().then([&] {
        auto request = sink_.writeRequest();
        request.setBytes({reinterpret_cast<const capnp::byte*>(bytes.data()), bytes.size()});
        last_write_ = request.send().ignoreResult().fork();
      });
    });
  }

  Result<> progress(std::uint64_t done, std::uint64_t total) {
    if (Clock::now() - last_progress_ < progress_interval) return {};
    last_progress_ = Clock::now();
    return on_loop([&] {
      auto request = sink_.progressRequest();
      request.setDone(done);
      request.setTotal(total);
      return request.send().ignoreResult();
    });
  }

  Result<> on_loop(const std::function<kj::Promise<void>()>& act) {
    if (kj::runCatchingExceptions([&] { loop_.executeSync(act); }) == nullptr) return {};
    return client_gone();
  }

  const kj::Executor& loop_ = kj::getCurrentThreadExecutor();
  wire::Sink::Client sink_;
  kj::ForkedPromise<void> last_write_ = kj::Promise<void>(kj::READY_NOW).fork();
  Clock::time_point last_progress_ = Clock::now();
};

bool concerns_the_server(const wire::Request::Reader& request) {
  return request.getAsk().isServerStatus() || request.getAsk().isServerStop();
}

class Session final : public wire::Session::Server {
 public:
  Session(const Context& context, Peer peer, std::uint32_t protocol)
      : context_(context), peer_(std::move(peer)), protocol_(protocol) {}

 protected:
  kj::Promise<void> call(CallContext call) override {
    const auto message = call.getParams().getRequest();
    if (protocol_ > protocol_version && !concerns_the_server(message)) {
      const Failure outdated =
          failed("daemon_outdated", fmt::format("the daemon is an older Grid, {}", grid_version()),
                 "run `gridctl server stop`; runs go on, and the next command starts the new one");
      pack(call.getResults().initReply(), Reply{outdated.value()});
      return kj::READY_NOW;
    }
    Request request;
    unpack(message, request);
    auto send = [call](const Reply& reply) mutable { pack(call.getResults().initReply(), reply); };
    const bool wants_it_whole = request.ask.is<ListRequest>() && protocol_ < lists_in_pieces_since;
    if (!call.getParams().hasSink() || wants_it_whole)
      return serve(std::move(request), {}).then(std::move(send));

    // A call is never cancelled, so the sink lasts for as long as the worker may use it.
    auto sink = kj::heap<RemoteSink>(call.getParams().getSink());
    auto sent = serve(std::move(request), sink->outlet())
                    .then([&sink = *sink](Reply reply) { return sink.conclude(std::move(reply)); })
                    .then(std::move(send));
    return sent.attach(kj::mv(sink));
  }

 private:
  /// Serving blocks, so each call has a thread.
  kj::Promise<Reply> serve(Request request, Outlet outlet) {
    auto pair = kj::newPromiseAndCrossThreadFulfiller<Reply>();
    // Behind a pointer, since a job holds nothing whose destructor may throw.
    auto fulfiller = std::make_shared<decltype(pair.fulfiller)>(kj::mv(pair.fulfiller));
    on_a_worker([&context = context_, request = std::move(request), outlet = std::move(outlet),
                 peer = peer_, fulfiller] {
      Reply reply = context.serve(request, peer, outlet);
      const bool stops =
          is_one_of<ServerStopRequest>(request.ask) && !is_one_of<Error>(reply.outcome);
      (*fulfiller)->fulfill(std::move(reply));
      if (stops) context.stop.fulfill();
    });
    return kj::mv(pair.promise);
  }

  const Context& context_;
  Peer peer_;
  std::uint32_t protocol_;  // The client's.
};

class Door final : public wire::Daemon::Server {
 public:
  Door(const Context& context, Peer peer) : context_(context), peer_(std::move(peer)) {}

 protected:
  kj::Promise<void> hello(HelloContext hello) override {
    const std::uint32_t protocol = hello.getParams().getProtocol();
    hello.getResults().setProtocol(protocol_version);
    hello.getResults().setSession(kj::heap<Session>(context_, peer_, protocol));
    return kj::READY_NOW;
  }

 private:
  const Context& context_;
  Peer peer_;
};

/// Until the client hangs up.
kj::Promise<void> converse(kj::AsyncIoContext& io, Fd client, Peer peer, const Context& context) {
  auto stream = io.lowLevelProvider->wrapSocketFd(client.release(),
                                                  kj::LowLevelAsyncIoProvider::TAKE_OWNERSHIP);
  auto rpc = kj::heap<capnp::TwoPartyClient>(*stream, kj::heap<Door>(context, std::move(peer)),
                                             capnp::rpc::twoparty::Side::SERVER);
  auto over = rpc->onDisconnect();
  return over.attach(kj::mv(rpc)).attach(kj::mv(stream));
}

class Listener final : private kj::TaskSet::ErrorHandler {
 public:
  Listener(kj::AsyncIoContext& io, Fd socket, const Context& context)
      : io_(io),
        socket_(std::move(socket)),
        readable_(io.unixEventPort, socket_.get(), kj::UnixEventPort::FdObserver::OBSERVE_READ),
        context_(context) {
    ::fcntl(socket_.get(), F_SETFL, O_NONBLOCK);
    tasks_.add(accept());
  }

 private:
  kj::Promise<void> accept() {
    while (Fd client{::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)}) {
      if (auto peer = peer_of(client.get()))
        tasks_.add(converse(io_, std::move(client), std::move(*peer), context_));
    }
    // Any other error, such as too many open files, will not be followed by a new edge.
    auto later = errno == EAGAIN ? readable_.whenBecomesReadable()
                                 : io_.provider->getTimer().afterDelay(pause_after_fault);
    return later.then([this] { return accept(); });
  }

  void taskFailed(kj::Exception&& exception) override {
    complain(fmt::format("a connection failed: {}", exception.getDescription().cStr()));
  }

  kj::AsyncIoContext& io_;
  Fd socket_;
  kj::UnixEventPort::FdObserver readable_;
  const Context& context_;
  kj::TaskSet tasks_{*this};
};

}  // namespace

void serve_one_client(Fd client, const Serve& serve, const std::function<void()>& tidy_up) {
  kj::AsyncIoContext io = kj::setupAsyncIo();
  auto stopped = kj::newPromiseAndCrossThreadFulfiller<void>();
  const Context context{serve, *stopped.fulfiller};
  const Peer peer = peer_of(client.get()).value_or(Peer{});
  converse(io, std::move(client), peer, context).wait(io.waitScope);
  tidy_up();
  std::_Exit(0);
}

void serve_rpc(Fd listener, const Serve& serve) {
  kj::AsyncIoContext io = kj::setupAsyncIo();
  auto stopped = kj::newPromiseAndCrossThreadFulfiller<void>();
  const Context context{serve, *stopped.fulfiller};
  Listener accepting(io, std::move(listener), context);
  stopped.promise.wait(io.waitScope);
  io.provider->getTimer().afterDelay(farewell).wait(io.waitScope);
  // Workers still hold parts of this loop. Ending as if killed is always safe, and so is the way.
  std::_Exit(0);
}

}  // namespace grid::actors
