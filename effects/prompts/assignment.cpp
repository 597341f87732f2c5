#include "effects/prompts/assignment.hpp"

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
#include "effects/prompts/background.hpp"
#include "effects/prompts/card_sections.hpp"
#include "effects/prompts/history.hpp"
#include "effects/prompts/templates.hpp"
#include "events/support/text.hpp"
#include "rules/policy/types.hpp"

namespace grid {
namespace {

std::string line_for(const rules::Card& card, std::string_view remark = {}) {
  const std::string_view state = card.resolution ? name_of(*card.resolution) : name_of(card.stage);
  return fmt::format("- Card {} ({}{}): {}\n", card.id, state, remark, card.title);
}

std::string list_of(const std::vector<const rules::Card*>& subcards, const Circumstances& around) {
  constexpr std::size_t most_listed = 100;
  std::string text;
  for (std::size_t i = 0; i < std::min(subcards.size(), most_listed); ++i) {
    const auto project = around.project_names.find(subcards[i]->project);
    const bool is_elsewhere = project != around.project_names.end();
    text +=
        line_for(*subcards[i], is_elsewhere ? ", in another repository, " + project->second : "");
  }
  if (subcards.size() <= most_listed) return text;
  return fmt::format("{}- And {} more: see `gridctl card list --all`.\n", text,
                     subcards.size() - most_listed);
}

/// No diff can show their work, so their reports stand for it.
Chapter blockers_elsewhere(const rules::Card& card, const Circumstances& around,
                           const BlobReader& read) {
  Chapter chapter{"These are done in other repositories, so your branch lacks their work:\n\n"};
  const std::vector<CardId>& blockers =
      (around.original != nullptr ? *around.original : card).blocked_by;
  for (const rules::Card* other : around.subcards) {
    if (other->project == card.project || !contains(blockers, other->id)) continue;
    if (other->resolution != Resolution::done) continue;
    chapter.passages.push_back(quotation(Priority::change, "blockers in other repositories",
                                         fmt::format("Card {}: {}", other->id, other->title),
                                         std::string(trim(body_of(read(other->text.file))))));
  }
  return chapter;
}

Chapters for_subcard(const rules::Card& card, const Circumstances& around, const BlobReader& read) {
  const rules::Card& master = *around.masterplan;
  const std::string name = fmt::format("card {}: {}", master.id, master.title);
  return Chapters{essential(fill_template("doing_subcard", {{"masterplan", name}})),
                  binding_chapter(master, read),
                  messages_on(master, "People have said of the masterplan:\n\n", read),
                  {"Its other subcards:\n\n",
                   {{Priority::progress, "the list of subcards", "",
                     list_of(around.subcards, around)}}}} +
         Chapters{blockers_elsewhere(card, around, read)};
}

Chapters for_gaps(const rules::Card& card, const Circumstances& around, const BlobReader& read) {
  const rules::Card& stuck = *around.stuck;
  const bool is_its_own = stuck.id == card.id;
  Chapters chapters{essential(
      fill_template(is_its_own ? "gaps_of_masterplan" : "gaps_of_subcard",
                    {{"round", std::to_string(card.progress.waves.gaps->round)},
                     {"family", list_of(around.subcards, around)},
                     {"subcard", fmt::format("card {}: {}", stuck.id, stuck.title)},
                     {"attempt", stuck.latest_commit().empty()
                                     ? ""
                                     : fmt::format("See what it did with `git diff HEAD...{}`.",
                                                   short_commit(stuck.latest_commit()))}}))};
  if (!is_its_own) chapters.push_back(body_chapter(stuck, read));
  return chapters + failure_report(stuck, read);
}

Chapters for_tie(const rules::Card& card, const Circumstances& around, const BlobReader& read) {
  Chapter chapter{"# The attempts\n\n"};
  for (const rules::Card* attempt : around.tied) {
    const Verification& found = *attempt->progress.verification;
    chapter.passages.push_back(
        {.text = fmt::format("- Card {}: `git diff {} {}`", attempt->id, short_commit(found.base),
                             short_commit(found.commit))});
  }
  for (const CrossTest& failure : card.progress.contest.compared->failures) {
    const std::string lead = fmt::format(
        "\nThe code of card {} fails these tests of card {}:", failure.code, failure.tests);
    chapter.passages.push_back(
        quotation(Priority::failure, "failed tests", lead, spell_out(failure.failures, read)));
  }
  return {chapter};
}

std::string depth_of_directive(const rules::Card& card) {
  const Upscaling depth = card.mission ? card.mission->course.upscaling : Upscaling::standard;
  if (depth == Upscaling::light) return fill_template("upscaling_light");
  return fill_template("upscaling_standard") +
         (depth == Upscaling::research ? "\n" + fill_template("upscaling_research") : "");
}

/// The open steps up to the next that is the person's.
std::string turn_on(const rules::Card& card, const BlobReader& read) {
  const Outline& outline = card.text.outline;
  const std::vector<std::string> titles = markdown::task_titles(body_of(read(card.text.file)));
  std::string steps;
  for (std::uint32_t step = rules::open_step(card); step != 0 && step <= outline.tasks.size();
       ++step) {
    if (outline.tasks[step - 1]) continue;
    if (contains(outline.yours, step)) break;
    steps += fmt::format("- Step {}: {}\n", step, step <= titles.size() ? titles[step - 1] : "");
  }
  if (steps.empty()) return "No step of yours is open, so deal only with what you are told above.";
  return "Do these now, and then report:\n\n" + steps;
}

std::string for_executor(const rules::Card& card, const Circumstances& around,
                         const BlobReader& read) {
  if (card.config->manner == Manner::guided) {
    return fill_template("doing_guided", {{"turn", turn_on(card, read)}});
  }
  if (!around.subcards.empty()) {
    return fill_template("doing_masterplan", {{"base", card.settings().base_ref},
                                              {"family", list_of(around.subcards, around)}});
  }
  if (const auto& undone = card.reverts) {
    return fill_template("doing_revert", {{"reverted", std::to_string(undone->card)},
                                          {"reverted_range", short_commit(undone->base) + " " +
                                                                 short_commit(undone->landed)}});
  }
  if (card.run_of == 0) return {};
  return fill_template("doing_fired", {{"definition", std::to_string(card.run_of)}});
}

}  // namespace

std::string_view template_for(const rules::Card& card) {
  const Role role = card.run->intent.role;
  const Manner manner = card.config->manner;
  if (role == Role::executor && manner == Manner::research) return "executor_research";
  if (role == Role::integrator) return "executor";
  if (card.progress.contest.is_tied()) return "reviewer_attempts";
  if (role != Role::planner) return name_of(role);
  if (card.progress.waves.gaps) return "planner_gaps";
  if (manner == Manner::research) return "planner_research";
  if (manner == Manner::guided) return "planner_guided";
  return card.config->role == TypeRole::master ? "planner_masterplan" : "planner";
}

Chapters assignment_of(const rules::Card& card, const Circumstances& around,
                       const BlobReader& read) {
  const Role role = card.run->intent.role;
  if (role == Role::reviewer && !around.tied.empty()) return for_tie(card, around, read);
  if (rules::base_role(role) == Role::executor) {
    if (card.is_project_branch()) return {essential(fill_template("doing_project_branch"))};
    if (around.masterplan != nullptr && card.config->manner != Manner::guided) {
      return for_subcard(card, around, read);
    }
    return {essential(for_executor(card, around, read))};
  }
  if (role == Role::upscaler) return {essential(depth_of_directive(card))};
  if (role == Role::synthesizer) return {inspections_of(around, read)};
  if (role != Role::planner) return {};
  if (around.stuck != nullptr) return for_gaps(card, around, read);
  const bool may_be_a_bug = card.type == "bug" || card.type == rules::undecided_type;
  return {essential(may_be_a_bug ? fill_template("planning_bug") : "")};
}

std::string related_cards(const rules::Card& card, const Circumstances& around) {
  std::string lines;
  for (const rules::Card* other : around.related) {
    std::string remark;
    if (contains(card.blocked_by, other->id)) remark += ", blocks this card";
    if (contains(other->blocked_by, card.id)) remark += ", waits for this card";
    if (card.follows == other->id) remark += ", which this card follows up";
    lines += line_for(*other, remark);
  }
  return lines.empty() ? lines : fill_template("related", {{"cards", lines}});
}

std::string unmerged_work(const Circumstances& around) {
  std::string lines;
  for (const rules::Card* other : around.unmerged)
    lines += line_for(*other, fmt::format(", on the branch `{}`", other->branch()));
  return lines.empty() ? lines : fill_template("unmerged", {{"cards", lines}});
}

std::string earlier_subcards(const Circumstances& around) {
  std::vector<const rules::Card*> kept = around.subcards;
  const auto gives_way = [](const rules::Card* subcard) {
    return subcard->is_planned && subcard->steps == 0;
  };
  const bool was_planned = std::erase_if(kept, gives_way) > 0;
  std::string text;
  if (!kept.empty())
    text += "These stay as they are, so do not plan them again:\n\n" + list_of(kept, around) + "\n";
  if (was_planned) {
    text +=
        "Your block's `subcards`, even if it has none, replace all of the earlier plan's that have "
        "not begun, so give the whole list.\n";
  }
  return text.empty() ? text : "# The subcards so far\n\n" + text;
}

Chapters parts_in_project(const rules::Card& card, const Circumstances& around,
                          const BlobReader& read) {
  if (!card.is_project_branch()) return {};
  Chapters chapters{
      essential(fill_template("project_branch", {{"masterplan", std::to_string(card.parent)}})),
      binding_chapter(*around.masterplan, read)};
  for (const rules::Card* part : around.subcards) {
    if (part->project != card.project || part->resolution != Resolution::done) continue;
    chapters.push_back(
        essential(fmt::format("In this repository, card {}: {}", part->id, part->title)));
    chapters.push_back(body_chapter(*part, read));
  }
  return chapters;
}

std::string other_projects(const rules::Card& card, const Circumstances& around) {
  if (around.other_projects.empty() || card.config->role != TypeRole::master) return {};
  return fill_template("other_projects",
                       {{"projects", "`" + join(around.other_projects, "`, `") + "`"}});
}

std::string work_elsewhere(const rules::Card& card) {
  return card.project_branches.empty() ? "" : fill_template("work_elsewhere");
}

}  // namespace grid
