#include "effects/folder/keys.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/policy/types.hpp"
#include "rules/queries/cards.hpp"

namespace grid {
namespace {

using enum FileKey;

std::string number(std::uint64_t count) {
  return count == 0 ? "" : std::to_string(count);
}

template <class Enum>
std::string name_if_any(const std::optional<Enum>& value) {
  return value ? std::string(name_of(*value)) : "";
}

Result<std::vector<Pin>> pins_in(const std::string& value) {
  std::vector<Pin> pins;
  for (const std::string_view item : split(value, ',')) {
    if (trim(item).empty()) continue;
    const std::string_view choice = item.substr(item.find('=') + 1);
    if (choice.empty())
      return bad_input("bad_pin", "a stage has no model", "write {doing: \"opus:high\"}");
    const std::size_t colon = std::min(choice.rfind(':'), choice.size());
    Pin pin{.stage = GRID_TRY(parse_enum<Stage>(trim(item.substr(0, item.find('='))), "stage")),
            .model = std::string(choice.substr(0, colon))};
    if (colon + 1 < choice.size())
      pin.effort = GRID_TRY(parse_enum<Effort>(choice.substr(colon + 1), "effort"));
    pins.push_back(std::move(pin));
  }
  return pins;
}

Result<CardIds> cards_in(const rules::World& world, const std::string& value) {
  CardIds cards;
  for (const std::string_view ref : split(value, ',')) {
    if (!trim(ref).empty()) cards.ids.push_back(GRID_TRY(rules::find_card(world, ref)));
  }
  return cards;
}

Result<ProjectId> project_in(const rules::Workspace& workspace, const std::string& value) {
  if (const rules::ProjectEntry* entry = workspace.project_named(value)) return entry->id;
  std::vector<std::string> names;
  for (const rules::ProjectEntry& entry : workspace.current_projects()) names.push_back(entry.name);
  return GRID_TRY(find_name(value, names, "project")) + 1;
}

/// An empty value is `nothing`.
template <class Enum>
Result<> choose(std::optional<Enum>& field, const std::string& value, std::string_view what,
                std::optional<Enum> nothing = {}) {
  field = value.empty() ? nothing : GRID_TRY(parse_enum<Enum>(value, what));
  return {};
}

Result<> change_schedule(ScheduleChanges& changes, FileKey key, const std::string& value) {
  if (key == cadence) return choose(changes.cadence, value, "cadence", {Cadence::none});
  if (key == trigger) return choose(changes.trigger, value, "trigger", {Trigger::none});
  if (key == on_overlap) return choose(changes.on_overlap, value, "overlap", {Overlap::skip});
  if (key == trigger_stage) return choose(changes.trigger_stage, value, "stage");
  if (key == trigger_notif) return choose(changes.trigger_notif, value, "notification");
  (key == cadence_at ? changes.cadence_at : changes.cadence_cron) = value;
  return {};
}

class Asking {
 public:
  Asking(const rules::World& world, const rules::Card& card, const BaseCheck& check_base)
      : world_(world), card_(card), check_base_(check_base) {}

  /// Keys that hold only together are accepted or put back as one.
  void take(const FileKeys& edits, std::initializer_list<FileKey> group) {
    KeyEdit edit;
    std::vector<std::string> names;
    Result<> understood;
    for (const FileKey key : group) {
      if (!edits.contains(key)) continue;
      names.emplace_back(name_of(key));
      if (understood) understood = change(edit.changes, key, edits.at(key));
    }
    edit.key = join(names, ", ");
    if (!understood) {
      const Error& why = understood.error();
      asked.refusals.push_back(fmt::format("`{}` was put back: {}{}{}", edit.key, why.message,
                                           why.hint.empty() ? "" : "; " + why.hint,
                                           why.hint.ends_with('?') ? "" : "."));
    } else if (edit.changes != CardChanges{}) {
      asked.action.keys.push_back(std::move(edit));
    }
  }

  KeyRequests asked;

 private:
  Result<> change(CardChanges& changes, FileKey key, const std::string& value) {
    if (is_of_the_schedule(key)) return change_schedule(changes.schedule, key, value);
    if (key == status) return choose(asked.action.stage, value, "stage");
    if (key == difficulty) return choose(changes.difficulty, value, "difficulty");
    if (key == title) {
      if (!value.empty()) asked.action.title = shorten(value, limits::title_characters);
      if (asked.action.title != value) asked.opening = value;
    } else if (key == type) {
      if (!value.empty()) changes.type = GRID_TRY(rules::find_type(world_.workspace(), value)).name;
    } else if (key == project) {
      if (!value.empty()) changes.project = GRID_TRY(project_in(world_.workspace(), value));
    } else if (key == parent_card) {
      changes.parent = value.empty() ? 0 : GRID_TRY(rules::find_card(world_, value));
    } else if (key == blocked_by) {
      changes.blocked_by = GRID_TRY(cards_in(world_, value));
    } else {
      return change_options(changes, key, value);
    }
    return {};
  }

  Result<> change_options(CardChanges& changes, FileKey key, const std::string& value) const {
    if (key == base_ref) {
      if (!value.empty() && card_.stage == Stage::inbox) GRID_TRY(check_base_(value));
      changes.resets = {Override::base};
      changes.base_ref = value;
    } else if (key == target) {
      changes.resets = {Override::account};
      changes.account = value.starts_with('@') ? value.substr(1) : value;
    } else if (key == stage_models) {
      changes.resets = {Override::pins};
      changes.pins = GRID_TRY(pins_in(value));
    } else if (key == contract) {
      changes.contract =
          value.empty() || GRID_TRY(find_name(value, {"on", "off"}, "contract")) == 0;
    } else if (!value.empty() && (key != author || !card_.author.empty())) {
      return refused("not_by_file", "Grid keeps that itself");
    }
    return {};
  }

  const rules::World& world_;
  const rules::Card& card_;
  const BaseCheck& check_base_;
};

}  // namespace

FileKeys keys_of(const rules::World& world, const rules::Card& card) {
  std::string blockers;
  for (const CardId blocker : card.blocked_by) blockers += number(blocker) + ",";
  std::string pins;
  for (const Pin& pin : card.options.pins)
    pins += fmt::format("{}={}:{},", name_of(pin.stage), pin.model, name_if_any(pin.effort));
  const Schedule& schedule = card.schedule;
  FileKeys keys{{id, number(card.id)},
                {title, card.title},
                {status, std::string(name_of(card.stage))},
                {type, card.type},
                {difficulty, std::string(name_of(card.difficulty.value_or(Difficulty::normal)))},
                {project, world.workspace().project(card.project).name},
                {parent_card, number(card.parent)},
                {blocked_by, blockers},
                {base_ref, card.options.base_ref},
                {stage_models, pins},
                {target, card.options.account},
                {cadence, std::string(name_of(schedule.cadence))},
                {cadence_at, schedule.cadence_at},
                {cadence_cron, schedule.cadence_cron},
                {trigger, std::string(name_of(schedule.trigger))},
                {trigger_stage, name_if_any(schedule.trigger_stage)},
                {trigger_notif, name_if_any(schedule.trigger_notif)},
                {on_overlap, std::string(name_of(schedule.on_overlap))},
                {run_of, number(card.run_of)},
                {run_count, number(card.firings.count)},
                {last_run_at, card.firings.last == Time{} ? "" : format_time(card.firings.last)},
                {contract, card.options.waives_contract ? "off" : ""},
                {rev, number(card.file_seq)}};
  // Who has made a file is unknown, so what it says of that stands.
  if (!card.author.empty()) keys[author] = card.author;
  for (auto& [key, value] : keys) value = usual_spelling(key, value);
  return keys;
}

bool is_of_the_schedule(FileKey key) {
  return cadence <= key && key <= on_overlap;
}

KeyRequests ask_for(const FileKeys& edits, const rules::World& world, const rules::Card& card,
                    const BaseCheck& check_base) {
  Asking asking(world, card, check_base);
  asking.take(edits, {project});
  // A subcard may not have all options, so it drops them before it joins, and leaves before it
  // takes any.
  const bool joins = edits.contains(parent_card) && !edits.at(parent_card).empty();
  if (!joins) asking.take(edits, {type, parent_card});
  // A new difficulty drops the pins, so those of the same save come after it.
  for (const FileKey key : {title, difficulty, stage_models, blocked_by, base_ref, target, contract,
                            status, id, author, run_of, run_count, last_run_at}) {
    asking.take(edits, {key});
  }
  asking.take(edits, {cadence, cadence_at, cadence_cron, trigger, trigger_stage, trigger_notif,
                      on_overlap});
  if (joins) asking.take(edits, {type, parent_card});
  return std::move(asking.asked);
}

}  // namespace grid
