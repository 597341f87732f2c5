// Whether a run may start. Every run passes here, so nothing is spent without these bounds.

#include <fmt/core.h>

#include "events/text.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/due.hpp"
#include "rules/models.hpp"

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

/// What waiting will not mend.
std::optional<Event> overspent(Turn& turn, const Card& card, const Account& account) {
  const Money limit = card.settings().budget_limit;
  if (limit.micros > 0 && family_cost(turn).micros >= limit.micros) {
    return stop_for(
        card, CheckpointKind::budget,
        fmt::format("The card has cost {} of its {}. {}", format_money(family_cost(turn)),
                    format_money(limit), how_to_raise_budget(card)));
  }
  if (limit.micros > 0 && account.kind == AccountKind::codex &&
      !card.progress.bounds_were_renewed) {
    return stop_for(card, CheckpointKind::budget,
                    fmt::format("The account {} does not say what a run costs, so Grid cannot hold "
                                "it to {}. Retry to go on all the same.",
                                account.name, format_money(limit)));
  }
  const Ledger& ledger = turn.ledger();
  const bool is_same_day = std::chrono::floor<std::chrono::days>(turn.now()) <= ledger.day;
  const std::uint32_t most = turn.workspace().settings->max_runs_per_day;
  if ((is_same_day ? ledger.runs_that_day : 0) >= most) {
    return stop_for(card, CheckpointKind::budget,
                    fmt::format("The workspace has started its {} runs for today (UTC). Raise "
                                "max_runs_per_day or wait, then retry.",
                                most));
  }
  return std::nullopt;
}

std::optional<Hold> hold_for_time(Turn& turn, const Card& card, const Account& account) {
  const auto& paused = turn.workspace().paused_until;
  if (const auto pause = paused.find(account.name);
      pause != paused.end() && pause->second > turn.now()) {
    return Hold{fmt::format("the account {} is at its usage limit until {}", account.name,
                            format_time(pause->second)),
                pause->second};
  }
  const Time retry_at = card.progress.retry_at;
  if (retry_at <= turn.now()) return std::nullopt;
  return Hold{fmt::format("retry {} is at {}", card.progress.retries, format_time(retry_at)),
              retry_at};
}

std::optional<Hold> hold_for_room(Turn& turn, const Card& card) {
  const WorkspaceSettings& limits = *turn.workspace().settings;
  if (turn.ledger().slots_taken >= limits.max_agents) {
    return Hold{fmt::format("queued for a free agent (max_agents is {})", limits.max_agents)};
  }
  if (!card.tree && card.settings().workspace_mode != WorkspaceMode::worktree) {
    const auto& checkouts = turn.ledger().checkouts;
    if (const auto held = checkouts.find(card.project); held != checkouts.end()) {
      return Hold{fmt::format("queued for the main checkout, where card {} works", held->second)};
    }
  }
  const bool is_new = card.runs == 0 && !card.tree && card.parent == 0;
  const std::uint32_t backlog = turn.ledger().awaiting_review;
  if (is_new && backlog > 0 && backlog >= limits.max_awaiting_review) {
    return Hold{fmt::format("queued until fewer cards await review (max_awaiting_review is {})",
                            limits.max_awaiting_review)};
  }
  return std::nullopt;
}

RunStarted start_run(Turn& turn, const Card& card, Role role, const Account& account) {
  const Settings& settings = card.settings();
  const ModelChoice choice =
      choose_model(settings, account, card.difficulty.value_or(Difficulty::normal),
                   card.options.pins, card.stage);
  RunStarted run{.run = turn.ledger().last_run + 1,
                 .role = role,
                 .stage = card.stage,
                 .account = account.name,
                 .model = choice.model,
                 .effort = choice.effort,
                 .reason = choice.reason};
  run.conversation = run.run;

  const auto& earlier = card.progress.with(role).conversation;
  if (earlier && earlier->account == account.name &&
      (account.kind == AccountKind::command || !earlier->session.empty())) {
    run.conversation = earlier->id;
    run.resumes = earlier->session;
  }
  if (settings.budget_limit.micros > 0) {
    run.cap_usd = Money{settings.budget_limit.micros - family_cost(turn).micros};
  }
  return run;
}

}  // namespace

Due admit_tree(Turn& turn) {
  if (!turn.workspace().settings) return Hold{"the workspace's settings cannot be read"};
  if (auto hold = hold_for_room(turn, turn.card())) return std::move(*hold);
  return next_step(turn.card(), StepKind::ready);
}

Due admit(Turn& turn, Role role) {
  const Card& card = turn.card();
  if (!turn.workspace().settings) return Hold{"the workspace's settings cannot be read"};
  const Account* account = turn.workspace().account(card.settings().account);
  if (account != nullptr) {
    if (auto hold = hold_for_time(turn, card, *account)) return std::move(*hold);
  }
  if (auto hold = hold_for_room(turn, card)) return std::move(*hold);
  if (account == nullptr) return no_account(card);
  if (auto checkpoint = overspent(turn, card, *account)) return std::move(*checkpoint);
  const bool merges_first = card.progress.merge_base_first && card.stage <= Stage::doing;
  if (!card.tree || !card.tree->ready || merges_first) {
    return next_step(card, StepKind::ready);
  }
  return start_run(turn, card, role, *account);
}

}  // namespace grid::rules
