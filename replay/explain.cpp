#include "replay/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/evidence_lists.hpp"
#include "events/support/text.hpp"
#include "rules/next.hpp"
#include "rules/policy/types.hpp"

namespace grid::replay {
namespace {

/// An event that made the card take the way it took.
bool is_telling(const Event& event) {
  return is_one_of<CardFiled, CardMoved, CardDeleted, CheckpointOpened, CheckpointResolved,
                   RunStarted, RunEnded, WorkChecked, WorkApproved, WorkDelivered, WorkJudged,
                   FeedbackGiven, RetryScheduled, AccountPaused, StopRequested, CardFired,
                   FiringSkipped, WorkReviewed, WorkDeployed, PullRequestSeen, RoundStarted>(event);
}

Result<std::vector<Record>> causes_of(const store::Log& log, Seq seq) {
  constexpr std::size_t most = 12;
  std::vector<Record> chain;
  while (seq != 0 && chain.size() < most) {
    Record record = GRID_TRY(log.record(seq));
    seq = record.cause < record.seq ? record.cause : 0;
    record.command.reset();
    if (is_telling(record.event)) chain.push_back(std::move(record));
  }
  std::reverse(chain.begin(), chain.end());
  return chain;
}

std::string who(const Author& author) {
  return author.kind == AuthorKind::engine ? "Grid" : author.name;
}

/// It names the event and not its time, since only the reader knows their time zone.
std::string say_placement(const Record& record, const CardView& card, const BlobReader& read) {
  const auto* moved = record.event.as<CardMoved>();
  if (moved == nullptr) {
    return fmt::format("Card {} is in inbox, where {} filed it at event {}.", card.id,
                       who(record.author), record.seq);
  }
  const std::string place = card.resolution ? fmt::format("closed as {}", name_of(*card.resolution))
                                            : fmt::format("in {}", name_of(card.stage));
  const std::string reason(trim(spell_out(moved->reason, read)));
  return fmt::format("Card {} is {}. {} moved it there from {} at event {}{}{}{}", card.id, place,
                     who(record.author), name_of(moved->from), record.seq,
                     reason.empty() ? "" : ": ", reason, reason.ends_with('.') ? "" : ".");
}

void add_outlook(Explanation& why, const rules::World& world, const rules::Card& card) {
  const CardView& view = why.card;
  const auto command = [&](std::string_view pattern) {
    why.commands = {fmt::format(fmt::runtime(pattern), view.id)};
  };
  if (view.deleted) {
    why.sentences.emplace_back("It has been deleted.");
    command("gridctl card restore {}");
  } else if (view.waiting) {
    why.sentences.push_back(fmt::format("It waits for a person at a {} checkpoint: {}",
                                        name_of(view.waiting->kind), view.waiting->message));
    why.commands = view.waiting->commands;
  } else if (!view.activity.empty()) {
    const std::string_view lead = view.problem.empty() ? "It needs nobody" : "Right now";
    why.sentences.push_back(fmt::format("{}: {}.", lead, view.activity));
    command("gridctl watch {}");
  } else if (view.fires) {
    why.sentences.emplace_back(
        "It is a definition: it stays here, and files a run card each time that it fires.");
    command("gridctl card fire {}");
  } else if (view.idea) {
    why.sentences.emplace_back("It is an idea, in the backlog.");
    command("gridctl card promote {}");
  } else if (view.stage == Stage::inbox && view.blocked) {
    why.sentences.emplace_back(
        "It cannot begin until its blockers have closed, but can be queued.");
    command("gridctl card start {}");
  } else if (view.stage == Stage::inbox) {
    why.sentences.emplace_back("Nothing happens until someone starts it.");
    const auto type = rules::type_of(world.workspace(), card);
    why.commands = {fmt::format("gridctl card move {} {}", view.id, name_of(type.stages.at(1)))};
  }
  if (const auto& found = view.verification) {
    why.sentences.push_back(fmt::format("Grid checked {}: {}.", short_commit(found->commit),
                                        describe_evidence(*found)));
  }
  if (view.delivered) {
    why.sentences.push_back(fmt::format("Its work is on {} at {}.", view.delivered->target,
                                        short_commit(view.delivered->commit)));
  }
  if (!view.problem.empty()) {
    why.sentences.push_back(view.problem);
    if (card.cleanup_problem) command("gridctl retry {}");
  }
}

std::string say_wanted(const rules::World& world, const rules::Card& card) {
  return std::visit(Match{
                        [](std::monostate) -> std::string { return "nothing"; },
                        [&](const rules::WatchRun& run) {
                          return fmt::format("{} run {} ({})", run.stop ? "stop" : "watch", run.run,
                                             name_of(card.run->intent.role));
                        },
                        [&](const rules::PerformStep& step) {
                          return fmt::format("{} step {} ({})", step.stop ? "stop" : "perform",
                                             step.step, name_of(card.step->intent.kind));
                        },
                        [](const rules::ProceedAt& proceed) {
                          return proceed.at == Time{} ? "go on"
                                                      : "go on at " + format_time(proceed.at);
                        },
                        [](const rules::AwaitSlot& wanted) {
                          return wanted.slot == Time{} ? "work out its next firing"
                                                       : "fire at " + format_time(wanted.slot);
                        },
                        [](rules::AwaitRoom) -> std::string { return "go on once there is room"; },
                    },
                    rules::next(world, card.id));
}

}  // namespace

Result<Explanation> explain(const store::Log& log, const rules::World& world, CardView view,
                            const BlobReader& read) {
  const rules::Card& card = *world.card(view.id);
  Record placement;
  Seq latest = 0;
  GRID_TRY(log.scan_card(card.id, 0, [&](const Record& record) {
    if (record.seq > world.seq()) return false;
    if (is_one_of<CardFiled, CardMoved>(record.event)) placement = record;
    if (is_telling(record.event)) latest = record.seq;
    return true;
  }));
  Explanation why{.card = std::move(view), .seq = world.seq(), .wanted = say_wanted(world, card)};
  why.sentences.push_back(say_placement(placement, why.card, read));
  if (card.origin) {
    why.sentences.push_back(fmt::format("It is a fork of card {} as of event {}.",
                                        card.origin->card, card.origin->seq));
  }
  add_outlook(why, world, card);
  why.causes.records = GRID_TRY(causes_of(log, latest));
  return why;
}

}  // namespace grid::replay
