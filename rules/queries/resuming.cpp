#include "rules/queries/resuming.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/queries/missions.hpp"

namespace grid::rules {
namespace {

Failure nothing_to_resume(const RunRequest& ask) {
  std::string which = ask.goal.empty() ? "" : " with that goal";
  if (!ask.flags.output_dir.empty()) which += " in " + ask.flags.output_dir;
  return bad_input("nothing_to_resume", "this project has no unfinished mission" + which,
                   "see its missions with `gridctl daemon list`, or start one with `gridctl run "
                   "GOAL`");
}

Failure too_many_to_resume(const std::vector<const Card*>& missions) {
  std::vector<std::string> names;
  for (const Card* card : missions) {
    names.push_back(fmt::format("{} ({})", card->id, card->title));
  }
  return bad_input("ambiguous_mission", "several missions are unfinished: " + list_some(names),
                   fmt::format("name one, as in `gridctl resume {}`", missions.front()->id));
}

}  // namespace

Result<CardId> resumable_mission(const World& world, const Card& named) {
  const Card& head = *world.card(named.head());
  if (head.mission && head.is_open()) return head.id;
  return refused("not_resumable", fmt::format("card {} is no unfinished mission", named.id),
                 fmt::format("`gridctl why {}` says what moves it on", named.id));
}

Result<CardId> mission_to_resume(const World& world, std::optional<ProjectId> project,
                                 const RunRequest& ask, const BlobReader& read,
                                 const IsInOutputDir& is_in_output_dir) {
  const bool names_folder = ask.resume && !ask.flags.output_dir.empty();
  const auto has_goal = [&](const Card& card) {
    return card.goal && one_line(read(*card.goal)) == one_line(ask.goal);
  };
  std::vector<const Card*> missions;
  if (project) missions = open_missions_of(world, *project);
  std::erase_if(missions, [&](const Card* card) {
    return (!ask.goal.empty() && !has_goal(*card)) || (names_folder && !is_in_output_dir(*card));
  });
  if (missions.empty()) {
    if (ask.resume) return nothing_to_resume(ask);
    return CardId{0};
  }
  if (ask.needs_ref && missions.size() > 1) return too_many_to_resume(missions);
  return missions.front()->id;
}

Result<Resumption> plan_resumption(const World& world, const Card& card, const RunRequest& ask,
                                   const ShellSettings& shell,
                                   const IsInOutputDir& is_in_output_dir) {
  ResumeMission action{ask.flags, shell};
  const Settings project = world.project(card.project)->settings.value_or(Settings{});
  action.background = goes_to_background(ask, project, action.shell);

  PolicyFlags flags = ask.flags;
  // Another route is judged when the mission that has stopped for one is promoted.
  if (card.checkpoint && card.checkpoint->subject == Subject::route) flags.route.reset();
  auto setup = GRID_TRY(resume_mission(*card.mission, flags, action.background));
  if (!flags.output_dir.empty() && !is_in_output_dir(card)) {
    setup.warnings.emplace_back("a resumed mission keeps its folder, so --output-dir is unused");
  }
  if (!ask.resume && ask.ref.empty()) {
    setup.warnings.push_back(fmt::format(
        "card {0} has this goal and is unfinished, so it is resumed; to start over, first run "
        "`gridctl reject {0}`",
        card.id));
  }
  if (ask.changes != CardChanges{}) {
    setup.warnings.push_back(fmt::format(
        "a resumed mission keeps its card's options; `gridctl card edit {}` changes them",
        card.id));
  }
  return Resumption{std::move(action), std::move(setup)};
}

}  // namespace grid::rules
