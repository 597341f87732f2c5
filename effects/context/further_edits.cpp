#include "effects/context/further_edits.hpp"

#include <fmt/core.h>

#include "effects/cards/work_report.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

AddSections masterplan_section(const rules::Card& subcard, const CardMoved& moved) {
  const std::string_view heading = moved.to == Stage::closed ? "Closed with its masterplan"
                                                             : "Back in Inbox with its masterplan";
  return {{{std::string(heading),
            fmt::format("## {}\nMasterplan {} went to {} while this subcard was in {}, so its own "
                        "work was not finished.\n",
                        heading, subcard.parent, name_of(moved.to), name_of(moved.from))}}};
}

std::string line_for(const ReviewFinding& finding, const BlobReader& read) {
  std::string line = one_line(spell_out(finding.title, read));
  if (finding.file.empty()) return line;
  return fmt::format("{} (`{}{}`)", line, one_line(finding.file),
                     finding.line == 0 ? "" : fmt::format(":{}", finding.line));
}

void add_findings(std::vector<FurtherEdit>& edits, CardId card, const FindingsDecided& decided,
                  const BlobReader& read) {
  AddTasks fixes;
  std::string deferred = fmt::format("The review of card {} left these for later.\n", card);
  for (const ReviewFinding& finding : decided.findings) {
    if (finding.choice == Choice::fix) fixes.titles.push_back("Fix: " + line_for(finding, read));
    const bool is_filed = finding.follow_up != 0 && finding.follow_up != decided.follow_up;
    if (finding.choice != Choice::later || is_filed) continue;
    deferred += fmt::format("\n**{}:** {}\n", name_of(finding.severity), line_for(finding, read));
    const std::string detail = spell_out(finding.detail, read);
    if (!detail.empty()) deferred += markdown::fenced(detail);
  }
  if (!fixes.titles.empty()) edits.push_back({card, fixes});
  if (decided.follow_up != 0) edits.push_back({decided.follow_up, SetBody{.body = deferred}});
}

SetBody revert_body(const Reversal& reversal) {
  return {.body = fmt::format("Undo the work of card {}, which landed as {} on top of {}. Keep all "
                              "that has landed since.\n",
                              reversal.card, short_commit(reversal.landed),
                              short_commit(reversal.base))};
}

/// For the cards that Grid itself files.
std::optional<std::string> errand_body(const CardFiled& filed) {
  if (filed.errand == Errand::none || filed.text != CardText{}) return std::nullopt;
  if (filed.errand == Errand::project_branch)
    return "Join, prove and deliver what the masterplan's subcards have made in this project.\n";
  if (filed.errand != Errand::refine)
    return "Look at the running product, and report what you find.\n";
  return fmt::format("Inspect the product as card {} has left it, and fix what is critical.\n",
                     filed.follows);
}

/// What its executor has reported.
markdown::WorkReport report_on(const rules::Card& card, const BlobReader& read) {
  const std::string text = read(card.text.file);
  auto report = markdown::last_section(body_of(text), "Review");
  if (!report) report = markdown::last_section(body_of(text), "Summary");
  return markdown::read_work_report(report ? report->text : "");
}

/// The card gets the chosen attempt's ticks and report, under the headings that its own type owes.
void add_report_of(std::vector<FurtherEdit>& edits, const rules::Card& card,
                   const rules::Card& attempt, const BlobReader& read) {
  const std::vector<bool>& tasks = attempt.text.outline.tasks;
  const auto ticked = std::find(tasks.begin(), tasks.end(), false) - tasks.begin();
  edits.push_back({card.id, TickBoxes{static_cast<std::uint32_t>(ticked)}});
  const bool as_review = card.has_stage(Stage::review);
  edits.push_back(
      {card.id, AddSections{report_on(attempt, read).sections(as_review), /*replace=*/true}});
}

/// No executor reports on a project's branch, and its reviewers and its pull request need words.
AddSections summary_of_parts(const rules::World& world, const rules::Card& branch,
                             const BlobReader& read) {
  const rules::Card& master = *world.card(branch.parent);
  std::string text =
      fmt::format("## Summary\nThis goes with a change of the same title in the project {}.\n\n",
                  world.workspace().project(master.project).name);
  for (const CardId id : rules::parts_of(world, branch)) {
    const rules::Card& part = *world.card(id);
    if (!part.progress.approval) continue;
    text += fmt::format("- **{}**: {}\n", part.title,
                        one_line(report_on(part, read).summary.value_or("")));
  }
  return {{{"Summary", text}}, /*replace=*/true};
}

}  // namespace

std::vector<FurtherEdit> further_edits(const rules::World& world,
                                       const rules::DecisionResult& decision,
                                       const BlobReader& read) {
  std::vector<FurtherEdit> edits;
  for (const rules::DecidedEvent& decided : decision.events) {
    const CardId id = decided.card;
    const rules::Card* card = world.card(id);
    decided.event.visit(Match{
        [&](const CardMoved& moved) {
          if (moved.with_masterplan && card->is_part())
            edits.push_back({id, masterplan_section(*card, moved)});
        },
        [&](const TaskAccepted& accepted) {
          if (card->config->manner == Manner::guided)
            edits.push_back({id, TickBoxes{accepted.task}});
        },
        [&](const CardFiled& filed) {
          if (filed.reverts) edits.push_back({id, revert_body(*filed.reverts)});
          if (const auto body = errand_body(filed)) edits.push_back({id, SetBody{.body = body}});
        },
        [&](const AttemptChosen& chosen) {
          if (chosen.attempt != 0) add_report_of(edits, *card, *world.card(chosen.attempt), read);
        },
        [&](const WorkReported& /*reported*/) {
          if (card != nullptr && card->is_project_branch())
            edits.push_back({id, summary_of_parts(world, *card, read)});
        },
        [&](const FindingsDecided& findings) { add_findings(edits, id, findings, read); },
        [](const auto& /*event*/) {},
    });
  }
  return edits;
}

}  // namespace grid
