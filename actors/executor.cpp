#include "actors/interfaces.hpp"

namespace grid::actors {
namespace {

/// A run's output is read this often at first, and less often for as long as there is none.
constexpr Duration poll_interval{200};
constexpr Duration longest_poll_interval{1500};
/// How often a quiet run's files are looked at, and how long a lost observation is waited for.
constexpr Duration look_interval{1000};
/// How long an agent may linger once it has said all that matters.
constexpr Duration grace{3000};

class Executor final : public ExecutorActor::base {
 public:
  Executor(caf::actor_config& config, const Services& services, const rules::World& world,
           CardId card, CardActor owner, const CardPeers& peers)
      : ExecutorActor::base(config),
        services_(services),
        card_(card),
        cause_(world.card(card)->run->seq),
        owner_(std::move(owner)),
        projections_(peers.projections),
        run_(services.outside.open_run(world, card, git_turn_of(system(), peers.repository))) {}

  behavior_type make_behavior() override {
    link_to(owner_);
    return {
        [this](Attend) { return attend(); },
        [this](const rules::WatchRun& wanted) { watch(wanted); },
        [this](Tick) { tick(); },
        [this](Observed& observed) { report(std::move(observed.proposal)); },
        [this](Concluded& concluded) {
          pass_on(run_->poll().activity);
          reply_.deliver(std::move(concluded));
          quit();
        },
    };
  }

  void on_exit() override {
    owner_ = nullptr;
    reply_ = {};
  }

 private:
  ExecutorActor handle() { return caf::actor_cast<ExecutorActor>(this); }

  caf::typed_response_promise<Concluded> attend() {
    reply_ = make_response_promise<Concluded>();
    services_.offload([self = handle(), card = card_, run = run_] {
      caf::anon_send(self, Concluded{card, run->attend()});
    });
    delayed_send(this, poll_interval, Tick{});
    return reply_;
  }

  void watch(const rules::WatchRun& wanted) {
    if (wanted.stop && !wanted_.stop) run_->stop();
    if (wanted.launched) run_->launch_is_recorded();
    wanted_ = wanted;
  }

  void tick() {
    const Time now = services_.now();
    LiveRun::News news = run_->poll();
    pass_on(std::move(news.activity));
    over_since_ = news.is_over ? std::optional(over_since_.value_or(now)) : std::nullopt;
    if (over_since_ && now - *over_since_ >= grace && !std::exchange(was_dismissed_, true))
      run_->stop();

    has_news_ |= news.has_identity || (wanted_.quiet && news.has_output);
    const bool is_due = now >= wanted_.look_at || wanted_.quiet;
    if (!is_looking_ && (has_news_ || (is_due && now - last_look_ >= look_interval))) look(now);

    const bool is_lively = news.has_output || news.is_over || has_news_;
    pause_ = is_lively ? poll_interval : std::min(3 * pause_, longest_poll_interval);
    const Duration until_due = wanted_.look_at > now ? wanted_.look_at - now : look_interval;
    delayed_send(this, std::clamp(until_due, poll_interval, pause_), Tick{});
  }

  void look(Time now) {
    is_looking_ = true;
    has_news_ = false;
    last_look_ = now;
    services_.offload(
        [self = handle(), run = run_] { caf::anon_send(self, Observed{run->observe()}); });
  }

  /// Whatever becomes of it, the next observation says it all again.
  void report(Proposal observation) {
    auto* self = this;
    ask(self, owner_, Decide{from_engine(card_, cause_, std::move(observation))})
        .then([this](const Submitted& /*submitted*/) { is_looking_ = false; },
              [this](const caf::error& /*error*/) { is_looking_ = false; });
  }

  void pass_on(std::vector<std::string> activity) {
    Said said;
    for (std::string& text : activity) said.lines.push_back({card_, wanted_.run, std::move(text)});
    if (!said.lines.empty()) send(projections_, std::move(said));
  }

  const Services& services_;
  const CardId card_;
  const Seq cause_;
  CardActor owner_;
  const ProjectionsActor projections_;
  const std::shared_ptr<LiveRun> run_;
  caf::typed_response_promise<Concluded> reply_;
  rules::WatchRun wanted_;
  std::optional<Time> over_since_;
  Time last_look_{};
  Duration pause_ = poll_interval;
  bool is_looking_ = false;
  bool has_news_ = false;
  bool was_dismissed_ = false;
};

}  // namespace

ExecutorActor spawn_executor(caf::actor_system& system, const Services& services,
                             const rules::World& world, CardId card, CardActor owner,
                             const CardPeers& peers) {
  return system.spawn<Executor>(services, world, card, std::move(owner), peers);
}

}  // namespace grid::actors
