#include <algorithm>
#include <set>

#include "actors/children.hpp"
#include "events/support/catching.hpp"

namespace grid::actors {
namespace {

constexpr Duration pause_before_retry{30'000};

bool is_news_to_others(const Event& event) {
  return is_one_of<CardMoved, CardDeleted, CardRestored, StepEnded, RunEnded, CheckpointResolved,
                   BlockersSet, BlockerWaived, ScheduleSet, ServerStarted, GapsTaken, GapsPlanned,
                   StopScheduled>(event);
}

/// Which actor has a card that has something to do.
struct Placement {
  CardId masterplan = 0;  // Whose actor is, or owns, the card's. None if the daemon owns it.
  Seq intent = 0;         // The one that this actor was last shown.
};

Placement placement_of(const rules::Card& card) {
  const bool is_a_masterplan = !card.subcards.empty() || card.config->role == TypeRole::master;
  return {.masterplan = is_a_masterplan ? card.id : card.parent,
          .intent = card.run    ? card.run->seq
                    : card.step ? card.step->seq
                                : 0};
}

class Daemon final : public DaemonActor::base {
 public:
  Daemon(caf::actor_config& config, const Services& services)
      : DaemonActor::base(config), services_(services), world_(services.recorder.world()) {}

  behavior_type make_behavior() override {
    set_down_handler([this](const caf::down_msg& down) { restart(down); });
    start_projections();
    start_journal();
    return {
        [this](const Committed& committed) { take(committed); },
        [this](Submit& command) { return route(std::move(command)); },
        [this](Begin) {
          will_begin_again_ = false;
          send(projections_, Begin{});
          for (const rules::Card* card : world_.cards_in_memory())
            wake(card->id, wanted_by(card->id));
          start_operations();
        },
        [this](Concluded& concluded) { end_operation(std::move(concluded.proposal)); },
        [this](AwaitNews& wish) { return delegate(projections_, wish); },
        [this](Dismiss) { send(projections_, Dismiss{}); },
    };
  }

  void on_exit() override {
    cards_.on_exit();
    masterplans_.on_exit();
    for (const auto& [project, actor] : std::exchange(repositories_, {})) end_actor(this, actor);
    end_actor(this, std::exchange(journal_, nullptr));
    end_actor(this, std::exchange(projections_, nullptr));
  }

 private:
  caf::typed_response_promise<Submitted> route(Submit command) {
    const CardId card = command.card;
    // Its sender may have seen a commit whose news is still on its way here.
    catch_up(world_, services_.recorder.look());
    if (card == 0 || card > world_.last_card()) return decide(std::move(command));
    const CardId masterplan = masterplan_for(card);
    Decide passed{std::move(command), world_};
    if (masterplan == 0) return cards_.ask(card, std::move(passed));
    if (masterplan == card) return masterplans_.ask(card, std::move(passed));
    return masterplans_.ask(masterplan, ForSubcard<Decide>{std::move(passed)});
  }

  caf::typed_response_promise<Submitted> decide(Submit command) {
    auto reply = make_response_promise<Submitted>();
    decider_.decide(
        journal_, std::make_shared<const Submit>(std::move(command)),
        [reply](Result<Accepted> result) mutable { reply.deliver(Submitted{std::move(result)}); });
    return reply;
  }

  /// If an archived card cannot be read just now, its actor will say so.
  CardId masterplan_for(CardId card) const {
    if (const auto placed = placed_.find(card); placed != placed_.end())
      return placed->second.masterplan;
    const auto read = [&] { return Result<CardId>(placement_of(*world_.card(card)).masterplan); };
    return catching(read).value_or(0);
  }

  void take(const Committed& committed) {
    catch_up(world_, committed.world);
    std::set<CardId> changed;
    std::set<CardId> telling;
    for (const Record& record : *committed.records) {
      if (record.stream.kind == StreamKind::workspace) add_attentive(changed, std::nullopt);
      if (record.event.is<ProjectConfigured>()) add_attentive(changed, record.stream.id);
      if (record.card != 0) changed.insert(record.card);
      if (is_news_to_others(record.event)) telling.insert(record.card);
    }
    for (const CardId card : telling.empty() ? telling : linked_) {
      const auto hangs = [&](CardId other) {
        return rules::depends_on(world_, *world_.card(card), other);
      };
      if (std::any_of(telling.begin(), telling.end(), hangs)) changed.insert(card);
    }
    for (const CardId card : changed) wake(card, wanted_by(card));
    fill_slots();
    start_operations();
  }

  void start_operations() {
    for (const rules::Operation& operation : world_.workspace().operations) {
      const OperationKind kind = operation.intent.kind;
      const bool is_with_its_request =
          rules::is_begun_by_its_request(kind) && operation.seq > first_seq_;
      if (is_with_its_request || !operating_.insert(operation.seq).second) continue;
      services_.offload([&effects = services_.effects, self = caf::actor_cast<DaemonActor>(this),
                         world = world_, operation,
                         lease = lease_taker_for(system(), repository(operation.intent.project))] {
        caf::anon_send(self, Concluded{.proposal = effects.operate(world, operation, lease)});
      });
    }
  }

  /// If the log does not take the outcome, the operation is looked up again later.
  void end_operation(Proposal outcome) {
    const Seq intent = outcome.action.as<EndOperation>()->ended.operation;
    const auto go_on = [this, intent] {
      operating_.erase(intent);
      if (world_.workspace().operation(intent) != nullptr) begin_again_later();
    };
    const rules::Operation* operation = world_.workspace().operation(intent);
    if (operation == nullptr) return go_on();
    request(caf::actor_cast<DaemonActor>(this), caf::infinite,
            ending(*operation, std::move(outcome)))
        .then([go_on](const Submitted& /*reply*/) { go_on(); },
              [go_on](const caf::error& /*error*/) { go_on(); });
  }

  void begin_again_later() {
    if (!std::exchange(will_begin_again_, true)) delayed_send(this, pause_before_retry, Begin{});
  }

  /// The cards that new settings could set going or stop: those of one project, or of all.
  void add_attentive(std::set<CardId>& cards, std::optional<ProjectId> project) const {
    const auto add = [&](CardId card) {
      if (!project || world_.card(card)->project == *project) cards.insert(card);
    };
    for (const CardId card : held_) add(card);
    for (const auto& [card, placement] : placed_) add(card);
  }

  /// Oldest first, and no more than can start: the others would only lose the race.
  void fill_slots() {
    const auto& settings = world_.workspace().settings;
    const Time now = std::max(world_.time(), services_.now());
    std::uint32_t taken = world_.ledger().slots_taken;
    for (auto card = held_.begin();
         settings && taken < settings->max_agents && card != held_.end();) {
      const CardId id = *card++;
      const rules::Wanted wanted = wanted_by(id);
      const auto* proceed = std::get_if<rules::ProceedAt>(&wanted);
      if (proceed == nullptr || proceed->at > now) continue;
      wake(id, wanted);
      ++taken;
    }
  }

  /// Nothing restarts this actor, so it outlasts an archived card that cannot be read just now.
  rules::Wanted wanted_by(CardId card) {
    const auto wanted = catching([&] { return Result<rules::Wanted>(rules::next(world_, card)); });
    if (wanted) return *wanted;
    services_.complain(wanted.error().message);
    begin_again_later();
    return {};
  }

  void wake(CardId card, const rules::Wanted& wanted) {
    const bool awaits_room = std::holds_alternative<rules::AwaitRoom>(wanted);
    if (awaits_room || std::holds_alternative<rules::ProceedAt>(wanted)) {
      held_.insert(card);
    } else {
      held_.erase(card);
    }
    const rules::Card* state = world_.is_in_memory(card) ? world_.card(card) : nullptr;
    if (state != nullptr && state->is_active() && !state->is_busy() && rules::has_links(*state)) {
      linked_.insert(card);
    } else {
      linked_.erase(card);
    }
    const bool is_idle = awaits_room || std::holds_alternative<std::monostate>(wanted);
    is_idle ? rest(card) : pursue(*world_.card(card));
  }

  /// A card that has become a masterplan, or has a new one, changes actors between two effects.
  void pursue(const rules::Card& card) {
    const Placement due = placement_of(card);
    const Placement was = placed_.try_emplace(card.id, due).first->second;
    if (was.masterplan != due.masterplan && (was.intent == 0 || was.intent != due.intent))
      rest(card.id);
    Placement& placed = placed_.try_emplace(card.id, due).first->second;
    placed.intent = due.intent;

    const Pursue message{world_, card.id, repository(card.project)};
    if (placed.masterplan == 0) return cards_.pursue(card.id, card.id, message);
    if (placed.masterplan == card.id) return masterplans_.pursue(card.id, card.id, message);
    masterplans_.pursue(placed.masterplan, card.id, ForSubcard<Pursue>{message});
  }

  void rest(CardId card) {
    const auto placed = placed_.extract(card);
    if (!placed) return;
    const CardId masterplan = placed.mapped().masterplan;
    if (masterplan == 0) return cards_.rest(card, card, Rest{card});
    if (masterplan == card) return masterplans_.rest(card, card, Rest{card});
    masterplans_.rest(masterplan, card, ForSubcard<Rest>{{card}});
  }

  CardPeers peers() const { return {journal_, projections_}; }

  const RepositoryActor& repository(ProjectId project) {
    RepositoryActor& actor = repositories_[project];
    if (!actor) monitor(actor = spawn_repository(system(), services_));
    return actor;
  }

  void start_projections() {
    monitor(projections_ = spawn_projections(system(), services_, world_));
  }

  void start_journal() {
    const Subscriber self = caf::actor_cast<DaemonActor>(this);
    monitor(journal_ = spawn_journal(system(), services_, {self, projections_}));
  }

  /// State is in the log and effects are repeatable, so an actor is restarted like the daemon is.
  void restart(const caf::down_msg& down) {
    complain_of_restart(services_, system(), down);
    const auto is_down = [&](const auto& entry) { return entry.second == down.source; };
    if (down.source == projections_) {
      start_projections();
      send_exit(journal_,
                caf::exit_reason::user_shutdown);  // Its successor knows the new subscriber.
    } else if (down.source == journal_) {
      catch_up(world_, services_.recorder.world());
      start_journal();
    } else if (cards_.forget(down) || masterplans_.forget(down)) {
      delayed_send(this, pause_before_restart, Begin{});
      return;
    }
    std::erase_if(repositories_, is_down);
    // They hold handles to what has ended.
    cards_.end_all();
    masterplans_.end_all();
    delayed_send(this, pause_before_restart, Begin{});
  }

  const Services& services_;
  rules::World world_;
  const Seq first_seq_ = world_.seq();  // What is older, an earlier daemon wrote.
  Decider<Daemon> decider_{this, services_, world_};
  JournalActor journal_;
  ProjectionsActor projections_;
  std::map<ProjectId, RepositoryActor> repositories_;
  Children<Daemon, CardActor> cards_{
      this, [this](CardId id) { return spawn_card(system(), services_, id, peers()); }};
  Children<Daemon, MasterplanActor> masterplans_{
      this, [this](CardId id) { return spawn_masterplan(system(), services_, id, peers()); }};
  std::map<CardId, Placement> placed_;
  std::set<CardId> held_;    // They could go on, given room or time.
  std::set<CardId> linked_;  // They are at rest, and may be waiting for other cards.
  std::set<Seq> operating_;
  bool will_begin_again_ = false;
};

}  // namespace

DaemonActor spawn_daemon(caf::actor_system& system, const Services& services) {
  return system.spawn<Daemon>(services);
}

}  // namespace grid::actors
