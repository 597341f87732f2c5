#include "rules/queries/answers.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/gates.hpp"
#include "rules/policy/takeover.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/budget.hpp"

namespace grid::rules {
namespace {

std::string_view way_of_delivery(Delivery delivery) {
  switch (delivery) {
    case Delivery::merge:
      return "merged into";
    case Delivery::merge_push:
      return "merged into and pushed to";
    case Delivery::branch:
      return "left on its branch, apart from";
    case Delivery::push:
      return "pushed to its own branch, apart from";
    case Delivery::pr:
    case Delivery::draft_pr:
      break;
  }
  return "offered in a pull request to";
}

/// Empty if approving the work sends it nowhere.
std::string promise_of_delivery(const Card& card) {
  if (card.is_part()) return "The work is then merged into its masterplan's branch.";
  if (!card.delivers_itself() || !card.has_stage(Stage::deliver)) return {};
  const Settings& settings = card.settings();
  const bool deploys = settings.deploy_command && reaches_base(settings.delivery);
  return fmt::format("The work is then {} {}{}.", way_of_delivery(settings.delivery),
                     settings.base_ref, deploys ? ", and deployed" : "");
}

std::string effect_of_choice(const Card& card, CardId attempt) {
  const char* loss = card.progress.contest.chosen
                         ? ", in place of its present one and all that has been changed since"
                         : "";
  const std::string promise = promise_of_delivery(card);
  return fmt::format("The card takes the work of attempt {}{}, and is checked again.{}{}", attempt,
                     loss, promise.empty() ? "" : " It may need no further approval. ", promise);
}

/// Empty unless approving sets a safeguard aside.
std::string_view what_is_overridden(Subject subject) {
  switch (subject) {
    case Subject::delivered:
      return "This accepts the work although it has failed its verification.";
    case Subject::deployment:
      return "This records the work as deployed although the command has not succeeded.";
    case Subject::commands:
      return "The card then goes on although the project's tests cannot run.";
    case Subject::blocker:
      return "The card then goes on without the work that it was waiting for.";
    default:
      return {};
  }
}

AnswerView describe_approval(const Card& card) {
  if (card.checkpoint && card.checkpoint->subject != Subject::work) {
    std::string effect(what_is_overridden(card.checkpoint->subject));
    if (card.checkpoint->subject == Subject::delivered && !card.progress.delivered)
      effect += " " + promise_of_delivery(card);
    return {Verb::approve, effect, /*is_override=*/!effect.empty()};
  }
  const WorkApproved approval = approval_by_person(card);
  const bool has_failed = card.checkpoint && card.checkpoint->kind == CheckpointKind::failure;
  const std::string promise = promise_of_delivery(card);
  if (!approval.is_override && !has_failed) return {Verb::approve, promise};
  const std::string effect =
      fmt::format("This overrides the checks, which found: {}. {}", approval.reason.text, promise);
  return {Verb::approve, std::string(trim(effect)), /*is_override=*/true};
}

std::optional<AnswerView> way_to_raise(const World& world, const Card& card) {
  const CheckpointOpened& open = *card.checkpoint;
  if (open.kind != CheckpointKind::budget || open.subject == Subject::unpriced) return std::nullopt;
  Decision decision(world, card.id, world.time());
  const std::optional<Budget> budget = tightest_budget(decision);
  if (!budget) return std::nullopt;
  return AnswerView{.verb = Verb::raise_limit,
                    .limit = Allowance{budget->scope, budget->limit, budget->spent}};
}

std::size_t count_open_subcards(const World& world, const Card& card) {
  return std::count_if(card.subcards.begin(), card.subcards.end(),
                       [&](CardId id) { return world.card(id)->is_open(); });
}

}  // namespace

std::vector<AnswerView> answers_to(const World& world, const Card& waiting) {
  std::vector<AnswerView> answers = usual_answers(waiting);
  const auto add = [&](Verb verb) {
    if (contains(answers, AnswerView{verb})) return;
    answers.insert(std::find(answers.begin(), answers.end(), AnswerView{Verb::reject}),
                   AnswerView{verb});
  };
  const Subject subject = waiting.checkpoint->subject;
  if (takes_changes(waiting) && !waiting.is_being_delivered()) add(Verb::request_changes);
  if (subject == Subject::work && require_work_to_recheck(waiting)) add(Verb::recheck);
  if (subject == Subject::work && waiting.parent == 0) add(Verb::back_to_inbox);
  if (const Contest& contest = waiting.progress.contest; contest.compared && !contest.chosen) {
    for (const CardId attempt : passed_attempts(world, waiting))
      answers.insert(answers.end() - 1, AnswerView{.verb = Verb::choose, .attempt = attempt});
  }
  if (const auto raise = way_to_raise(world, waiting))
    answers.insert(subject == Subject::spending ? answers.begin() + 1 : answers.begin(), *raise);
  for (AnswerView& answer : answers) answer = describe_answer(world, waiting, answer);
  return answers;
}

AnswerView describe_answer(const World& world, const Card& card, AnswerView answer) {
  switch (answer.verb) {
    case Verb::approve:
      return describe_approval(card);
    case Verb::back_to_inbox:
      answer.effect = effect_of_move(world, card, Stage::inbox);
      break;
    case Verb::choose:
      answer.effect = effect_of_choice(card, answer.attempt);
      break;
    case Verb::retry:
      if (card.stage == Stage::deliver && !card.progress.delivered && card.parent == 0)
        answer.effect = promise_of_delivery(card);
      break;
    case Verb::land:
      answer.effect =
          fmt::format("The work on its branch is then merged into {}.", card.settings().base_ref);
      break;
    case Verb::revert:
      answer.effect = "This starts a card that undoes what has landed, and delivers that.";
      break;
    default:
      break;
  }
  return answer;
}

std::string effect_of_move(const World& world, const Card& card, Stage to) {
  if (card.resolution == Resolution::done) {
    return "The card is done. What it has delivered stays where it is, but the card starts "
           "afresh, and can no longer land or revert that.";
  }
  if (to == Stage::deliver) return promise_of_delivery(card);
  const std::size_t open = count_open_subcards(world, card);
  const std::string subcards = open == 0 ? "" : " and its " + counted(open, "open subcard");
  if (!card.is_active())
    return to == Stage::closed && open != 0 ? "This closes the card" + subcards + "." : "";
  if (!is_inactive(to)) return {};
  return fmt::format(
      "This stops the card{}, and drops the work that has not been delivered. Its text and "
      "history stay.",
      subcards);
}

}  // namespace grid::rules
