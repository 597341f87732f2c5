// What a person needs in order to judge a card's work.

#include "effects/cards/card_file.hpp"
#include "effects/steps/check/test_list.hpp"
#include "rules/decide.hpp"
#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"
#include "server/review_history.hpp"

namespace grid::server {
namespace {

bool may_choose(const RequestContext& context, const rules::Card& card, CardId attempt) {
  const auto& chosen = card.progress.contest.chosen;
  if (!context.is_present() || (chosen && chosen->attempt == attempt)) return false;
  return rules::decide(context.world, {now(), card.id, ChooseAttempt{attempt}}, context.author)
      .has_value();
}

Result<> add_executor(AttemptView& view, const RequestContext& context) {
  return context.log.scan_card(view.card.id, 0, [&](const Record& record) {
    if (record.seq > context.world.seq()) return false;
    const auto* started = record.event.as<RunStarted>();
    if (started != nullptr && started->role == Role::executor) {
      view.account = started->account;
      view.model = started->model;
    }
    return true;
  });
}

Result<AttemptView> attempt_view(const RequestContext& context, const rules::Card& card,
                                 const rules::Card& attempt) {
  AttemptView view{.card = context.view(attempt),
                   .summary = summary_in(plain_body_of(context.read(attempt.text.file))),
                   .may_choose = may_choose(context, card, attempt.id)};
  GRID_TRY(add_executor(view, context));
  if (const auto& compared = card.progress.contest.compared) {
    for (const CrossTest& failure : compared->failures) {
      if (failure.code == attempt.id)
        view.fails.push_back({failure.tests, spell_out(failure.failures, context.read)});
    }
  }
  return view;
}

/// All that is known once the list of results has been erased.
TestList tests_named_in(const EvidenceView& evidence) {
  TestList list;
  const auto add = [&](TestStanding standing, const std::vector<std::string>& names) {
    for (const std::string& name : names) list.tests.push_back({standing, name});
  };
  add(TestStanding::proves, evidence.proving_tests);
  add(TestStanding::flaky, evidence.flaky_tests);
  add(TestStanding::fails_on_base, evidence.failing_on_base);
  const auto proving = static_cast<std::uint32_t>(evidence.proving_tests.size());
  list.unlisted = evidence.tests_passed - std::min(evidence.tests_passed, proving);
  return list;
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ReviewRequest& ask) {
  const rules::Card& card = *context.world.card(GRID_TRY(context.card_named(ask.ref)));
  ReviewView view = GRID_TRY(read_review_history(context, card));
  if (card.progress.verification)
    view.report = report_in(plain_body_of(context.read(card.text.file)));
  const rules::Contest& contest = card.progress.contest;
  for (const CardId id : contest.attempts)
    view.attempts.push_back(GRID_TRY(attempt_view(context, card, *context.world.card(id))));
  if (contest.chosen) view.choice_reason = spell_out(contest.chosen->reason, context.read);
  return view;
}

Result<Outcome> answer(RequestContext& context, const TestsRequest& ask) {
  const rules::Card& card = *context.world.card(GRID_TRY(context.card_named(ask.ref)));
  const auto& checked = card.progress.verification;
  if (!checked || !checked->proof) return TestList{};
  if (const auto& results = checked->proof->results) {
    if (const auto text = read_intact(*results, context.read)) return read_test_list(*text);
  }
  return tests_named_in(*rules::view_of(*checked, context.read).evidence);
}

}  // namespace grid::server
