#include "effects/runs/report_facts.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/cards/report.hpp"
#include "effects/cards/work_report.hpp"
#include "effects/memory/lesson.hpp"
#include "events/support/text.hpp"
#include "rules/capture/triage.hpp"
#include "rules/policy/types.hpp"

namespace grid {
namespace {

constexpr std::size_t most_fixes = 10;  // That come of one refinement.

Question question_of(const Asked& asked, Blobs& blobs) {
  Question question{asked.kind, asked.decision_class, blobs.quote("", asked.question)};
  for (const std::string& option : asked.options)
    question.options.push_back(blobs.quote("", option));
  if (!asked.fallback.empty()) question.fallback = blobs.quote("", asked.fallback);
  return question;
}

std::vector<TaskStop> stops_of(const Plan& plan) {
  std::vector<TaskStop> stops;
  for (std::uint32_t number = 1; number <= plan.tasks.size(); ++number) {
    const auto& checkpoint = plan.tasks[number - 1].checkpoint;
    if (checkpoint) stops.push_back({number, *checkpoint});
  }
  return stops;
}

PlannedSubcard subcard_of(const ReportedSubcard& subcard, Blobs& blobs) {
  PlannedSubcard planned{
      .title = subcard.title,
      .text = {blobs.add(card_text(subcard.body)), markdown::outline_of(subcard.body)},
      .difficulty = subcard.difficulty,
      .blocked_by = subcard.blocked_by,
      .plan = blobs.add(subcard.report),
      .stops = stops_of(subcard.plan),
      .files = files_of(subcard.plan),
      .is_chore = rules::resolve_type(subcard.type) == "chore",
      .project = subcard.project};
  for (const PlannedTask& task : subcard.plan.tasks) {
    const std::set<std::string> files(task.files.begin(), task.files.end());
    planned.widest_task = std::max(planned.widest_task, static_cast<std::uint32_t>(files.size()));
  }
  return planned;
}

std::vector<PlannedSubcard> subcards_of(const Report& report, Role role, Blobs& blobs) {
  std::vector<PlannedSubcard> subcards;
  if (role == Role::planner) {
    for (const auto& subcard : report.subcards) subcards.push_back(subcard_of(subcard, blobs));
    return subcards;
  }
  for (const ReportedFinding& found : report.findings) {
    if (found.severity != Severity::critical || subcards.size() == most_fixes) continue;
    subcards.push_back(subcard_of(fix_for(found), blobs));
    // Fixes in one file take turns, but none is held to the file that was suspected.
    if (!found.file.empty()) subcards.back().files = {found.file};
  }
  return subcards;
}

/// What the planner owns up to, or else what its words for the work give away.
Hazard hazard_of(const Report& report, Role role) {
  if (report.hazard != Hazard::none) return report.hazard;
  std::vector<std::string> deeds =
      markdown::task_titles(markdown::append_sections("", report.sections));
  const auto add_tasks = [&](const Plan& plan) {
    for (const PlannedTask& task : plan.tasks) deeds.insert(deeds.end(), {task.title, task.verify});
  };
  add_tasks(report.plan);
  for (const ReportedSubcard& subcard : report.subcards) {
    deeds.insert(deeds.end(), {subcard.title, subcard.body});
    add_tasks(subcard.plan);
  }
  for (const ReportedFinding& found : report.findings) {
    if (role == Role::synthesizer && found.severity == Severity::critical)
      deeds.push_back(found.fix);
  }
  for (const std::string& deed : deeds) {
    if (const Hazard hazard = rules::hazard_in(deed); hazard != Hazard::none) return hazard;
  }
  return Hazard::none;
}

/// Without the keys and bullets of the block, where it has any that could be read.
std::string lessons_in_words(const Report& report) {
  std::vector<std::string> texts;
  for (const ReportedLesson& said : report.lesson_list) texts.push_back(said.text);
  return texts.empty() ? report.lessons : join(texts, "\n");
}

std::vector<Lesson> lessons_of(const Report& report, Blobs& blobs) {
  std::vector<Lesson> lessons;
  std::set<std::string> seen;
  for (const ReportedLesson& said : report.lesson_list) {
    if (!seen.insert(fingerprint_of(said.text)).second) continue;
    lessons.push_back(make_lesson(said.group, said.text, said.tags, said.files, blobs));
  }
  return lessons;
}

Hypothesis hypothesis_of(const ReportedHypothesis& tested, Blobs& blobs) {
  return {blobs.quote("", tested.claim), blobs.quote("", tested.test),
          blobs.quote("", tested.evidence), tested.result, fingerprint_of(tested.claim)};
}

ReviewFinding finding_of(const ReportedFinding& found, Blobs& blobs) {
  return {.severity = found.severity,
          .title = blobs.quote("", found.title),
          .file = found.file,
          .line = found.line,
          .detail = blobs.quote("", found.detail),
          .is_complete = found.is_complete,
          .fingerprint = fingerprint_of(found.title + " " + found.file)};
}

bool reports_findings(Role role) {
  constexpr Role judges[] = {Role::reviewer,      Role::verifier, Role::visual_inspector,
                             Role::e2e_exerciser, Role::persona,  Role::synthesizer,
                             Role::ux_auditor};
  return contains(judges, role);
}

/// The agent's own words, and then its findings under the numbers that they are decided by.
markdown::Part findings_section(const Report& report) {
  const auto written =
      markdown::last_section(markdown::append_sections("", report.sections), "Findings");
  if (report.findings.empty())
    return written.value_or(markdown::Part{"Findings", "## Findings\nNone.\n"});
  std::string text = written ? markdown::append_sections("", {*written}) : "## Findings\n";
  for (std::size_t number = 1; number <= report.findings.size(); ++number) {
    const ReportedFinding& found = report.findings[number - 1];
    text += fmt::format("\n### {}. {} ({})\n", number, found.title, name_of(found.severity));
    const std::string line = found.line == 0 ? "" : fmt::format(":{}", found.line);
    if (!found.file.empty()) text += fmt::format("In `{}{}`.\n", found.file, line);
    for (const std::string_view part : lines_of(found.detail)) text += fmt::format("> {}\n", part);
  }
  return {"Findings", text};
}

/// A report as a person would want to read it.
std::string prose_of(const Report& report) {
  if (report.findings.empty()) return std::string(trim(report.prose));
  return markdown::replace_sections(report.prose, {findings_section(report)});
}

std::vector<markdown::Part> only(const Report& report, std::string_view heading) {
  const auto part = markdown::last_section(markdown::append_sections("", report.sections), heading);
  return part ? std::vector{*part} : std::vector<markdown::Part>{};
}

std::vector<markdown::Part> all_but(const Report& report, std::initializer_list<Section> barred) {
  std::vector<markdown::Part> sections = report.sections;
  std::erase_if(sections, [&](const markdown::Part& part) {
    const std::vector<Section> kinds = markdown::outline_of(part.text).sections;
    return std::find_first_of(kinds.begin(), kinds.end(), barred.begin(), barred.end()) !=
           kinds.end();
  });
  return sections;
}

/// No role's words may pass for another's, and only a planner's change what the work is held to.
AddSections sections_from(const Report& report, const rules::Card& card, Role role) {
  using enum Section;
  const bool replans = static_cast<bool>(card.progress.plan);
  switch (role) {
    case Role::scout:
    case Role::summarizer:
      return {};
    case Role::upscaler:
      return {only(report, "Directive"), /*replace=*/card.progress.groundwork.has_directive()};
    case Role::debugger:
      return {only(report, "Diagnosis"), /*replace=*/true};
    case Role::planner:
      if (card.progress.waves.gaps) return {only(report, "Gap plan")};
      return {all_but(report, {directive}), replans};
    case Role::synthesizer: {
      std::vector<markdown::Part> parts = only(report, "Plan");
      parts.push_back(findings_section(report));
      return {std::move(parts), replans};
    }
    case Role::reviewer:
      if (card.progress.contest.is_tied()) return {only(report, "Choice"), /*replace=*/true};
      [[fallthrough]];
    case Role::visual_inspector:
    case Role::e2e_exerciser:
    case Role::persona:
      return {{findings_section(report)}};
    case Role::ux_auditor:
      return {only(report, "UX audit")};
    case Role::executor:
    case Role::integrator:
    case Role::verifier:
    case Role::deliverer:
      break;
  }
  // A fork comes with its original's report, which its own first one supersedes.
  const bool supersedes = card.origin && !card.progress.verification &&
                          rules::missing_sections(card, Role::executor, card.text.outline).empty();
  return {all_but(report, {plan, tasks, goal, steps, directive}), supersedes};
}

/// Every executor is asked for one form. This gives the card the headings that its type needs, so
/// that a run is spent only on what the report really lacks.
void put_headings_right(Report& report, const rules::Card& card, Role role) {
  const auto suffices = [&](const Outline& outline) {
    return rules::missing_sections(card, role, outline).empty();
  };
  if (report.ask || !report.failure.empty() || !report.escalate.empty()) return;
  if (suffices(markdown::outline_of(report.prose))) return;
  const markdown::WorkReport work = markdown::read_work_report(report.prose);
  // A repair's few words must not displace the whole report that the card has.
  if (work.is_whole() || !suffices(card.text.outline))
    report.sections = work.sections(card.has_stage(Stage::review));
}

/// The facts that count only from some roles.
void add_facts_of_role(const Report& report, const rules::Card& card, Role role, ReportFacts& facts,
                       Blobs& blobs) {
  if (reports_findings(role)) {
    for (const auto& found : report.findings) facts.findings.push_back(finding_of(found, blobs));
  }
  if (rules::base_role(role) == Role::planner) {
    facts.hazard = hazard_of(report, role);
    if (card.config->role == TypeRole::master) facts.subcards = subcards_of(report, role, blobs);
  }
  if (rules::base_role(role) == Role::executor) {
    if (!report.commit_message.empty())
      facts.commit_message = blobs.quote("", report.commit_message);
    for (const ReportedExcuse& excuse : report.excuses)
      facts.excuses.push_back({excuse.gap, blobs.quote("", excuse.reason)});
  }
  if (role == Role::reviewer || role == Role::verifier) facts.prose = blobs.add(prose_of(report));
  if (role == Role::reviewer) facts.choice = report.choice;
  if (role == Role::verifier) facts.accepted = report.accepted;
  if (role == Role::e2e_exerciser) facts.personas = report.personas;
  if (role == Role::ux_auditor) facts.score = report.score;
  if (role == Role::debugger && report.hypothesis) {
    facts.hypothesis = hypothesis_of(*report.hypothesis, blobs);
  }
}

}  // namespace

ReadReport read_report(const std::string& text, const rules::Card& card, Role role, Blobs& blobs) {
  ReadReport read{.facts = {.text = blobs.add(text)}};
  ReportFacts& facts = read.facts;
  auto report = check_text(text, "the report").and_then([&] { return parse_report(text); });
  if (!report) {
    facts.malformed = blobs.quote("", describe(report.error()));
    return read;
  }
  if (rules::base_role(role) == Role::executor) put_headings_right(*report, card, role);
  const auto note = [&](const std::string& words) -> std::optional<Note> {
    if (words.empty()) return std::nullopt;
    return blobs.quote("", words);
  };
  facts.outline = markdown::outline_of(markdown::append_sections("", report->sections));
  facts.type = rules::resolve_type(report->type);  // So that no free text gets into the log.
  facts.difficulty = report->difficulty;
  facts.verdict = report->verdict;
  facts.no_change = note(report->no_change);
  facts.escalate = note(report->escalate);
  facts.failure = note(report->failure);
  facts.lessons = note(lessons_in_words(*report));
  facts.stops = stops_of(report->plan);
  facts.lesson_list = lessons_of(*report, blobs);
  add_facts_of_role(*report, card, role, facts, blobs);
  read.cost = report->cost;

  if (report->ask) {
    facts.ask = question_of(*report->ask, blobs);
    read.edit =
        decision_section(report->ask->question, report->ask->fallback, "Grid, taking the default,");
  } else {
    read.edit = sections_from(*report, card, role);
  }
  return read;
}

}  // namespace grid
