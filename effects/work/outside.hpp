#pragma once
// The outside world, as actors know it. Start here. Every effect runs under the id of its durable
// intent and may be repeated: what has been done is looked up rather than done again.

#include <functional>
#include <memory>
#include <stop_token>

#include "effects/cards/card_file.hpp"
#include "events/blobs.hpp"
#include "rules/world.hpp"

namespace grid {

/// An action, with the texts that go with it.
struct Proposal {
  Action action;
  Blobs blobs;
  std::optional<TextEdit> edit;
};

/// Blocks until it is the caller's turn to write to the repository, which it stays for as long as
/// the result is held.
using GitTurn = std::function<std::shared_ptr<void>()>;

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

  using Bell = std::function<void()>;
  /// Rings once, from any thread, when there may be news after this call. A later bell takes its
  /// place. False if the run cannot tell, and so has to be polled. Quick.
  virtual bool ring_at_news(const Bell& /*bell*/) { return false; }

  /// Proposes ObserveRun. Blocks, since a silent agent may still be changing files.
  virtual Proposal observe() = 0;
  /// Quick.
  virtual void stop() = 0;
  /// The log has its prompt, so proposals need not carry that any more. Quick.
  virtual void launch_is_recorded() = 0;
};

class Outside {
 public:
  virtual ~Outside() = default;

  /// For the card's live run. Quick.
  virtual std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                            GitTurn git_turn) = 0;

  /// Performs the card's step and proposes EndStep. Blocks.
  virtual Proposal perform(const rules::World& world, CardId card, GitTurn git_turn,
                           std::stop_token stop) = 0;

  /// Has the card's file brought up to date. Quick.
  virtual void show(const rules::World& world, CardId card) = 0;

  /// Passes what was committed on to the views and notifications. Quick.
  virtual void announce(const rules::World& world, const std::vector<Record>& records) = 0;
};

struct Site;
class CardFolder;
class Listener;

/// The real one. All of these must outlive it.
std::unique_ptr<Outside> make_outside(const Site& site, CardFolder& folder,
                                      std::vector<Listener*> listeners);

}  // namespace grid
