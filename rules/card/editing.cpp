// Changing what a card says, by a command or by a save of its file.

#include <fmt/core.h>

#include "events/text.hpp"
#include "rules/board/blockers.hpp"
#include "rules/board/family.hpp"
#include "rules/board/firing.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/card/settings.hpp"
#include "rules/card/types.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

Failure only_in_inbox(const Card& card, std::string_view what) {
  return refused(
      "not_in_inbox",
      fmt::format("card {} is in {}, and {} only in inbox", card.id, name_of(card.stage), what),
      fmt::format("move it back first, which drops its work: `gridctl card move {} inbox`",
                  card.id));
}

Result<> set_title(Turn& turn, const std::string& title) {
  if (title == turn.card().title) return {};
  GRID_TRY(check_title(title));
  turn.emit(CardRetitled{title});
  return {};
}

Result<> set_type(Turn& turn, const std::string& name) {
  const Card& card = turn.card();
  const CardType type = GRID_TRY(find_type(turn.workspace(), name));
  if (type.name == card.type) return {};
  if (card.is_on_its_way() &&
      (type.role != card.fixed->role || type.manner != card.fixed->manner)) {
    return only_in_inbox(card, "can become a " + type.name);
  }
  turn.emit(CardTyped{type.name});
  return {};
}

/// What the card works by, with its new options in place of its old.
Settings settings_with(Turn& turn, const CardOptions& options) {
  const Card& card = turn.card();
  Settings settings = card.settings();
  const Settings usual = inherited_settings(turn).value_or(settings);
  if (!card.options.account.empty()) settings.account = usual.account;
  if (!card.options.base_ref.empty()) settings.base_ref = usual.base_ref;
  if (card.options.delivery) settings.delivery = usual.delivery;
  if (card.options.workspace_mode) settings.workspace_mode = usual.workspace_mode;
  return override_settings(settings, {}, options);
}

Result<> set_options(Turn& turn, const CardChanges& changes) {
  const Card& card = turn.card();
  const CardOptions options = GRID_TRY(change_options(turn.workspace(), card.options, changes));
  if (options == card.options) return {};
  CardConfigured fixed = *card.fixed;
  if (card.is_on_its_way()) fixed.settings = settings_with(turn, options);
  const Settings& before = card.settings();
  if ((card.tree || card.step) && (fixed.settings.base_ref != before.base_ref ||
                                   fixed.settings.workspace_mode != before.workspace_mode)) {
    return refused("work_has_begun",
                   fmt::format("card {} is already working on {}", card.id, before.base_ref),
                   fmt::format("drop that work first: `gridctl card move {} inbox`", card.id));
  }
  const bool has_begun =
      card.is_in(StepKind::deliver) || card.progress.awaits_forge || card.progress.delivered;
  if (fixed.settings.delivery != before.delivery && has_begun) {
    return refused("being_delivered", fmt::format("the delivery of card {} has begun", card.id));
  }
  turn.emit(CardOptionsSet{options});
  if (fixed != *turn.card().fixed) turn.emit(std::move(fixed));
  return {};
}

Result<> rehome(Turn& turn, ProjectId project) {
  const Card& card = turn.card();
  if (card.stage != Stage::inbox) return only_in_inbox(card, "can change its project");
  if (card.tree || card.is_busy()) return still_being_put_away(card);
  CardRehomed rehomed{project, slug_of(card.title)};
  // The number keeps it apart from any file in that project's folder, even a copy of its own.
  const std::string stamp = card.stem.substr(0, card.stem.find('_'));
  const bool is_stamped =
      stamp != card.stem && stamp.find_first_not_of("0123456789-") == std::string::npos;
  rehomed.stem = fmt::format("{}{}-{}", is_stamped ? stamp + "_" : "", rehomed.slug, card.id);
  list_trigger(turn, /*listed=*/false);
  turn.emit(std::move(rehomed));
  list_trigger(turn, /*listed=*/true);
  return {};
}

Result<> set_project(Turn& turn, ProjectId project) {
  if (project == turn.card().project) return {};
  GRID_TRY(turn.known_project(project));
  GRID_TRY(rehome(turn, project));
  for (const CardId subcard : std::vector(turn.card().subcards)) {
    if (turn.neighbour(subcard)->stage == Stage::closed) continue;
    GRID_TRY(turn.on(subcard, [&] { return rehome(turn, project); }));
  }
  return {};
}

/// Nobody knows who has saved a file, so it cannot loosen what a card on its way is held to.
Result<> edit_key(Turn& turn, const KeyEdit& edit) {
  const Card before = turn.card();
  GRID_TRY(apply_changes(turn, edit.changes));
  const Card& after = turn.card();
  const bool is_the_same = before.type == after.type &&
                           before.options.waives_contract == after.options.waives_contract &&
                           before.options.base_ref == after.options.base_ref &&
                           before.options.account == after.options.account;
  if (is_the_same || before.stage == Stage::inbox) return {};
  return refused("not_by_file", "past inbox, a file cannot change that",
                 fmt::format("use `gridctl card edit {}`", before.id));
}

}  // namespace

Result<> apply_changes(Turn& turn, const CardChanges& changes) {
  if (!changes.type.empty()) GRID_TRY(set_type(turn, changes.type));
  const Card& card = turn.card();
  if (changes.difficulty &&
      (changes.difficulty != card.difficulty || card.difficulty_is_suggested)) {
    turn.emit(CardRated{*changes.difficulty});
  }
  GRID_TRY(set_options(turn, changes));
  if (changes.project != 0) GRID_TRY(set_project(turn, changes.project));
  if (changes.parent)
    GRID_TRY(set_parent(turn, *changes.parent, /*keep_type=*/!changes.type.empty()));
  if (changes.blocked_by) GRID_TRY(set_blockers(turn, changes.blocked_by->ids));
  GRID_TRY(set_schedule(turn, changes.schedule));
  return check_family(turn);
}

void attach(Turn& turn, const std::vector<Attachment>& attachments) {
  for (const Attachment& attachment : attachments) turn.emit(FileAttached{attachment});
}

Result<> handle(Turn& turn, const EditCard& action, const NewText& text) {
  if (!action.title.empty()) GRID_TRY(set_title(turn, action.title));
  GRID_TRY(apply_changes(turn, action.changes));
  attach(turn, action.attachments);
  write(turn, text);
  return {};
}

Result<> handle(Turn& turn, const ReadFile& action, const NewText& text) {
  FileRead read = action.read;
  std::vector<std::string> refusals;
  const auto try_key = [&](std::string_view key, const std::function<Result<>()>& edit) {
    const Result<> edited = turn.attempt(edit);
    if (edited) return;
    const Error& why = edited.error();
    refusals.push_back(fmt::format("`{}` was put back: {}{}{}", key, why.message,
                                   why.hint.empty() ? "" : "; " + why.hint,
                                   why.hint.ends_with('?') ? "" : "."));
  };
  write(turn, text);
  if (action.title) try_key("title", [&] { return set_title(turn, *action.title); });
  for (const KeyEdit& edit : action.keys) try_key(edit.key, [&] { return edit_key(turn, edit); });
  if (action.stage)
    try_key("status", [&] {
      return handle(turn, MoveCard{.to = *action.stage, .why = Note{"its file was edited"}});
    });

  if (!refusals.empty()) {
    if (!read.problem) read.problem.emplace();
    if (!read.problem->text.empty()) refusals.push_back(read.problem->text);
    read.problem->text = join(refusals, " ");
  }
  turn.emit(std::move(read));
  return {};
}

Result<> handle(Turn& turn, const TickTask& action, const NewText& text) {
  const Card& card = turn.card();
  const Outline& outline = card.text.outline;
  if (action.task == 0 || action.task > outline.tasks.size()) {
    return bad_input("unknown_task", fmt::format("card {} has no task {}", card.id, action.task),
                     fmt::format("it has {}; see them with `gridctl card show {}`",
                                 outline.tasks.size(), card.id));
  }
  if (turn.author().kind == AuthorKind::agent && contains(outline.yours, action.task)) {
    return refused("agent_not_allowed", fmt::format("step {} is a person's to take", action.task),
                   "give your report, and Grid waits for them");
  }
  const bool is_executing = card.is_being_executed();
  if (!outline.tasks[action.task - 1]) turn.emit(TaskTicked{action.task});
  write(turn, text);
  if (is_executing) notice_tip(turn, action.commit);
  return {};
}

}  // namespace grid::rules
