#include "rules/policy/gates.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/evidence.hpp"
#include "events/support/text.hpp"
#include "rules/capture/triage.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/types.hpp"
#include "rules/proof/scoring.hpp"

namespace grid::rules {
namespace {

/// Why a person must look, whatever the checks found; empty if none must.
std::string why_anyway(const Card& card) {
  if (!card.progress.reported || card.progress.next_stop() != nullptr) {
    return "It was moved here before the agent had finished.";
  }
  if (card.options.skip_human_review) return {};
  if ((card.has_stage(Stage::review) || card.mission) && !is_in_autopilot(card))
    return "The work is ready for your review.";
  return card.settings().auto_approve ? "" : "auto_approve is off.";
}

std::string describe_findings(const Card& card) {
  const std::vector<ReviewFinding> due = findings_on(card, Choice::fix);
  if (due.empty()) return {};
  const auto is_critical = [](const ReviewFinding& found) {
    return found.severity == Severity::critical;
  };
  return fmt::format("The reviewer has {} {} finding{}.", due.size(),
                     std::all_of(due.begin(), due.end(), is_critical) ? "critical" : "material",
                     due.size() == 1 ? "" : "s");
}

/// Where nobody would otherwise read the plan before it is carried out.
Hazard hazard_of(const Card& card) {
  const bool is_unread_research =
      card.config->manner == Manner::research && !card.options.skip_plan_approval;
  if (!card.mission && !is_in_autopilot(card) && !is_unread_research) return Hazard::none;
  if (card.mission && card.mission->course.hazard != Hazard::none)
    return card.mission->course.hazard;
  return card.progress.plan ? card.progress.plan->hazard : Hazard::none;
}

/// Why the engine may not approve the work; empty if it may.
std::string why_a_person(const Card& card) {
  if (!card.progress.verification) return why_anyway(card);
  const Verification& found = *card.progress.verification;
  if (!card.delivers_itself())
    return has_gaps(found) ? "That is not enough for Grid to approve it." : "";
  if (std::string critical = describe_findings(card); !critical.empty()) return critical;
  if (card.settings().require_human_approval) return "The project has a person approve all work.";
  if (found.commit == card.progress.declined) {
    return "You asked for changes, and the agent has made none.";
  }
  if (!found.guarded.empty()) {
    return fmt::format("Only a person approves a change to {}.", list_some(found.guarded, ", "));
  }
  if (card.progress.no_change && card.has_stage(Stage::review))
    return "The agent found nothing to change:";
  if (std::string why = why_anyway(card); !why.empty()) return why;
  if (found.status == Status::partial && card.options.skip_human_review) return {};
  if (card.settings().skips_verification)
    return "auto_verify is off, so nothing has checked the work.";
  if (found.tests == TestResult::none && !has_gaps(found)) {
    return "The project has no test command, so nothing shows that the work runs.";
  }
  if (found.status != Status::clear || found.confidence < confident) {
    return "That is not enough for Grid to approve it.";
  }
  return {};
}

/// Empty unless the card has had attempts.
std::string describe_choice(const Card& card) {
  const Contest& contest = card.progress.contest;
  if (!contest.chosen || contest.chosen->attempt == 0) return {};
  std::vector<std::string> failures;
  for (const CrossTest& failure : contest.compared.value_or(AttemptsCompared{}).failures)
    failures.push_back(fmt::format("{} fails the tests of {}", failure.code, failure.tests));
  return fmt::format(" It is the work of attempt {}{}.", contest.chosen->attempt,
                     failures.empty() ? "" : "; " + list_some(failures, ", ", 10));
}

WorkApproved approval_of(const Card& card) {
  const auto& found = card.progress.verification;
  if (!found) return {.reason = {"the card's text is its result"}};
  return {.commit = found->commit, .reason = {summary_of(*found)}};
}

}  // namespace

std::string plan_waiver(const Workspace& workspace, const Card& card) {
  if (hazard_of(card) != Hazard::none) return {};
  if (is_in_autopilot(card)) return "autopilot";
  if (card.mission && card.mission->mode == Mode::guided) return "guided mode";
  if (card.options.skip_plan_approval) return "the card skips plan approval";
  if (card.mission || type_of(workspace, card).asks) return {};
  if (card.config->manner == Manner::research) return "research changes no file";
  return "a " + card.type + " is pre-approved";
}

Event plan_gate(const Workspace& workspace, const Card& card) {
  if (std::string waiver = plan_waiver(workspace, card); !waiver.empty()) {
    return PlanApproved{card.text.file, {std::move(waiver)}};
  }
  if (const Hazard hazard = hazard_of(card); hazard != Hazard::none)
    return ask_about_hazard(card, hazard);
  return numbered(card, {.kind = CheckpointKind::plan,
                         .subject = Subject::plan,
                         .message = {"The plan is ready for your approval."}});
}

Event ask_about_hazard(const Card& card, Hazard hazard) {
  const std::string text = fmt::format(
      "This work {}, so the plan waits for your approval in every mode.", describe(hazard));
  return numbered(card,
                  {.kind = CheckpointKind::plan, .subject = Subject::plan, .message = {text}});
}

Event review_gate(const Card& card) {
  const std::string why = why_a_person(card);
  if (!why.empty()) return ask_for_review(card, why);
  return approval_of(card);
}

CheckpointOpened ask_for_review(const Card& card, const std::string& why) {
  CheckpointOpened checkpoint{
      .kind = card.has_stage(Stage::review) ? CheckpointKind::review : CheckpointKind::human_verify,
      .subject = Subject::work,
      .message = {"Its result is in the card's text. " + why}};
  if (const auto& found = card.progress.verification) {
    checkpoint.commit = found->commit;
    checkpoint.message = {fmt::format("Commit {}: {}.{} {}", short_commit(found->commit),
                                      summary_of(*found), describe_choice(card), why)};
  }
  if (card.progress.no_change) checkpoint.message.quote = card.progress.no_change->quote;
  return numbered(card, std::move(checkpoint));
}

WorkApproved approval_by_person(const Card& card) {
  WorkApproved approval = approval_of(card);
  approval.by_person = true;
  if (const auto& found = card.progress.verification) {
    approval.is_override = found->status != Status::clear || found->confidence < confident;
    approval.accepts_red_base = found->tests == TestResult::failed_on_base_too;
  }
  return approval;
}

std::string summary_of(const Verification& verification) {
  std::vector<std::string> reasons;
  for (const Finding& found : has_gaps(verification) ? verification.gaps : verification.warnings) {
    std::string_view reason = found.reason.text;
    if (reason.ends_with(':') || reason.ends_with('.')) reason.remove_suffix(1);
    reasons.push_back(finding_phrase(found.file, found.line, reason));
  }
  std::string lead = list_some(reasons, "; ");
  if (verification.proof && !has_gaps(verification)) {
    lead = describe_evidence(verification) + (lead.empty() ? "" : "; ") + lead;
  }
  const std::string score =
      fmt::format("{} at {:.2f}", name_of(verification.status), verification.confidence);
  return lead.empty() ? score : fmt::format("{} ({})", lead, score);
}

std::vector<ReviewFinding> all_findings(const Card& card) {
  return card.progress.review.value_or(WorkReviewed{}).findings;
}

std::vector<ReviewFinding> findings_on(const Card& card, Choice choice) {
  std::vector<ReviewFinding> findings = all_findings(card);
  std::erase_if(findings, [&](const ReviewFinding& finding) { return finding.choice != choice; });
  return findings;
}

bool is_verified(const Card& card) {
  const Progress& progress = card.progress;
  return progress.verdict == Verdict::pass &&
         (progress.judged.empty() || progress.judged == progress.verification->commit);
}

CardMoved closing_as_done(const Card& card, Note reason) {
  const Progress& progress = card.progress;
  const bool has_work = progress.verification && !progress.verification->is_empty;
  const bool is_only_on_its_branch =
      progress.delivered ? !reaches_base(progress.delivered->delivery) : has_work;
  return {.from = card.stage,
          .to = Stage::closed,
          .reason = std::move(reason),
          .resolution = Resolution::done,
          .keep_branch = is_only_on_its_branch || card.works_on_base()};
}

}  // namespace grid::rules
