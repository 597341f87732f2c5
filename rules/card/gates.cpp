#include "rules/card/gates.hpp"

#include <fmt/core.h>

#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/types.hpp"
#include "rules/scoring.hpp"

namespace grid::rules {
namespace {

std::string list_some(std::vector<std::string> items, std::string_view separator) {
  constexpr std::size_t most = 3;
  if (items.size() > most) {
    const std::size_t more = items.size() - most;
    items.resize(most);
    items.push_back(fmt::format("and {} more", more));
  }
  return join(items, separator);
}

bool is_in_autopilot(const Card& card) {
  return card.mission && card.mission->mode == Mode::autopilot;
}

/// Why the engine may not approve the work; empty if it may.
std::string why_a_person(const Card& card) {
  const Verification& found = *card.progress.verification;
  const bool has_review = card.walks(Stage::review);
  if (card.settings().require_human_approval) return "The project has a person approve all work.";
  if (!card.progress.reported || card.progress.next_stop() != nullptr) {
    return "It was moved here before the agent had finished.";
  }
  if (found.commit == card.progress.declined) {
    return "You asked for changes, and the agent has made none.";
  }
  if (!found.guarded.empty()) {
    return fmt::format("Only a person approves a change to {}.", list_some(found.guarded, ", "));
  }
  if (card.progress.no_change && has_review) return "The agent found nothing to change:";
  if (!card.options.skip_human_review) {
    if (has_review && !is_in_autopilot(card)) return "The work is ready for your review.";
    if (!card.settings().auto_approve) return "auto_approve is off.";
  }
  if (found.status == Status::partial && card.options.skip_human_review) return {};
  if (found.tests == TestResult::none && !has_gaps(found)) {
    return "The project has no test command, so nothing shows that the work runs.";
  }
  if (found.status != Status::clear || found.confidence < confident) {
    return "That is not enough for Grid to approve it.";
  }
  return {};
}

}  // namespace

Event plan_gate(const Card& card) {
  const auto approved = [&](std::string reason) {
    return PlanApproved{card.text.file, {std::move(reason)}};
  };
  const auto type = find_type(card.type);
  if (is_in_autopilot(card)) return approved("autopilot");
  if (card.options.skip_plan_approval) return approved("the card skips plan approval");
  if (type && type->plan_is_preapproved) return approved("a " + card.type + " is pre-approved");
  return numbered(card, {.kind = CheckpointKind::plan,
                         .subject = Subject::plan,
                         .message = {"The plan is ready for your approval."}});
}

Event review_gate(const Card& card) {
  const std::string why = why_a_person(card);
  if (!why.empty()) return ask_for_review(card, why);
  const Verification& found = *card.progress.verification;
  return WorkApproved{.commit = found.commit, .reason = {summary_of(found)}};
}

CheckpointOpened ask_for_review(const Card& card, const std::string& why) {
  const Verification& found = *card.progress.verification;
  Note message{
      fmt::format("Commit {} is {}. {}", short_commit(found.commit), summary_of(found), why)};
  if (card.progress.no_change) message.quote = card.progress.no_change->quote;
  const bool has_review = card.walks(Stage::review);
  return numbered(card, {.kind = has_review ? CheckpointKind::review : CheckpointKind::human_verify,
                         .subject = Subject::work,
                         .message = message,
                         .commit = found.commit});
}

WorkApproved approval_by_person(const Card& card) {
  const Verification& found = *card.progress.verification;
  return {.commit = found.commit,
          .is_override = found.status != Status::clear || found.confidence < confident,
          .accepts_red_base = found.tests == TestResult::failed_on_base_too,
          .reason = {summary_of(found)},
          .by_person = true};
}

std::string summary_of(const Verification& verification) {
  std::vector<std::string> reasons;
  for (const Finding& found : has_gaps(verification) ? verification.gaps : verification.warnings) {
    std::string place = found.file;
    if (found.line > 0) place += fmt::format(":{}", found.line);
    std::string_view reason = found.reason.text;
    if (reason.ends_with(':') || reason.ends_with('.')) reason.remove_suffix(1);
    reasons.push_back(place.empty() ? std::string(reason) : fmt::format("{}: {}", place, reason));
  }
  const std::string score =
      fmt::format("{} at {:.2f}", name_of(verification.status), verification.confidence);
  return reasons.empty() ? score : fmt::format("{} ({})", score, list_some(reasons, "; "));
}

}  // namespace grid::rules
