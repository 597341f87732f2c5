// The views that are JSON.

#include <nlohmann/json.hpp>

#include "effects/views/texts.hpp"
#include "events/money.hpp"
#include "events/support/text.hpp"
#include "rules/stages/budget.hpp"

namespace grid::views {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& document) {
  return document.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

Json time_of(Time time) {
  return time == Time{} ? Json() : Json(format_time(time));
}

Json dollars(const std::optional<Money>& money) {
  return money ? Json(dollars_of(*money)) : Json();
}

Json limit_of(const std::optional<Money>& limit) {
  return limit == Money{} ? Json() : dollars(limit);
}

Json progress_of(const MissionView& mission) {
  Json completed = Json::array();
  Json current = Json::array();
  for (const PartView& part : mission.parts) {
    if (part.card.resolution == Resolution::done) completed.push_back(part.card.id);
    if (part.card.running) current.push_back(part.card.id);
  }
  return {{"current_wave", mission.wave},
          {"total_waves", mission.waves},
          {"completed_blocks", completed},
          {"current_blocks", current},
          {"percent", mission.percent}};
}

Json allowance_of(const rules::Budget& budget) {
  return {{"spent_usd", dollars(budget.spent)}, {"limit_usd", limit_of(budget.limit)}};
}

}  // namespace

std::string checkpoint_json(const MissionView& mission, std::string_view goal) {
  constexpr std::size_t most_characters = 2000;  // task.txt has all of it.
  const CardView& card = mission.head.card;
  Json stack = Json::array();
  for (const WaitingView& waiting : card.checkpoints) {
    stack.push_back({{"type", name_of(waiting.kind)},
                     {"card", waiting.card},
                     {"message", waiting.message},
                     {"options", waiting.options},
                     {"commands", waiting.commands}});
  }
  const Json task = {{"description", shorten(goal, most_characters)},
                     {"route", name_of(card.mission->route)},
                     {"mode", name_of(card.mission->mode)}};
  return text_of({{"daemon_id", card.mission->id},
                  {"card", card.id},
                  {"created", time_of(mission.started)},
                  {"ended", time_of(mission.ended)},
                  {"status", name_of(mission.status)},
                  {"stage", name_of(card.stage)},
                  {"task", task},
                  {"progress", progress_of(mission)},
                  {"commits", mission.commits},
                  {"checkpoint_stack", stack}});
}

std::string heartbeat_json(const rules::World& world, const MissionView& mission) {
  const CardView& head = mission.head.card;
  Json runs = Json::array();
  for (const auto& [id, run] : world.live_runs()) {
    const rules::Card& card = *world.card(run.card);
    if (!card.run || (card.id != head.id && card.parent != head.id)) continue;
    runs.push_back({{"run", id},
                    {"card", card.id},
                    {"role", name_of(card.run->intent.role)},
                    {"last_activity", time_of(run.last_activity)}});
  }
  return text_of({{"daemon_id", head.mission->id},
                  {"status", name_of(mission.status)},
                  {"last_heartbeat", time_of(mission.last_heartbeat)},
                  {"runs", runs}});
}

std::string budget_json(const rules::World& world, ProjectId project, const Missions& missions) {
  if (missions.empty()) return "";
  Json costs = Json::array();
  for (const MissionView& mission : missions) {
    const CardView& card = mission.head.card;
    costs.push_back({{"id", card.mission->id},
                     {"card", card.id},
                     {"spent_usd", dollars(card.cost_usd)},
                     {"has_unknown_costs", card.cost_is_partial},
                     {"limit_usd", limit_of(mission.budget_usd)}});
  }
  rules::Decision decision(world, 0, world.time());
  return text_of({{"month", format_time(world.time()).substr(0, std::size("2026-12") - 1)},
                  {"project", allowance_of(rules::monthly_budget(decision, project))},
                  {"workspace", allowance_of(rules::monthly_budget(decision, 0))},
                  {"day", allowance_of(rules::daily_budget(decision))},
                  {"missions", costs}});
}

}  // namespace grid::views
