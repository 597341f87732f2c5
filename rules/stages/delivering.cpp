#include "rules/stages/delivering.hpp"

#include <fmt/core.h>

#include "rules/stages/admission.hpp"
#include "rules/stages/project_branches.hpp"

namespace grid::rules {
namespace {

/// Nothing may land under a card that works on the base itself.
std::optional<Hold> hold_for_base(Decision& decision, const Card& card) {
  if (card.is_part() && decision.card(card.branch_card())->is_busy()) {
    return Hold{"waiting until its masterplan's worktree is free"};
  }
  const CardId held_by = decision.ledger().checkout_holder(card.project);
  if (held_by == 0 || held_by == card.id || card.is_part()) return std::nullopt;
  const Settings& holder = decision.card(held_by)->settings();
  const Delivery delivery = card.settings().delivery;
  const bool merges_here = delivery == Delivery::merge || delivery == Delivery::merge_push;
  if (!merges_here || holder.workspace_mode != WorkspaceMode::base ||
      holder.base_ref != card.settings().base_ref) {
    return std::nullopt;
  }
  return Hold{
      fmt::format("waiting for card {}, which works on {} itself", held_by, holder.base_ref)};
}

bool awaits_squash(const Card& card) {
  const std::string& approved = card.progress.approval->commit;
  return is_to_be_squashed(card) && approved != card.progress.squashed &&
         approved != card.progress.verification->base;
}

Due start_delivery(Decision& decision, const Card& card) {
  if (!card.tree) return admit_tree(decision);
  if (awaits_squash(card)) return next_step(card, StepKind::squash, card.progress.approval->commit);
  if (auto hold = hold_for_other_projects(decision)) return std::move(*hold);
  if (auto hold = hold_for_base(decision, card)) return std::move(*hold);
  const TestResult tests = card.progress.verification->tests;
  StepStarted step = next_step(card, StepKind::deliver, card.progress.approval->commit);
  step.accepts_red = tests == TestResult::failed || tests == TestResult::failed_on_base_too;
  return step;
}

/// The forge has the last word, by its own rules.
bool may_be_merged(const Card& card) {
  const PullRequest& request = *card.pull_request;
  const bool is_green =
      request.checks == ChecksState::none || request.checks == ChecksState::passed;
  return card.settings().auto_merge && is_green && !request.is_draft && !request.has_conflicts &&
         request.changes_requested_by.empty() && request.target == card.settings().base_ref;
}

StepStarted follow_pull_request(const Card& card) {
  StepStarted step = next_step(card, StepKind::follow, card.progress.verification->commit);
  step.merges = may_be_merged(card);
  return step;
}

}  // namespace

Due deliver(Decision& decision) {
  const Card& card = decision.card();
  const Progress& progress = card.progress;
  if (progress.awaits_forge) return follow_pull_request(card);
  if (!progress.delivered) return start_delivery(decision, card);
  if (card.settings().deliver_instructions && !progress.instructions_followed &&
      !progress.was_done) {
    return admit(decision, Role::deliverer);
  }
  if (card.settings().deploy_command && reaches_base(progress.delivered->delivery) &&
      progress.deployed.empty()) {
    return next_step(card, StepKind::deploy, tested_commit(*progress.delivered));
  }
  return {};
}

bool is_merge_to_be_tested(const Card& card, const std::string& merge) {
  const Verification& checked = *card.progress.verification;
  const bool was_checked = merge == checked.commit && checked.proof;
  return card.settings().test_command && !card.settings().skips_verification && !was_checked;
}

}  // namespace grid::rules
