#include "rules/policy/models.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>

namespace grid::rules {
namespace {

constexpr std::array<std::string_view, 3> table_names{"haiku", "sonnet", "opus"};

std::string static_model(Tier tier, Stage stage) {
  if (tier == Tier::quality) return "opus";
  return tier == Tier::budget && stage == Stage::verify ? "haiku" : "sonnet";
}

ModelChoice from_table(const Settings& settings, Difficulty difficulty, Stage stage) {
  const Tier tier = settings.model_tier;
  const Effort effort = effort_for(difficulty);
  if (settings.dynamic_routing) {
    for (const Routing& cell : settings.routing_table) {
      if (cell.tier != tier || cell.difficulty != difficulty) continue;
      return {cell.model, effort,
              fmt::format("{} difficulty, {} tier", name_of(difficulty), name_of(tier))};
    }
  }
  return {static_model(tier, stage), effort, fmt::format("static {} tier", name_of(tier))};
}

std::string in_terms_of(const Account& account, const std::string& name) {
  for (const ModelAlias& alias : account.models) {
    if (alias.name == name) return alias.model;
  }
  return account.kind != AccountKind::claude && contains(table_names, name) ? "" : name;
}

/// Only `--review max` goes to the very top.
Effort above(Effort effort) {
  if (effort == Effort::low) return Effort::medium;
  if (effort == Effort::medium) return Effort::high;
  return effort == Effort::high ? Effort::xhigh : effort;
}

bool was_raised(const Card& card, Capability capability, bool only_applied) {
  const std::vector<CapabilityRaised>& raised = card.progress.history.raised;
  return std::any_of(raised.begin(), raised.end(), [&](const CapabilityRaised& one) {
    return one.capability == capability && (one.applied || !only_applied);
  });
}

/// Empty if the run is of no kind that gains by more thought.
std::string_view why_think_harder(const Card& card, const Mission& mission, Role role) {
  if (role == Role::reviewer) return "review";
  const bool decides_or_writes =
      base_role(role) == Role::planner || base_role(role) == Role::executor;
  const bool diagnoses = role == Role::planner
                             ? card.progress.waves.gaps.has_value()
                             : decides_or_writes && card.progress.of(role).repairs > 0;
  if (diagnoses) return "diagnosis";
  return decides_or_writes && mission.course.is_risky ? "a risky subject" : "";
}

/// A model that is pinned for one kind of agent means nothing to a fallback of another.
std::vector<Pin> pins_for(const Workspace& workspace, const Card& card, const Account& account) {
  std::vector<Pin> pins = card.options.pins;
  const Account* own = workspace.account(card.settings().account);
  if (own == nullptr || own->kind == account.kind) return pins;
  for (Pin& pin : pins) {
    const bool is_translated = in_terms_of(account, pin.model) != pin.model;
    if (!is_translated && !contains(table_names, pin.model)) pin.model.clear();
  }
  return pins;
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

Effort effort_for(Difficulty difficulty) {
  switch (difficulty) {
    case Difficulty::easy:
      return Effort::low;
    case Difficulty::normal:
      return Effort::medium;
    case Difficulty::hard:
      return Effort::high;
    case Difficulty::very_hard:
      return Effort::xhigh;
  }
  return Effort::medium;
}

ModelChoice choose_model(const Settings& settings, const Account& account, Difficulty difficulty,
                         const std::vector<Pin>& pins, Stage stage, bool stronger) {
  ModelChoice choice = from_table(settings, difficulty, stage);
  const auto* listed = std::find(table_names.begin(), table_names.end() - 1, choice.model);
  if (stronger && listed != table_names.end() - 1) {
    choice.model = *(listed + 1);
    choice.reason += "; a stronger model after the same failure twice";
  }
  for (const Pin& pin : pins) {
    if (pin.stage != stage) continue;
    if (!pin.model.empty()) choice.model = pin.model;
    choice.effort = pin.effort.value_or(choice.effort);
    choice.reason = "pinned on the card";
  }
  if (!settings.forced_model.empty()) {
    choice.model = settings.forced_model;
    choice.reason = "CLAUDE_CODE_SUBAGENT_MODEL";
  }
  choice.model = in_terms_of(account, choice.model);
  return choice;
}

void set_model(const Workspace& workspace, const Card& card, const Account& account,
               RunStarted& run) {
  const bool executes = base_role(run.role) == Role::executor;
  const auto has_more = [&](Capability capability) {
    return executes && was_raised(card, capability, /*only_applied=*/true);
  };
  const ModelChoice choice =
      choose_model(card.settings(), account, card.difficulty.value_or(Difficulty::normal),
                   pins_for(workspace, card, account), card.stage, has_more(Capability::model));
  run.model = choice.model;
  run.effort = choice.effort;
  run.reason = choice.reason;
  const Mission* mission = card.effective_mission();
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

std::optional<CapabilityRaised> raise_capability(const Card& card, const FeedbackGiven& repair) {
  const Mission* mission = card.effective_mission();
  const std::vector<Feedback>& earlier = card.progress.of(Role::executor).feedback;
  if (mission == nullptr || mission->route == Route::simple || repair.role != Role::executor ||
      mission->policy.capability_recovery == Recovery::off || earlier.empty() ||
      !is_the_same_failure(earlier.back().given, repair)) {
    return std::nullopt;
  }
  const bool has_effort_left = mission->policy.reasoning != Reasoning::inherit &&
                               card.difficulty != Difficulty::very_hard &&
                               !was_raised(card, Capability::effort, /*only_applied=*/false);
  const Capability next = has_effort_left ? Capability::effort : Capability::model;
  if (was_raised(card, next, /*only_applied=*/false)) return std::nullopt;
  return CapabilityRaised{next, mission->policy.capability_recovery == Recovery::automatic,
                          "the same failure twice"};
}

}  // namespace grid::rules
