#include "rules/transitions/repairs.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/models.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/unwanted.hpp"
#include "rules/proof/excuses.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

bool may_escalate_gaps(Decision& decision) {
  const Card& head = head_of(decision);
  const bool is_planned_there = decision.card().parent == 0 || decision.card().is_part();
  return is_planned_there && head.mission && head.mission->route == Route::pipeline &&
         head.has_parts() && head.progress.waves.gap_rounds < most_gap_rounds;
}

std::string how_to_fix_by_hand(const Card& card, const FeedbackGiven& feedback) {
  const std::string merge =
      fmt::format("run `git merge {}` and ", shell_quoted(card.settings().base_ref));
  return fmt::format(" Retry to have one do so; or in {}, {}fix it, then `gridctl recheck {}`.",
                     card.tree->place.path, feedback.merge_base ? merge : "", card.id);
}

}  // namespace

std::uint32_t most_repairs(const Card& card) {
  return card.mission && card.mission->route == Route::simple ? 1 : 2;
}

void repair(Decision& decision, FeedbackGiven feedback, Subject subject) {
  if (is_black_box(feedback.role)) return take_inspection(decision, {}, feedback.message);
  if (feedback.role == Role::summarizer) return decision.emit(ContextSummarized{});
  if (feedback.role == Role::executor && decision.card().progress.withholds_repairs)
    return give_up(decision, std::move(feedback), subject, "No agent was asked to repair this.");
  const std::uint32_t most = most_repairs(decision.card());
  if (decision.card().progress.of(feedback.role).repairs < most) {
    feedback.kind = FeedbackKind::repair;
    if (const auto raised = raise_capability(decision.card(), feedback)) decision.emit(*raised);
    return send_back(decision, std::move(feedback));
  }
  stop_repairing(decision, std::move(feedback), subject,
                 fmt::format("{} repair{} did not help.", most, most == 1 ? "" : "s"));
}

void stop_repairing(Decision& decision, FeedbackGiven feedback, Subject subject,
                    const std::string& preface) {
  if (subject != Subject::work || !may_escalate_gaps(decision))
    return give_up(decision, std::move(feedback), subject, preface);
  feedback.kind = FeedbackKind::unresolved;
  send_back(decision, feedback);
  decision.emit(GapsEscalated{feedback.message, feedback.details});
}

void give_up(Decision& decision, FeedbackGiven feedback, Subject subject,
             const std::string& preface) {
  CheckpointOpened checkpoint{
      .kind = CheckpointKind::failure, .subject = subject, .message = feedback.message};
  checkpoint.message.text = preface + " " + checkpoint.message.text;
  // Whoever is to excuse a gap needs the tests' names, or the linter's complaint.
  const auto names_what_failed = [](const Finding& gap) {
    return (is_excusable(gap.kind) || gap.kind == FindingKind::check_failed) && gap.reason.quote;
  };
  const std::vector<Finding>& gaps = feedback.details;
  if (const auto gap = std::find_if(gaps.begin(), gaps.end(), names_what_failed); gap != gaps.end())
    checkpoint.message.quote = gap->reason.quote;
  if (const std::string advice = advice_on_unwanted(decision.card(), gaps); !advice.empty())
    checkpoint.message.text += " " + advice;
  if (decision.card().progress.withholds_repairs && decision.card().tree)
    checkpoint.message.text.insert(preface.size(), how_to_fix_by_hand(decision.card(), feedback));
  if (subject == Subject::work && decision.card().tree)
    checkpoint.commit = decision.card().tree->tip;
  feedback.kind = FeedbackKind::unresolved;
  send_back(decision, std::move(feedback));
  stop_for_a_person(decision, std::move(checkpoint));
}

void retry_after(Decision& decision, Duration pause, Note why) {
  constexpr std::uint32_t most_retries = 5;
  const std::uint32_t attempt = decision.card().progress.retries + 1;
  if (attempt <= most_retries)
    return decision.emit(RetryScheduled{attempt, decision.now() + pause});
  why.text = fmt::format("{} retries did not help: {}", most_retries, why.text);
  // An inspector must not hold it up.
  const Card& card = decision.card();
  if (card.is_inspector() || (card.mission && !card.server_url.empty()))
    return take_inspection(decision, {}, why);
  halt(decision, CheckpointKind::failure, std::move(why));
}

}  // namespace grid::rules
