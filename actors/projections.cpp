#include <deque>
#include <set>

#include "actors/interfaces.hpp"

namespace grid::actors {
namespace {

constexpr std::size_t activity_kept = 2000;
constexpr int files_per_tick = 16;  // Followers are served between two ticks.

class Projections final : public ProjectionsActor::base {
 public:
  Projections(caf::actor_config& config, const Services& services, rules::World world)
      : ProjectionsActor::base(config),
        services_(services),
        world_(std::move(world)),
        // Above all numbers of an earlier daemon, which a follower may still hold.
        last_line_(services.now().time_since_epoch().count() * std::uint64_t{1000}) {}

  behavior_type make_behavior() override {
    return {
        [this](Begin) { show_all(); },
        [this](const Committed& committed) { take(committed); },
        [this](Said& said) { take(std::move(said.lines)); },
        [this](const AwaitNews& wish) { return follow(wish); },
        [this](Dismiss) { answer_if([](const AwaitNews& /*wish*/) { return true; }); },
        [this](GiveUp give_up) { answer(give_up.follower); },
        [this](Tick) { write_files(); },
    };
  }

  void on_exit() override { followers_.clear(); }

 private:
  struct Follower {
    AwaitNews wish;
    caf::typed_response_promise<News> reply;
  };

  void take(const Committed& committed) {
    world_ = committed.world;
    services_.outside.announce(world_, *committed.records);
    std::set<CardId> cards;
    for (const Record& record : *committed.records) {
      if (record.event.is<ProjectRenamed>()) show_all();
      if (record.event.is<ProjectRegistered>()) show(0);  // Its folder.
      if (record.card == 0) continue;
      cards.insert({record.card, world_.card(record.card)->parent});
      if (world_.card(record.card)->file_seq == record.seq) show(record.card);
    }
    answer_if([&](const AwaitNews& wish) {
      return world_.seq() > wish.after && (wish.card == 0 || cards.contains(wish.card));
    });
  }

  void take(std::vector<Activity> lines) {
    const CardId card = lines.front().card;
    for (Activity& line : lines) {
      line.after_seq = world_.seq();
      activity_.push_back(std::move(line));
      ++last_line_;
    }
    while (activity_.size() > activity_kept) activity_.pop_front();
    answer_if([&](const AwaitNews& wish) { return wish.activity_after && concerns(wish, card); });
  }

  /// Whoever follows a masterplan follows its subcards.
  bool concerns(const AwaitNews& wish, CardId card) const {
    const rules::Card* state = world_.card(card);
    return wish.card == 0 || wish.card == card || (state != nullptr && state->parent == wish.card);
  }

  News news_for(const AwaitNews& wish) const {
    News news{.world = world_, .activity_after = last_line_};
    if (!wish.activity_after || *wish.activity_after >= last_line_) return news;
    const auto count = std::min<std::uint64_t>(last_line_ - *wish.activity_after, activity_.size());
    for (auto line = activity_.end() - static_cast<std::ptrdiff_t>(count); line != activity_.end();
         ++line) {
      if (concerns(wish, line->card)) news.activity.push_back(*line);
    }
    return news;
  }

  caf::typed_response_promise<News> follow(const AwaitNews& wish) {
    auto reply = make_response_promise<News>();
    News news = news_for(wish);
    if (world_.seq() > wish.after || !news.activity.empty() || wish.patience <= Duration{}) {
      reply.deliver(std::move(news));
    } else {
      followers_.emplace(++last_follower_, Follower{wish, reply});
      delayed_send(this, wish.patience, GiveUp{last_follower_});
    }
    return reply;
  }

  void answer(std::uint64_t id) {
    auto follower = followers_.extract(id);
    if (follower) follower.mapped().reply.deliver(news_for(follower.mapped().wish));
  }

  void answer_if(const std::function<bool(const AwaitNews&)>& has_news) {
    std::vector<std::uint64_t> ids;
    for (const auto& [id, follower] : followers_) {
      if (has_news(follower.wish)) ids.push_back(id);
    }
    for (const std::uint64_t id : ids) answer(id);
  }

  void show(CardId card) {
    if (unwritten_.empty()) send(this, Tick{});
    unwritten_.insert(card);
  }

  void show_all() {
    for (const rules::Card* card : world_.cards_at_hand()) show(card->id);
    show(0);  // The folder as a whole, with the files of archived cards.
  }

  void write_files() {
    for (int count = 0; count < files_per_tick && !unwritten_.empty(); ++count) {
      services_.outside.show(world_, unwritten_.extract(unwritten_.begin()).value());
    }
    if (!unwritten_.empty()) send(this, Tick{});
  }

  const Services& services_;
  rules::World world_;
  std::set<CardId, std::greater<>> unwritten_;  // The newest first.
  std::deque<Activity> activity_;
  std::uint64_t last_line_;
  std::map<std::uint64_t, Follower> followers_;
  std::uint64_t last_follower_ = 0;
};

}  // namespace

ProjectionsActor spawn_projections(caf::actor_system& system, const Services& services,
                                   rules::World world) {
  return spawn_apart<Projections>(system, services, std::move(world));
}

}  // namespace grid::actors
