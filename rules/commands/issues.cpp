// Cards that come from a forge's issues.

#include <fmt/core.h>

#include "rules/commands/handlers.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/types.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

/// An agent that is at work has read the card as it was.
void tell_of_edits(Decision& decision, const Issue& before, const Issue& now) {
  if (!decision.card().is_active()) return;
  if (now.text != before.text)
    decision.emit(MessageLeft{{"The card's issue has been edited:", now.text}});
  if (now.comments && now.comments != before.comments)
    decision.emit(MessageLeft{{"The comments on the card's issue have changed:", now.comments}});
}

Result<> close_with_issue(Decision& decision, const Issue& issue) {
  const Card& card = decision.card();
  if (!card.is_open() || card.progress.delivered || card.progress.landed) return {};
  GRID_TRY(refuse_while_delivering(card));  // It is asked again once that has ended.
  const CardId id = card.id;
  const MoveCard closing{.to = Stage::closed, .why = Note{"its issue was closed"}};
  if (!issue.closed_by.empty() && decision.attempt([&] { return handle(decision, closing); }))
    return {};
  decision.emit(WarningRaised{{fmt::format(
      "{} is closed or gone, and the card goes on. `gridctl reject {}` ends it.", issue.url, id)}});
  return {};
}

}  // namespace

Result<> handle(Decision& decision, const TakeIssue& action) {
  const auto& settings = GRID_TRY(decision.known_project(action.project))->settings;
  if (!settings || settings->intake_label.empty()) return {};
  if (decision.imported_cards().contains(action.source)) return {};
  GRID_TRY(check_title(action.title));
  const bool starts = settings->intake_starts && !action.may_be_edited;
  file_card(decision, {.project = action.project,
                       .title = action.title,
                       .type = std::string(undecided_type),
                       .text = action.text,
                       .is_autonomous = starts,
                       .source = action.source});
  decision.emit(IssueSeen{action.issue});
  if (action.may_be_edited) {
    decision.emit(WarningRaised{{fmt::format(
        "{} has changed since it was labelled, and its author has no write access. Read the card "
        "before you start it.",
        action.issue.url)}});
  }
  return starts ? start(decision, {}, "its issue has the label") : Result<>{};
}

Result<> handle(Decision& decision, const FollowIssue& action, const NewText& text) {
  const Issue before = decision.card().issue.value_or(action.issue);
  if (decision.card().issue == action.issue) return {};
  decision.emit(IssueSeen{action.issue});
  if (!action.title.empty() && action.title != decision.card().title) {
    GRID_TRY(check_title(action.title));
    decision.emit(CardRetitled{action.title});
  }
  write(decision, text);
  if (before.is_open && !action.issue.is_open) return close_with_issue(decision, action.issue);
  tell_of_edits(decision, before, action.issue);
  return {};
}

Result<> handle(Decision& decision, const AnswerIssue& action) {
  if (action.status != decision.card().issue_status) decision.emit(IssueAnswered{action.status});
  return {};
}

Result<> handle(Decision& decision, const WarnProject& action) {
  GRID_TRY(decision.known_project(action.project));
  decision.emit({StreamKind::project, action.project}, WarningRaised{action.message});
  return {};
}

}  // namespace grid::rules
