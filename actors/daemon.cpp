#include <algorithm>
#include <set>

#include "actors/deciding.hpp"
#include "events/catching.hpp"

namespace grid::actors {
namespace {

constexpr Duration pause_before_restart{1000};
constexpr Duration pause_after_fault{30'000};

bool is_news_to_others(const Event& event) {
  return is_one_of<CardMoved, CardDeleted, CardRestored, StepEnded, RunEnded, CheckpointResolved,
                   BlockersSet, BlockerWaived, ScheduleSet, ServerStarted, GapsTaken, GapsPlanned,
                   StopScheduled>(event);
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
          for (const rules::Card* card : world_.cards_at_hand())
            wake(card->id, wanted_by(card->id));
        },
        [this](AwaitNews& wish) { return delegate(projections_, wish); },
        [this](Dismiss) { send(projections_, Dismiss{}); },
        [this](TakeTurn wish) { return delegate(repository(wish.project), wish); },
    };
  }

  void on_exit() override {
    end_cards();
    for (const auto& [project, actor] : std::exchange(repositories_, {})) end(actor);
    end(std::exchange(journal_, nullptr));
    end(std::exchange(projections_, nullptr));
  }

 private:
  caf::typed_response_promise<Submitted> route(Submit command) {
    auto reply = make_response_promise<Submitted>();
    const CardId card = command.card;
    // Its sender may have seen a commit whose news is still on its way here.
    catch_up(world_, services_.recorder.look());
    if (const auto busy = cards_.find(card); busy != cards_.end()) {
      reply.delegate(busy->second, Decide{std::move(command), world_});
      return reply;
    }
    const bool is_a_card = card != 0 && card <= world_.last_card();
    Decider<Daemon>& decider = is_a_card ? for_idle_cards_ : for_workspace_;
    decider.decide(
        journal_, std::make_shared<const Submit>(std::move(command)),
        [reply](Result<Accepted> result) mutable { reply.deliver(Submitted{std::move(result)}); });
    return reply;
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
      const auto hangs = [&](CardId other) { return rules::hangs_on(*world_.card(card), other); };
      if (std::any_of(telling.begin(), telling.end(), hangs)) changed.insert(card);
    }
    for (const CardId card : changed) wake(card, wanted_by(card));
    fill_slots();
  }

  /// The cards that new settings could set going or stop: those of one project, or of all.
  void add_attentive(std::set<CardId>& cards, std::optional<ProjectId> project) const {
    const auto add = [&](CardId card) {
      if (!project || world_.card(card)->project == *project) cards.insert(card);
    };
    for (const CardId card : held_) add(card);
    for (const auto& [card, actor] : cards_) add(card);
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
    if (!std::exchange(will_begin_again_, true)) delayed_send(this, pause_after_fault, Begin{});
    return {};
  }

  void wake(CardId card, const rules::Wanted& wanted) {
    const bool awaits_room = std::holds_alternative<rules::AwaitRoom>(wanted);
    if (awaits_room || std::holds_alternative<rules::ProceedAt>(wanted)) {
      held_.insert(card);
    } else {
      held_.erase(card);
    }
    const rules::Card* state = world_.is_at_hand(card) ? world_.card(card) : nullptr;
    if (state != nullptr && state->is_on_its_way() && !state->is_busy() &&
        rules::has_links(*state)) {
      linked_.insert(card);
    } else {
      linked_.erase(card);
    }
    const bool is_idle = awaits_room || std::holds_alternative<std::monostate>(wanted);
    if (!is_idle && !cards_.contains(card)) monitor(cards_[card] = new_card(card));

    const auto actor = cards_.find(card);
    if (actor == cards_.end()) return;
    send(actor->second, Snapshot{world_});
    if (!is_idle) return;
    demonitor(actor->second.address());
    cards_.erase(actor);  // It ends once it has answered all that it was asked.
  }

  CardActor new_card(CardId card) {
    return spawn_card(system(), services_, card,
                      {journal_, repository(world_.card(card)->project), projections_});
  }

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
    services_.complain("an actor ended and is restarted: " + system().render(down.reason));
    const auto is_down = [&](const auto& entry) { return entry.second == down.source; };
    if (down.source == projections_) {
      start_projections();
      send_exit(journal_,
                caf::exit_reason::user_shutdown);  // Its successor knows the new subscriber.
    } else if (down.source == journal_) {
      catch_up(world_, services_.recorder.world());
      start_journal();
    } else if (std::erase_if(cards_, is_down) > 0) {
      delayed_send(this, pause_before_restart, Begin{});
      return;
    }
    std::erase_if(repositories_, is_down);
    end_cards();  // They hold handles to what has ended.
    delayed_send(this, pause_before_restart, Begin{});
  }

  void end_cards() {
    for (const auto& [card, actor] : std::exchange(cards_, {})) end(actor);
  }

  void end(const auto& actor) {
    demonitor(actor.address());
    send_exit(actor, caf::exit_reason::user_shutdown);
  }

  const Services& services_;
  rules::World world_;
  Decider<Daemon> for_workspace_{this, services_, world_};  // Any two filings want one number.
  Decider<Daemon> for_idle_cards_{this, services_, world_, Meanwhile::go_on};
  JournalActor journal_;
  ProjectionsActor projections_;
  std::map<ProjectId, RepositoryActor> repositories_;
  std::map<CardId, CardActor> cards_;
  std::set<CardId> held_;    // They could go on, given room or time.
  std::set<CardId> linked_;  // They are at rest, and may be waiting for other cards.
  bool will_begin_again_ = false;
};

}  // namespace

DaemonActor spawn_daemon(caf::actor_system& system, const Services& services) {
  return system.spawn<Daemon>(services);
}

}  // namespace grid::actors
