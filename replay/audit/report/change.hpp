#pragma once
// What the HTML report says of one delivery, gathered from its card's events.

#include "store/log.hpp"

namespace grid::replay::audit {

template <class Kind>
struct Happened {
  Kind event;
  Seq seq = 0;
  Time time{};
  Author author;
};

struct RunEvents {
  Seq started = 0;
  Seq launched = 0;
  Seq ended = 0;
};

/// What may come any number of times is kept as the numbers of its events.
struct Change {
  CardId card = 0;
  Happened<CardFiled> filed;
  Happened<WorkDelivered> delivered;

  // As they stood at the delivery.
  std::string title;
  ProjectId project = 0;
  CardId masterplan = 0;  // Then it is only a part of that card's change.
  std::optional<PullRequest> pull_request;
  std::vector<Happened<ReviewFinding>> findings;  // Of all reviews, each with its last choice.
  CardOptions options;
  Happened<CardConfigured> configured;
  std::optional<Happened<PlanApproved>> plan;
  std::optional<Happened<WorkApproved>> approval;
  std::optional<Happened<Verification>> verification;

  std::optional<Happened<WorkJudged>> judged;  // Before the delivery, or after it.

  // Afterwards.
  std::optional<Happened<WorkDeployed>> deployed;
  std::optional<Happened<CardMoved>> outcome;  // The card was closed, or was sent back.

  std::vector<RunEvents> runs;
  std::vector<Seq> checks;
  std::vector<Seq> history;

  /// Its card changed nothing.
  bool is_empty() const;
};

/// From the card's filing to the outcome of that delivery, or to `until` if that comes first.
Result<Change> trace_change(const store::Log& log, CardId card, Seq delivery, Seq until);

/// A sentence for each way in which a usual safeguard was set aside.
std::vector<std::string> overrides_in(const Change& change);

}  // namespace grid::replay::audit
