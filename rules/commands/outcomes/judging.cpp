#include "rules/commands/outcomes/judging.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/messages.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/unwanted.hpp"
#include "rules/proof/excuses.hpp"
#include "rules/proof/scoring.hpp"
#include "rules/stages/waves.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

Note what_was_found(const Verification& found) {
  return {fmt::format("The checks found: {}.", summary_of(found))};
}

/// Stops for a person, because approved work did not pass Verify.
void fail_verification(Decision& decision, Note why) {
  const Card& card = decision.card();
  const auto& delivered = card.progress.delivered;
  const std::string commit = card.progress.verification->commit;
  const std::string place = delivered ? fmt::format("is on {} at", delivered->target) : "is at";
  const std::string undo = card.progress.landed
                               ? fmt::format("undo it with `gridctl revert {}`", card.id)
                               : fmt::format("drop it with `gridctl reject {}`", card.id);
  why.text = fmt::format(
      "The work {} {}, and failed its verification. Retry to have it repaired, approve to "
      "accept it, or {}. {}",
      place, short_commit(commit), undo, why.text);
  stop_for_a_person(decision, {.kind = CheckpointKind::failure,
                               .subject = Subject::delivered,
                               .message = std::move(why),
                               .commit = commit});
}

bool has_gone_back(const Card& card, const Finding& gap) {
  const auto is_the_same = [&](const Finding& earlier) {
    return name_of_gap(earlier) == name_of_gap(gap) && earlier.reason.text == gap.reason.text;
  };
  const std::vector<Feedback>& feedback = card.progress.of(Role::executor).feedback;
  return std::any_of(feedback.begin(), feedback.end(), [&](const Feedback& earlier) {
    const std::vector<Finding>& gaps = earlier.given.details;
    return earlier.heard && std::any_of(gaps.begin(), gaps.end(), is_the_same);
  });
}

/// A gap in the proof, or one for something unwanted, goes back once. If it comes again, it is not
/// for the executor to settle.
void send_gaps_back(Decision& decision, Note message) {
  const Card& card = decision.card();
  const std::vector<Finding>& gaps = card.progress.verification->gaps;
  FeedbackGiven feedback{.role = Role::executor, .message = std::move(message), .details = gaps};
  const auto stays = [&](const Finding& gap) {
    return (is_excusable(gap.kind) || is_unwanted(gap.kind)) && has_gone_back(card, gap);
  };
  if (!std::all_of(gaps.begin(), gaps.end(), stays))
    return repair(decision, std::move(feedback), Subject::work);
  // No further plan could settle these.
  const auto is_for_a_person = [](const Finding& gap) { return is_unwanted(gap.kind); };
  if (std::any_of(gaps.begin(), gaps.end(), is_for_a_person))
    return give_up(decision, std::move(feedback), Subject::work,
                   "The work went back, and is as it was.");
  stop_repairing(decision, std::move(feedback), Subject::work,
                 "The work went back, and its gaps are neither fixed nor excused. Approve to "
                 "excuse them yourself.");
}

void judge_work(Decision& decision, const Verification& found, bool base_was_red_before) {
  const Progress& progress = decision.card().progress;
  if (!has_gaps(found) || awaits_excuses(decision.card())) return;
  const bool base_is_red = found.tests == TestResult::failed_on_base_too;
  const bool had_a_repair = progress.of(Role::executor).repairs > 0;
  if (base_is_red && base_was_red_before && had_a_repair && !progress.accepts_red_base) {
    return give_up(
        decision, {.role = Role::executor, .message = what_was_found(found), .details = found.gaps},
        Subject::work,
        "The tests fail on the base too, without this work. Approve to accept that for this card.");
  }
  send_gaps_back(decision, what_was_found(found));
}

/// What a person has accepted is not held against the work a second time.
void judge_delivered(Decision& decision, const Verification& found) {
  const std::vector<FindingKind>& accepted = decision.card().progress.accepted_gaps;
  const auto is_new = [&](const Finding& gap) { return !contains(accepted, gap.kind); };
  if (std::any_of(found.gaps.begin(), found.gaps.end(), is_new))
    fail_verification(decision, what_was_found(found));
}

/// A later wave may be what uses this subcard's work, so the masterplan's check looks at that.
bool is_wired_later(Decision& decision) {
  const Card& original = original_of(decision, decision.card());
  if (!original.is_part()) return false;
  const CardId id = original.id;
  const auto waves = decision.on(decision.card().parent, [&] { return waves_of(decision); });
  return std::any_of(waves.begin(), waves.end(), [&](const auto& other) {
    return other.second > waves.at(id) && decision.card(other.first)->is_open();
  });
}

void add_excuses_of(const Card& card, Verification& found) {
  for (const Finding& gap : found.gaps) {
    const Excuse* given = excuse_for(gap, card.progress.excuses);
    if (given != nullptr && !contains(found.excuses, *given)) found.excuses.push_back(*given);
  }
}

/// A masterplan lands its subcards' work, with what was excused there.
void add_excused_in_subcards(Decision& decision, Verification& found) {
  const auto is_shown = [&](const Finding& gap) {
    const auto is_it = [&](const Finding& other) { return name_of_gap(other) == name_of_gap(gap); };
    return std::any_of(found.gaps.begin(), found.gaps.end(), is_it) ||
           std::any_of(found.excused.begin(), found.excused.end(), is_it);
  };
  for (const CardId id : parts_of(decision, decision.card())) {
    const Card& subcard = *decision.card(id);
    const auto& part = subcard.progress.verification;
    if (subcard.resolution != Resolution::done || !part) continue;
    for (const Finding& gap : part->excused) {
      if (is_shown(gap)) continue;
      found.excused.push_back(gap);
      if (const Excuse* given = excuse_for(gap, part->excuses)) found.excuses.push_back(*given);
    }
  }
}

/// The proof is not made again for what has landed, so its gaps stay as a person accepted them.
void keep_gaps_in_the_proof(const Progress& progress, Evidence& evidence) {
  if (!progress.delivered || !progress.verification) return;
  for (const Finding& gap : progress.verification->gaps) {
    if (gap.kind == FindingKind::unproved || gap.kind == FindingKind::old_tests_fail)
      evidence.findings.push_back(gap);
  }
}

/// An excuse is accepted for one commit, and for what that lands as. The proof is not made again
/// for the latter.
Verification with_what_holds(Verification found, const Card& card) {
  const auto& earlier = card.progress.verification;
  const bool has_landed = card.progress.delivered.has_value();
  if (!earlier || (earlier->commit != found.commit && !has_landed)) return found;
  std::vector<GapName> names;
  for (const Finding& gap : earlier->excused) names.push_back(name_of_gap(gap));
  found = excuse(std::move(found), names);
  if (has_landed && earlier->proof) {
    found.proof = earlier->proof;
    found.excused = earlier->excused;
    found.excuses = earlier->excuses;
  }
  return found;
}

/// Only a gap that is there, and for which the executor gave a reason.
std::vector<GapName> accepted_in(const ReportFacts& report, const Verification& found) {
  std::vector<GapName> accepted;
  for (const Finding& gap : found.gaps) {
    const GapName name = name_of_gap(gap);
    const bool counts =
        contains(report.accepted, name) && excuse_for(gap, found.excuses) != nullptr;
    if (counts && !contains(accepted, name)) accepted.push_back(name);
  }
  return accepted;
}

/// A pass cannot stand beside a finding that would hold the work up.
Verdict verdict_in(const ReportFacts& report) {
  const auto is_grave = [](const ReviewFinding& found) {
    return found.severity != Severity::minor;
  };
  const bool has_grave = std::any_of(report.findings.begin(), report.findings.end(), is_grave);
  return has_grave ? Verdict::fail : report.verdict;
}

/// The first earns a repair even if the checks have used up the others.
void take_failed_verdict(Decision& decision, const Blob& report) {
  const Card& card = decision.card();
  const Note why{"The verifier reports:", report};
  const FeedbackGiven feedback{
      .role = Role::executor, .kind = FeedbackKind::repair, .message = why};
  const bool has_a_repair = card.progress.of(Role::executor).repairs < most_repairs(card);
  if (card.progress.delivered) return fail_verification(decision, why);
  if (!has_a_repair && card.progress.failed_verdicts == 1) return send_back(decision, feedback);
  if (!has_a_repair && card.stage == Stage::verify) return fail_verification(decision, why);
  repair(decision, feedback, Subject::work);
}

}  // namespace

void take_evidence(Decision& decision, Evidence evidence) {
  if (any_of_kind(evidence.findings, {FindingKind::unwired}) && is_wired_later(decision)) {
    std::erase_if(evidence.findings,
                  [](const Finding& found) { return found.kind == FindingKind::unwired; });
  }
  const Card& card = decision.card();
  const Stage stage = card.stage;
  const Progress& progress = card.progress;
  const bool base_was_red =
      progress.verification && progress.verification->tests == TestResult::failed_on_base_too;
  if (card.reverts && evidence.proof) {
    std::vector<Omission>& not_shown = evidence.proof->not_shown;
    std::replace(not_shown.begin(), not_shown.end(), Omission::proof_off,
                 Omission::no_new_test_needed);
  }
  keep_gaps_in_the_proof(progress, evidence);
  Verification found =
      score(std::move(evidence),
            {.empty_diff = progress.no_change || progress.delivered || card.spans_projects() ||
                           card.reverts || card.config->manner == Manner::guided,
             .red_base = progress.accepts_red_base,
             .undoing = card.reverts.has_value()});
  add_excuses_of(card, found);
  found = with_what_holds(std::move(found), card);
  add_excused_in_subcards(decision, found);
  // After a repair, "no change" may only mean no further change.
  if (progress.no_change && !found.is_empty && stage == Stage::doing) decision.emit(WorkReported{});
  decision.emit(WorkChecked{found});
  if (stage == Stage::doing) judge_work(decision, found, base_was_red);
  if (stage > Stage::review) judge_delivered(decision, found);
}

void take_verdict(Decision& decision, const ReportFacts& report) {
  const Verification found = *decision.card().progress.verification;
  const bool hears_excuses = decision.card().stage == Stage::doing;
  WorkJudged judged{.verdict = verdict_in(report), .commit = found.commit};
  // After a pass there may be no further run to read it.
  if (!hears_excuses && judged.verdict == Verdict::pass &&
      decision.card().progress.has_unheard_message()) {
    return send_back(decision, hear_message(Role::verifier));
  }
  if (hears_excuses && judged.verdict == Verdict::pass)
    judged.accepted = accepted_in(report, found);
  decision.emit(judged);
  const Blob words = report.prose.value_or(report.text);
  if (judged.verdict == Verdict::fail) return take_failed_verdict(decision, words);
  if (!hears_excuses) return;

  const Verification left = excuse(found, judged.accepted);
  if (!judged.accepted.empty()) decision.emit(WorkChecked{left});
  if (!has_gaps(left)) return;
  send_gaps_back(decision,
                 {what_was_found(left).text + " The verifier accepted no excuse for that.", words});
}

}  // namespace grid::rules
