#include "effects/runs/briefing.hpp"

#include <fmt/core.h>

#include "effects/context/confinement.hpp"
#include "effects/git/inspect.hpp"
#include "effects/steps/try_out.hpp"
#include "events/schema/events.codec.hpp"
#include "rules/proof/reports.hpp"

namespace grid {
namespace {

fs::path note_of(const EffectContext& context) {
  return context.folder() / "briefing";
}

RunLaunched noted(const EffectContext& context) {
  const Result<std::string> bytes = read_file(note_of(context));
  try {
    return bytes ? decode<RunLaunched>(*bytes) : RunLaunched{};
  } catch (const std::exception&) {
    return {};  // A lost measure is no reason to lose the run.
  }
}

/// Whether it was otherwise at the role's first run. A lost note only costs the agent that news.
bool has_changed(const EffectContext& context, const char* name, const std::string& value) {
  const fs::path note = agents_state(context, context.card().run->intent.role) / "at-first" / name;
  if (const auto first = read_file(note)) return *first != value;
  if (make_folder(note.parent_path())) std::ignore = replace_file(note, value);
  return false;
}

/// By their ids, since a command may hold a secret.
std::string ids_of(const std::vector<Blob>& commands) {
  std::string ids;
  for (const Blob& command : commands) ids += command.id;
  return ids;
}

/// The newest commit of the base that the work holds.
std::string merged_base(const EffectContext& context) {
  const rules::Tree& tree = *context.card().tree;
  const auto base = git::branch_tip(context.repo(), context.target());
  if (!base || tree.place.mode != WorkspaceMode::worktree) return tree.place.base;
  return git::merge_base(context.repo(), *base, tree.tip).value_or(tree.place.base);
}

std::vector<std::string> changes_around(const EffectContext& context) {
  const Settings& settings = context.settings();
  std::vector<std::string> changes;
  if (has_changed(context, "tests", settings.test_command.value_or(Blob{}).id))
    changes.emplace_back("The test command is another: the one above.");
  if (has_changed(context, "setup", settings.setup_command.value_or(Blob{}).id))
    changes.emplace_back("The set-up command is another.");
  if (has_changed(context, "checks", ids_of(settings.check_commands)))
    changes.emplace_back("The linters' commands are others.");
  if (has_changed(context, "sandbox", describe_sandbox(context)))
    changes.emplace_back("A person has changed which paths or hosts you may reach.");
  if (has_changed(context, "base", merged_base(context)))
    changes.push_back(
        fmt::format("A newer `{}` has been merged into your branch.", context.target()));
  return changes;
}

/// Only while the card has no check of its own, which would know better.
std::vector<std::string> failing_on_base(const EffectContext& context) {
  const rules::Card& card = context.card();
  if (!card.tree || card.progress.verification) return {};
  const auto known = last_try(context);
  return known ? rules::names_of(rules::failures_in(known->report)) : std::vector<std::string>{};
}

/// Grid does not hear of a merge that a person makes.
void drop_merged(const EffectContext& context, std::vector<const rules::Card*>& cards) {
  std::erase_if(cards, [&](const rules::Card* other) {
    const std::string& own = context.card().latest_commit();
    return git::holds(context.repo(), own, other->latest_commit()).value_or(true);
  });
}

}  // namespace

Result<Prompt> brief(const EffectContext& context) {
  const WorkspaceContext& workspace = context.workspace();
  const rules::Card& card = context.card();
  if (card.run->intent.role == Role::deliverer) {
    GRID_TRY(context.command(card.settings().deliver_instructions));
  }
  const Plan plan = context.plan().value_or(Plan{});
  Circumstances around = circumstances_of(context.world(), card, workspace.home.cards());
  around.type_prompt = GRID_TRY(workspace.settings.type_prompt(card.type));
  around.learnings = learnings_for(context.world(), card, plan, *workspace.recall, workspace.read);
  if (card.tree && card.is_being_executed()) around.changes = changes_around(context);
  drop_merged(context, around.unmerged);
  around.failing_on_base = failing_on_base(context);
  Prompt prompt = prompt_for(card, plan, around, workspace.read);
  if (prompt.refusal) return prompt;
  GRID_TRY(make_folder(context.folder()));
  const RunLaunched measure{.context = prompt.context, .learnings = prompt.learnings};
  GRID_TRY(replace_file(note_of(context), encode(measure)));
  return prompt;
}

RunLaunched launch_of(const EffectContext& context, Blob prompt) {
  RunLaunched launch = noted(context);
  launch.run = context.card().run->intent.run;
  launch.prompt = std::move(prompt);
  launch.grid_version = grid_version();
  return launch;
}

}  // namespace grid
