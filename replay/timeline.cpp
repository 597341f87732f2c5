#include "replay/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "events/text.hpp"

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
  if (card.is_on_its_way()) return named(SpanKind::queue, "queued");
  return std::nullopt;
}

class Builder {
 public:
  void take(const Record& record) {
    if (record.seq == record.batch_first) {
      frame_ = {.command = record.command
                               ? std::string(Names<Action>::all[record.command->action.index()])
                               : ""};
      before_ = card_;
    }
    if (record.stream.kind == StreamKind::card) evolve(card_, record);
    if (const auto* ended = std::get_if<RunEnded>(&record.event); ended != nullptr && open_) {
      open_->cost_usd = ended->usage.cost_usd;
    }
    if (std::holds_alternative<RunHeartbeat>(record.event)) {
      ++heartbeats_;
    } else {
      frame_.records.push_back(record);
      frame_.records.back().command.reset();
    }
    if (record.seq == record.batch_last) end_batch(record.time);
  }

  Timeline finish(Time end) && {
    close_span(end);
    return std::move(timeline_);
  }

 private:
  void end_batch(Time time) {
    if (frame_.records.empty()) return;
    frame_.changes = changes_between(before_, card_);
    frame_.heartbeats = std::exchange(heartbeats_, 0);
    timeline_.frames.push_back(std::move(frame_));

    std::optional<Span> next = span_of(card_);
    if (next == span_of(before_) && card_.steps == before_.steps) return;
    close_span(time);
    if (next) next->start = time;
    open_ = std::move(next);
  }

  void close_span(Time time) {
    if (!open_) return;
    open_->took = time - open_->start;
    timeline_.spans.push_back(*std::exchange(open_, std::nullopt));
  }

  Timeline timeline_;
  Card card_;
  Card before_;
  Frame frame_;
  std::optional<Span> open_;
  std::uint32_t heartbeats_ = 0;
};

}  // namespace

Result<Timeline> timeline_of(const store::Log& log, const rules::World& world, CardId card) {
  Builder builder;
  GRID_TRY(log.scan_card(card, 0, [&](const Record& record) {
    if (record.seq <= world.seq()) builder.take(record);
    return record.seq < world.seq();
  }));
  return std::move(builder).finish(world.time());
}

}  // namespace grid::replay
