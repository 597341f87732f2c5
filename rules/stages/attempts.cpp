#include "rules/stages/attempts.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/proof/comparison.hpp"
#include "rules/stages/admission.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/budget.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"
#include "rules/transitions/repairs.hpp"

namespace grid::rules {
namespace {

/// With less, a run ends before its agent has read the card.
constexpr Money least_for_an_attempt{100'000};

/// A masterplan's hold for each of its parts.
const CardOptions& attempt_options(Decision& decision) {
  const Card& card = decision.card();
  return card.is_part() && card.options.attempts == 0 ? head_of(decision).options : card.options;
}

/// Empty if nothing speaks against them.
std::string why_no_attempts(const Card& card) {
  if (card.config->manner != Manner::build) return "its work is no change that tests could judge";
  if (card.settings().workspace_mode != WorkspaceMode::worktree)
    return "it works in your checkout, and attempts need worktrees";
  return {};
}

bool wants_attempts(Decision& decision) {
  const Card& card = decision.card();
  const RoleState& executor = card.progress.of(Role::executor);
  const bool has_begun = executor.conversation || card.progress.reported;
  if (has_begun || card.is_attempt() || card.has_parts() || card.reverts) return false;
  const std::uint32_t count = attempt_options(decision).attempts;
  return count > 1 && why_no_attempts(card).empty() &&
         head_of(decision).subcards.size() + count <= limits::subcards;
}

CardFiled describe_attempt(const Card& card, const CardOptions& asked, std::uint32_t index) {
  CardFiled filed{.project = card.project,
                  .title = shorten(fmt::format("Attempt {}: {}", index + 1, card.title),
                                   limits::title_characters),
                  .difficulty = card.difficulty,
                  .options = {.account = card.options.account,
                              .pins = card.options.pins,
                              .waives_contract = card.options.waives_contract,
                              .runner = card.options.runner},
                  .text = card.text,
                  .errand = Errand::attempt,
                  .files = card.files,
                  .attempt_of = card.id};
  const std::vector<std::string>& accounts = asked.attempt_accounts;
  if (accounts.empty()) return filed;
  filed.options.account = accounts[index % accounts.size()];
  // A model is pinned in the terms of the card's own account.
  if (filed.options.account != card.settings().account) {
    for (Pin& pin : filed.options.pins) pin.model.clear();
  }
  return filed;
}

void start_attempts(Decision& decision) {
  const Card card = decision.card();
  const CardOptions asked = attempt_options(decision);
  AttemptsStarted started;
  for (std::uint32_t index = 0; index < asked.attempts; ++index) {
    const CardId id = decision.on(
        card.head(), [&] { return file_subcard(decision, describe_attempt(card, asked, index)); });
    started.attempts.push_back(id);
    decision.on(id, [&] {
      if (card.progress.plan) decision.emit(*card.progress.plan);
      for (const Feedback& told : card.progress.of(Role::executor).feedback) {
        if (!told.heard) decision.emit(told.given);
      }
    });
  }
  decision.emit(std::move(started));
}

void give_attempts_up(Decision& decision) {
  const std::string names = name_cards(decision, decision.card().progress.contest.attempts);
  decision.emit(AttemptChosen{.reason = {"no attempt has held"}});
  halt(decision, CheckpointKind::failure,
       {fmt::format("None of its attempts has held: {}. Retry to have one more executor try.",
                    names)});
}

void choose_the_best(Decision& decision) {
  const Card& card = decision.card();
  if (!card.progress.contest.compared) {
    return choose_attempt(decision, passed_attempts(decision, card).front(),
                          {"it is the only one that has held"});
  }
  const bool tests_differ = !card.progress.contest.compared->failures.empty();
  choose_attempt(
      decision, best_attempts(decision, card).front(),
      {tests_differ ? "it does best on the other attempts' tests" : "its evidence is the best"});
}

Due take_chosen_commit(Decision& decision) {
  Due ready = admit_tree(decision);
  if (auto* event = std::get_if<Event>(&ready))
    event->edit<StepStarted>().commit = decision.card().progress.contest.chosen->commit;
  return ready;
}

bool contradict_each_other(const std::vector<CardId>& attempts,
                           const std::vector<CrossTest>& failures) {
  return std::any_of(failures.begin(), failures.end(), [&](const CrossTest& failure) {
    return contains(attempts, failure.code) && contains(attempts, failure.tests);
  });
}

/// The higher the better.
std::pair<double, int> strength_of(const Card& attempt) {
  const Verification& found = *attempt.progress.verification;
  const bool lets_mutants_live = found.proof && !found.proof->survivors.empty();
  return {found.is_empty ? 0 : found.confidence, lets_mutants_live ? 0 : 1};
}

}  // namespace

Result<> check_attempts(Decision& decision) {
  const Card& card = decision.card();
  const std::uint32_t count = card.options.attempts;
  if (count <= 1 || !card.is_active()) return {};
  const auto too_many = [&](const std::string& why, std::string hint) {
    return refused("too_many_attempts", fmt::format("{} attempts cannot start: {}", count, why),
                   std::move(hint));
  };
  if (const std::string why = why_no_attempts(card); !why.empty())
    return too_many(why, "leave out --attempts");
  if (const auto budget = tightest_budget(decision);
      budget && budget->left() < count * least_for_an_attempt.micros) {
    return too_many(fmt::format("each needs at least {}, and {} is left of the {} budget",
                                format_money(least_for_an_attempt),
                                format_money(Money{std::max<std::int64_t>(budget->left(), 0)}),
                                name_of(budget->scope)),
                    "ask for fewer, or raise that limit");
  }
  if (const std::uint32_t left = runs_left_today(decision); left < count) {
    return too_many(fmt::format("the workspace may start only {} more today", counted(left, "run")),
                    "ask for fewer, or run `gridctl config set max_runs_per_day N`");
  }
  return {};
}

Due run_attempts(Decision& decision) {
  const Card& card = decision.card();
  const Contest& contest = card.progress.contest;
  if (contest.chosen) return contest.awaits_commit ? take_chosen_commit(decision) : Due{};
  if (contest.attempts.empty() && !wants_attempts(decision)) return {};
  if (!card.tree) return admit_tree(decision);  // They fork from its branch.
  if (contest.attempts.empty()) return start_attempts;

  const std::vector<CardId> open = cards_among(decision, contest.attempts, &Card::is_open);
  if (!open.empty()) return Hold{"waiting for its attempts: " + name_cards(decision, open)};
  const std::size_t passed = passed_attempts(decision, card).size();
  if (passed == 0) return give_attempts_up;
  if (passed == 1) return choose_the_best;
  if (!contest.compared) return next_step(card, StepKind::compare);
  if (best_attempts(decision, card).size() == 1) return choose_the_best;
  return admit(decision, Role::reviewer);
}

CardMoved attempt_has_held(const Card& attempt) {
  return {attempt.stage, Stage::closed, {"its checks hold"}, Resolution::done};
}

std::vector<CardId> best_attempts(const Card& card, const std::vector<const Card*>& passed) {
  std::map<CardId, std::pair<double, int>> strengths;
  std::vector<CardId> best;
  for (const Card* attempt : passed) {
    strengths[attempt->id] = strength_of(*attempt);
    best.push_back(attempt->id);
  }
  const std::vector<CrossTest>& failures = card.progress.contest.compared->failures;
  best = unbeaten(best, failures);
  // Where their tests contradict each other, only reading the card tells which is right.
  if (contradict_each_other(best, failures)) return best;

  std::pair<double, int> strongest;
  for (const CardId id : best) strongest = std::max(strongest, strengths[id]);
  std::erase_if(best, [&](CardId id) { return strengths[id] < strongest; });
  return best;
}

void break_tie(Decision& decision, const ReportFacts& report) {
  const std::vector<CardId> best = best_attempts(decision, decision.card());
  if (contains(best, report.choice)) {
    return choose_attempt(decision, report.choice,
                          {"the reviewer prefers it:", report.prose.value_or(report.text)});
  }
  if (contradict_each_other(best, decision.card().progress.contest.compared->failures)) {
    const std::string text = fmt::format(
        "The tests of {} contradict each other, and the report's `choose` names none of them. A "
        "person may also choose, with `gridctl card choose ATTEMPT`.",
        name_cards(decision, best));
    return repair(decision, {.role = Role::reviewer, .message = {text}});
  }
  choose_attempt(decision, best.front(),
                 {"it is the first of equals, and the reviewer named none"});
}

void choose_attempt(Decision& decision, CardId attempt, Note reason) {
  const Progress won = decision.card(attempt)->progress;
  decision.emit(AttemptChosen{attempt, won.verification->commit, std::move(reason),
                              passed_attempts(decision, decision.card())});
  const auto& message = decision.card().progress.commit_message;
  if (won.commit_message && !(message && message->by_person)) decision.emit(*won.commit_message);
  if (won.tasks_accepted > 0) decision.emit(TaskAccepted{won.tasks_accepted});
  if (!won.history.lessons.empty()) decision.emit(LessonsNoted{won.history.lessons});
  WorkReported reported{.excuses = won.excuses};
  if (won.no_change) reported.no_change = *won.no_change;
  decision.emit(std::move(reported));
}

void close_stray_attempts(Decision& decision) {
  const Card card = decision.card();
  if (card.stage == Stage::doing && card.progress.contest.is_open()) return;
  const auto is_stray = [&](const Card& other) {
    return other.attempt_of == card.id && other.is_open();
  };
  for (const CardId id : cards_among(decision, head_of(decision).attempts, is_stray)) {
    decision.on(id, [&] {
      move_card(decision, {.to = Stage::closed,
                           .reason = {fmt::format("card {} has gone on without it", card.id)},
                           .resolution = Resolution::dropped});
    });
  }
}

}  // namespace grid::rules
