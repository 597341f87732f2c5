#include "replay/audit/report/change.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/evidence_lists.hpp"
#include "replay/audit/report/words.hpp"

namespace grid::replay::audit {
namespace {

struct Tracer {
  Change& change;
  Seq delivery;
  const Record& record;

  template <class Kind>
  Happened<Kind> happened(const Kind& event) const {
    return {event, record.seq, record.time, record.author};
  }
  bool is_before() const { return record.seq < delivery; }

  void operator()(const auto& /*event*/) {}

  void operator()(const CardFiled& filed) {
    change.filed = happened(filed);
    change.title = filed.title;
    change.project = filed.project;
    change.options = filed.options;
  }

  void operator()(const CardRetitled& retitled) {
    if (is_before()) change.title = retitled.title;
  }

  void operator()(const CardOptionsSet& set) {
    if (is_before()) change.options = set.options;
  }

  void operator()(const CardConfigured& configured) {
    if (is_before()) change.configured = happened(configured);
  }

  void operator()(const PlanApproved& approved) {
    if (is_before()) change.plan = happened(approved);
  }

  void operator()(const WorkChecked& checked) {
    change.checks.push_back(record.seq);
    if (is_before()) change.verification = happened(checked.verification);
  }

  void operator()(const WorkApproved& approved) {
    if (!is_before()) return;
    change.approval = happened(approved);
    // A verifier that has heard excuses gave its verdict on this commit before the approval.
    if (change.judged && change.judged->event.commit != approved.commit) change.judged.reset();
  }

  void operator()(const CardRehomed& rehomed) { change.project = rehomed.project; }

  void operator()(const CardParented& parented) { change.masterplan = parented.parent; }

  void operator()(const WorkReviewed& reviewed) {
    if (!is_before()) return;
    for (const ReviewFinding& found : reviewed.findings) change.findings.push_back(happened(found));
  }

  void operator()(const FindingsDecided& decided) {
    if (!is_before()) return;
    for (const ReviewFinding& found : decided.findings) {
      for (auto& known : change.findings) {
        if (known.event.title == found.title) known.event.choice = found.choice;
      }
    }
  }

  void operator()(const PullRequestSeen& seen) {
    if (is_before()) change.pull_request = seen.pull_request;
  }

  void operator()(const WorkDeployed& deployed) {
    if (!is_before()) change.deployed = happened(deployed);
  }

  void operator()(const WorkDelivered& delivered) {
    if (record.seq == delivery) change.delivered = happened(delivered);
  }

  void operator()(const WorkJudged& judged) { change.judged = happened(judged); }

  void operator()(const CardMoved& moved) {
    if (moved.to == Stage::inbox && is_before()) {
      change.plan.reset();
      change.findings.clear();
    }
    if (moved.to != Stage::verify && !is_before()) change.outcome = happened(moved);
  }

  void operator()(const CommandRan& /*event*/) { change.checks.push_back(record.seq); }
  void operator()(const RunStarted& /*event*/) { change.runs.push_back({.started = record.seq}); }

  void operator()(const RunLaunched& /*event*/) {
    if (!change.runs.empty()) change.runs.back().launched = record.seq;
  }

  void operator()(const RunEnded& /*event*/) {
    if (!change.runs.empty()) change.runs.back().ended = record.seq;
  }
};

/// Not what the report shows elsewhere, nor the engine's housekeeping.
bool belongs_in_history(const Record& record) {
  const Event& event = record.event;
  if (const auto* moved = event.as<CardMoved>())
    return moved->resolution || record.author.kind != AuthorKind::engine;
  if (const auto* given = event.as<FeedbackGiven>())
    return given->kind != FeedbackKind::answer && given->kind != FeedbackKind::unresolved;
  if (const auto* reported = event.as<WorkReported>()) return !reported->excuses.empty();
  if (const auto* raised = event.as<CapabilityRaised>()) return raised->applied;
  return is_one_of<CardFiled, CardRetitled, CardDeleted, CardRestored, CardOptionsSet, CardWritten,
                   PlanRecorded, PlanApproved, StopRequested, BoundsRenewed, NoteAdded,
                   WarningRaised, AccessRefused, CheckpointOpened, DecisionMade, TaskAccepted,
                   WorkApproved, WorkDelivered, MessageLeft, BlockerWaived, WorkReviewed,
                   FindingsDecided, PullRequestSeen, RoundStarted, RoundAnswered, WorkDeployed,
                   WorkJudged, MissionTriaged, MissionPromoted, PolicySettled, DirectiveApproved,
                   StopScheduled, WaveFinished, GapsEscalated, BudgetWarned, RefinementStarted,
                   UxJudged, HypothesisTested>(event);
}

}  // namespace

bool Change::is_empty() const {
  return delivery_view(delivered.event).is_empty || (verification && verification->event.is_empty);
}

Result<Change> trace_change(const store::Log& log, CardId card, Seq delivery, Seq until) {
  Change change{.card = card};
  Seq last_edit = 0;  // The first record of its batch.
  GRID_TRY(log.scan_card(card, 0, [&](const Record& record) {
    if (record.seq > until) return false;
    record.event.visit(Tracer{change, delivery, record});
    // Answers, ticks and reports are written into the card too, but nobody has edited it then.
    if (record.command && is_one_of<EditCard, ReadFile>(record.command->action))
      last_edit = record.seq;
    const bool is_by_product = record.event.is<CardWritten>() && record.batch_first != last_edit;
    if (!is_by_product && belongs_in_history(record)) change.history.push_back(record.seq);
    return !change.outcome;
  }));
  return change;
}

std::vector<std::string> overrides_in(const Change& change) {
  std::vector<std::string> found;
  if (const auto& approval = change.approval; approval && approval->event.is_override) {
    found.push_back(
        fmt::format("{} approved the work although Grid's checks were not satisfied: {}.",
                    name_in_words(approval->author), approval->event.reason.text));
  }
  if (const auto& approval = change.approval; approval && approval->event.accepts_red_base) {
    found.push_back(fmt::format("{} accepted failing tests, which fail without this change too.",
                                name_in_words(approval->author)));
  }
  const auto accepted_criticals =
      std::count_if(change.findings.begin(), change.findings.end(), [](const auto& one) {
        return one.event.severity == Severity::critical && one.event.choice != Choice::fix;
      });
  if (accepted_criticals > 0) {
    found.push_back(
        fmt::format("It was approved with {} of the reviewer's critical findings unfixed.",
                    accepted_criticals));
  }
  if (const auto& deployed = change.deployed; deployed && deployed->event.is_override) {
    found.push_back(fmt::format("{} declared it deployed although the command had not succeeded.",
                                name_in_words(deployed->author)));
  }
  if (const auto& judged = change.judged; judged && judged->event.is_override) {
    found.push_back(fmt::format("{} accepted the work although its verification had not passed.",
                                name_in_words(judged->author)));
  }

  if (change.options.skip_plan_approval)
    found.emplace_back("The card waived approval of its plan.");
  if (change.options.skip_human_review) found.emplace_back("The card waived review by a person.");
  if (change.options.waives_contract) found.emplace_back("The card waived its required sections.");
  if (change.configured.event.settings.skips_verification)
    found.emplace_back("Verification was switched off (auto_verify), so no test was run.");
  const ShellSettings& shell = change.configured.event.shell;
  const auto from_shell = [&](bool is_set, std::string_view what) {
    if (is_set) found.push_back(fmt::format("An environment variable overrode {}.", what));
  };
  from_shell(shell.auto_approve.has_value(), "whether Grid may approve work");
  from_shell(shell.auto_decisions.has_value(), "whether Grid may answer agents' questions");
  if (shell.budget_limit) found.emplace_back("The card was given a spending limit of its own.");
  from_shell(shell.model_tier || shell.dynamic_routing || !shell.forced_model.empty(),
             "the choice of model");
  return found;
}

}  // namespace grid::replay::audit
