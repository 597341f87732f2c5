#include "rules/transitions/card.hpp"

#include <fmt/core.h>

#include "rules/policy/checkpoints.hpp"
#include "rules/policy/roles.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/half_landed.hpp"
#include "rules/transitions/personas.hpp"

namespace grid::rules {
namespace {

/// An agent's own memory of the work is no longer worth what it costs to read again.
constexpr std::chrono::hours long_wait{1};

Stage stage_of(const Card& card, Role role) {
  switch (role) {
    case Role::planner:
      return card.progress.waves.gaps ? card.stage : Stage::prepare;
    case Role::executor:
      return Stage::doing;
    case Role::verifier:
      return card.stage == Stage::doing ? Stage::doing : Stage::verify;
    case Role::reviewer:
      return card.progress.contest.is_tied() ? Stage::doing : Stage::review;
    case Role::deliverer:
      return Stage::deliver;
    default:
      return card.stage;
  }
}

/// Another attempt has held, or still may.
bool has_a_live_rival(Decision& decision) {
  const Card& card = decision.card();
  if (!card.is_attempt()) return false;
  const auto is_live = [&](const Card& rival) {
    return rival.id != card.id && (rival.resolution == Resolution::done || rival.is_open());
  };
  return !cards_among(decision, decision.card(card.attempt_of)->progress.contest.attempts, is_live)
              .empty();
}

void drop_cold_conversation(Decision& decision) {
  const Card& card = decision.card();
  const Role role = role_in(card);
  const bool is_cold =
      card.progress.history.crashed || decision.now() - card.checkpoint_at >= long_wait;
  if (card.effective_mission() != nullptr && is_cold && !card.run &&
      card.progress.of(role).conversation) {
    decision.emit(ConversationDropped{.role = role});
  }
}

}  // namespace

void stop_for_a_person(Decision& decision, CheckpointOpened checkpoint) {
  if (checkpoint.kind != CheckpointKind::budget && has_a_live_rival(decision)) {
    return move_card(decision, {.to = Stage::closed,
                                .reason = std::move(checkpoint.message),
                                .resolution = Resolution::dropped});
  }
  if (const std::string landed = describe_half_landed(decision); !landed.empty())
    checkpoint.message.text.insert(0, landed + " ");
  decision.emit(numbered(decision.card(), std::move(checkpoint)));
}

void halt(Decision& decision, CheckpointKind kind, Note message) {
  stop_for_a_person(decision, {.kind = kind, .message = std::move(message)});
}

void settle(Decision& decision, Settlement how) {
  const auto& open = decision.card().checkpoint;
  if (!open) return;
  decision.emit(CheckpointResolved{open->checkpoint, open->kind, how});
  if (how != Settlement::superseded && how != Settlement::rejected)
    drop_cold_conversation(decision);
}

void interrupt(Decision& decision) {
  const Card& card = decision.card();
  const bool is_winding_down = card.is_in(StepKind::clean_up) || card.is_in(StepKind::stop_server);
  if (card.is_busy() && !card.stopping && !is_winding_down) decision.emit(StopRequested{});
}

void notice_tip(Decision& decision, const std::string& tip) {
  const auto& tree = decision.card().tree;
  if (tree && !tip.empty() && tip != tree->tip) decision.emit(WorkSaved{tip});
}

void write(Decision& decision, const std::optional<CardText>& text) {
  if (text && *text != decision.card().text) decision.emit(CardWritten{*text});
}

void send_back(Decision& decision, FeedbackGiven feedback) {
  const Stage from = decision.card().stage;
  const Stage to = stage_of(decision.card(), feedback.role);
  if (from != to) decision.emit(CardMoved{.from = from, .to = to, .reason = feedback.message});
  decision.emit(std::move(feedback));
}

void move_card(Decision& decision, CardMoved moved, Settlement how) {
  settle(decision, how);
  interrupt(decision);
  moved.from = decision.card().stage;
  decision.emit(std::move(moved));
}

void sync_approved_work(Decision& decision, std::string reason) {
  settle(decision, Settlement::superseded);
  if (decision.card().stage != Stage::doing)
    move_card(decision, {.to = Stage::doing, .reason = {std::move(reason)}});
  decision.emit(SyncRequested{});
}

Result<> start(Decision& decision, const ShellSettings& shell, std::string reason) {
  GRID_TRY(configure(decision, shell));
  move_card(decision, {.to = decision.card().config->stages.at(1), .reason = {std::move(reason)}});
  return {};
}

UxJudged unscored(const Card& card, Note why) {
  return {.threshold = card.mission->policy.ux_gate, .reasons = std::move(why)};
}

void take_inspection(Decision& decision, const ReportFacts& report,
                     const std::optional<Note>& problem) {
  const Card& card = decision.card();
  if (!card.is_inspector()) {
    const std::string_view lack = report.score ? "" : "The auditor gave no score. It reports:";
    UxJudged judged = unscored(card, problem.value_or(Note{std::string(lack), report.text}));
    judged.score = report.score;
    return decision.emit(std::move(judged));
  }
  const CardId id = card.id;
  if (card.errand == Errand::e2e_exerciser)
    decision.on(card.parent, [&] { file_personas(decision, report.personas); });
  if (!problem) return decision.emit(InspectionEnded{.report = report.text});
  const Note warning{fmt::format("Card {} ended without a result. {}", id, problem->text),
                     problem->quote};
  decision.emit(InspectionEnded{.problem = problem});
  decision.on(decision.card().parent, [&] { decision.emit(WarningRaised{warning}); });
}

}  // namespace grid::rules
