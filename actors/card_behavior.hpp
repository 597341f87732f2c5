#pragma once
// All that an actor does for its own card, be that a masterplan or not.

#include <fmt/core.h>

#include "actors/deciding.hpp"
#include "effects/context/slots.hpp"

namespace grid::actors {

template <class Self>
class CardBehavior {
 public:
  CardBehavior(Self* self, const Services& services, CardId card, CardPeers peers)
      : self_(self), services_(services), card_(card), peers_(std::move(peers)) {}

  caf::typed_response_promise<Submitted> decide(Decide& decide) {
    catch_up(world_, decide.world);
    auto reply = reply_ = self_->template make_response_promise<Submitted>();
    decider_.decide(peers_.journal, std::make_shared<const Submit>(std::move(decide.command)),
                    [this](Result<Accepted> result) {
                      std::exchange(reply_, {}).deliver(Submitted{std::move(result)});
                    });
    return reply;
  }

  void pursue(Pursue& pursue) {
    catch_up(world_, pursue.world);
    given_ = std::move(pursue);
    go_on();
  }

  void rest() {
    given_.reset();
    waiting_.reset();
  }

  void tick() {
    timer_.reset();
    go_on();
  }

  void on_exit() {
    executor_ = nullptr;
    rest();
    break_promise(std::exchange(reply_, {}));
  }

 private:
  /// After the log has refused a write, as on a full disk.
  static constexpr Duration pause_after_fault{2000};
  /// Timers stand still while a machine sleeps, and the wall clock does not.
  static constexpr Duration longest_timer{60'000};

  /// What the command was about is gone, so that is no fault.
  static bool was_overtaken(const Error& error) {
    return error.kind == ErrorKind::refused || error.code == "card_deleted";
  }

  const rules::Card& given_card() const { return *given_->world.card(card_); }

  void go_on() {
    if (outcome_) return record_outcome();
    waiting_.reset();  // What was refused may no longer be wanted.
    if (!given_) return;
    std::visit([this](const auto& wanted) { start(wanted); }, rules::next(given_->world, card_));
  }

  void start(std::monostate /*nothing*/) {}
  void start(rules::AwaitRoom /*wanted*/) {}

  void start(const rules::WatchRun& wanted) {
    const bool is_new = is_first_sight_of(given_card().run->seq);
    if (is_new) {
      executor_ = spawn_executor(self_->system(), services_, *given_,
                                 caf::actor_cast<CardActor>(self_), peers_.projections);
    }
    if (executor_) self_->send(executor_, wanted);
    if (is_new) await_outcome(executor_, Attend{});
  }

  void start(const rules::PerformStep& wanted) {
    if (is_first_sight_of(given_card().step->seq)) {
      await_outcome(given_->repository, Perform{given_->world, card_});
    } else if (wanted.stop) {
      self_->send(given_->repository, Cancel{card_});
    }
  }

  void start(const rules::ProceedAt& wanted) {
    const Duration left = wanted.at - services_.now();
    if (left > Duration{}) return wake_in(std::min(left, longest_timer));
    submit(std::make_shared<const Submit>(from_engine(card_, given_card().last_seq, {Proceed{}})),
           [this] {
             // `next` goes by the log's time, so after the clock was set back it asks too early.
             if (services_.now() < world_.time()) wake_in(pause_after_fault);
           });
  }

  void start(const rules::AwaitSlot& wanted) {
    const Time now = services_.now();
    const bool is_ahead = wanted.slot > now;
    if (is_ahead && !is_of_another_zone(wanted.slot, now))
      return wake_in(std::min(wanted.slot - now, longest_timer));
    // From now, so that one firing catches up for any number of missed slots.
    const Result<Time> next = slot_after(std::max(now, given_card().firings.last));
    if (!next) {
      services_.complain(fmt::format("card {}: {}", card_, next.error().message));
      return wake_in(longest_timer);
    }
    KeepSchedule action{wanted.slot, *next, zone(), given_card().schedule, is_ahead};
    const Result<> found = services_.effects.find_repository(given_->world, given_card().project);
    if (!found) action.hindrance = found.error().message;
    submit(std::make_shared<const Submit>(from_engine(card_, given_card().last_seq, {action})),
           [] {});
  }

  /// Empty for the machine's.
  std::string zone() const {
    const auto& settings = given_->world.workspace().settings;
    return settings ? settings->time_zone : "";
  }

  Result<Time> slot_after(Time time) const {
    return grid::next_slot(GRID_TRY(rules::cron_of(given_card().schedule)), zone(), time);
  }

  /// The log hears of a new setting, but not of a change to the machine's zone.
  bool is_of_another_zone(Time slot, Time now) const {
    // By a clock that was set back behind the log, slots that are over would seem to be ahead.
    if (!zone().empty() || now < given_->world.time()) return false;
    return slot_after(now).value_or(slot) != slot;
  }

  /// A world that was already on its way may show an intent whose outcome has been recorded since.
  bool is_first_sight_of(Seq intent) {
    if (intent <= intent_) return false;
    intent_ = intent;
    return true;
  }

  void await_outcome(const auto& performer, auto message) {
    ask(self_, performer, std::move(message))
        .then(
            [this](Concluded& concluded) {
              executor_ = nullptr;
              outcome_ = std::make_shared<const Submit>(
                  from_engine(card_, intent_, std::move(concluded.proposal)));
              record_outcome();
            },
            // The owner starts another actor for this card, which looks the effect up.
            [this](const caf::error& error) { self_->quit(error); });
  }

  void record_outcome() {
    submit(outcome_, [this] { outcome_.reset(); });
  }

  /// A command of the engine's is never given up: nobody else would send it again.
  void submit(const std::shared_ptr<const Submit>& command, const std::function<void()>& on_done) {
    // The journal never sees a decision with no events, and so could not tell that it is outdated.
    catch_up(world_, services_.recorder.look());
    decider_.decide(peers_.journal, command, [this, on_done](const Result<Accepted>& result) {
      const bool is_the_disk = !result && result.error().kind == ErrorKind::storage;
      waiting_ = is_the_disk ? services_.waits->note(card_, wait_for_log(result.error())) : nullptr;
      if (result || was_overtaken(result.error())) return on_done();
      services_.complain(fmt::format("card {}: {}", card_, result.error().message));
      wake_in(pause_after_fault);
    });
  }

  void wake_in(Duration delay) {
    const Time at = services_.now() + delay;
    if (timer_ && *timer_ <= at) return;
    timer_ = at;
    self_->delayed_send(self_, delay, Tick{});
  }

  Self* self_;
  const Services& services_;
  const CardId card_;
  const CardPeers peers_;
  rules::World world_;           // The newest known, to decide on.
  std::optional<Pursue> given_;  // The owner's last. Effects start from this alone.
  Decider<Self> decider_{self_, services_, world_};
  caf::typed_response_promise<Submitted> reply_;  // To the command that is being decided.
  Seq intent_ = 0;
  ExecutorActor executor_;
  std::shared_ptr<const Submit> outcome_;  // Until it is durable.
  std::optional<Time> timer_;
  Waits::Noted waiting_;  // While the log refuses its command.
};

}  // namespace grid::actors
