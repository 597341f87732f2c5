#include "rules/card/reports.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/due.hpp"
#include "rules/card/judging.hpp"
#include "rules/card/review.hpp"
#include "rules/card/types.hpp"
#include "rules/mission/gaps.hpp"
#include "rules/mission/groundwork.hpp"
#include "rules/mission/inspection.hpp"
#include "rules/mission/routes.hpp"
#include "rules/proof/excuses.hpp"

namespace grid::rules {
namespace {

/// Each costs a run and no repair, so they need a bound of their own.
constexpr std::uint32_t most_automatic_decisions = 5;

constexpr std::uint32_t most_questions_when_guided = 2;

bool has_asked_enough(Turn& turn) {
  const Mission* mission = turn.card().its_mission();
  if (mission == nullptr || mission->mode != Mode::guided) return is_in_autopilot(turn.card());
  std::uint32_t questions = 0;
  for (const CardId id : head_of(turn).family())
    questions += turn.neighbour(id)->progress.experience.questions;
  return questions >= most_questions_when_guided;
}

bool may_decide_alone(Turn& turn, const Question& question) {
  const Card& card = turn.card();
  return has_asked_enough(turn) && card.settings().auto_decisions &&
         question.kind == CheckpointKind::decision &&
         question.decision_class == DecisionClass::reversible && question.fallback &&
         card.progress.automatic_decisions < most_automatic_decisions;
}

void take_question(Turn& turn, Role role, const Question& question, const NewText& text) {
  if (!may_decide_alone(turn, question)) {
    turn.emit(numbered(turn.card(), {.kind = question.kind,
                                     .subject = Subject::question,
                                     .message = question.text,
                                     .options = question.options}));
    return;
  }
  turn.emit(DecisionMade{question.text, *question.fallback, /*automatic=*/true});
  write(turn, text);
  send_back(turn,
            {.role = role,
             .kind = FeedbackKind::answer,
             .message = {"Your question was settled with its default:", question.fallback->quote}});
}

/// Why the report cannot be taken, in words for the agent.
std::optional<Note> fault_in(const Card& card, Role role, const ReportFacts& report,
                             const NewText& text) {
  if (report.failure) return Note{"The agent reported that it failed:", report.failure->quote};
  // An executor's repair need not repeat a Review block that the card has.
  const Outline& outline =
      role != Role::executor ? report.outline : text.value_or(card.text).outline;
  if (const std::string missing = missing_sections(card, role, outline); !missing.empty()) {
    return Note{fmt::format("The report lacks these headings, outside code fences: {}.", missing)};
  }
  if (role == Role::planner && card.fixed->manner == Manner::guided &&
      report.outline.tasks.empty()) {
    return Note{"`## Steps` has no checkbox."};
  }
  if (role == Role::planner && card.fixed->role == TypeRole::master &&
      card.subcards.size() + report.subcards.size() > limits::subcards) {
    return Note{fmt::format("A masterplan has at most {} subcards.", limits::subcards)};
  }
  if (role == Role::planner && !may_outgrow(card)) {
    if (std::string why = oversize(card, report); !why.empty()) return Note{std::move(why)};
  }
  if (role == Role::verifier && report.verdict == Verdict::none) {
    return Note{"The report's grid block lacks `verdict: pass` or `verdict: fail`."};
  }
  return std::nullopt;
}

void take_plan(Turn& turn, const ReportFacts& report) {
  if (turn.card().progress.waves.gaps) return take_gap_plan(turn, report);
  if (turn.card().type == undecided_type) turn.emit(CardTyped{resolve_type(report.type)});
  const bool is_unrated = !turn.card().difficulty || turn.card().difficulty_is_suggested;
  if (report.difficulty && is_unrated) turn.emit(CardRated{*report.difficulty});
  turn.emit(PlanRecorded{report.text, report.stops, report.hazard, report.type == "chore"});
  if (turn.card().fixed->role == TypeRole::master) file_planned_subcards(turn, report.subcards);
}

/// On a guided card, the report is of all of Grid's steps up to the next that is a person's.
void take_work(Turn& turn, const ReportFacts& report) {
  turn.emit(
      WorkReported{report.no_change, add_excuses(turn.card().progress.excuses, report.excuses)});
  const Card& card = turn.card();
  const Outline& outline = card.text.outline;
  std::uint32_t step = card.fixed->manner == Manner::guided ? open_step(card) : 0;
  if (step == 0 || contains(outline.yours, step)) return;
  while (step < outline.tasks.size() && (!contains(outline.yours, step + 1) || outline.tasks[step]))
    ++step;
  turn.emit(TaskAccepted{step});
}

/// Returns whether the card is too big for what it is.
bool take_escalation(Turn& turn, Role role, const ReportFacts& report) {
  const Card& card = turn.card();
  if (report.escalate && may_outgrow(card)) {
    outgrow(turn, role, {"The agent finds this too big for its route:", report.escalate->quote});
  } else if (report.escalate) {
    halt(turn, CheckpointKind::failure,
         {"The agent finds this too big for one card:", report.escalate->quote});
  } else if (role == Role::planner && may_outgrow(card) && !oversize(card, report).empty()) {
    outgrow(turn, role, {oversize(card, report)});
  } else {
    return false;
  }
  return true;
}

void take_result(Turn& turn, Role role, const ReportFacts& report) {
  switch (role) {
    case Role::planner:
      return take_plan(turn, report);
    case Role::verifier:
      return take_verdict(turn, report);
    case Role::reviewer:
      return take_findings(turn, report.findings);
    case Role::deliverer:
      return turn.emit(InstructionsFollowed{});
    case Role::scout:
      return turn.emit(GroundScouted{report.text});
    case Role::upscaler:
      return turn.emit(DirectiveRecorded{});
    case Role::debugger:
      return take_hypothesis(turn, report);
    default:
      return take_work(turn, report);
  }
}

}  // namespace

void take_report(Turn& turn, Role role, const ReportFacts& report, const NewText& text) {
  if (report.malformed) {
    repair(turn,
           {.role = role, .message = {"The report cannot be read:", report.malformed->quote}});
    return;
  }
  if (role == Role::summarizer) return turn.emit(ContextSummarized{report.text});
  if (is_blind(role)) {
    if (report.failure)
      return take_inspection(turn, {}, Note{"It reports that it failed:", report.failure->quote});
    write(turn, report.ask ? std::nullopt : text);
    return take_inspection(turn, report);
  }
  if (report.lessons) turn.emit(NoteAdded{*report.lessons, /*is_lesson=*/true});
  if (!report.lesson_list.empty()) turn.emit(LessonsNoted{report.lesson_list});
  if (report.ask) return take_question(turn, role, *report.ask, text);
  if (take_escalation(turn, role, report)) return;
  if (role == Role::deliverer && report.failure) {
    return halt(turn, CheckpointKind::failure,
                {"The deliverer reports that it failed:", report.failure->quote});
  }
  if (auto fault = fault_in(turn.card(), role, report, text)) {
    repair(turn, {.role = role, .message = std::move(*fault)});
    return;
  }
  write(turn, text);
  take_result(turn, role, report);
}

}  // namespace grid::rules
