#pragma once
// The actors, by the messages that each takes. Start here.

#include "actors/framework.hpp"
#include "actors/messages.hpp"
#include "actors/services.hpp"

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

/// Keeps the card files, the views, the notifications and the followers of the log in step with it.
using ProjectionsActor = Subscriber::extend<
    // Have each projection catch up with the log.
    Tell<Begin>,
    // What an agent is doing.
    Tell<Said>,
    // Replies as soon as there is news, or the patience is over.
    Call<AwaitNews, News>,
    // Answers every follower at once.
    Tell<Dismiss>,
    // From its own timers and workers.
    Tell<GiveUp>, Tell<Tick>, Tell<RoundEnded>, Tell<Changed>>;

/// One for each project. Git writes take turns, and so do batches of deliveries to one branch.
using RepositoryActor = caf::typed_actor<
    // Replies with the outcome of the card's step.
    Call<Perform, Concluded>,
    // Asks that step to end early.
    Tell<Cancel>,
    // Replies when the sender may write.
    Call<TakeLease, GitLease>,
    // From its own workers, leases and timers.
    Tell<EndLease>, Tell<Concluded>, Tell<Tick>>;

/// One for each live run.
using ExecutorActor = caf::typed_actor<
    // Starts or adopts the run, and replies with its outcome.
    Call<Attend, Concluded>,
    // What the rules want of it now.
    Tell<rules::WatchRun>,
    // From its own timers, its run and its workers.
    Tell<Tick>, Tell<OutputArrived>, Tell<Observed>, Tell<Concluded>>;

/// Start what the rules want of the card in this world.
struct Pursue {
  rules::World world;
  CardId card = 0;
  RepositoryActor repository;  // Of its project, which may have changed.
};

/// Decides every command about its card. It is started on demand, and ends when it is idle.
using CardActor = caf::typed_actor<
    // Decides, and replies once that is durable.
    Call<Decide, Submitted>,
    // Only its owner sends these, so that only one actor starts the card's effects.
    Tell<Pursue>, Tell<Rest>,
    // To itself: a time has come.
    Tell<Tick>>;

/// A card's actor that also owns its subcards' actors: it starts, supervises and ends them.
using MasterplanActor = CardActor::extend<
    // Passed on to the subcard's actor.
    Call<ForSubcard<Decide>, Submitted>, Tell<ForSubcard<Pursue>>, Tell<ForSubcard<Rest>>,
    // To itself: start again those that have failed.
    Tell<Begin>>;

/// The way in. Supervises the others, and decides the workspace's own commands, never a card's.
using DaemonActor = Subscriber::extend<
    // Replies once the command's events are durable, or with its refusal.
    Call<Submit, Submitted>,
    // Take up every card where the log has left it.
    Tell<Begin>,
    // From the worker that has carried out an operation.
    Tell<Concluded>,
    // Passed on to the projections.
    Call<AwaitNews, News>, Tell<Dismiss>>;

struct CardPeers {
  JournalActor journal;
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
MasterplanActor spawn_masterplan(caf::actor_system& system, const Services& services, CardId card,
                                 CardPeers peers);
ExecutorActor spawn_executor(caf::actor_system& system, const Services& services,
                             const Pursue& pursued, CardActor owner, ProjectionsActor projections);

/// For worker threads, which may block.
TakeGitLease lease_taker_for(caf::actor_system& system, RepositoryActor repository);

}  // namespace grid::actors
