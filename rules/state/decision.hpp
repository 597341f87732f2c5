#pragma once

#include <functional>
#include <set>
#include <utility>

#include "events/support/error.hpp"
#include "rules/state/world.hpp"

namespace grid::rules {

inline Author engine() {
  return {.kind = AuthorKind::engine, .name = "grid"};
}

struct DecidedEvent {
  Stream stream;
  CardId card = 0;  // That it is about. One batch may be about several.
  Event event;
  bool by_engine = false;  // It follows from the command, but is the engine's, not its author's.

  bool operator==(const DecidedEvent&) const = default;
};

/// What `decide` gives: one batch. It holds only while the streams that it read have not moved.
struct DecisionResult {
  CardId card = 0;                   // That the command is about, or has filed.
  std::vector<DecidedEvent> events;  // None if the command changes nothing.
  std::vector<StreamVersion> reads;
};

/// A decision in the making. It notes each stream that a rule reads, and applies each event at
/// once, so the next rule sees its effect. References from it go stale with the next `emit`.
class Decision {
 public:
  /// For asking what is due.
  Decision(const World& world, CardId card, Time now)
      : before_(world), world_(world), result_{.card = card}, current_(card), now_(now) {}
  /// The last two must outlive it.
  Decision(const World& world, const Command& command, const Author& author);

  Time now() const { return now_; }
  /// The author of the next event.
  Author author() const;

  const Workspace& workspace();
  const Ledger& ledger();
  const Project* project(ProjectId id);
  /// The same, but none is an error, and so is one that has been removed.
  Result<const Project*> known_project(ProjectId id);
  /// The current card, which must exist. At first it is the one that the command is about.
  const Card& card();
  /// Any card, or null.
  const Card* card(CardId id);
  /// Those that are open, or have something left to put away.
  std::vector<CardId> unfinished_cards(ProjectId project);
  /// The live run of the current card, which must exist.
  const Run& run();
  /// Their caps and projects change only with the ledger.
  const std::map<RunId, Run>& live_runs();
  /// The project's that are not forgotten.
  std::vector<const Learning*> learnings(ProjectId project);
  const Learning* learning(std::uint64_t id);
  /// Reads every project's stream, since they share the numbers.
  std::uint64_t next_learning();
  /// What the command brings for that card beyond its own text, if anything.
  std::optional<CardText> further_text(CardId id) const;

  /// Runs `rule` with another current card; with none, for one that it is going to file.
  template <class Rule>
  auto on(CardId id, Rule rule) {
    const CardScope scope(current_, id);
    return rule();
  }

  /// Takes back all that `rule` has emitted if it fails.
  Result<> attempt(const std::function<Result<>()>& rule);

  CardId next_number() const { return world_.last_card() + 1; }
  /// The card that the command's sender is shown.
  void answer_with(CardId id) { result_.card = id; }
  /// Makes a new card the current one.
  CardId number_a_card();
  /// Whether a card that was filed at or after `since` has this stem.
  bool stem_is_taken(std::string_view stem, Time since);
  /// Where a card came from never changes, so these do not count as read.
  CardsBySource imported_cards() const { return rules::imported_cards(world_); }

  /// On the stream of the current card.
  void emit(Event event);
  void emit(Stream stream, Event event);
  /// What is emitted from here on has the engine as its author.
  void attribute_to_engine() { by_engine_ = true; }

  const std::vector<DecidedEvent>& events() const { return result_.events; }
  DecisionResult finish() &&;

 private:
  class CardScope {
   public:
    CardScope(CardId& current, CardId id)
        : current_(current), before_(std::exchange(current, id)) {}
    CardScope(const CardScope&) = delete;
    CardScope& operator=(const CardScope&) = delete;
    ~CardScope() { current_ = before_; }

   private:
    CardId& current_;
    CardId before_;
  };

  void read(Stream stream) { read_.emplace(stream.kind, stream.id); }

  const World& before_;
  World world_;
  DecisionResult result_;
  std::set<std::pair<StreamKind, std::uint64_t>> read_;
  CardId current_;
  Time now_;
  const Command* command_ = nullptr;
  const Author* author_ = nullptr;
  bool by_engine_ = false;
};

/// The current card's masterplan, or else itself.
const Card& head_of(Decision& decision);

/// Those of `cards` of which `is_so` holds.
std::vector<CardId> cards_among(Decision& decision, std::vector<CardId> cards,
                                const std::function<bool(const Card&)>& is_so);
std::vector<CardId> open_subcards(Decision& decision);
std::vector<CardId> open_parts(Decision& decision);

}  // namespace grid::rules
