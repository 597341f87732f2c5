#include "rules/commands/editing.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/commands/firing.hpp"
#include "rules/commands/handlers.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/options.hpp"
#include "rules/policy/types.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/family.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

Failure only_in_inbox(const Card& card, std::string_view what) {
  return refused(
      "not_in_inbox",
      fmt::format("card {} is in {}, and {} only in inbox", card.id, name_of(card.stage), what),
      fmt::format("move it back first, which drops its work: `gridctl card move {} inbox`",
                  card.id));
}

Result<> set_title(Decision& decision, const std::string& title) {
  if (title == decision.card().title) return {};
  GRID_TRY(check_title(title));
  decision.emit(CardRetitled{title});
  return {};
}

Result<> require_base_title(const Card& card, const EditCard& edit) {
  if (edit.base_title.empty() || card.title == edit.base_title || card.title == edit.title)
    return {};
  return refused("edit_conflict",
                 fmt::format("the title of card {} has been changed meanwhile", card.id),
                 "look at the new one, and decide which is to stay");
}

/// A new difficulty would clear the card's pins, and new blockers would replace its own.
CardChanges on_top_of(const Card& card, CardChanges changes) {
  changes.pins.insert(changes.pins.begin(), card.options.pins.begin(), card.options.pins.end());
  if (auto& blockers = changes.blocked_by)
    blockers->ids.insert(blockers->ids.begin(), card.blocked_by.begin(), card.blocked_by.end());
  return changes;
}

Result<> set_type(Decision& decision, const std::string& name) {
  const Card& card = decision.card();
  const CardType type = GRID_TRY(find_type(decision.workspace(), name));
  if (type.name == card.type) return {};
  if (card.is_active() && (type.role != card.config->role || type.manner != card.config->manner)) {
    return only_in_inbox(card, "can become a " + type.name);
  }
  decision.emit(CardTyped{type.name});
  return {};
}

/// Work that has begun can go to another base, but not to another place.
Result<> require_movable(const Card& card, const Settings& wanted) {
  if (!card.tree && !card.step) return {};
  const std::string& base = card.settings().base_ref;
  if (wanted.workspace_mode != card.settings().workspace_mode || !card.delivers_itself() ||
      card.works_on_base()) {
    return refused("work_has_begun", fmt::format("card {} is already working on {}", card.id, base),
                   fmt::format("drop that work first: `gridctl card move {} inbox`", card.id));
  }
  if (card.progress.delivered || card.progress.awaits_forge) {
    return refused("delivered", fmt::format("the work of card {} has left for {}", card.id, base),
                   fmt::format("take it back first: `gridctl card move {} doing`", card.id));
  }
  if (!card.step) return {};
  return refused("card_busy", fmt::format("Grid is at work on the branch of card {}", card.id),
                 fmt::format("stop it first: `gridctl stop {}`", card.id));
}

Result<> set_commit_message(Decision& decision, const Note& message) {
  const Card& card = decision.card();
  GRID_TRY(refuse_while_delivering(card));
  const auto& delivered = card.progress.delivered;
  const bool is_out =
      delivered ? delivered->delivery != Delivery::branch : card.progress.awaits_forge;
  if (is_out || card.is_in(StepKind::squash)) {
    return refused("delivered", fmt::format("the commit of card {} has been made", card.id),
                   "reword it with git");
  }
  if (card.stage != Stage::inbox && !is_to_be_squashed(card)) {
    return refused("not_squashed", fmt::format("card {} keeps its commits as they are", card.id),
                   "reword them with git");
  }
  decision.emit(CommitMessageSet{message, /*by_person=*/true});
  return {};
}

Result<> set_options(Decision& decision, const CardChanges& changes) {
  const Card& card = decision.card();
  const CardOptions options = GRID_TRY(change_options(decision.workspace(), card.options, changes));
  if (options == card.options) return {};
  if (options.delivery != card.options.delivery && may_land(card)) {
    return refused(
        "closed", fmt::format("card {} is done, and is not delivered again", card.id),
        fmt::format("merge its branch with `gridctl land {0}`, or offer it with `gridctl "
                    "branch pr {0}`",
                    card.id));
  }
  CardConfigured config = *card.config;
  if (card.is_active()) {
    const Settings inherited = inherited_settings(decision).value_or(card.settings());
    config.settings = settings_with(card, options, inherited);
  }
  const Settings& before = card.settings();
  const bool has_new_base = config.settings.base_ref != before.base_ref;
  if (config.settings.workspace_mode != before.workspace_mode || has_new_base)
    GRID_TRY(require_movable(card, config.settings));
  const bool has_begun =
      card.is_in(StepKind::deliver) || card.progress.awaits_forge || card.progress.delivered;
  if (config.settings.delivery != before.delivery && has_begun) {
    return refused("being_delivered", fmt::format("the delivery of card {} has begun", card.id));
  }
  const bool has_new_attempts = options.attempts != card.options.attempts ||
                                options.attempt_accounts != card.options.attempt_accounts;
  if (has_new_attempts && card.is_active() && card.stage != Stage::prepare && !card.has_parts()) {
    return refused("work_has_begun", fmt::format("the work on card {} has begun", card.id),
                   fmt::format("take it back first: `gridctl card move {} inbox`", card.id));
  }
  decision.emit(CardOptionsSet{options});
  if (config != *decision.card().config) decision.emit(std::move(config));
  if (has_new_attempts) GRID_TRY(check_attempts(decision));
  if (has_new_base && decision.card().has_live_tree()) {
    change_base(decision, std::string(decision.card().settings().base_ref));
    // Approved work stays as it is, and its delivery tells whether it fits there.
    if (decision.card().stage <= Stage::review) return handle(decision, SyncBranch{});
  }
  return {};
}

Result<> rehome(Decision& decision, ProjectId project) {
  const Card& card = decision.card();
  if (card.stage != Stage::inbox) return only_in_inbox(card, "can change its project");
  if (card.tree || card.is_busy()) return cleanup_pending(card);
  CardRehomed rehomed{project, slug_of(card.title)};
  // The number keeps it apart from any file in that project's folder, even a copy of its own.
  const std::string stamp = card.stem.substr(0, card.stem.find('_'));
  const bool is_stamped =
      stamp != card.stem && stamp.find_first_not_of("0123456789-") == std::string::npos;
  rehomed.stem = fmt::format("{}{}-{}", is_stamped ? stamp + "_" : "", rehomed.slug, card.id);
  list_trigger(decision, /*listed=*/false);
  decision.emit(std::move(rehomed));
  list_trigger(decision, /*listed=*/true);
  return {};
}

Result<> set_project(Decision& decision, ProjectId project) {
  if (project == decision.card().project) return {};
  GRID_TRY(decision.known_project(project));
  const ProjectId before = decision.card().project;
  GRID_TRY(rehome(decision, project));
  for (const CardId subcard : std::vector(decision.card().subcards)) {
    const Card& card = *decision.card(subcard);
    if (card.stage == Stage::closed || card.project != before) continue;
    GRID_TRY(decision.on(subcard, [&] { return rehome(decision, project); }));
  }
  return {};
}

Result<> edit_key(Decision& decision, const KeyEdit& edit) {
  const Card before = decision.card();
  GRID_TRY(apply_changes(decision, edit.changes));
  if (before.stage == Stage::inbox || !changes_guarded_keys(before, decision.card())) return {};
  return refused("not_by_file", "past inbox, a file cannot change that",
                 fmt::format("use `gridctl card edit {}`", before.id));
}

}  // namespace

Result<> apply_changes(Decision& decision, const CardChanges& changes) {
  if (!changes.type.empty()) GRID_TRY(set_type(decision, changes.type));
  const Card& card = decision.card();
  if (changes.difficulty &&
      (changes.difficulty != card.difficulty || card.difficulty_is_suggested)) {
    decision.emit(CardRated{*changes.difficulty});
  }
  GRID_TRY(set_options(decision, changes));
  if (changes.project != 0) GRID_TRY(set_project(decision, changes.project));
  if (changes.parent)
    GRID_TRY(set_parent(decision, *changes.parent, /*keep_type=*/!changes.type.empty()));
  if (changes.blocked_by) GRID_TRY(set_blockers(decision, changes.blocked_by->ids));
  GRID_TRY(set_schedule(decision, changes.schedule));
  return check_family(decision);
}

Result<> handle(Decision& decision, const EditCard& action, const NewText& text) {
  if (!action.title.empty()) {
    GRID_TRY(require_base_title(decision.card(), action));
    GRID_TRY(set_title(decision, action.title));
  }
  GRID_TRY(apply_changes(decision, action.changes));
  if (action.commit_message) GRID_TRY(set_commit_message(decision, *action.commit_message));
  attach(decision, action.attachments);
  write(decision, text);
  return {};
}

Result<> handle(Decision& decision, const ReopenCard& action, const NewText& text) {
  if (const Card& card = decision.card(); card.stage != Stage::closed) {
    return refused("not_closed", fmt::format("card {} is open already", card.id),
                   "add to its text, or file a new card");
  }
  GRID_TRY(handle(decision, MoveCard{.to = Stage::inbox, .why = Note{"it was asked for again"}}));
  EditCard edit = action.edit;
  edit.changes = on_top_of(decision.card(), edit.changes);
  GRID_TRY(handle(decision, edit, text));
  if (!action.start) return {};
  const Stage first = GRID_TRY(stage_to_start_in(decision.workspace(), decision.card()));
  return handle(decision, MoveCard{.to = first, .shell = action.shell, .queues = true});
}

Result<> handle(Decision& decision, const ReadFile& action, const NewText& text) {
  FileRead read = action.read;
  std::vector<std::string> refusals;
  const auto try_key = [&](std::string_view key, const std::function<Result<>()>& edit) {
    const Result<> edited = decision.attempt(edit);
    if (edited) return;
    const Error& why = edited.error();
    refusals.push_back(fmt::format("`{}` was put back: {}{}{}", key, why.message,
                                   why.hint.empty() ? "" : "; " + why.hint,
                                   why.hint.ends_with('?') ? "" : "."));
  };
  write(decision, text);
  if (action.title) try_key("title", [&] { return set_title(decision, *action.title); });
  for (const KeyEdit& edit : action.keys)
    try_key(edit.key, [&] { return edit_key(decision, edit); });
  if (action.stage)
    try_key("status", [&] {
      return handle(decision, MoveCard{.to = *action.stage, .why = Note{"its file was edited"}});
    });

  if (!refusals.empty()) {
    if (!read.problem) read.problem.emplace();
    if (!read.problem->text.empty()) refusals.push_back(read.problem->text);
    read.problem->text = join(refusals, " ");
  }
  decision.emit(std::move(read));
  return {};
}

Result<> handle(Decision& decision, const TickTask& action, const NewText& text) {
  const Card& card = decision.card();
  const Outline& outline = card.text.outline;
  if (action.task == 0 || action.task > outline.tasks.size()) {
    return bad_input("unknown_task", fmt::format("card {} has no task {}", card.id, action.task),
                     fmt::format("it has {}; see them with `gridctl card show {}`",
                                 outline.tasks.size(), card.id));
  }
  if (decision.author().kind == AuthorKind::agent && contains(outline.yours, action.task)) {
    return refused("agent_not_allowed", fmt::format("step {} is a person's to take", action.task),
                   "give your report, and Grid waits for them");
  }
  if (!outline.tasks[action.task - 1]) decision.emit(TaskTicked{action.task});
  write(decision, text);
  return {};
}

}  // namespace grid::rules
