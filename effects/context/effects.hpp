#pragma once
// The outside world, as actors know it. Start here. Every effect runs under the id of its durable
// intent and may be repeated: what has been done is looked up rather than done again.

#include <functional>
#include <memory>
#include <stop_token>

#include "effects/cards/card_file.hpp"
#include "effects/context/projection.hpp"
#include "events/blobs.hpp"
#include "rules/state/world.hpp"

namespace grid {

/// An action, with the texts that go with it.
struct Proposal {
  Action action;
  Blobs blobs;
  std::optional<TextEdit> edit;
  std::uint32_t checkpoint = 0;  // As in the command.
};

/// Blocks until the caller alone may write to the repository, which it may for as long as
/// the result is held.
using TakeGitLease = std::function<std::shared_ptr<void>()>;

/// One agent run. Its calls may come from different threads at once.
class LiveRun {
 public:
  virtual ~LiveRun() = default;

  /// Starts or adopts it, blocks until it has ended and its work is saved, and proposes EndRun.
  virtual Proposal attend() = 0;

  struct News {
    std::vector<std::string> activity;
    bool has_output = false;
    bool has_identity = false;  // It has launched or named its session, which `observe` will say.
    bool is_over = false;       // It has said all that matters, and need not linger.
  };

  /// Since the last call. Quick.
  virtual News poll() = 0;

  using Callback = std::function<void()>;
  /// Calls back once, from any thread, when there may be news after this call. A later callback
  /// takes its place. False if the run cannot tell, and so has to be polled. Quick.
  virtual bool on_news(const Callback& /*callback*/) { return false; }

  /// Proposes ObserveRun. Blocks, since a silent agent may still be changing files.
  virtual Proposal observe() = 0;
  /// Quick.
  virtual void stop() = 0;
  /// The log has its prompt, so proposals need not carry that any more. Quick.
  virtual void launch_is_recorded() = 0;
};

/// A card whose step is to be performed, in the world that shows it.
struct StepOrder {
  rules::World world;
  CardId card = 0;
  std::stop_token stop;
};

class Effects {
 public:
  virtual ~Effects() = default;

  /// For the card's live run. Quick.
  virtual std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                            TakeGitLease take_lease) = 0;

  /// Performs the card's step, unless that merges, and proposes EndStep. Blocks.
  virtual Proposal perform(const rules::World& world, CardId card, TakeGitLease take_lease,
                           std::stop_token stop) = 0;

  /// Likewise for steps that merge into one branch, as one batch. The proposals are in its order.
  virtual std::vector<Proposal> merge(const std::vector<StepOrder>& batch,
                                      TakeGitLease take_lease) = 0;
  /// Carries out an operation and proposes EndOperation. Blocks.
  virtual Proposal operate(const rules::World& world, const rules::Operation& operation,
                           TakeGitLease take_lease) = 0;

  /// Fails if the project's folder no longer holds its repository. Quick.
  virtual Result<> find_repository(const rules::World& world, ProjectId project) = 0;

  virtual std::vector<Projection*> projections() = 0;
};

struct WorkspaceContext;

/// The real one. All of these must outlive it.
std::unique_ptr<Effects> make_effects(const WorkspaceContext& workspace,
                                      std::vector<Projection*> projections);

}  // namespace grid
