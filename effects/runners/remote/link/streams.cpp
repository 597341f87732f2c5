#include "effects/runners/remote/link/streams.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "effects/platform/sockets.hpp"
#include "effects/sandbox/network/proxy/sockets.hpp"

namespace grid::remote {
namespace {

constexpr std::size_t most_streams = 256;
/// Pieces that may be on their way, so that one slow reader holds up no other.
constexpr std::size_t window = 16;

Fd without_delay(Fd socket) {
  const int yes = 1;
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  return socket;
}

}  // namespace

/// It lasts as long as either of its two threads.
class Streams::Carried {
 public:
  Carried(std::shared_ptr<Link> link, std::uint32_t number, Fd socket)
      : link_(std::move(link)), number_(number), socket_(std::move(socket)) {}

  void send_all(std::uint16_t port_to_ask_for) {
    if (port_to_ask_for != 0) say({.verb = StreamVerb::open, .port = port_to_ask_for});
    std::string bytes(piece_bytes, '\0');
    while (await_room()) {
      const ssize_t size = ::read(socket_.get(), bytes.data(), bytes.size());
      if (size <= 0) break;
      say({.verb = StreamVerb::data, .bytes = bytes.substr(0, static_cast<std::size_t>(size))});
    }
    say({.verb = StreamVerb::end});
  }

  void write_all_that_comes() {
    while (const std::optional<std::string> bytes = await_piece()) {
      // Without its end the other side would go on sending to nobody.
      if (!write_all(socket_.get(), *bytes)) ::shutdown(socket_.get(), SHUT_RDWR);
      say({.verb = StreamVerb::taken});
    }
    ::shutdown(socket_.get(), SHUT_WR);
  }

  void take(const StreamPiece& piece) {
    std::unique_lock lock(mutex_);
    if (piece.verb == StreamVerb::data) arrived_.push_back(piece.bytes);
    if (piece.verb == StreamVerb::taken && unanswered_ > 0) --unanswered_;
    if (piece.verb == StreamVerb::end) has_ended_ = true;
    const bool is_flooded = arrived_.size() > window;
    lock.unlock();
    is_flooded ? close() : changed_.notify_all();
  }

  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    arrived_.clear();
    ::shutdown(socket_.get(), SHUT_RDWR);
    changed_.notify_all();
  }

 private:
  void say(StreamPiece piece) {
    piece.stream = number_;
    if (!link_->send(std::move(piece))) close();
  }

  bool await_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || unanswered_ < window; });
    ++unanswered_;
    return !is_closed_;
  }

  std::optional<std::string> await_piece() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || has_ended_ || !arrived_.empty(); });
    if (arrived_.empty()) return std::nullopt;
    std::string bytes = std::move(arrived_.front());
    arrived_.pop_front();
    return bytes;
  }

  const std::shared_ptr<Link> link_;
  const std::uint32_t number_;
  const Fd socket_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::deque<std::string> arrived_;
  std::size_t unanswered_ = 0;
  bool has_ended_ = false;
  bool is_closed_ = false;
};

Streams::Streams(std::shared_ptr<Link> link, Numbers numbers, Dial dial)
    : link_(std::move(link)), dial_(std::move(dial)), next_(static_cast<std::uint32_t>(numbers)) {}

Streams::~Streams() {
  for (const auto& [number, stream] : open_) {
    if (const auto alive = stream.lock()) alive->close();
  }
}

void Streams::carry(Fd socket, std::uint16_t port) {
  const std::lock_guard lock(mutex_);
  add(next_ += 2, std::move(socket), port);
}

void Streams::take(const StreamPiece& piece) {
  const std::lock_guard lock(mutex_);
  const auto known = open_.find(piece.stream);
  if (known == open_.end()) {
    if (piece.verb == StreamVerb::open) add(piece.stream, dial_(piece.port), 0);
  } else if (const auto stream = known->second.lock()) {
    stream->take(piece);
  }
}

void Streams::add(std::uint32_t number, Fd socket, std::uint16_t port_to_ask_for) {
  std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
  if (open_.size() >= most_streams || open_.contains(number)) return;
  const auto stream = std::make_shared<Carried>(link_, number, std::move(socket));
  open_[number] = stream;
  std::thread([stream, port_to_ask_for] { stream->send_all(port_to_ask_for); }).detach();
  std::thread([stream] { stream->write_all_that_comes(); }).detach();
}

Result<Fd> listen_on_loopback(std::uint16_t port) {
  Fd socket = network::open_socket(AF_INET);
  GRID_TRY(network::listen_at(socket, {"127.0.0.1", port}));
  return socket;
}

Result<Fd> listen_in(const fs::path& folder) {
  GRID_TRY(make_folder(folder));
  remove_file(folder / "socket");
  Fd socket = GRID_TRY(os::socket_in(folder, SOCK_STREAM | SOCK_NONBLOCK, ::bind));
  if (::listen(socket.get(), SOMAXCONN) != 0) return system_failure("listen in " + folder.string());
  return socket;
}

Fd connect_to_loopback(std::uint16_t port) {
  for (const char* host : {"127.0.0.1", "::1"}) {
    const network::SocketAddress address({host, port});
    Fd socket(::socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (::connect(socket.get(), address.get(), address.size) == 0)
      return without_delay(std::move(socket));
  }
  return {};
}

Fd accept_from(const Fd& listener) {
  return without_delay(Fd(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
}

}  // namespace grid::remote
