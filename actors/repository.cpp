#include <deque>

#include "actors/interfaces.hpp"

namespace grid::actors {
namespace {

class Repository final : public RepositoryActor::base {
 public:
  Repository(caf::actor_config& config, const Services& services)
      : RepositoryActor::base(config), services_(services) {}

  behavior_type make_behavior() override {
    return {
        [this](const Perform& perform) { return accept(perform); },
        [this](Cancel cancel) { stop(cancel.card); },
        [this](TakeLease) { return queue_writer(); },
        [this](EndLease) {
          writers_.pop_front();
          grant_lease();
        },
        [this](Concluded& concluded) { conclude(std::move(concluded)); },
    };
  }

  void on_exit() override {
    for (const auto& [card, step] : std::exchange(steps_, {})) break_promise(step.reply);
    for (const auto& writer : std::exchange(writers_, {})) break_promise(writer);
  }

 private:
  struct Step {
    rules::World world;
    std::string target;  // Of a delivery.
    bool has_begun = false;
    Waits::Noted waiting;  // Until then.
    std::stop_source stop;
    caf::typed_response_promise<Concluded> reply;
  };

  caf::typed_response_promise<Concluded> accept(const Perform& perform) {
    const rules::Card& card = *perform.world.card(perform.card);
    const auto [found, is_new] = steps_.try_emplace(card.id);
    Step& step = found->second;
    // A card actor that was restarted asks again for the step that is under way.
    step.reply = make_response_promise<Concluded>();
    if (!is_new) return step.reply;

    step.world = perform.world;
    if (card.stopping) step.stop.request_stop();
    if (card.step->intent.kind == StepKind::deliver && !card.stopping) {
      step.target = card.settings().base_ref;
      auto& queue = merge_queues_[step.target];
      queue.push_back(card.id);
      if (queue.size() > 1) {
        step.waiting =
            services_.waits->note(card.id, {"waiting in the merge queue of " + step.target});
        return step.reply;
      }
    }
    begin(card.id);
    return step.reply;
  }

  void begin(CardId card) {
    Step& step = steps_.at(card);
    if (std::exchange(step.has_begun, true)) return;
    step.waiting.reset();
    const RepositoryActor self = caf::actor_cast<RepositoryActor>(this);
    services_.offload([&effects = services_.effects, self, card, world = step.world,
                       take_lease = lease_taker_for(system(), self), stop = step.stop.get_token()] {
      caf::anon_send(self, Concluded{card, effects.perform(world, card, take_lease, stop)});
    });
  }

  void stop(CardId card) {
    const auto step = steps_.find(card);
    if (step == steps_.end()) return;
    step->second.stop.request_stop();
    begin(card);  // Out of turn, but all that it does now is to look whether it has landed.
  }

  void conclude(Concluded concluded) {
    Step step = std::move(steps_.extract(concluded.card).mapped());
    if (const auto queue = merge_queues_.find(step.target); queue != merge_queues_.end()) {
      std::erase(queue->second, concluded.card);
      if (!queue->second.empty()) begin(queue->second.front());
    }
    step.reply.deliver(std::move(concluded));
  }

  caf::typed_response_promise<GitLease> queue_writer() {
    auto reply = make_response_promise<GitLease>();
    writers_.push_back(reply);
    if (writers_.size() == 1) grant_lease();
    return reply;
  }

  void grant_lease() {
    if (writers_.empty()) return;
    const auto end_lease = [self = caf::actor_cast<RepositoryActor>(this)](void* /*none*/) {
      caf::anon_send(self, EndLease{});
    };
    writers_.front().deliver(GitLease{std::shared_ptr<void>(nullptr, end_lease)});
  }

  const Services& services_;
  std::map<CardId, Step> steps_;
  std::map<std::string, std::deque<CardId>> merge_queues_;     // The first of each is delivering.
  std::deque<caf::typed_response_promise<GitLease>> writers_;  // The first has the lease.
};

}  // namespace

RepositoryActor spawn_repository(caf::actor_system& system, const Services& services) {
  return system.spawn<Repository>(services);
}

TakeGitLease lease_taker_for(caf::actor_system& system, RepositoryActor repository) {
  return [&system, repository = std::move(repository)] {
    const caf::scoped_actor self(system, /*hide=*/true);
    std::shared_ptr<void> lease;
    ask(self, repository, TakeLease{})
        .receive([&](GitLease& granted) { lease = std::move(granted.held); },
                 [](const caf::error& /*error*/) {
                   throw std::runtime_error("the repository's actor is gone");
                 });
    return lease;
  };
}

}  // namespace grid::actors
