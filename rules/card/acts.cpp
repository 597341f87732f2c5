#include "rules/card/acts.hpp"

#include <fmt/core.h>

#include "rules/card/review.hpp"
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
    case Role::reviewer:
      return Stage::review;
    case Role::deliverer:
      return Stage::deliver;
  }
  return Stage::doing;
}

std::vector<Stage> in_order_of(std::vector<Stage> stages, DeliverAt deliver_at) {
  if (deliver_at == DeliverAt::never) std::erase(stages, Stage::deliver);
  const auto deliver = std::find(stages.begin(), stages.end(), Stage::deliver);
  const auto verify = std::find(stages.begin(), stages.end(), Stage::verify);
  if (deliver_at == DeliverAt::after_verify && deliver != stages.end() && verify != stages.end()) {
    std::iter_swap(deliver, verify);
  }
  return stages;
}

/// Its work goes onto its masterplan's branch, and no further by itself.
Settings for_a_subcard(Settings settings) {
  settings.delivery = Delivery::merge;
  settings.workspace_mode = WorkspaceMode::worktree;
  settings.require_human_approval = false;
  settings.deploy_command.reset();
  settings.deliver_instructions.reset();
  return settings;
}

}  // namespace

Role role_in(const Card& card) {
  const Progress& progress = card.progress;
  if (card.stage == Stage::prepare) return Role::planner;
  if (card.stage == Stage::verify) return Role::verifier;
  if (card.stage == Stage::review && progress.checked && awaits_reviewer(card))
    return Role::reviewer;
  if (card.stage == Stage::deliver && progress.delivered) return Role::deliverer;
  return Role::executor;
}

bool is_in_autopilot(const Card& card) {
  return card.run_of != 0 || (card.mission && card.mission->mode == Mode::autopilot);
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
  if (!card.is_in(StepKind::deliver) && !card.is_in(StepKind::deploy)) return {};
  return refused("being_delivered", fmt::format("card {} is being delivered", card.id),
                 fmt::format("wait for that, or end it with `gridctl stop {}`", card.id));
}

void interrupt(Turn& turn) {
  const Card& card = turn.card();
  if (card.is_busy() && !card.stopping && !card.is_in(StepKind::clean_up))
    turn.emit(StopRequested{});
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
  if (subject == Subject::work && turn.card().tree) checkpoint.commit = turn.card().tree->tip;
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

void relocate(Turn& turn, CardMoved moved, Settlement how) {
  settle(turn, how);
  interrupt(turn);
  moved.from = turn.card().stage;
  turn.emit(std::move(moved));
}

Result<> start(Turn& turn, const ShellSettings& shell, std::string reason) {
  GRID_TRY(configure(turn, shell));
  relocate(turn, {.to = turn.card().fixed.stages.at(1), .reason = {std::move(reason)}});
  return {};
}

Result<> configure(Turn& turn, const ShellSettings& shell) {
  const Card& card = turn.card();
  const auto& settings = turn.project(card.project)->settings;
  if (!settings) {
    return refused("no_settings", "the project's settings have never been read",
                   "mend the file that `gridctl config list` names");
  }
  CardConfigured fixed = card.fixed;
  if (!card.is_on_its_way()) {
    const CardType type = type_of(turn.workspace(), card);
    fixed = {.stages = in_order_of(type.stages, settings->deliver_at),
             .role = type.role,
             .manner = type.manner};
  }
  Settings inherited = *settings;
  if (card.parent != 0) {
    const Card& master = *turn.neighbour(card.parent);
    inherited = override_settings(inherited, master.fixed.shell, master.options);
  }
  fixed.shell = overlay(fixed.shell, shell);
  fixed.settings = override_settings(inherited, fixed.shell, card.options);
  if (card.parent != 0) fixed.settings = for_a_subcard(fixed.settings);
  if ((card.tree || card.step) && card.is_on_its_way()) {  // Work stays where it began.
    fixed.settings.base_ref = card.settings().base_ref;
    fixed.settings.workspace_mode = card.settings().workspace_mode;
  }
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
    case Subject::blocker:
      return {approve, reject};
    case Subject::step:
      return {fmt::format("gridctl card tick {} {}", card, checkpoint.task), reject};
    case Subject::deployment:
      return {retry, approve};
    case Subject::obstacle:
      break;
  }
  return {retry, reject};
}

}  // namespace grid::rules
