#include "effects/runners/remote/link/link.hpp"

#include <arpa/inet.h>
#include <poll.h>

#include "events/schema/transport.codec.hpp"

namespace grid::remote {
namespace {

using Length = std::uint32_t;

Failure broken() {
  return failed(broken_code, "the connection broke");
}

Failure garbled() {
  return failed(broken_code, "what came over the connection is damaged");
}

template <class Message>
Result<Message> decoded(const std::string& bytes) {
  try {
    return decode<Message>(bytes);
  } catch (const std::exception&) {
    return garbled();
  }
}

}  // namespace

Result<> Link::send(const LinkFrame& frame) {
  return send_bytes(encode(frame));
}

Result<> Link::send_first(const Attaching& attaching) {
  return send_bytes(encode(attaching));
}

Result<LinkFrame> Link::receive() {
  return receive_bytes(2 * piece_bytes).and_then(decoded<LinkFrame>);
}

Result<Attaching> Link::receive_first() {
  return receive_bytes(limits::output_bytes).and_then(decoded<Attaching>);
}

Result<> Link::send_bytes(const std::string& message) {
  const Length length = htonl(static_cast<Length>(message.size()));
  const std::string whole =
      std::string(reinterpret_cast<const char*>(&length), sizeof length) + message;
  const std::lock_guard lock(sending_);
  if (write_all(out_.get(), whole)) return {};
  out_ = Fd();  // Half a message may have gone.
  return broken();
}

Result<std::string> Link::receive_bytes(std::size_t most) {
  Length length = 0;
  const std::string head = read_all(in_.get(), sizeof length).value_or("");
  if (head.size() < sizeof length) return broken();
  std::memcpy(&length, head.data(), sizeof length);
  length = ntohl(length);
  if (length > most || length < sizeof(capnp::word)) return garbled();
  std::string message = read_all(in_.get(), length).value_or("");
  if (message.size() < length) return broken();
  return message;
}

bool is_cue(const LinkFrame& frame, Cue cue) {
  const auto* given = frame.as<CueFrame>();
  return given != nullptr && given->cue == cue;
}

bool is_readable(int descriptor) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace grid::remote
