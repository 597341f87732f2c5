#include <deque>

#include "actors/interfaces.hpp"
#include "actors/merge_queue.hpp"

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
        [this](Tick) {
          for (auto& [target, queue] : merge_queues_) begin(queue.take_batch(clock().now()));
        },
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
    if (card.is_in(StepKind::deliver) && !card.stopping) {
      enqueue(card, step);
    } else {
      begin({card.id});
    }
    return step.reply;
  }

  void enqueue(const rules::Card& card, Step& step) {
    step.target = card.settings().base_ref;
    step.waiting = services_.waits->note(card.id, {"waiting in the merge queue of " + step.target});
    MergeQueue& queue = merge_queues_[step.target];
    const auto now = clock().now();
    queue.add(step.world, card.id, now);
    if (queue.gathers_until() > now)
      delayed_send(this, std::chrono::ceil<Duration>(queue.gathers_until() - now), Tick{});
    begin(queue.take_batch(now));
  }

  /// Several only if they merge.
  void begin(const std::vector<CardId>& cards) {
    if (cards.empty()) return;
    std::vector<StepOrder> orders;
    for (const CardId card : cards) {
      Step& step = steps_.at(card);
      step.has_begun = true;
      step.waiting.reset();
      orders.push_back({step.world, card, step.stop.get_token()});
    }
    const RepositoryActor self = caf::actor_cast<RepositoryActor>(this);
    services_.offload(
        [&effects = services_.effects, self, orders, lease = lease_taker_for(system(), self)] {
          std::vector<Proposal> outcomes = perform(effects, orders, lease);
          for (std::size_t at = 0; at < orders.size(); ++at)
            caf::anon_send(self, Concluded{orders[at].card, std::move(outcomes[at])});
        });
  }

  static std::vector<Proposal> perform(Effects& effects, const std::vector<StepOrder>& orders,
                                       const TakeGitLease& lease) {
    const StepOrder& first = orders.front();
    if (rules::is_merging(*first.world.card(first.card))) return effects.merge(orders, lease);
    return {effects.perform(first.world, first.card, lease, first.stop)};
  }

  void stop(CardId card) {
    const auto found = steps_.find(card);
    if (found == steps_.end()) return;
    Step& step = found->second;
    step.stop.request_stop();
    if (step.has_begun) return;
    merge_queues_.at(step.target).remove(card);
    begin({card});  // Out of turn, but all that it does now is to look whether it has landed.
  }

  void conclude(Concluded concluded) {
    Step step = std::move(steps_.extract(concluded.card).mapped());
    if (const auto queue = merge_queues_.find(step.target); queue != merge_queues_.end()) {
      const auto& delivered = concluded.proposal.action.get<EndStep>().delivered;
      const bool has_landed = delivered && rules::reaches_base(delivered->delivery);
      queue->second.remove(concluded.card, has_landed ? rules::tested_commit(*delivered) : "");
      begin(queue->second.take_batch(clock().now()));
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
  std::map<std::string, MergeQueue> merge_queues_;             // By branch.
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
