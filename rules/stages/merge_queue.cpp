#include "rules/stages/merge_queue.hpp"

namespace grid::rules {
namespace {

bool is_merged_here(const Card& card) {
  const Delivery delivery = card.settings().delivery;
  return delivery == Delivery::merge || delivery == Delivery::merge_push;
}

/// Red tests that a person has accepted for one card must not cover for another's.
bool goes_alone(const Card& card) {
  return card.settings().workspace_mode != WorkspaceMode::worktree ||
         (card.is_in(StepKind::deliver) && card.step->intent.accepts_red);
}

bool are_tested_alike(const Settings& one, const Settings& other) {
  const auto parts = [](const Settings& its) {
    return std::tie(its.base_ref, its.delivery, its.remote, its.test_command, its.setup_command,
                    its.test_reports, its.skips_verification, its.pass_env, its.allow_hosts);
  };
  return parts(one) == parts(other);
}

/// Only its checks and its verdict stand between it and the queue.
bool is_on_its_way(const Card& card) {
  const Progress& progress = card.progress;
  return card.is_active() && progress.reported && !progress.delivered && !card.checkpoint &&
         !card.is_attempt() && !card.is_in(StepKind::deliver) && card.is_busy();
}

}  // namespace

bool is_merging(const Card& card) {
  return card.is_in(StepKind::deliver) && is_merged_here(card);
}

bool may_share_a_batch(const Card& first, const Card& other) {
  return is_merged_here(first) && !goes_alone(first) && !goes_alone(other) &&
         first.project == other.project && are_tested_alike(first.settings(), other.settings());
}

Duration patience_for_company(const World& world, const Card& first) {
  constexpr std::chrono::seconds slack{2};
  if (!first.settings().test_command || first.settings().skips_verification) return {};
  for (const Card* other : world.cards_in_memory()) {
    if (is_on_its_way(*other) && may_share_a_batch(first, *other))
      return first.progress.suite_time + slack;
  }
  return {};
}

}  // namespace grid::rules
