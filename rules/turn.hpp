#pragma once

#include <functional>
#include <set>
#include <utility>

#include "rules/decide.hpp"

namespace grid::rules {

/// A decision in the making. It notes each stream that a rule reads, and applies each event at
/// once, so the next rule sees its effect. References from it go stale with the next `emit`.
class Turn {
 public:
  /// For asking what is due.
  Turn(const World& world, CardId card, Time now)
      : before_(world), world_(world), decision_{.card = card}, in_hand_(card), now_(now) {}
  /// The last two must outlive it.
  Turn(const World& world, const Command& command, const Author& author);

  Time now() const { return now_; }
  /// Whose doing the next event is.
  Author author() const;

  const Workspace& workspace();
  const Ledger& ledger();
  const Project* project(ProjectId id);
  /// The same, but none is an error.
  Result<const Project*> known_project(ProjectId id);
  /// The card in hand, which must exist. At first it is the one that the command is about.
  const Card& card();
  /// Another card, or null.
  const Card* neighbour(CardId id);
  /// The live run of the card in hand, which must exist.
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

  /// Runs `rule` with another card in hand; with none, for one that it is going to file.
  template <class Rule>
  auto on(CardId id, Rule rule) {
    const Hand hand(in_hand_, id);
    return rule();
  }

  /// Takes back all that `rule` has emitted if it fails.
  Result<> attempt(const std::function<Result<>()>& rule);

  CardId next_number() const { return world_.last_card() + 1; }
  /// The card that the command's sender is shown.
  void answer_with(CardId id) { decision_.card = id; }
  /// Takes a new card in hand.
  CardId number_a_card();
  /// Whether a card that was filed at or after `since` has this stem.
  bool stem_is_taken(std::string_view stem, Time since);
  /// Where a card came from never changes, so these do not count as read.
  CardsBySource imported_cards() const { return rules::imported_cards(world_); }

  /// On the stream of the card in hand.
  void emit(Event event);
  void emit(Stream stream, Event event);
  /// What is emitted from here on is the engine's doing.
  void hand_to_engine() { by_engine_ = true; }

  const std::vector<Decided>& events() const { return decision_.events; }
  Decision finish() &&;

 private:
  class Hand {
   public:
    Hand(CardId& hand, CardId id) : hand_(hand), before_(std::exchange(hand, id)) {}
    Hand(const Hand&) = delete;
    Hand& operator=(const Hand&) = delete;
    ~Hand() { hand_ = before_; }

   private:
    CardId& hand_;
    CardId before_;
  };

  void read(Stream stream) { read_.emplace(stream.kind, stream.id); }

  const World& before_;
  World world_;
  Decision decision_;
  std::set<std::pair<StreamKind, std::uint64_t>> read_;
  CardId in_hand_;
  Time now_;
  const Command* command_ = nullptr;
  const Author* author_ = nullptr;
  bool by_engine_ = false;
};

}  // namespace grid::rules
