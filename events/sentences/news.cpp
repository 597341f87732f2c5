#include "events/sentences/news.hpp"

namespace grid {
namespace {

/// A card's history keeps these, but they say how Grid works, or what another event says better.
struct AddsNothing {
  Mood mood;

  bool operator()(const auto& /*event*/) const { return false; }

  bool operator()(const CardTyped&) const { return true; }
  bool operator()(const CardRated&) const { return true; }
  bool operator()(const ConversationDropped&) const { return true; }
  bool operator()(const SummaryRequested&) const { return true; }
  bool operator()(const ContextSummarized& event) const { return event.summary.has_value(); }
  bool operator()(const CapabilityRaised& event) const { return !event.applied; }
  bool operator()(const RefinementSkipped&) const { return true; }

  // The end of the run, or the card's move, has said it.
  bool operator()(const DiagnosisEnded&) const { return true; }
  bool operator()(const InspectionEnded& event) const { return !event.problem; }
  bool operator()(const LandingRequested&) const { return true; }

  /// The review has listed them.
  bool operator()(const FindingsDecided& event) const { return event.follow_up == 0; }
  /// A lesson is news once it becomes a learning.
  bool operator()(const NoteAdded& event) const { return event.is_lesson; }
  /// Any other answer has an event of its own.
  bool operator()(const CheckpointResolved& event) const {
    return event.how != Settlement::retried;
  }
  /// These come with a decision, a checkpoint or a round.
  bool operator()(const FeedbackGiven& event) const {
    return event.kind == FeedbackKind::answer || event.kind == FeedbackKind::unresolved ||
           event.kind == FeedbackKind::forge;
  }
  /// The check's own sentence sums up what passed beside the tests.
  bool operator()(const CommandRan& event) const {
    const Purpose purpose = event.run.purpose;
    if (purpose == Purpose::other_tests) return true;  // So does that of the comparison.
    return mood == Mood::good && purpose != Purpose::tests && purpose != Purpose::deploy;
  }
};

}  // namespace

bool is_news(const Event& event, const Sentence& sentence) {
  return sentence.mood != Mood::bookkeeping && !event.visit(AddsNothing{sentence.mood});
}

}  // namespace grid
