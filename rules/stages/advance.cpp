#include "rules/stages/advance.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "rules/policy/checkpoints.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/messages.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/takeover.hpp"
#include "rules/policy/types.hpp"
#include "rules/stages/admission.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/background.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/budget.hpp"
#include "rules/stages/conflicts.hpp"
#include "rules/stages/delivering.hpp"
#include "rules/stages/family.hpp"
#include "rules/stages/groundwork.hpp"
#include "rules/stages/inspection.hpp"
#include "rules/stages/project_branches.hpp"
#include "rules/stages/stopping.hpp"

namespace grid::rules {
namespace {

Event go_on(const Card& card, std::string reason) {
  const auto& stages = card.config->stages;
  const Stage to = *std::next(std::find(stages.begin(), stages.end(), card.stage));
  if (to == Stage::closed) return closing_as_done(card, {std::move(reason)});
  return CardMoved{.from = card.stage, .to = to, .reason = {std::move(reason)}};
}

Due check(Decision& decision, const Card& card) {
  if (!card.tree) return admit_tree(decision);
  StepStarted step = next_step(card, StepKind::check);
  const Card& head = head_of(decision);
  step.proof = proof_demand(original_of(decision, card), head);
  step.requires_commands = !card.progress.waives_commands && !head.progress.waives_commands;
  return step;
}

/// A stored check may have been made without the proof that the card owes.
bool lacks_proof(const Card& card) {
  const auto& found = card.progress.verification;
  if (!found || card.settings().skips_verification) return false;
  if (!found->proof) return true;
  return card.settings().proof == ProofSetting::required &&
         contains(found->proof->not_shown, Omission::proof_off);
}

/// Work that no person has approved is verified before it is delivered, whatever its stages said.
/// So is work that lands in several projects, which could not be taken back as one.
Event past_the_gate(const Card& card) {
  const bool is_exposed = card.has_stage(Stage::deliver) && !card.settings().skips_verification &&
                          (!card.progress.approval->by_person || card.spans_projects());
  if (!is_exposed || card.rank(Stage::verify) < card.rank(Stage::deliver))
    return go_on(card, "the work is approved");
  CardConfigured config = *card.config;
  std::vector<Stage>& stages = config.stages;
  std::erase(stages, Stage::verify);
  stages.insert(std::find(stages.begin(), stages.end(), Stage::deliver), Stage::verify);
  return config;
}

Event show_task(const Card& card, const TaskStop& stop) {
  const std::string text = fmt::format("Task {} stops for you. The agent reports:", stop.task);
  return numbered(card, {.kind = stop.kind,
                         .subject = Subject::task,
                         .message = {text, card.progress.last_report},
                         .task = stop.task});
}

bool needs_no_plan(const Card& card) {
  if (card.config->manner == Manner::guided) return false;  // Its steps are all there is to do.
  return card.mission && card.mission->course.skips_planner && !card.progress.plan &&
         card.progress.of(Role::planner).feedback.empty();
}

Due in_prepare(Decision& decision, const Card& card) {
  if (card.progress.approved_plan) {
    return go_on(card, card.progress.plan ? "the plan is approved" : "it needs no plan");
  }
  const Due before =
      card.errand == Errand::refine ? run_inspectors(decision) : lay_groundwork(decision);
  if (!is_nothing(before)) return before;
  if (needs_no_plan(card) && card.type == undecided_type)
    return CardTyped{sounds_like_a_chore(card.title) ? "chore" : "feature"};
  if (needs_no_plan(card)) return PlanApproved{card.text.file, {"a small goal needs no plan"}};
  if (!card.progress.planned) return admit(decision, Role::planner);
  if (card.progress.has_unheard_message()) return Event{hear_message(Role::planner)};
  return plan_gate(decision.workspace(), card);
}

Due in_review(Decision& decision, const Card& card) {
  if (card.progress.approval) return past_the_gate(card);
  if (card.config->manner == Manner::research) return review_gate(card);
  if (!card.progress.checked) return check(decision, card);
  if (card.stage == Stage::review && awaits_reviewer(card)) return admit(decision, Role::reviewer);
  return review_gate(card);
}

/// Nothing is due once all steps are done.
Due take_steps(Decision& decision, const Card& card) {
  const Outline& outline = card.text.outline;
  const std::uint32_t step = open_step(card);
  const bool has_work = card.tree && card.tree->tip != card.tree->place.base;
  if (step == 0 && !has_work && !card.progress.reported &&
      !card.progress.of(Role::executor).conversation) {
    return closing_as_done(card, {"all steps are done"});
  }
  if (step == 0) return {};
  if (!contains(outline.yours, step)) return admit(decision, Role::executor);
  const std::string text =
      fmt::format("Your turn: step {} of {}. Tick it when it is done.", step, outline.tasks.size());
  return numbered(card, {.kind = CheckpointKind::human_action,
                         .subject = Subject::step,
                         .message = {text},
                         .task = step});
}

/// Until the work has been reported.
Due do_the_work(Decision& decision, const Card& card) {
  const Progress& progress = card.progress;
  // A type without Prepare has had no plan gate.
  const Hazard hazard = card.mission ? card.mission->course.hazard : Hazard::none;
  if (hazard != Hazard::none && !progress.approved_plan) return ask_about_hazard(card, hazard);
  if (card.config->manner == Manner::guided) {
    if (Due step = take_steps(decision, card); !is_nothing(step)) return step;
  }
  // Git does the undoing. An agent comes in only if the checks then find something.
  if (card.reverts && !progress.reported && progress.of(Role::executor).feedback.empty()) {
    return card.tree && card.tree->ready ? WorkReported{} : admit_tree(decision);
  }
  // Likewise for the parts in another project, which have only to be joined.
  if (card.is_project_branch() && !progress.reported &&
      progress.of(Role::executor).feedback.empty()) {
    return WorkReported{};
  }
  if (!progress.reported) {
    if (Due before = lay_groundwork(decision); !is_nothing(before)) return before;
  }
  if (Due contest = run_attempts(decision); !is_nothing(contest)) return contest;
  if (!progress.reported) return admit(decision, Role::executor);
  if (progress.has_unheard_message()) return Event{hear_message(Role::executor)};
  if (const TaskStop* stop = progress.next_stop()) return show_task(card, *stop);
  return {};
}

/// Work that changes nothing need not be delivered, where nobody is waiting to see it.
bool ends_unchanged(const Card& card) {
  const bool may = card.run_of != 0 || card.parent != 0 || card.spans_projects() || card.reverts ||
                   card.config->manner == Manner::guided;
  const auto& found = card.progress.verification;
  return may && card.progress.checked && found->is_empty;
}

Due in_doing(Decision& decision, const Card& card) {
  const Progress& progress = card.progress;
  if (progress.approval && card.is_attempt()) return attempt_has_held(card);
  if (progress.approval && card.is_part()) {
    return progress.delivered ? go_on(card, "the work is on its masterplan's branch")
                              : deliver(decision);
  }
  if (progress.approval) return past_the_gate(card);
  if (card.errand == Errand::refine && card.tree && card.tree->tip == card.tree->place.base) {
    return closing_as_done(card, {"there is nothing critical to fix"});
  }
  if (Due work = do_the_work(decision, card); !is_nothing(work)) return work;
  if (card.config->manner == Manner::research) return go_on(card, "the research is written");
  if (lacks_proof(card)) return check(decision, card);
  if (awaits_excuses(card)) return admit(decision, Role::verifier);
  if (ends_unchanged(card) && !card.is_attempt())
    return closing_as_done(card, {"nothing had to change"});
  if (progress.checked && card.has_stage(Stage::review)) return go_on(card, "the checks hold");
  return in_review(decision, card);  // A type without Review meets the same test here.
}

Event back_to_the_gate(const Card& card, std::string reason) {
  return CardMoved{.from = card.stage,
                   .to = card.has_stage(Stage::review) ? Stage::review : Stage::doing,
                   .reason = {std::move(reason)}};
}

Event check_what_landed(const Card& card) {
  StepStarted step = next_step(card, StepKind::check, card.progress.delivered->landed);
  step.base = card.progress.delivered->base;
  return step;
}

/// A forge may merge something other than what was verified, and Verify is not going to look again.
bool has_landed_unchecked(const Card& card) {
  const auto& delivered = card.progress.delivered;
  return delivered &&
         (delivered->delivery == Delivery::pr || delivered->delivery == Delivery::draft_pr) &&
         card.rank(Stage::verify) < card.rank(Stage::deliver) &&
         delivered->landed != card.progress.verification->commit;
}

Due in_deliver(Decision& decision, const Card& card) {
  const Progress& progress = card.progress;
  if (!progress.delivered && !progress.awaits_forge) {
    if (!progress.approval) return back_to_the_gate(card, "a new commit has voided the approval");
    if (card.settings().require_human_approval && !progress.approval->by_person) {
      return back_to_the_gate(card, "the project now has a person approve all work");
    }
    if (!progress.approval->by_person && lacks_proof(card))
      return CardMoved{.from = card.stage, .to = Stage::doing, .reason = {"it is not proved yet"}};
  }
  if (has_landed_unchecked(card)) return check_what_landed(card);
  const Due step = deliver(decision);
  return is_nothing(step) ? go_on(card, "the work is delivered") : step;
}

Due in_verify(Decision& decision, const Card& card) {
  const Progress& progress = card.progress;
  if (is_verified(card)) return go_on(card, "the work is verified");
  if (!progress.delivered && !progress.approval)
    return back_to_the_gate(card, "a new commit has voided the approval");
  if (progress.checked || !progress.delivered) return admit(decision, Role::verifier);
  return check_what_landed(card);
}

/// Work that was dropped must be gone before the card starts again, or it would land after all.
Due remove_tree(const Card& card) {
  if (!card.cleanup_problem) return next_step(card, StepKind::clean_up);
  if (!card.is_active()) return {};
  const Note why{"The worktree of the card's earlier work could not be removed:",
                 card.cleanup_problem->quote};
  return numbered(card, {.kind = CheckpointKind::failure, .message = why});
}

bool is_about_money(const CheckpointOpened& checkpoint) {
  return contains(std::array{Subject::budget, Subject::spending, Subject::unpriced},
                  checkpoint.subject);
}

/// What a checkpoint asked about may be gone without an answer.
std::optional<Settlement> outdated(Decision& decision, const Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  if (open.subject == Subject::step && open_step(card) != open.task) return Settlement::approved;
  if (open.subject == Subject::blocker && undone_blockers(decision).empty())
    return Settlement::superseded;
  if (open.subject == Subject::unlanded && blocker_has_gone_on(decision))
    return Settlement::superseded;
  if (open.subject == Subject::work && card.is_project_branch() && has_new_parts(decision))
    return Settlement::superseded;
  if (is_about_money(open) && budget_has_cleared(decision)) return Settlement::superseded;
  return std::nullopt;
}

Due at_checkpoint(Decision& decision, const Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  if (const auto how = outdated(decision, card))
    return CheckpointResolved{open.checkpoint, open.kind, *how};
  if (!is_about_money(open)) return {};
  return Hold{"waiting for a person, or a higher limit", budget_clears_at(decision)};
}

Due in_stage(Decision& decision, const Card& card) {
  switch (card.stage) {
    case Stage::prepare:
      return in_prepare(decision, card);
    case Stage::doing:
      return in_doing(decision, card);
    case Stage::review:
      return in_review(decision, card);
    case Stage::deliver:
      return in_deliver(decision, card);
    case Stage::verify:
      return in_verify(decision, card);
    case Stage::inbox:
    case Stage::closed:
      break;
  }
  return {};
}

/// Its other projects and a mission's UX gate come between a card's last stage and its close.
Due in_stage_or_before_closing(Decision& decision, const Card& card) {
  Due next = in_stage(decision, card);
  const auto* event = std::get_if<Event>(&next);
  const auto* moved = event == nullptr ? nullptr : event->as<CardMoved>();
  if (moved == nullptr || moved->resolution != Resolution::done) return next;
  if (Due others = wait_for_project_branches(decision); !is_nothing(others)) return others;
  Due audit = audit_ux(decision);
  return is_nothing(audit) ? next : audit;
}

}  // namespace

bool awaits_an_operation(Decision& decision, const Card& card) {
  const std::vector<Operation>& open = decision.workspace().operations;
  return std::any_of(open.begin(), open.end(), [&](const Operation& each) {
    if (each.intent.kind == OperationKind::try_commands) return false;  // It changes nothing.
    return each.intent.card == 0 ? each.intent.project == card.project
                                 : each.intent.card == card.id;
  });
}

Due due(Decision& decision) {
  const Card& card = decision.card();
  if (!card.is_busy() && server_is_idle(decision)) return next_step(card, StepKind::stop_server);
  if (card.checkpoint) return at_checkpoint(decision, card);
  if (card.is_busy()) return {};
  if ((card.is_active() || card.awaits_cleanup()) && awaits_an_operation(decision, card)) {
    return Hold{is_taken_over(decision.workspace(), card)
                    ? "waiting for you to leave the conversation that `gridctl takeover` opened"
                    : "waiting for git to finish what was asked of it"};
  }
  if (card.awaits_cleanup()) return remove_tree(card);
  if (!card.is_active()) return {};
  if (card.stop_at != Time{}) return numbered(card, *overdue(decision));
  if (card.is_inspector()) return inspect(decision);
  if (card.tree && card.progress.base_merge == BaseMerge::now) {
    if (auto hold = hold_for_earlier_conflicts(decision)) return std::move(*hold);
    return next_step(card, StepKind::ready);
  }
  if (Due blocked = wait_for_blockers(decision); !is_nothing(blocked)) return blocked;
  if (Due queued = wait_in_queue(decision); !is_nothing(queued)) return queued;
  if (Due family = wait_for_family(decision); !is_nothing(family)) return family;
  return in_stage_or_before_closing(decision, card);
}

void advance(Decision& decision) {
  decision.attribute_to_engine();
  for (Due next = due(decision); goes_on(next); next = due(decision)) {
    if (auto* own = std::get_if<Event>(&next)) {
      decision.emit(std::move(*own));
      continue;
    }
    if (const auto* transition = std::get_if<Transition>(&next)) {
      (*transition)(decision);
      continue;
    }
    for (auto& other : std::get<Elsewhere>(next).events) {
      decision.on(other.first, [&] { decision.emit(std::move(other.second)); });
    }
  }
}

}  // namespace grid::rules
