#include "actors/engine.hpp"

#include "actors/deciding.hpp"

namespace grid::actors {

struct Engine::System {
  struct Config : caf::actor_system_config {
    Config() { configure_scheduler(*this); }
  };

  explicit System(const Services& services)
      : recorder(services.recorder), daemon(spawn_daemon(actors, services)) {}

  /// Kept by each thread, since the end of an actor wakes the framework's clock. A process has only
  /// one engine.
  const caf::scoped_actor& caller() {
    thread_local const caf::scoped_actor own(actors, /*hide=*/true);
    return own;
  }

  template <class Reply, class Message>
  Result<Reply> call(Message message) {
    Result<Reply> result = Failure(actor_fault());
    ask(caller(), daemon, std::move(message))
        .receive([&](Reply& reply) { result = std::move(reply); },
                 [](const caf::error& /*error*/) {});
    return result;
  }

  const replay::Recorder& recorder;
  Config config;
  caf::actor_system actors{config};
  DaemonActor daemon;
};

Engine::Engine(const Services& services) : system_(std::make_unique<System>(services)) {}

Engine::~Engine() {
  caf::anon_send_exit(system_->daemon, caf::exit_reason::user_shutdown);
}

void Engine::begin() const {
  caf::anon_send(system_->daemon, Begin{});
}

rules::World Engine::look() const {
  return system_->recorder.look();
}

Result<Accepted> Engine::submit(Submit command) const {
  return GRID_TRY(system_->call<Submitted>(std::move(command))).result;
}

Result<News> Engine::await_news(const AwaitNews& wish) const {
  GRID_TRY(require_serving());
  News news = GRID_TRY(system_->call<News>(wish));
  GRID_TRY(require_serving());
  return news;
}

void Engine::stop_serving() {
  is_stopping_ = true;
  caf::anon_send(system_->daemon, Dismiss{});
}

Result<> Engine::require_serving() const {
  if (!is_stopping_) return {};
  return failed("daemon_stopping", "the daemon has been stopped",
                "`gridctl server start` starts it again");
}

}  // namespace grid::actors
