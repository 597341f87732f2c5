#include "rules/policy/roles.hpp"

#include <algorithm>

#include "rules/proof/excuses.hpp"
#include "rules/proof/scoring.hpp"

namespace grid::rules {
namespace {

bool wants_reviewer(const Card& card) {
  if (const Mission* mission = card.effective_mission()) {
    if (mission->policy.review != ReviewPolicy::automatic)
      return mission->policy.review != ReviewPolicy::off;
    if (mission->route != Route::flow) return mission->route == Route::pipeline;
  }
  return card.difficulty == Difficulty::hard || card.difficulty == Difficulty::very_hard;
}

}  // namespace

Access access_of(const Card& card, Role role) {
  if (role == Role::deliverer || card.is_written_by(role)) return Access::act;
  if (is_black_box(role) || judges_the_work(role) || role == Role::debugger) return Access::act;
  const bool researches =
      role == Role::planner || role == Role::executor ||
      (role == Role::upscaler && card.mission->course.upscaling == Upscaling::research);
  return researches ? Access::research : Access::read;
}

bool is_black_box(Role role) {
  return role == Role::visual_inspector || role == Role::e2e_exerciser || role == Role::persona ||
         role == Role::ux_auditor;
}

Role role_of_inspector(const Card& card) {
  if (card.errand == Errand::visual_inspector) return Role::visual_inspector;
  return card.errand == Errand::e2e_exerciser ? Role::e2e_exerciser : Role::persona;
}

std::optional<Role> groundwork_role(const Card& card) {
  const Progress& progress = card.progress;
  const Groundwork& done = progress.groundwork;
  const bool is_early = card.stage == Stage::prepare
                            ? !progress.plan
                            : !card.has_stage(Stage::prepare) && card.stage == Stage::doing;
  if (!is_early || progress.of(Role::executor).conversation) return std::nullopt;
  if (card.errand == Errand::debug && !done.diagnosed) return Role::debugger;
  if (!card.mission) return std::nullopt;
  const Course& course = card.mission->course;
  if (course.scouts && !done.scouted) return Role::scout;
  if (course.upscaling != Upscaling::none && !done.has_directive()) return Role::upscaler;
  return std::nullopt;
}

bool awaits_excuses(const Card& card) {
  const Progress& progress = card.progress;
  if (card.stage != Stage::doing || !progress.reported || !progress.checked || progress.approval ||
      card.settings().skips_verification) {
    return false;
  }
  const Verification& found = *progress.verification;
  const auto has_one = [&](const Finding& gap) {
    return excuse_for(gap, found.excuses) != nullptr;
  };
  return has_gaps(found) && std::all_of(found.gaps.begin(), found.gaps.end(), has_one);
}

bool awaits_reviewer(const Card& card) {
  const auto& found = card.progress.verification;
  return wants_reviewer(card) && found && !found->is_empty && !card.progress.review;
}

Role role_in(const Card& card) {
  const Progress& progress = card.progress;
  if (card.is_inspector()) return role_of_inspector(card);
  if (const auto early = groundwork_role(card)) return *early;
  if (card.stage == Stage::prepare || progress.waves.gaps) return Role::planner;
  if (progress.contest.is_tied()) return Role::reviewer;
  if (card.stage == Stage::verify || awaits_excuses(card)) return Role::verifier;
  if (card.stage == Stage::review && progress.checked && awaits_reviewer(card))
    return Role::reviewer;
  if (card.stage == Stage::deliver && progress.delivered) return Role::deliverer;
  return Role::executor;
}

Role role_for(const Card& card, Role role) {
  if (role == Role::executor && card.has_parts()) return Role::integrator;
  return role == Role::planner && card.errand == Errand::refine ? Role::synthesizer : role;
}

bool is_in_autopilot(const Card& card) {
  if (const Mission* mission = card.effective_mission()) return mission->mode == Mode::autopilot;
  return card.run_of != 0 || card.is_autonomous || card.config->is_autonomous;
}

}  // namespace grid::rules
