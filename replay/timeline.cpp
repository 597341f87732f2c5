#include "replay/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "events/support/text.hpp"

namespace grid::replay {
namespace {

using rules::Card;

struct Aspect {
  std::string_view name;
  std::string (*of)(const Card&);
};

std::string tasks_of(const Card& card) {
  const std::vector<bool>& tasks = card.text.outline.tasks;
  if (tasks.empty()) return {};
  return fmt::format("{} of {}", std::count(tasks.begin(), tasks.end(), true), tasks.size());
}

std::string verification_of(const Card& card) {
  const auto& found = card.progress.verification;
  return found ? fmt::format("{} at {:.2f}", name_of(found->status), found->confidence) : "";
}

constexpr std::array<Aspect, 10> aspects{{
    {"title", [](const Card& card) { return card.title; }},
    {"stage",
     [](const Card& card) { return card.id == 0 ? "" : std::string(name_of(card.stage)); }},
    {"type", [](const Card& card) { return card.type; }},
    {"running",
     [](const Card& card) { return card.run ? std::string(name_of(card.run->intent.role)) : ""; }},
    {"waiting",
     [](const Card& card) {
       return card.checkpoint ? std::string(name_of(card.checkpoint->kind)) : "";
     }},
    {"tasks", tasks_of},
    {"commit", [](const Card& card) { return short_commit(card.latest_commit()); }},
    {"verification", verification_of},
    {"cost", [](const Card& card) { return card.cost.micros == 0 ? "" : format_money(card.cost); }},
    {"resolution",
     [](const Card& card) {
       return card.resolution ? std::string(name_of(*card.resolution)) : "";
     }},
}};

std::vector<Difference> changes_between(const Card& before, const Card& after) {
  std::vector<Difference> changes;
  for (const Aspect& aspect : aspects) {
    Difference change{std::string(aspect.name), aspect.of(before), aspect.of(after)};
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

/// What the card's time is going on.
std::optional<Span> span_of(const Card& card) {
  const auto named = [&](SpanKind kind, std::string_view name) {
    return Span{kind, std::string(name), card.id};
  };
  if (card.run)
    return Span{SpanKind::run, std::string(name_of(card.run->intent.role)), card.id,
                card.run->intent.run};
  if (card.step) return named(SpanKind::step, name_of(card.step->intent.kind));
  if (card.checkpoint) return named(SpanKind::person, name_of(card.checkpoint->kind));
  if (card.is_active()) return named(SpanKind::queue, "queued");
  return std::nullopt;
}

class Builder {
 public:
  explicit Builder(CardId head) : head_(head) {}

  void take(const Record& record) {
    if (record.batch_first != batch_) end_batch();
    batch_ = record.batch_first;
    time_ = record.time;
    Track& track = tracks_[record.card];
    before_.try_emplace(record.card, track.card);
    if (record.stream.kind == StreamKind::card) evolve(track.card, record);
    if (const auto* ended = record.event.as<RunEnded>(); ended != nullptr && track.open) {
      track.open->cost_usd = ended->usage.cost_usd;
    }
    if (record.command) frame_.command = Names<Action>::all[record.command->action.index()];
    if (record.event.is<RunHeartbeat>()) {
      ++heartbeats_;
    } else {
      frame_.records.push_back(record);
      frame_.records.back().command.reset();
    }
  }

  Timeline finish(Time end) && {
    end_batch();
    for (auto& [id, track] : tracks_) {
      if (track.open) track.open->is_open = true;
      close_span(track, end);
    }
    return std::move(timeline_);
  }

 private:
  struct Track {
    Card card;
    std::optional<Span> open;
  };

  void end_batch() {
    Frame frame = std::exchange(frame_, {});
    for (const auto& [id, before] : std::exchange(before_, {})) {
      Track& track = tracks_.at(id);
      for (Difference& change : changes_between(before, track.card)) {
        if (id != head_) change.what = fmt::format("subcard {} {}", id, change.what);
        frame.changes.push_back(std::move(change));
      }
      if (span_of(track.card) == span_of(before) && track.card.steps == before.steps) continue;
      close_span(track, time_);
      track.open = span_of(track.card);
      if (track.open) track.open->start = time_;
    }
    if (frame.records.empty()) return;
    if (frame.command.empty()) frame.command = "of another card";
    frame.heartbeats = std::exchange(heartbeats_, 0);
    timeline_.frames.push_back(std::move(frame));
  }

  void close_span(Track& track, Time time) {
    if (!track.open) return;
    track.open->took = time - track.open->start;
    timeline_.spans.push_back(*std::exchange(track.open, std::nullopt));
  }

  CardId head_;
  Timeline timeline_;
  std::map<CardId, Track> tracks_;
  std::map<CardId, Card> before_;  // Those that the batch has touched, as they were before it.
  Frame frame_;
  Seq batch_ = 0;
  Time time_{};
  std::uint32_t heartbeats_ = 0;
};

}  // namespace

Result<Timeline> timeline_of(const store::Log& log, const rules::World& world, CardId card) {
  Builder builder(card);
  GRID_TRY(log.scan_cards(world.card(card)->family(), 0, [&](const Record& record) {
    if (record.seq <= world.seq()) builder.take(record);
    return record.seq < world.seq();
  }));
  return std::move(builder).finish(world.time());
}

}  // namespace grid::replay
