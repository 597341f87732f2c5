#pragma once
// What actors say to each other. All of it is plain values that own their data.

#include "effects/work/outside.hpp"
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

struct Snapshot {
  rules::World world;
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
struct Stirred {};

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

/// Asks for the turn to write to a project's repository.
struct TakeTurn {
  ProjectId project = 0;
};

struct Turn {
  std::shared_ptr<void> lease;  // The turn ends with its last copy.
};

struct Attend {};
struct Begin {};
struct Dismiss {};
struct EndTurn {};
struct Flush {};
struct Tick {};

}  // namespace grid::actors
