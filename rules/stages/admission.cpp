#include "rules/stages/admission.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/models.hpp"
#include "rules/policy/roles.hpp"
#include "rules/stages/accounts.hpp"
#include "rules/stages/budget.hpp"
#include "rules/stages/stopping.hpp"

namespace grid::rules {
namespace {

Event stop_for(const Card& card, CheckpointKind kind, std::string message) {
  return numbered(card, {.kind = kind, .message = {std::move(message)}});
}

Event no_account(const Card& card) {
  const std::string& name = card.settings().account;
  return stop_for(card, CheckpointKind::human_action,
                  name.empty()
                      ? "No agent was found. Install one (npm install -g "
                        "@anthropic-ai/claude-code, or @openai/codex), then run `gridctl "
                        "init` and retry."
                      : fmt::format("The settings have no account \"{}\" any more.", name));
}

std::optional<Event> past_daily_limit(Decision& decision, const Card& card) {
  if (runs_left_today(decision) > 0) return std::nullopt;
  const std::uint32_t most = decision.workspace().settings->max_runs_per_day;
  return stop_for(card, CheckpointKind::budget,
                  fmt::format("The workspace has started its {} runs for today (UTC). Wait, "
                              "or run `gridctl config set max_runs_per_day N`; then retry.",
                              most));
}

std::optional<Hold> hold_for_time(Decision& decision, const Card& card, const Payer& payer) {
  // The later of the two: no event marks the end of the first, so nothing would ask again then.
  const Time retry_at = card.progress.retry_at;
  if (payer.paused_until != Time{} && payer.paused_until >= retry_at) {
    return Hold{fmt::format("the account {} is at its usage limit until {}", payer.account->name,
                            format_time(payer.paused_until)),
                payer.paused_until};
  }
  if (retry_at <= decision.now()) return std::nullopt;
  return Hold{fmt::format("retry {} is at {}", card.progress.retries, format_time(retry_at)),
              retry_at};
}

std::optional<Hold> hold_for_room(Decision& decision, const Card& card) {
  const WorkspaceSettings& limits = *decision.workspace().settings;
  if (decision.ledger().slots_taken >= limits.max_agents) {
    return Hold{fmt::format("queued for a free agent (max_agents is {})", limits.max_agents)};
  }
  if (!card.tree && card.settings().workspace_mode != WorkspaceMode::worktree) {
    if (const CardId holder = decision.ledger().checkout_holder(card.project); holder != 0) {
      return Hold{fmt::format("queued for the main checkout, where card {} works", holder)};
    }
  }
  const bool is_new = card.runs == 0 && !card.tree && card.parent == 0;
  const std::uint32_t backlog = decision.ledger().awaiting_review;
  if (is_new && backlog > 0 && backlog >= limits.max_awaiting_review) {
    return Hold{fmt::format("queued until fewer cards await review (max_awaiting_review is {})",
                            limits.max_awaiting_review)};
  }
  return std::nullopt;
}

/// The masterplan's worktree is where its subcards land.
std::optional<Hold> hold_for_subcards(Decision& decision) {
  for (const CardId id : open_parts(decision)) {
    if (decision.card(id)->is_in(StepKind::deliver))
      return Hold{fmt::format("waiting for card {} to land", id)};
  }
  return std::nullopt;
}

/// Before anything is paid for. A subcard's masterplan has had its turn.
bool tries_commands_first(const Card& card) {
  const Settings& settings = card.settings();
  return card.runs == 0 && card.delivers_itself() && card.config->manner == Manner::build &&
         settings.test_command && !settings.skips_verification && !card.progress.waives_commands;
}

RunStarted start_run(Decision& decision, const Card& card, Role role, const Account& account) {
  RunStarted run{.run = decision.ledger().last_run + 1,
                 .role = role,
                 .stage = card.stage,
                 .account = account.name};
  run.conversation = run.run;
  set_model(decision.workspace(), card, account, run);
  if (account.name != card.settings().account)
    run.reason +=
        fmt::format("; in place of {}, which is at its usage limit", card.settings().account);
  cap(decision, account, run);

  const auto& earlier = card.progress.of(role).conversation;
  if (earlier && earlier->account == account.name &&
      (account.kind == AccountKind::command || !earlier->session.empty())) {
    run.conversation = earlier->id;
    run.resumes = earlier->session;
  }
  return run;
}

}  // namespace

std::uint32_t runs_left_today(Decision& decision) {
  const Ledger& ledger = decision.ledger();
  const bool is_same_day = std::chrono::floor<std::chrono::days>(decision.now()) <= ledger.day;
  const std::uint32_t most =
      decision.workspace().settings.value_or(WorkspaceSettings{}).max_runs_per_day;
  return most - std::min(most, is_same_day ? ledger.runs_that_day : 0);
}

Due admit_tree(Decision& decision) {
  if (!decision.workspace().settings) return Hold{"the workspace's settings cannot be read"};
  if (auto hold = hold_for_room(decision, decision.card())) return std::move(*hold);
  const Card& card = decision.card();
  StepStarted step = next_step(card, StepKind::ready);
  step.requires_commands =
      (card.has_parts() || card.options.attempts > 1) && tries_commands_first(card);
  return step;
}

Due admit(Decision& decision, Role role) {
  const Card& card = decision.card();
  if (!decision.workspace().settings) return Hold{"the workspace's settings cannot be read"};
  const Payer payer = payer_for(decision, role);
  const Account* account = payer.account;
  if (account != nullptr) {
    if (auto hold = hold_for_time(decision, card, payer)) return std::move(*hold);
  }
  if (auto hold = hold_for_room(decision, card)) return std::move(*hold);
  if (account == nullptr) return no_account(card);
  if (const auto late = overdue(decision)) return numbered(card, *late);
  if (Due money = check_budget(decision, *account); !is_nothing(money)) return money;
  if (auto checkpoint = past_daily_limit(decision, card)) return std::move(*checkpoint);
  if (auto hold = hold_for_subcards(decision)) return std::move(*hold);
  const bool summarizes = card.progress.history.summarizing == Summarizing::wanted;
  role = summarizes ? Role::summarizer : role_for(card, role);
  if (judges_the_work(role)) {
    const std::string& commit =
        card.progress.contest.is_tied() ? card.tree->tip : card.progress.verification->commit;
    if (card.tree->throwaway != commit) return next_step(card, StepKind::throwaway, commit);
    return start_run(decision, card, role, *account);
  }
  const bool merges_first =
      card.progress.base_merge != BaseMerge::none && card.stage <= Stage::doing;
  if (!is_black_box(role) && !card.is_inspector() &&
      (!card.tree || !card.tree->ready || merges_first)) {
    StepStarted step = next_step(card, StepKind::ready);
    step.requires_commands = tries_commands_first(card);
    return step;
  }
  return start_run(decision, card, role, *account);
}

StepStarted next_step(const Card& card, StepKind kind, std::string commit) {
  const bool enters_checkout = kind == StepKind::ready && !card.tree &&
                               card.settings().workspace_mode != WorkspaceMode::worktree;
  // A merge would void an approval, so past Doing it takes a person's request.
  const Progress& progress = card.progress;
  const bool merges = progress.base_merge == BaseMerge::now ||
                      (progress.base_merge != BaseMerge::none && card.stage <= Stage::doing);
  const bool runs_tests = kind == StepKind::ready || kind == StepKind::check ||
                          kind == StepKind::deliver || kind == StepKind::compare;
  return {.step = card.steps + 1,
          .kind = kind,
          .commit = std::move(commit),
          .merge_base = kind == StepKind::ready && merges,
          .keep_branch = kind == StepKind::clean_up && card.cleanup == Cleanup::keep_branch,
          .takes_checkout = enters_checkout ? card.project : 0,
          .failures_since = runs_tests ? progress.renewed : Time{},
          .is_patient = runs_tests && progress.was_retried};
}

}  // namespace grid::rules
