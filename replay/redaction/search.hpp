#pragma once

#include "replay/redaction/passages.hpp"
#include "store/log.hpp"

namespace grid::replay {

/// Finds the texts that a redaction has to erase.
class Search {
 public:
  /// Every text of the log that holds `text`.
  static Result<Search> for_text(const store::Log& log, std::string_view text);
  /// The event's texts, and the later ones of its card and that card's forks which repeat what it
  /// brought. An agent may repeat that in any form, so all that it printed after a prompt with it
  /// counts too. Nothing if the event's texts have all been erased. Of a card's file, only
  /// what `typed` leaves is looked for.
  static Result<std::optional<Search>> for_event(const store::Log& log, Seq seq,
                                                 std::string (*typed)(std::string_view file));

  /// Goes on from where it last ended to the end of the log.
  Result<> catch_up();

  const Passages& passages() const { return passages_; }
  /// Whether it is about that card. Card 0 stands for all that belongs to none.
  bool covers(CardId card) const { return scope_.empty() || scope_.contains(card); }

  std::vector<Blob> texts;
  std::set<CardId> cards;      // That name one of them.
  std::vector<Seq> indelible;  // Records that hold a passage themselves, as in a title.

  bool has_found(const Blob& blob) const { return found_.contains(blob.id); }

 private:
  Search(const store::Log& log, Passages passages) : log_(&log), passages_(std::move(passages)) {}
  void take(const Blob& blob);
  Result<> examine(const Blob& blob);
  Result<> examine(const Record& record, std::string_view stored);

  const store::Log* log_;
  Passages passages_;
  Seq first_ = 0;
  std::set<CardId> scope_;    // Empty is everything.
  std::set<CardId> exposed_;  // Whose agents have been shown it.
  Seq last_read_ = 0;
  std::set<std::string> named_;
  std::set<std::string> examined_;
  std::set<std::string> found_;
};

/// The event that erased the texts of this one.
Result<Seq> erasure_of(const store::Log& log, Seq seq);

}  // namespace grid::replay
