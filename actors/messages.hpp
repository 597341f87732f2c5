#pragma once
// What actors say to each other. All of it is plain values that own their data.

#include "effects/context/effects.hpp"
#include "events/schema/rpc.hpp"
#include "replay/recorder.hpp"
#include "rules/next.hpp"

namespace grid::actors {

/// A command on its way to being decided.
struct Submit {
  std::string id;  // Chosen by its sender, so that sending it again adds nothing.
  Author author;
  CardId card = 0;  // None for the workspace's commands, and for filing.
  Seq cause = 0;
  Proposal proposal;
};

struct Accepted {
  rules::World world;  // With the command's events in it.
  CardId card = 0;
};

struct Submitted {
  Result<Accepted> result;
};

struct Decide {
  Submit command;
  rules::World world;  // The newest that the sender knows.
};

struct Append {
  std::shared_ptr<replay::Batch> batch;
};

struct Appended {
  Result<replay::Recorder::Staging> result;
  rules::World world;
};

struct Committed {
  rules::World world;
  std::shared_ptr<const std::vector<Record>> records;
};

/// The card has nothing left to do, or another actor takes it over.
struct Rest {
  CardId card = 0;
};

/// For the actor of one of the masterplan's subcards.
template <class Message>
struct ForSubcard {
  Message message;
};

struct Perform {
  rules::World world;
  CardId card = 0;
};

struct Cancel {
  CardId card = 0;
};

struct Concluded {
  CardId card = 0;
  Proposal proposal;
};

/// A live run may have news.
struct OutputArrived {};

struct Observed {
  Proposal proposal;
};

struct Said {
  std::vector<Activity> lines;
};

/// Asks to be told once there is news for a follower of the log.
struct AwaitNews {
  CardId card = 0;  // None is any.
  Seq after = 0;
  std::optional<std::uint64_t> activity_after;
  Duration patience{};
};

struct News {
  rules::World world;
  std::vector<Activity> activity;
  std::uint64_t activity_after = 0;
};

struct GiveUp {
  std::uint64_t follower = 0;
};

/// Asks for the sole right to write to a project's repository.
struct TakeLease {};

struct GitLease {
  std::shared_ptr<void> held;  // The lease ends with its last copy.
};

/// A projection, by its number, has ended a round of work.
struct RoundEnded {
  std::size_t projection = 0;
  Projection::Next next;
};

/// Someone has changed what a projection watches.
struct Changed {
  std::size_t projection = 0;
};

struct Attend {};
struct Begin {};
struct Dismiss {};
struct EndLease {};
struct Flush {};
struct Tick {};

}  // namespace grid::actors
