#include "rules/mission/reasoning.hpp"

#include <fmt/core.h>

#include "rules/models.hpp"

namespace grid::rules {
namespace {

/// Only `--review max` goes to the very top.
Effort above(Effort effort) {
  if (effort == Effort::low) return Effort::medium;
  if (effort == Effort::medium) return Effort::high;
  return effort == Effort::high ? Effort::xhigh : effort;
}

bool was_raised(const Card& card, Capability capability, bool only_applied) {
  const std::vector<CapabilityRaised>& raised = card.progress.experience.raised;
  return std::any_of(raised.begin(), raised.end(), [&](const CapabilityRaised& one) {
    return one.capability == capability && (one.applied || !only_applied);
  });
}

/// Empty if the run is of no kind that gains by more thought.
std::string_view why_think_harder(const Card& card, const Mission& mission, Role role) {
  if (role == Role::reviewer) return "review";
  const bool decides_or_writes = seat_of(role) == Role::planner || seat_of(role) == Role::executor;
  const bool diagnoses = role == Role::planner
                             ? card.progress.waves.gaps.has_value()
                             : decides_or_writes && card.progress.with(role).repairs > 0;
  if (diagnoses) return "diagnosis";
  return decides_or_writes && mission.course.is_risky ? "a risky subject" : "";
}

bool is_effort_pinned(const Card& card) {
  return std::any_of(card.options.pins.begin(), card.options.pins.end(),
                     [&](const Pin& pin) { return pin.stage == card.stage && pin.effort; });
}

void adapt(const Card& card, const Mission& mission, RunStarted& run) {
  const bool is_utmost = run.role == Role::reviewer && mission.policy.review == ReviewPolicy::max;
  const std::string_view why =
      is_utmost ? "--review max" : why_think_harder(card, mission, run.role);
  const Effort wanted = is_utmost ? Effort::max : above(run.effort);
  if (why.empty() || wanted == run.effort || (is_effort_pinned(card) && !is_utmost)) return;
  const bool applies = mission.policy.reasoning == Reasoning::adaptive;
  run.reason += fmt::format("; effort {} {} for {}", applies ? "raised to" : "would be",
                            name_of(wanted), why);
  if (applies) run.effort = wanted;
}

bool is_the_same_failure(const FeedbackGiven& one, const FeedbackGiven& other) {
  const auto is_the_same_gap = [](const Finding& a, const Finding& b) {
    return a.kind == b.kind && a.file == b.file;
  };
  if (one.details.empty() && other.details.empty()) return one.message.text == other.message.text;
  return std::equal(one.details.begin(), one.details.end(), other.details.begin(),
                    other.details.end(), is_the_same_gap);
}

}  // namespace

void equip(const Card& card, const Account& account, RunStarted& run) {
  const bool executes = seat_of(run.role) == Role::executor;
  const auto has_more = [&](Capability capability) {
    return executes && was_raised(card, capability, /*only_applied=*/true);
  };
  const ModelChoice choice =
      choose_model(card.settings(), account, card.difficulty.value_or(Difficulty::normal),
                   card.options.pins, card.stage, has_more(Capability::model));
  run.model = choice.model;
  run.effort = choice.effort;
  run.reason = choice.reason;
  const Mission* mission = card.its_mission();
  if (mission == nullptr) return;
  run.inherits_effort = mission->policy.reasoning == Reasoning::inherit && !is_effort_pinned(card);
  if (run.inherits_effort) {
    run.reason += "; the effort is the agent's own";
    return;
  }
  adapt(card, *mission, run);
  if (has_more(Capability::effort)) {
    run.effort = above(run.effort);
    run.reason += "; more effort after the same failure twice";
  }
}

void recover_capability(Turn& turn, const FeedbackGiven& repair) {
  const Card& card = turn.card();
  const Mission* mission = card.its_mission();
  const std::vector<Feedback>& earlier = card.progress.with(Role::executor).feedback;
  if (mission == nullptr || mission->route == Route::simple || repair.role != Role::executor ||
      mission->policy.capability_recovery == Recovery::off || earlier.empty() ||
      !is_the_same_failure(earlier.back().given, repair)) {
    return;
  }
  const bool has_effort_left = mission->policy.reasoning != Reasoning::inherit &&
                               card.difficulty != Difficulty::very_hard &&
                               !was_raised(card, Capability::effort, /*only_applied=*/false);
  const Capability next = has_effort_left ? Capability::effort : Capability::model;
  if (was_raised(card, next, /*only_applied=*/false)) return;
  turn.emit(CapabilityRaised{next, mission->policy.capability_recovery == Recovery::automatic,
                             "the same failure twice"});
}

}  // namespace grid::rules
