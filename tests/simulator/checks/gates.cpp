#include "tests/simulator/checks/gates.hpp"

#include "tests/simulator/checks/violation.hpp"

namespace grid::test {
namespace {

bool is_unattended(const rules::Card& card) {
  if (const Mission* mission = card.effective_mission()) return mission->mode == Mode::autopilot;
  return card.run_of != 0 || card.is_autonomous || card.config->is_autonomous;
}

bool has_plan_gate(const rules::Card& card) {
  return card.parent == 0 && card.has_stage(Stage::prepare);
}

}  // namespace

void Gates::take(const rules::Card& card, const Record& record) {
  Approvals& so_far = cards_[card.id];
  const bool by_person = record.author.kind == AuthorKind::person;
  const auto require = [&](bool holds, const char* otherwise) {
    expect(holds, promise::gates, card.id, otherwise);
  };
  record.event.visit(Match{
      [&](const PlanRecorded& plan) { so_far.plan_is_hazardous = plan.hazard != Hazard::none; },
      [&](const PlanApproved& /*approval*/) {
        approve_plan(card, so_far, by_person);
        so_far.has_plan = true;
      },
      [&](const WorkSaved& /*saved*/) { so_far.commit.reset(); },
      [&](const WorkSquashed& squashed) {
        if (so_far.commit == squashed.approved) so_far.commit = squashed.commit;
        if (so_far.checked && so_far.checked->commit == squashed.approved)
          so_far.checked->commit = squashed.commit;
      },
      [&](const WorkChecked& checked) { so_far.checked = checked.verification; },
      [&](const WorkApproved& approval) {
        approve_work(card, so_far, approval, by_person);
        so_far.commit = approval.commit;
      },
      [&](const CardMoved& moved) { move(card, so_far, moved); },
      [&](const RunStarted& run) {
        require(!card.checkpoint, "a run starts behind an open checkpoint");
        require(
            rules::base_role(run.role) != Role::executor || so_far.has_plan || !has_plan_gate(card),
            "an executor starts on a plan that is not approved");
      },
      [&](const StepStarted& step) {
        require(step.kind != StepKind::deliver || so_far.commit == step.commit,
                "a commit is delivered that is not approved");
      },
      [](const auto& /*event*/) {},
  });
}

void Gates::approve_plan(const rules::Card& card, const Approvals& so_far, bool by_person) {
  if (by_person) return;
  const bool is_unread = card.mission || is_unattended(card);
  expect(!is_unread || !so_far.plan_is_hazardous, promise::gates, card.id,
         "a hazardous plan is approved with no person");
  const bool is_waived =
      card.mission ? card.mission->mode != Mode::hands_on || card.mission->course.skips_planner
                   : is_unattended(card) || card.type == "chore" || card.type == "research";
  expect(is_waived || card.options.skip_plan_approval, promise::gates, card.id,
         "its plan is approved with no person");
}

void Gates::approve_work(const rules::Card& card, const Approvals& so_far,
                         const WorkApproved& approval, bool by_person) {
  const auto require = [&](bool holds, const char* otherwise) {
    expect(holds, promise::gates, card.id, otherwise);
  };
  require(approval.by_person == by_person, "an approval names the wrong kind of author");
  if (card.config->manner == Manner::research) return;
  require(so_far.checked && so_far.checked->commit == approval.commit,
          "a commit is approved that was not checked");
  if (by_person) return;
  require(so_far.checked->gaps.empty(), "Grid approves work that has gaps");
  if (!card.delivers_itself()) return;
  require(!card.settings().require_human_approval && so_far.checked->guarded.empty(),
          "Grid approves what only a person may");
  const bool is_reviewed = card.has_stage(Stage::review) || card.mission;
  require(!is_reviewed || is_unattended(card) || card.options.skip_human_review,
          "Grid approves work that a person was to review");
}

void Gates::move(const rules::Card& card, Approvals& so_far, const CardMoved& moved) {
  if (moved.to == Stage::inbox) so_far = {};
  if (moved.to == Stage::prepare) so_far.has_plan = false;
  if (moved.to == Stage::inbox || moved.to == Stage::prepare || moved.to == Stage::closed) return;
  expect(so_far.has_plan || !has_plan_gate(card), promise::gates, card.id,
         "it gets past Prepare with no approved plan");
  if (moved.to == Stage::doing) so_far.commit.reset();
}

}  // namespace grid::test
