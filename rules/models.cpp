#include "rules/models.hpp"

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

}  // namespace grid::rules
