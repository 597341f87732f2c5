// Filing a card, and changing what it says.

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/settings.hpp"
#include "rules/card/types.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Result<> check_title(const std::string& title) {
  if (title.empty() || title != one_line(title) ||
      count_characters(title) > limits::title_characters) {
    return bad_input("bad_title", "a title is one line of 1 to 60 characters",
                     "say in a few words what should be done");
  }
  return {};
}

/// "20261225-143000"
std::string stamp_of(Time time) {
  std::string stamp;
  for (const char character : format_time(time).substr(0, 19)) {
    if (character == 'T') stamp += '-';
    if (character >= '0' && character <= '9') stamp += character;
  }
  return stamp;
}

void name_card(Turn& turn, CardFiled& filed, bool is_mission) {
  const CardId id = turn.number_a_card();
  const std::string stamp = stamp_of(turn.now());
  const Time since = std::chrono::floor<std::chrono::seconds>(turn.now());
  std::string name = filed.slug;
  while (turn.stem_is_taken(stamp + "_" + name, since)) name += fmt::format("-{}", id);
  filed.stem = stamp + "_" + name;
  if (is_mission) filed.mission = Mission{.id = stamp + "-" + name};
}

Result<> set_options(Turn& turn, const CardChanges& changes) {
  const Card& card = turn.card();
  const CardOptions options = GRID_TRY(change_options(turn.workspace(), card.options, changes));
  if (options == card.options) return {};
  if (!card.is_on_its_way()) {
    turn.emit(CardOptionsSet{options});
    return {};
  }
  CardConfigured fixed = card.fixed;
  fixed.settings = override_settings(fixed.settings, {}, options);
  if ((card.tree || card.step) && fixed.settings.base_ref != card.settings().base_ref) {
    return refused(
        "work_has_begun",
        fmt::format("card {} is already working on {}", card.id, card.settings().base_ref),
        fmt::format("drop that work first: `gridctl card move {} inbox`", card.id));
  }
  if (card.stage >= Stage::deliver && fixed.settings.delivery != card.settings().delivery &&
      (card.step || card.progress.delivered)) {
    return refused("being_delivered", fmt::format("the delivery of card {} has begun", card.id));
  }
  turn.emit(CardOptionsSet{options});
  if (fixed != turn.card().fixed) turn.emit(std::move(fixed));
  return {};
}

}  // namespace

Result<> handle(Turn& turn, const FileCard& action) {
  if (turn.project(action.project) == nullptr) {
    return bad_input("unknown_project", "a card needs a project", "run `gridctl init` first");
  }
  GRID_TRY(check_title(action.title));
  const std::string& type_name = action.changes.type;
  const CardType type = GRID_TRY(find_type(type_name.empty() ? undecided_type : type_name));
  CardFiled filed{.project = action.project,
                  .title = action.title,
                  .slug = slug_of(action.title),
                  .type = type.name,
                  .difficulty = action.changes.difficulty,
                  .options = GRID_TRY(change_options(turn.workspace(), {}, action.changes)),
                  .text = action.text,
                  .origin = action.origin};
  name_card(turn, filed, action.is_mission);
  turn.emit(std::move(filed));
  if (action.plan) turn.emit(*action.plan);
  if (!action.start) return {};

  GRID_TRY(configure(turn, action.shell));
  turn.emit(CardMoved{.from = Stage::inbox, .to = type.stages.at(1), .reason = {"filed to start"}});
  return {};
}

Result<> handle(Turn& turn, const DeleteCard& /*action*/) {
  const Card& card = turn.card();
  if (card.stage != Stage::inbox) {
    return refused("not_in_inbox",
                   fmt::format("card {} is in {}, and only a card in inbox can be deleted", card.id,
                               name_of(card.stage)),
                   fmt::format("move it back first: `gridctl card move {} inbox`", card.id));
  }
  if (card.is_busy()) {
    return refused("card_busy", fmt::format("the work on card {} is still being put away", card.id),
                   "try again in a moment");
  }
  turn.emit(CardDeleted{});
  return {};
}

Result<> handle(Turn& turn, const RestoreCard& /*action*/) {
  if (!turn.card().is_deleted) {
    return refused("not_deleted", fmt::format("card {} has not been deleted", turn.card().id));
  }
  turn.emit(CardRestored{});
  return {};
}

Result<> handle(Turn& turn, const EditCard& action, const NewText& text) {
  if (!action.title.empty() && action.title != turn.card().title) {
    GRID_TRY(check_title(action.title));
    turn.emit(CardRetitled{action.title});
  }
  if (!action.changes.type.empty()) {
    const CardType type = GRID_TRY(find_type(action.changes.type));
    if (type.name != turn.card().type) turn.emit(CardTyped{type.name});
  }
  const auto& difficulty = action.changes.difficulty;
  if (difficulty && difficulty != turn.card().difficulty) turn.emit(CardRated{*difficulty});
  GRID_TRY(set_options(turn, action.changes));
  write(turn, text);
  return {};
}

Result<> handle(Turn& turn, const TickTask& action, const NewText& text) {
  const Card& card = turn.card();
  const std::vector<bool>& tasks = card.text.outline.tasks;
  if (action.task == 0 || action.task > tasks.size()) {
    return bad_input(
        "unknown_task", fmt::format("card {} has no task {}", card.id, action.task),
        fmt::format("it has {}; see them with `gridctl card show {}`", tasks.size(), card.id));
  }
  const bool is_executing = card.is_being_executed();
  if (!tasks[action.task - 1]) turn.emit(TaskTicked{action.task});
  write(turn, text);
  if (is_executing) notice_tip(turn, action.commit);
  return {};
}

}  // namespace grid::rules
