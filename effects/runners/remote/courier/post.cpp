#include "effects/runners/remote/courier/post.hpp"

#include <csignal>

#include "effects/platform/processes.hpp"
#include "effects/process/handover.hpp"
#include "effects/runners/remote/link/streams.hpp"

namespace grid::remote {

Result<Post> Post::open(std::string runner, std::uint16_t served_port) {
  Post post;
  post.runner_ = std::move(runner);
  post.signals_ = os::capture_signals();
  post.callers_ = GRID_TRY(listen_in("."));
  if (served_port != 0) post.clients_ = GRID_TRY(listen_on_loopback(served_port));
  return post;
}

void Post::await(int source, Instant limit) {
  await_readable({source, signals_.get(), callers_.get(), clients_.get()},
                 std::min(limit, give_up_at_.value_or(limit)));
}

void Post::pause(Duration span) {
  const bool was_told = is_told_to_stop();
  const Instant limit = instant_after(span);
  while (!has_passed(limit) && is_told_to_stop() == was_told)
    await_readable({signals_.get()}, limit);
}

bool Post::is_told_to_stop() {
  while (const std::optional<int> signal = os::next_signal(signals_)) {
    if (!give_up_at_ && (*signal == SIGINT || *signal == SIGTERM))
      give_up_at_ = instant_after(courier::stop_patience);
  }
  return give_up_at_.has_value();
}

bool Post::must_give_up() {
  return is_told_to_stop() && has_passed(give_up_at_.value_or(Instant::max()));
}

Fd Post::next_caller() const {
  return accept_from(callers_);
}

Fd Post::next_client() const {
  return clients_ ? accept_from(clients_) : Fd();
}

void Post::say_waiting(const std::string& reason) {
  if (std::exchange(reason_, reason) == reason) return;
  std::ignore =
      replace_file(courier::hindrance_name,
                   reason.empty() ? "" : "waiting for the runner " + runner_ + ": " + reason);
}

}  // namespace grid::remote
