#include "rules/transitions/routes.hpp"

#include <fmt/core.h>

#include "rules/capture/triage.hpp"
#include "rules/policy/mission.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

constexpr std::size_t most_tasks_in_flow = 5;
constexpr std::size_t most_tasks_in_subcard = 3;
constexpr std::uint32_t most_files_in_task = 5;

std::string oversize_in_pipeline(const ReportFacts& plan) {
  if (plan.subcards.empty() && plan.outline.tasks.size() > most_tasks_in_subcard) {
    return fmt::format(
        "The plan has {} tasks and no subcards. Split it into `subcards` of at most {} tasks.",
        plan.outline.tasks.size(), most_tasks_in_subcard);
  }
  for (const PlannedSubcard& subcard : plan.subcards) {
    if (subcard.text.outline.tasks.size() > most_tasks_in_subcard ||
        subcard.widest_task > most_files_in_task) {
      return fmt::format(
          "The subcard \"{}\" is too large. Split it: each has at most {} tasks, and a task at "
          "most {} files.",
          subcard.title, most_tasks_in_subcard, most_files_in_task);
    }
  }
  return {};
}

}  // namespace

std::string oversize(const Card& card, const ReportFacts& plan) {
  if (!card.mission) return {};
  if (card.mission->route == Route::pipeline) {
    // Given another type, it could have no subcards to split the plan into.
    return card.config->role == TypeRole::master ? oversize_in_pipeline(plan) : "";
  }
  if (plan.outline.tasks.size() <= most_tasks_in_flow) return {};
  return fmt::format("The plan has {} tasks, and the flow route takes {}.",
                     plan.outline.tasks.size(), most_tasks_in_flow);
}

bool may_outgrow(const Card& card) {
  return card.mission && route_above(card.mission->route) && card.stage <= Stage::doing;
}

void outgrow(Decision& decision, Role role, Note why) {
  const Mission mission = *decision.card().mission;
  const std::string_view needed = name_of(*route_above(mission.route));
  std::string preface =
      fmt::format("It is pinned to the {} route, and needs the {} route. Approve to promote it.",
                  name_of(mission.route), needed);
  if (mission.policy.route == RouteChoice::automatic) {
    const Result<> promoted = decision.attempt([&] { return promote(decision, why); });
    if (promoted) return;
    preface =
        fmt::format("It cannot be promoted: {}. Resume it with --review on, or retry on its route.",
                    promoted.error().message);
  }
  give_up(decision, {.role = role, .message = std::move(why)}, Subject::route, preface);
}

Result<> promote(Decision& decision, const Note& why) {
  const Mission mission =
      GRID_TRY(on_route(*decision.card().mission, *route_above(decision.card().mission->route)));
  decision.emit(MissionPromoted{mission, why});
  decision.emit(CardTyped{std::string(type_for(mission.route))});
  const Card& card = decision.card();
  const bool is_underrated =
      card.difficulty == Difficulty::easy || card.difficulty == Difficulty::normal;
  if (is_underrated && card.difficulty != difficulty_of(mission.complexity)) {
    decision.emit(CardRated{difficulty_of(mission.complexity)});
  }
  GRID_TRY(apply_type(decision));
  const std::string news =
      fmt::format("The mission is now on the {} route. Plan what is left; the work so far stays. ",
                  name_of(mission.route));
  send_back(
      decision,
      {.role = Role::planner, .kind = FeedbackKind::hint, .message = {news + why.text, why.quote}});
  return {};
}

}  // namespace grid::rules
