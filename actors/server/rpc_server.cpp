#include "actors/server/rpc_server.hpp"

#include <capnp/rpc-twoparty.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <kj/async-io.h>
#include <kj/async-unix.h>
#include <sys/socket.h>

#include "events/schema/rpc.codec.hpp"

namespace grid::actors {
namespace {

/// Time for the last replies to be written, and for followers to hear that this is no crash.
constexpr kj::Duration farewell = 150 * kj::MILLISECONDS;
constexpr kj::Duration pause_after_fault = 100 * kj::MILLISECONDS;

struct Context {
  Desk& desk;
  const Services& services;
  kj::PromiseFulfiller<void>& stop;
};

bool concerns_the_server(const wire::Request::Reader& request) {
  return request.getAsk().isServerStatus() || request.getAsk().isServerStop();
}

class Session final : public wire::Session::Server {
 public:
  Session(const Context& context, Peer peer, bool is_newer)
      : context_(context), peer_(std::move(peer)), is_newer_(is_newer) {}

 protected:
  kj::Promise<void> call(CallContext call) override {
    const auto message = call.getParams().getRequest();
    if (is_newer_ && !concerns_the_server(message)) {
      const Failure outdated =
          failed("daemon_outdated", fmt::format("the daemon is an older Grid, {}", grid_version()),
                 "run `gridctl server stop`; runs go on, and the next command starts the new one");
      pack(call.getResults().initReply(), Reply{outdated.value()});
      return kj::READY_NOW;
    }
    Request request;
    unpack(message, request);
    return serve(std::move(request)).then([call](const Reply& reply) mutable {
      pack(call.getResults().initReply(), reply);
    });
  }

 private:
  /// The desk blocks, so each call has a thread.
  kj::Promise<Reply> serve(Request request) {
    auto pair = kj::newPromiseAndCrossThreadFulfiller<Reply>();
    auto fulfiller = std::make_shared<decltype(pair.fulfiller)>(kj::mv(pair.fulfiller));
    context_.services.offload([&desk = context_.desk, &stop = context_.stop,
                               request = std::move(request), peer = peer_, fulfiller] {
      (*fulfiller)->fulfill(desk.serve(request, peer));
      if (desk.is_stopping) stop.fulfill();
    });
    return kj::mv(pair.promise);
  }

  const Context& context_;
  Peer peer_;
  bool is_newer_;
};

class Door final : public wire::Daemon::Server {
 public:
  Door(const Context& context, Peer peer) : context_(context), peer_(std::move(peer)) {}

 protected:
  kj::Promise<void> hello(HelloContext hello) override {
    const bool is_newer = hello.getParams().getProtocol() > protocol_version;
    hello.getResults().setProtocol(protocol_version);
    hello.getResults().setSession(kj::heap<Session>(context_, peer_, is_newer));
    return kj::READY_NOW;
  }

 private:
  const Context& context_;
  Peer peer_;
};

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
      if (auto peer = peer_of(client.get())) converse(std::move(client), std::move(*peer));
    }
    // Any other error, such as too many open files, will not be followed by a new edge.
    auto later = errno == EAGAIN ? readable_.whenBecomesReadable()
                                 : io_.provider->getTimer().afterDelay(pause_after_fault);
    return later.then([this] { return accept(); });
  }

  void converse(Fd client, Peer peer) {
    using Io = kj::LowLevelAsyncIoProvider;
    auto stream = io_.lowLevelProvider->wrapSocketFd(
        client.release(), Io::TAKE_OWNERSHIP | Io::ALREADY_CLOEXEC | Io::ALREADY_NONBLOCK);
    auto rpc = kj::heap<capnp::TwoPartyClient>(*stream, kj::heap<Door>(context_, std::move(peer)),
                                               capnp::rpc::twoparty::Side::SERVER);
    auto over = rpc->onDisconnect();
    tasks_.add(over.attach(kj::mv(rpc)).attach(kj::mv(stream)));
  }

  void taskFailed(kj::Exception&& exception) override {
    fmt::print(stderr, "a connection failed: {}\n", exception.getDescription().cStr());
  }

  kj::AsyncIoContext& io_;
  Fd socket_;
  kj::UnixEventPort::FdObserver readable_;
  const Context& context_;
  kj::TaskSet tasks_{*this};
};

}  // namespace

void serve_rpc(Fd listener, Desk& desk, const Services& services) {
  kj::AsyncIoContext io = kj::setupAsyncIo();
  auto stopped = kj::newPromiseAndCrossThreadFulfiller<void>();
  const Context context{desk, services, *stopped.fulfiller};
  Listener accepting(io, std::move(listener), context);
  stopped.promise.wait(io.waitScope);
  io.provider->getTimer().afterDelay(farewell).wait(io.waitScope);
  // Workers still hold parts of this loop. Ending as if killed is always safe, and so is the way.
  std::_Exit(0);
}

}  // namespace grid::actors
