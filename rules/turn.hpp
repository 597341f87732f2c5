#pragma once

#include "rules/decide.hpp"

namespace grid::rules {

/// A decision in the making. It notes each stream that a rule reads, and applies each event at
/// once, so the next rule sees its effect. References from it go stale with the next `emit`.
class Turn {
 public:
  Turn(const World& world, CardId card, Time now)
      : before_(world), world_(world), decision_{.card = card}, now_(now) {}

  Time now() const { return now_; }

  const Workspace& workspace();
  const Ledger& ledger();
  const Project* project(ProjectId id);
  /// The card that the command is about, which must exist.
  const Card& card();
  /// Another card, or null.
  const Card* neighbour(CardId id);
  /// That card's live run, which must exist.
  const Run& run();

  /// Makes the command be about a new card.
  CardId number_a_card();
  /// Whether a card that was filed at or after `since` has this stem.
  bool stem_is_taken(std::string_view stem, Time since) const;

  /// On the card's stream.
  void emit(Event event);
  void emit(Stream stream, Event event);
  /// What is emitted from here on is the engine's doing.
  void hand_to_engine() { by_engine_ = true; }

  bool is_empty() const { return decision_.events.empty(); }
  Decision finish() && { return std::move(decision_); }

 private:
  void read(Stream stream);

  const World& before_;
  World world_;
  Decision decision_;
  Time now_;
  bool by_engine_ = false;
};

}  // namespace grid::rules
