#pragma once
// Typical settings and outcomes, for tests that need no real agent or repository.

#include "events/schema/commands.hpp"

namespace grid::test {

using namespace std::chrono_literals;

inline constexpr Time noon{Duration{1798200000000}};

inline Author person() {
  return {.kind = AuthorKind::person, .name = "tester"};
}

inline WorkspaceSettings workspace_settings() {
  return {.accounts = {{.name = "claude", .kind = AccountKind::claude},
                       {.name = "codex", .kind = AccountKind::codex}},
          .max_agents = 4,
          .max_runs_per_day = 500,
          .max_awaiting_review = 20,
          .heartbeat_interval = 30s};
}

inline Settings project_settings() {
  return {.account = "claude",
          .base_ref = "trunk",
          .test_command = Blob{"make test"},
          .auto_approve = true,
          .auto_decisions = true,
          .dynamic_routing = true,
          .routing_table = {{Tier::quality, Difficulty::normal, "opus"},
                            {Tier::quality, Difficulty::easy, "sonnet"},
                            {Tier::balanced, Difficulty::normal, "sonnet"}},
          .runs = {.warn_after = 5min, .stale_after = 10min, .max = 2h, .backoff = 5s},
          .max_pr_rounds = 2};
}

/// Has all that any role owes.
inline Outline full_outline() {
  Outline outline{.tasks = {false, false}};
  for (std::size_t section = 0; section < std::size(Names<Section>::all); ++section) {
    outline.sections.push_back(static_cast<Section>(section));
  }
  return outline;
}

inline ReportFacts good_report() {
  return {.text = {"report"}, .outline = full_outline(), .verdict = Verdict::pass};
}

/// What a step reports when nothing is in its way and the work is at `tip`.
inline EndStep success_of(const StepStarted& step, const std::string& tip) {
  EndStep ended{.step = step.step};
  switch (step.kind) {
    case StepKind::ready:
      ended.worktree = WorktreeReady{"grid/card", "/worktree", "base"};
      break;
    case StepKind::check:
      ended.evidence = Evidence{.commit = tip, .base = "base", .tests = TestResult::passed};
      ended.evidence->proof.emplace();
      break;
    case StepKind::deliver:
      ended.delivered = WorkDelivered{Delivery::merge, "trunk", step.commit, "base", step.commit};
      break;
    case StepKind::follow:
      ended.delivered = WorkDelivered{Delivery::pr, "trunk", step.commit, "base", "merge"};
      break;
    case StepKind::deploy:
      ended.deployed = step.commit;
      break;
    case StepKind::start_server:
      ended.server_url = "http://127.0.0.1:1";
      break;
    case StepKind::squash:
      ended.squashed = WorkSquashed{step.commit, step.commit};
      break;
    case StepKind::compare:
      ended.compared.emplace();
      break;
    case StepKind::stop_server:
    case StepKind::throwaway:
      break;
    case StepKind::clean_up:
      ended.removed = {tip, step.keep_branch};
      break;
  }
  return ended;
}

}  // namespace grid::test
