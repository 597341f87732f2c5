#pragma once

#include "actors/messages.hpp"
#include "effects/context/waits.hpp"
#include "events/note.hpp"

namespace grid::actors {

/// All that actors use besides each other. Tests put a fake behind each.
struct Services {
  store::Log& log;
  replay::Recorder& recorder;  // The journal's alone once it runs, but for `look`.
  Effects& effects;
  std::function<Time()> now;
  /// Runs blocking work off the scheduler's threads.
  std::function<void(std::function<void()>)> offload;
  bool is_simulated = false;  // No actor has a thread of its own.
  std::function<void(std::string_view)> complain = grid::complain;
  std::shared_ptr<Waits> waits = std::make_shared<Waits>();
};

/// The text of a blob, or a line that says why it cannot be had.
BlobReader blob_reader(const store::Log& log);

/// A command of the engine's own.
Submit from_engine(CardId card, Seq cause, Proposal proposal);

/// The command that ends an operation. Its id follows from the intent, so that it can be looked up.
Submit ending(const rules::Operation& operation, Proposal proposal);
std::string id_of_ending(Seq operation);

/// Applies the command's edit to the card's present text, and decides.
Result<replay::Batch> prepare(const Services& services, const rules::World& world,
                              const Submit& command);

/// Keeps whichever is newer.
inline void catch_up(rules::World& known, const rules::World& other) {
  if (other.seq() > known.seq()) known = other;
}

}  // namespace grid::actors
