#pragma once
// The basic changes to the current card, of which the other rules are made.

#include "rules/state/decision.hpp"

namespace grid::rules {

/// After a failure. An attempt that has rivals closes instead, since nobody needs it.
void stop_for_a_person(Decision& decision, CheckpointOpened checkpoint);

/// Stops for a person, who can only remove the cause and retry.
void halt(Decision& decision, CheckpointKind kind, Note message);
/// Closes the open checkpoint, if there is one.
void settle(Decision& decision, Settlement how);

/// Asks the live run or step to end, if there is one.
void interrupt(Decision& decision);
/// Records where the card's branch is, if that has changed.
void notice_tip(Decision& decision, const std::string& tip);
void write(Decision& decision, const std::optional<CardText>& text);

/// Takes the card back to the stage in which `feedback.role` works, and has that role run again.
void send_back(Decision& decision, FeedbackGiven feedback);

/// Takes the card to another stage, ending what it was doing or waiting for.
void move_card(Decision& decision, CardMoved moved, Settlement how = Settlement::superseded);
/// Has the base merged into approved work, which is then checked and approved again.
void sync_approved_work(Decision& decision, std::string reason);
/// Takes it from Inbox to the first stage of its type.
Result<> start(Decision& decision, const ShellSettings& shell, std::string reason);

/// The UX gate's result where there is no score.
UxJudged unscored(const Card& card, Note why);
/// A black-box role has reported, or else has failed with `problem`.
void take_inspection(Decision& decision, const ReportFacts& report,
                     const std::optional<Note>& problem = {});

}  // namespace grid::rules
