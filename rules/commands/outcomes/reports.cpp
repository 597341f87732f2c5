#include "rules/commands/outcomes/reports.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "rules/commands/outcomes/judging.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/types.hpp"
#include "rules/proof/excuses.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/gaps.hpp"
#include "rules/stages/groundwork.hpp"
#include "rules/stages/project_branches.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"
#include "rules/transitions/findings.hpp"
#include "rules/transitions/repairs.hpp"
#include "rules/transitions/routes.hpp"

namespace grid::rules {
namespace {

/// Each costs a run and no repair, so they need a bound of their own.
constexpr std::uint32_t most_automatic_decisions = 5;

constexpr std::uint32_t most_questions_when_guided = 2;

bool has_asked_enough(Decision& decision) {
  const Mission* mission = decision.card().effective_mission();
  if (mission == nullptr || mission->mode != Mode::guided) return is_in_autopilot(decision.card());
  std::uint32_t questions = 0;
  for (const CardId id : head_of(decision).family())
    questions += decision.card(id)->progress.history.questions;
  return questions >= most_questions_when_guided;
}

bool may_decide_alone(Decision& decision, const Question& question) {
  const Card& card = decision.card();
  return has_asked_enough(decision) && card.settings().auto_decisions &&
         question.kind == CheckpointKind::decision &&
         question.decision_class == DecisionClass::reversible && question.fallback &&
         card.progress.automatic_decisions < most_automatic_decisions;
}

void take_question(Decision& decision, Role role, const Question& question, const NewText& text) {
  if (!may_decide_alone(decision, question)) {
    return decision.emit(numbered(decision.card(), {.kind = question.kind,
                                                    .subject = Subject::question,
                                                    .message = question.text,
                                                    .options = question.options,
                                                    .fallback = question.fallback}));
  }
  decision.emit(DecisionMade{question.text, *question.fallback, /*automatic=*/true});
  write(decision, text);
  send_back(decision,
            {.role = role,
             .kind = FeedbackKind::answer,
             .message = {"Your question was settled with its default:", question.fallback->quote}});
}

/// Why the report cannot be taken, in words for the agent.
std::optional<Note> why_unusable(const Card& card, Role role, const ReportFacts& report,
                                 const NewText& text) {
  if (report.failure) return Note{"The agent reported that it failed:", report.failure->quote};
  // An executor's repair need not repeat a Review block that the card has.
  const Outline& outline =
      role != Role::executor ? report.outline : text.value_or(card.text).outline;
  if (const std::string missing = missing_sections(card, role, outline); !missing.empty()) {
    return Note{fmt::format("The report lacks these headings, outside code fences: {}.", missing)};
  }
  if (role == Role::planner && card.config->manner == Manner::guided &&
      report.outline.tasks.empty()) {
    return Note{"`## Steps` has no checkbox."};
  }
  if (role == Role::planner && card.config->role == TypeRole::master &&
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

std::optional<Note> why_not_projects(Decision& decision, const ReportFacts& report) {
  for (const PlannedSubcard& subcard : report.subcards) {
    if (subcard.project.empty()) continue;
    if (std::string why = why_not_project(decision, subcard.project); !why.empty())
      return Note{std::move(why)};
  }
  return std::nullopt;
}

void take_plan(Decision& decision, const ReportFacts& report) {
  if (decision.card().progress.waves.gaps) return take_gap_plan(decision, report);
  if (decision.card().type == undecided_type) decision.emit(CardTyped{resolve_type(report.type)});
  const bool is_unrated = !decision.card().difficulty || decision.card().difficulty_is_suggested;
  if (report.difficulty && is_unrated) decision.emit(CardRated{*report.difficulty});
  decision.emit(PlanRecorded{report.text, report.stops, report.hazard, report.type == "chore"});
  if (decision.card().config->role == TypeRole::master)
    file_planned_subcards(decision, report.subcards);
}

/// On a guided card, the report is of all of Grid's steps up to the next that is a person's.
void take_work(Decision& decision, const ReportFacts& report) {
  const auto& known = decision.card().progress.commit_message;
  if (report.commit_message && !(known && known->by_person))
    decision.emit(CommitMessageSet{*report.commit_message});
  decision.emit(WorkReported{report.no_change,
                             add_excuses(decision.card().progress.excuses, report.excuses)});
  const Card& card = decision.card();
  const Outline& outline = card.text.outline;
  std::uint32_t step = card.config->manner == Manner::guided ? open_step(card) : 0;
  if (step == 0 || contains(outline.yours, step)) return;
  while (step < outline.tasks.size() && (!contains(outline.yours, step + 1) || outline.tasks[step]))
    ++step;
  decision.emit(TaskAccepted{step});
}

/// Returns whether the card is too big for what it is.
bool take_escalation(Decision& decision, Role role, const ReportFacts& report) {
  const Card& card = decision.card();
  if (report.escalate && may_outgrow(card)) {
    outgrow(decision, role,
            {"The agent finds this too big for its route:", report.escalate->quote});
  } else if (report.escalate) {
    halt(decision, CheckpointKind::failure,
         {"The agent finds this too big for one card:", report.escalate->quote});
  } else if (role == Role::planner && may_outgrow(card) && !oversize(card, report).empty()) {
    outgrow(decision, role, {oversize(card, report)});
  } else {
    return false;
  }
  return true;
}

void take_result(Decision& decision, Role role, const ReportFacts& report) {
  switch (role) {
    case Role::planner:
      return take_plan(decision, report);
    case Role::verifier:
      return take_verdict(decision, report);
    case Role::reviewer:
      if (decision.card().progress.contest.is_tied()) return break_tie(decision, report);
      return take_findings(decision, report.findings);
    case Role::deliverer:
      return decision.emit(InstructionsFollowed{});
    case Role::scout:
      return decision.emit(GroundScouted{report.text});
    case Role::upscaler:
      return decision.emit(DirectiveRecorded{});
    case Role::debugger:
      return take_hypothesis(decision, report);
    default:
      return take_work(decision, report);
  }
}

}  // namespace

void take_report(Decision& decision, Role role, const ReportFacts& report, const NewText& text) {
  if (report.malformed) {
    return repair(decision, {.role = role,
                             .message = {"The report cannot be read:", report.malformed->quote}});
  }
  if (role == Role::summarizer) return decision.emit(ContextSummarized{report.text});
  if (is_black_box(role)) {
    if (report.failure)
      return take_inspection(decision, {},
                             Note{"It reports that it failed:", report.failure->quote});
    write(decision, report.ask ? std::nullopt : text);
    return take_inspection(decision, report);
  }
  if (report.lessons) decision.emit(NoteAdded{*report.lessons, /*is_lesson=*/true});
  if (!report.lesson_list.empty()) decision.emit(LessonsNoted{report.lesson_list});
  if (report.ask) return take_question(decision, role, *report.ask, text);
  if (take_escalation(decision, role, report)) return;
  if (role == Role::deliverer && report.failure) {
    return halt(decision, CheckpointKind::failure,
                {"The deliverer reports that it failed:", report.failure->quote});
  }
  std::optional<Note> fault = why_unusable(decision.card(), role, report, text);
  if (!fault) fault = why_not_projects(decision, report);
  if (fault) return repair(decision, {.role = role, .message = std::move(*fault)});
  write(decision, text);
  take_result(decision, role, report);
}

}  // namespace grid::rules
