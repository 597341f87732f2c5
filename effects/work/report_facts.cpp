#include "effects/work/report_facts.hpp"

#include <fmt/core.h>

#include "effects/cards/report.hpp"
#include "events/text.hpp"
#include "rules/card/types.hpp"

namespace grid {
namespace {

Question question_of(const Asked& asked, Blobs& blobs) {
  Question question{asked.kind, asked.decision_class, blobs.quote("", asked.question)};
  for (const std::string& option : asked.options)
    question.options.push_back(blobs.quote("", option));
  if (!asked.fallback.empty()) question.fallback = blobs.quote("", asked.fallback);
  return question;
}

/// Only a planner may change what the work is held to.
std::vector<markdown::Part> sections_for_card(std::vector<markdown::Part> sections, Role role) {
  if (role == Role::planner) return sections;
  std::erase_if(sections, [](const markdown::Part& part) {
    const std::vector<Section> kinds = markdown::outline_of(part.text).sections;
    return contains(kinds, Section::plan) || contains(kinds, Section::tasks) ||
           contains(kinds, Section::goal) || contains(kinds, Section::steps);
  });
  return sections;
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
  return {.title = subcard.title,
          .text = {blobs.add(card_text(subcard.body)), markdown::outline_of(subcard.body)},
          .difficulty = subcard.difficulty,
          .blocked_by = subcard.blocked_by,
          .plan = blobs.add(subcard.report),
          .stops = stops_of(subcard.plan)};
}

ReviewFinding finding_of(const ReportedFinding& found, Blobs& blobs) {
  return {found.severity, blobs.quote("", found.title), found.file, found.line,
          blobs.quote("", found.detail)};
}

/// The reviewer's own words, and then its findings under the numbers that they are decided by.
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

AddSections sections_from(const Report& report, const rules::Card& card, Role role) {
  // Anything else of a reviewer's, such as a "## Review", could pass for the executor's.
  if (role == Role::reviewer) return {{findings_section(report)}};
  const bool replans = role == Role::planner && card.progress.plan;
  return {sections_for_card(report.sections, role), replans};
}

}  // namespace

ReadReport read_report(const std::string& text, const rules::Card& card, Role role, Blobs& blobs) {
  ReadReport read{.facts = {.text = blobs.add(text)}};
  ReportFacts& facts = read.facts;
  const auto report = check_text(text, "the report").and_then([&] { return parse_report(text); });
  if (!report) {
    facts.malformed = blobs.quote("", describe(report.error()));
    return read;
  }
  const auto note = [&](const std::string& words) -> std::optional<Note> {
    if (words.empty()) return std::nullopt;
    return blobs.quote("", words);
  };
  facts.outline = markdown::outline_of(markdown::append_sections("", report->sections));
  facts.type = rules::resolve_type(report->type);
  facts.difficulty = report->difficulty;
  facts.verdict = report->verdict;
  facts.no_change = note(report->no_change);
  facts.escalate = note(report->escalate);
  facts.failure = note(report->failure);
  facts.lessons = note(report->lessons);
  facts.stops = stops_of(report->plan);
  if (role == Role::reviewer) {
    for (const auto& found : report->findings) facts.findings.push_back(finding_of(found, blobs));
  }
  if (role == Role::planner && card.fixed.role == TypeRole::master) {
    for (const auto& subcard : report->subcards)
      facts.subcards.push_back(subcard_of(subcard, blobs));
  }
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
