#include "effects/work/report_facts.hpp"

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
    return contains(kinds, Section::plan) || contains(kinds, Section::tasks);
  });
  return sections;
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
  for (std::uint32_t number = 1; number <= report->plan.tasks.size(); ++number) {
    const auto& checkpoint = report->plan.tasks[number - 1].checkpoint;
    if (checkpoint) facts.stops.push_back({number, *checkpoint});
  }
  read.cost = report->cost;

  if (report->ask) {
    facts.ask = question_of(*report->ask, blobs);
    read.edit =
        decision_section(report->ask->question, report->ask->fallback, "Grid, taking the default,");
  } else {
    const bool replans = role == Role::planner && card.progress.plan;
    read.edit = AddSections{sections_for_card(report->sections, role), replans};
  }
  return read;
}

}  // namespace grid
