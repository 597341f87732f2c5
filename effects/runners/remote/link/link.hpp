#pragma once
// Messages between a courier and a worker, over one command's standard input and output. Each is
// its length in four bytes, and then a value of transport.capnp.

#include <mutex>

#include "events/schema/transport.hpp"
#include "events/support/files.hpp"
#include "events/support/limits.hpp"

namespace grid::remote {

/// The most bytes of a file, a stream or an output in one frame.
inline constexpr std::size_t piece_bytes = 64 * limits::kib;
/// A worker says something at least this often.
inline constexpr Duration ping_interval = std::chrono::seconds(20);

/// The code of the failure after which a new connection may do better.
inline constexpr const char* broken_code = "link_broken";

class Link {
 public:
  Link(Fd in, Fd out) : in_(std::move(in)), out_(std::move(out)) {}

  // Thread-safe. They block while the other side does not read.
  Result<> send(const LinkFrame& frame);
  Result<> send(Cue cue) { return send(LinkFrame(CueFrame{cue})); }
  Result<> send_first(const Attaching& attaching);

  // For one thread.
  Result<LinkFrame> receive();
  Result<Attaching> receive_first();

  /// Is readable when `receive` has something to begin with.
  int source() const { return in_.get(); }

 private:
  Result<> send_bytes(const std::string& message);
  Result<std::string> receive_bytes(std::size_t most);

  Fd in_;
  Fd out_;
  std::mutex sending_;
};

bool is_cue(const LinkFrame& frame, Cue cue);
bool is_readable(int descriptor);

}  // namespace grid::remote
