#include "rules/policy/options.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::rules {
namespace {

void take(auto& field, const auto& optional) {
  if (optional) field = *optional;
}

void take(std::string& field, const std::string& text) {
  if (!text.empty()) field = text;
}

Result<> check_account(const Workspace& workspace, const std::string& name) {
  if (name.empty() || workspace.account(name) != nullptr) return {};
  std::vector<std::string> names;
  for (const Account& account : workspace.settings.value_or(WorkspaceSettings{}).accounts) {
    names.push_back(account.name);
  }
  return bad_input("unknown_account", fmt::format("there is no account \"{}\"", name),
                   suggest(name, names));
}

Result<> check_runner(const Workspace& workspace, const std::string& name) {
  std::vector<std::string> names = workspace.settings.value_or(WorkspaceSettings{}).runners;
  names.emplace_back(this_machine);
  if (name.empty() || contains(names, name)) return {};
  return bad_input("unknown_runner", fmt::format("there is no runner \"{}\"", name),
                   suggest(name, names));
}

Result<> add_pin(std::vector<Pin>& pins, const Pin& pin) {
  if (is_inactive(pin.stage)) {
    return bad_input("bad_pin", fmt::format("no agent runs in {}", name_of(pin.stage)),
                     "pin prepare, doing, review, deliver or verify");
  }
  for (Pin& earlier : pins) {
    if (earlier.stage != pin.stage) continue;
    take(earlier.model, pin.model);
    take(earlier.effort, pin.effort);
    return {};
  }
  pins.push_back(pin);
  return {};
}

Result<> change_attempts(const Workspace& workspace, CardOptions& options,
                         const CardChanges& changes) {
  for (const std::string& name : changes.attempt_accounts) GRID_TRY(check_account(workspace, name));
  if (!changes.attempt_accounts.empty()) {
    options.attempt_accounts = changes.attempt_accounts;
    options.attempts = std::max<std::uint32_t>(options.attempts, changes.attempt_accounts.size());
  }
  if (changes.attempts != 0) options.attempts = changes.attempts;
  if (options.attempts > limits::attempts) {
    return bad_input("too_many_attempts",
                     fmt::format("a card has at most {} attempts", limits::attempts),
                     "ask for fewer: each one's tests are run on all the others");
  }
  if (!options.attempt_accounts.empty() &&
      (options.attempts < 2 || options.attempts < options.attempt_accounts.size())) {
    return bad_input(
        "contradictory_flags", "there are too few attempts for --attempt-accounts",
        "ask for one for each account, and at least two; --account chooses a single one");
  }
  return {};
}

void reset(CardOptions& options, Override which) {
  switch (which) {
    case Override::account:
      return options.account.clear();
    case Override::base:
      return options.base_ref.clear();
    case Override::delivery:
      return options.delivery.reset();
    case Override::workspace_mode:
      return options.workspace_mode.reset();
    case Override::gates:
      options.skip_plan_approval = false;
      options.skip_human_review = false;
      return;
    case Override::attempts:
      options.attempts = 0;
      return options.attempt_accounts.clear();
    case Override::runner:
      return options.runner.clear();
    case Override::pins:
      return options.pins.clear();
  }
}

}  // namespace

Result<CardOptions> change_options(const Workspace& workspace, CardOptions options,
                                   const CardChanges& changes) {
  GRID_TRY(check_account(workspace, changes.account));
  GRID_TRY(check_runner(workspace, changes.runner));
  for (const Override which : changes.resets) reset(options, which);
  take(options.account, changes.account);
  take(options.runner, changes.runner);
  take(options.workspace_mode, changes.workspace_mode);
  if (changes.contract) options.waives_contract = !*changes.contract;
  take(options.base_ref, changes.base_ref);
  take(options.delivery, changes.delivery);
  take(options.skip_plan_approval, changes.skip_plan_approval);
  take(options.skip_human_review, changes.skip_human_review);
  GRID_TRY(change_attempts(workspace, options, changes));
  if (changes.difficulty) options.pins.clear();
  for (const Pin& pin : changes.pins) GRID_TRY(add_pin(options.pins, pin));
  return options;
}

CardChanges inherit(const Card& origin, const Card& head, CardChanges changes) {
  const CardOptions& options = origin.options;
  if (changes.type.empty() && origin.parent == 0) changes.type = origin.type;
  if (changes.account.empty()) changes.account = options.account;
  if (changes.account.empty()) changes.account = head.options.account;
  if (changes.runner.empty()) changes.runner = options.runner;
  if (changes.runner.empty()) changes.runner = head.options.runner;
  if (changes.base_ref.empty() && origin.project == head.project)
    changes.base_ref = head.options.base_ref;
  if (!changes.delivery) changes.delivery = head.options.delivery;
  if (!changes.difficulty) {
    changes.difficulty = origin.difficulty;
    changes.pins.insert(changes.pins.begin(), options.pins.begin(), options.pins.end());
  }
  return changes;
}

ShellSettings overlay(ShellSettings older, const ShellSettings& newer) {
  take(older.model_tier, newer.model_tier);
  take(older.dynamic_routing, newer.dynamic_routing);
  take(older.auto_approve, newer.auto_approve);
  take(older.auto_decisions, newer.auto_decisions);
  take(older.budget_limit, newer.budget_limit);
  take(older.forced_model, newer.forced_model);
  take(older.auto_verify, newer.auto_verify);
  take(older.auto_refine, newer.auto_refine);
  take(older.daemon_mode, newer.daemon_mode);
  return older;
}

Settings override_settings(Settings settings, const ShellSettings& shell,
                           const CardOptions& options) {
  take(settings.model_tier, shell.model_tier);
  take(settings.dynamic_routing, shell.dynamic_routing);
  take(settings.auto_approve, shell.auto_approve);
  take(settings.auto_decisions, shell.auto_decisions);
  take(settings.budget_limit, shell.budget_limit);
  take(settings.forced_model, shell.forced_model);
  take(settings.auto_refine, shell.auto_refine);
  take(settings.daemon_mode, shell.daemon_mode);
  if (shell.auto_verify) settings.skips_verification = !*shell.auto_verify;
  take(settings.account, options.account);
  take(settings.runner, options.runner);
  take(settings.base_ref, options.base_ref);
  take(settings.delivery, options.delivery);
  take(settings.workspace_mode, options.workspace_mode);
  return settings;
}

Settings settings_with(const Card& card, const CardOptions& options, const Settings& inherited) {
  Settings settings = card.settings();
  if (!card.options.account.empty()) settings.account = inherited.account;
  if (!card.options.runner.empty()) settings.runner = inherited.runner;
  if (!card.options.base_ref.empty()) settings.base_ref = inherited.base_ref;
  if (card.options.delivery) settings.delivery = inherited.delivery;
  if (card.options.workspace_mode) settings.workspace_mode = inherited.workspace_mode;
  return override_settings(settings, {}, options);
}

bool changes_guarded_keys(const Card& before, const Card& after) {
  return before.type != after.type ||
         before.options.waives_contract != after.options.waives_contract ||
         before.options.base_ref != after.options.base_ref ||
         before.options.account != after.options.account;
}

}  // namespace grid::rules
