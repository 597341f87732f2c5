#pragma once
// The actors, by the messages that each takes. Start here.

#include "actors/framework.hpp"
#include "actors/messages.hpp"
#include "actors/services.hpp"

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Append)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Appended)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Attend)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::AwaitNews)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Begin)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Cancel)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Committed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Concluded)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Decide)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Dismiss)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::EndTurn)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Flush)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::GiveUp)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::News)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Observed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Perform)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Said)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Snapshot)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Stirred)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Submit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Submitted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::TakeTurn)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Tick)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::actors::Turn)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(grid::rules::WatchRun)

namespace grid::actors {

/// Hears of every commit, in order, before its sender does.
using Subscriber = caf::typed_actor<Tell<Committed>>;

/// The only writer of the log.
using JournalActor = caf::typed_actor<
    // Replies once the batch is durable, or is known not to fit. Batches share a sync.
    Call<Append, Appended>,
    // To itself: commit what has gathered; close the database if it is idle; it is open again.
    Tell<Flush>, Tell<Tick>, Tell<Begin>>;

/// Keeps the card files and the followers of the log up to date.
using ProjectionsActor = Subscriber::extend<
    // Bring every card's file up to date.
    Tell<Begin>,
    // What an agent is doing.
    Tell<Said>,
    // Replies as soon as there is news, or the patience is over.
    Call<AwaitNews, News>,
    // Answers every follower at once.
    Tell<Dismiss>,
    // To itself: one follower's patience is over; write more files.
    Tell<GiveUp>, Tell<Tick>>;

/// One for each project. Git writes take turns, and so do deliveries to the same branch.
using RepositoryActor = caf::typed_actor<
    // Replies with the outcome of the card's step.
    Call<Perform, Concluded>,
    // Asks that step to end early.
    Tell<Cancel>,
    // Replies when it is the sender's turn to write.
    Call<TakeTurn, Turn>,
    // From its own workers and leases.
    Tell<EndTurn>, Tell<Concluded>>;

/// One for each live run.
using ExecutorActor = caf::typed_actor<
    // Starts or adopts the run, and replies with its outcome.
    Call<Attend, Concluded>,
    // What the rules want of it now.
    Tell<rules::WatchRun>,
    // From its own timers, its run's bell and its workers.
    Tell<Tick>, Tell<Stirred>, Tell<Observed>, Tell<Concluded>>;

/// One for each card that has something to do.
using CardActor = caf::typed_actor<
    // Decides, and replies once that is durable.
    Call<Decide, Submitted>,
    // Start what the rules want in this world. Only the daemon sends it.
    Tell<Snapshot>,
    // To itself: a time has come.
    Tell<Tick>>;

/// The way in. Supervises the others, and decides the workspace's own commands.
using DaemonActor = Subscriber::extend<
    // Replies once the command's events are durable, or with its refusal.
    Call<Submit, Submitted>,
    // Take up every card where the log has left it.
    Tell<Begin>,
    // Passed on to the actors that take them.
    Call<AwaitNews, News>, Tell<Dismiss>, Call<TakeTurn, Turn>>;

struct CardPeers {
  JournalActor journal;
  RepositoryActor repository;
  ProjectionsActor projections;
};

/// `services` must outlive them all. The daemon spawns the others, and ends them when it ends.
DaemonActor spawn_daemon(caf::actor_system& system, const Services& services);
JournalActor spawn_journal(caf::actor_system& system, const Services& services,
                           std::vector<Subscriber> subscribers);
ProjectionsActor spawn_projections(caf::actor_system& system, const Services& services,
                                   rules::World world);
RepositoryActor spawn_repository(caf::actor_system& system, const Services& services);
CardActor spawn_card(caf::actor_system& system, const Services& services, CardId card,
                     CardPeers peers);
ExecutorActor spawn_executor(caf::actor_system& system, const Services& services,
                             const rules::World& world, CardId card, CardActor owner,
                             const CardPeers& peers);

/// For worker threads, which may block.
GitTurn git_turn_of(caf::actor_system& system, RepositoryActor repository);

/// For an actor that waits on a disk, and so needs a thread of its own.
template <class Actor, class... Arguments>
auto spawn_apart(caf::actor_system& system, const Services& services, Arguments&&... arguments) {
  if (services.is_simulated)
    return system.spawn<Actor>(services, std::forward<Arguments>(arguments)...);
  return system.spawn<Actor, caf::detached>(services, std::forward<Arguments>(arguments)...);
}

}  // namespace grid::actors
