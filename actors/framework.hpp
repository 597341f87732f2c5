#pragma once
// Every use of CAF that differs between its 0.17 and 1.x releases.

#include <caf/all.hpp>

namespace grid::actors {

template <class In, class Out>
using Call = typename caf::replies_to<In>::template with<Out>;

/// Has no reply. Only these may be sent with `send`: an unexpected reply ends an actor.
template <class In>
using Tell = caf::reacts_to<In>;

template <class Self, class Handle, class Message>
auto ask(Self& self, const Handle& to, Message message) {
  return self->request(to, caf::infinite, std::move(message));
}

/// For an actor that ends. A promise that is only dropped would leave its asker waiting for ever.
template <class Reply>
void break_promise(caf::typed_response_promise<Reply> promise) {
  if (promise.pending()) promise.deliver(caf::make_error(caf::sec::request_receiver_down));
}

/// For its supervisor, which is then not told of it.
template <class Self, class Handle>
void end_actor(Self* self, const Handle& actor) {
  self->demonitor(actor.address());
  self->send_exit(actor, caf::exit_reason::user_shutdown);
}

/// Work sharing, since the default scheduler wakes hundreds of times a second when idle.
inline void configure_scheduler(caf::actor_system_config& config) {
  config.set("scheduler.policy", caf::atom("sharing"));
  config.set("scheduler.max-threads", 4);
}

/// Never called. It can be found only for the types of this namespace.
void is_ours(const auto& message);

}  // namespace grid::actors

/// No message leaves the process, so none needs to be serializable.
template <class Message>
requires std::is_aggregate_v<Message> && requires(const Message& message) {
  is_ours(message);
}
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};
