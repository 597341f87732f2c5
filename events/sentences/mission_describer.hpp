#pragma once
// The sentences for what happens on a mission. Only sentence.cpp includes this.

#include <fmt/core.h>

#include "events/sentences/phrases.hpp"
#include "events/sentences/sentence.hpp"
#include "events/support/text.hpp"

namespace grid {

class MissionDescriber {
 public:
  MissionDescriber(const BlobReader& read, Zone zone) : read_(read), zone_(zone) {}

  // Its route and its groundwork.

  Sentence operator()(const MissionTriaged& event) const {
    return {Mood::neutral,
            fmt::format("Judged {}, so it takes the {} route", name_of(event.complexity),
                        name_of(event.route)),
            event.reason};
  }
  Sentence operator()(const MissionPromoted& event) const {
    return {Mood::attention, fmt::format("Promoted to the {} route", name_of(event.mission.route)),
            say(event.reason)};
  }
  Sentence operator()(const PolicySettled& event) const {
    return {Mood::neutral,
            fmt::format("Policy changed: {} preset, {} mode", name_of(event.mission.policy.preset),
                        name_of(event.mission.mode))};
  }
  Sentence operator()(const MissionQueued&) const {
    return {Mood::neutral, "Queued behind the project's other missions in the background"};
  }
  Sentence operator()(const MissionReleased&) const { return {Mood::neutral, "Its turn has come"}; }
  Sentence operator()(const GroundScouted& event) const {
    if (event.report) return {Mood::bookkeeping, "The scout's report recorded"};
    return {Mood::attention, "Going on without a report from the scout"};
  }
  Sentence operator()(const DirectiveRecorded&) const {
    return {Mood::bookkeeping, "Directive recorded"};
  }
  Sentence operator()(const DirectiveApproved&) const { return {Mood::good, "Directive approved"}; }

  // Attempts.

  Sentence operator()(const AttemptsStarted& event) const {
    return {Mood::starting, fmt::format("{} compete: {}", counted(event.attempts.size(), "attempt"),
                                        cards_phrase(event.attempts))};
  }
  Sentence operator()(const AttemptsCompared& event) const {
    if (event.failures.empty())
      return {Mood::neutral, "No attempt's tests tell the attempts apart"};
    Sentence sentence{Mood::neutral, "Each attempt's tests were run on the others"};
    for (const CrossTest& failure : event.failures)
      sentence.points.push_back(
          fmt::format("#{} fails the tests of #{}", failure.code, failure.tests));
    return sentence;
  }
  Sentence operator()(const AttemptChosen& event) const {
    if (event.attempt == 0) return {Mood::bad, "No attempt has held"};
    return {Mood::good, fmt::format("Attempt #{} chosen", event.attempt), say(event.reason)};
  }

  // Waves and gaps.

  Sentence operator()(const SubcardReleased& event) const {
    return {Mood::bookkeeping, fmt::format("Its turn has come, in wave {}", event.wave)};
  }
  Sentence operator()(const WaveFinished& event) const {
    return {Mood::good, fmt::format("Wave {} finished", event.wave)};
  }
  Sentence operator()(const GapsEscalated& event) const {
    Sentence sentence{Mood::attention, "Its gaps go to the planner", say(event.message)};
    for (const Finding& gap : event.gaps) sentence.points.push_back(say(gap));
    return sentence;
  }
  Sentence operator()(const GapsTaken& event) const {
    return {Mood::starting,
            fmt::format("Round {} of planning for gaps, those of #{}", event.round, event.card)};
  }
  Sentence operator()(const GapsPlanned& event) const {
    if (event.subcards.empty()) return {Mood::attention, "No subcard was planned for the gaps"};
    return {Mood::neutral, "The gaps are left to " + cards_phrase(event.subcards)};
  }
  Sentence operator()(const CapabilityRaised& event) const {
    return {event.applied ? Mood::attention : Mood::neutral,
            fmt::format("The executor's {} {} raised one step", name_of(event.capability),
                        event.applied ? "is" : "would have been"),
            event.reason};
  }
  Sentence operator()(const StopScheduled& event) const {
    if (event.at == Time{}) return {Mood::attention, "It goes on after all"};
    return {Mood::attention, "Stopping; the live run has until " + say(event.at)};
  }

  // Money.

  Sentence operator()(const BudgetReset& event) const {
    return {Mood::neutral, fmt::format("The {}'s spending for this month counts from nothing again",
                                       event.project == 0 ? "workspace" : "project")};
  }
  Sentence operator()(const BudgetWarned& event) const {
    if (event.mark == BudgetMark::unpriced) {
      return {Mood::attention, "Runs of unknown cost may go on"};
    }
    return {Mood::attention,
            fmt::format("Past {}% of the {}'s budget: {} of {}",
                        event.mark == BudgetMark::nine_tenths ? 90 : 75, name_of(event.scope),
                        format_money(event.spent), format_money(event.limit))};
  }

  // Memory.

  Sentence operator()(const LessonsNoted& event) const {
    return {Mood::bookkeeping, counted(event.lessons.size(), "lesson") + " noted"};
  }
  Sentence operator()(const LearningAdded& event) const {
    return {Mood::neutral,
            fmt::format("Learning {} added to {}", event.learning, name_of(event.lesson.group)),
            say(event.lesson.text)};
  }
  Sentence operator()(const LearningConfirmed& event) const {
    return {Mood::bookkeeping, fmt::format("Learning {} gained evidence", event.learning)};
  }
  Sentence operator()(const LearningForgotten& event) const {
    return {Mood::neutral, fmt::format("Learning {} forgotten", event.learning)};
  }
  Sentence operator()(const LearningsUsed& event) const {
    return {Mood::bookkeeping, counted(event.learnings.size(), "learning") + " put in a prompt"};
  }
  Sentence operator()(const SummaryRequested& event) const {
    return {Mood::attention,
            fmt::format("The {}'s prompt needs a summary to fit", name_of(event.role))};
  }
  Sentence operator()(const ContextSummarized& event) const {
    if (event.summary) return {Mood::neutral, "The history so far is summarized"};
    return {Mood::attention, "The summarizer gave no summary"};
  }

  // Refinement, the UX gate and debugging.

  Sentence operator()(const ServerStarted& event) const {
    return {Mood::neutral, "The dev server is up at " + event.url};
  }
  Sentence operator()(const ServerStopped&) const {
    return {Mood::bookkeeping, "The dev server is down"};
  }
  Sentence operator()(const RefinementStarted& event) const {
    return {Mood::starting, fmt::format("Refinement goes on as #{}", event.card)};
  }
  Sentence operator()(const RefinementSkipped& event) const {
    return {Mood::neutral, "Refinement skipped", say(event.reason)};
  }
  Sentence operator()(const InspectionEnded& event) const {
    if (!event.problem) return {Mood::good, "Inspection finished"};
    return {Mood::attention, "The inspection ended without a result", say(*event.problem)};
  }
  Sentence operator()(const UxJudged& event) const {
    const bool passed = event.score && *event.score >= event.threshold;
    return {passed ? Mood::good : Mood::bad, "UX gate " + ux_phrase(event.threshold, event.score),
            say(event.reasons)};
  }
  Sentence operator()(const HypothesisTested& event) const {
    const Hypothesis& tested = event.hypothesis;
    return {tested.result == Outlook::confirmed ? Mood::good : Mood::neutral,
            fmt::format("Hypothesis {}", outlook_phrase(tested.result)),
            say(tested.claim),
            {"evidence: " + say(tested.evidence)}};
  }
  Sentence operator()(const DiagnosisEnded&) const { return {Mood::neutral, "Diagnosis ended"}; }

 protected:
  std::string say(const Note& note) const { return spell_out(note, read_); }
  std::string say(Time time) const {
    return zone_ == Zone::local ? local_time(time) : format_time(time);
  }
  std::string say(const Finding& finding) const {
    return finding_phrase(finding.file, finding.line, say(finding.reason));
  }
  std::string say(const ReviewFinding& finding) const {
    return finding_phrase(finding.file, finding.line, say(finding.title));
  }

 private:
  const BlobReader& read_;
  Zone zone_;
};

}  // namespace grid
