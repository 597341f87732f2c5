#include "rules/card/acts.hpp"

#include <fmt/core.h>

#include "rules/card/settings.hpp"
#include "rules/card/types.hpp"

namespace grid::rules {
namespace {

Stage stage_of(Role role) {
  switch (role) {
    case Role::planner:
      return Stage::prepare;
    case Role::executor:
      return Stage::doing;
    case Role::verifier:
      return Stage::verify;
  }
  return Stage::doing;
}

}  // namespace

Role role_in(Stage stage) {
  if (stage == Stage::prepare) return Role::planner;
  return stage == Stage::verify ? Role::verifier : Role::executor;
}

CheckpointOpened numbered(const Card& card, CheckpointOpened checkpoint) {
  checkpoint.checkpoint = card.checkpoints + 1;
  return checkpoint;
}

void halt(Turn& turn, CheckpointKind kind, Note message) {
  turn.emit(numbered(turn.card(), {.kind = kind, .message = std::move(message)}));
}

void settle(Turn& turn, Settlement how) {
  if (const auto& open = turn.card().checkpoint) {
    turn.emit(CheckpointResolved{open->checkpoint, open->kind, how});
  }
}

Result<> refuse_while_delivering(const Card& card) {
  if (!card.step || card.step->intent.kind != StepKind::deliver) return {};
  return refused("being_delivered", fmt::format("card {} is being delivered", card.id),
                 fmt::format("wait for that, or end it with `gridctl stop {}`", card.id));
}

void interrupt(Turn& turn) {
  const Card& card = turn.card();
  const bool is_cleaning = card.step && card.step->intent.kind == StepKind::clean_up;
  if (card.is_busy() && !card.stopping && !is_cleaning) turn.emit(StopRequested{});
}

void notice_tip(Turn& turn, const std::string& tip) {
  const auto& tree = turn.card().tree;
  if (tree && !tip.empty() && tip != tree->tip) turn.emit(WorkSaved{tip});
}

void write(Turn& turn, const std::optional<CardText>& text) {
  if (text && *text != turn.card().text) turn.emit(CardWritten{*text});
}

void send_back(Turn& turn, FeedbackGiven feedback) {
  const Stage from = turn.card().stage;
  const Stage to = stage_of(feedback.role);
  if (from != to) turn.emit(CardMoved{.from = from, .to = to, .reason = feedback.message});
  turn.emit(std::move(feedback));
}

void repair(Turn& turn, FeedbackGiven feedback, Subject subject) {
  if (turn.card().progress.with(feedback.role).repairs >= most_repairs) {
    give_up(turn, std::move(feedback), subject,
            fmt::format("{} repairs did not help.", most_repairs));
    return;
  }
  feedback.kind = FeedbackKind::repair;
  send_back(turn, std::move(feedback));
}

void give_up(Turn& turn, FeedbackGiven feedback, Subject subject, const std::string& preface) {
  CheckpointOpened checkpoint{
      .kind = CheckpointKind::failure, .subject = subject, .message = feedback.message};
  checkpoint.message.text = preface + " " + checkpoint.message.text;
  if (subject == Subject::work) checkpoint.commit = turn.card().tree->tip;
  feedback.kind = FeedbackKind::unresolved;
  send_back(turn, std::move(feedback));
  turn.emit(numbered(turn.card(), std::move(checkpoint)));
}

void retry_after(Turn& turn, Duration pause, Note why) {
  constexpr std::uint32_t most_retries = 5;
  const std::uint32_t attempt = turn.card().progress.retries + 1;
  if (attempt <= most_retries) return turn.emit(RetryScheduled{attempt, turn.now() + pause});
  why.text = fmt::format("{} retries did not help: {}", most_retries, why.text);
  halt(turn, CheckpointKind::failure, std::move(why));
}

std::string how_to_raise_budget(const Card& card) {
  return card.fixed.shell.budget_limit ? "Retry with a higher GRID_BUDGET_LIMIT, which set it."
                                       : "Raise budget_limit, then retry.";
}

Result<> configure(Turn& turn, const ShellSettings& shell) {
  const Card& card = turn.card();
  const auto& settings = turn.project(card.project)->settings;
  if (!settings) {
    return refused("no_settings", "the project's settings have never been read",
                   "mend the file that `gridctl config list` names");
  }
  CardConfigured fixed = card.fixed;
  if (!card.is_on_its_way()) fixed = {.stages = GRID_TRY(find_type(card.type)).stages};
  fixed.shell = overlay(fixed.shell, shell);
  fixed.settings = override_settings(*settings, fixed.shell, card.options);
  // Work that has begun stays on the base that it began on.
  if (card.tree && card.is_on_its_way()) fixed.settings.base_ref = card.settings().base_ref;
  if (fixed != card.fixed) turn.emit(std::move(fixed));
  return {};
}

std::vector<std::string> ways_on(CardId card, const CheckpointOpened& checkpoint) {
  const std::string approve = fmt::format("gridctl approve {}", card);
  const std::string changes = fmt::format("gridctl request-changes {} -m NOTE", card);
  const std::string answer = fmt::format("gridctl answer {} TEXT", card);
  const std::string retry = fmt::format("gridctl retry {}", card);
  const std::string reject = fmt::format("gridctl reject {}", card);
  const std::string diff = fmt::format("gridctl card diff {}", card);
  const bool is_decision = checkpoint.kind == CheckpointKind::decision;
  switch (checkpoint.subject) {
    case Subject::plan:
      return {fmt::format("gridctl card show {}", card), approve, changes, reject};
    case Subject::work:
      if (checkpoint.kind == CheckpointKind::failure) return {diff, retry, approve, reject};
      return {diff, approve, changes, reject};
    case Subject::delivered:
      return {retry, approve};
    case Subject::question:
      return is_decision ? std::vector{answer, reject} : std::vector{approve, answer, reject};
    case Subject::task:
      return {diff, is_decision ? answer : approve, changes, reject};
    case Subject::silence:
      return {fmt::format("gridctl watch {}", card), retry, fmt::format("gridctl stop {}", card)};
    case Subject::obstacle:
      break;
  }
  return {retry, reject};
}

}  // namespace grid::rules
