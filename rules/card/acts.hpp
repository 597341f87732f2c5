#pragma once
// The small acts that the rules of a card are made of.

#include "rules/turn.hpp"

namespace grid::rules {

/// The role that works on the card in its present stage.
Role role_in(const Card& card);
/// Nobody started it card by card, so nobody is there to approve it card by card.
bool is_in_autopilot(const Card& card);

/// With the card's next checkpoint number.
CheckpointOpened numbered(const Card& card, CheckpointOpened checkpoint);
/// Stops for a person, who can only remove the cause and retry.
void halt(Turn& turn, CheckpointKind kind, Note message);
/// Closes the open checkpoint, if there is one.
void settle(Turn& turn, Settlement how);

Result<> refuse_while_delivering(const Card& card);
/// For a card at rest whose worktree is not gone yet.
Failure still_being_put_away(const Card& card);
/// Asks the live run or step to end, if there is one.
void interrupt(Turn& turn);
/// Records where the card's branch is, if that is news.
void notice_tip(Turn& turn, const std::string& tip);
void write(Turn& turn, const std::optional<CardText>& text);

/// Takes the card back to the stage in which `feedback.role` works, and has that role run again.
void send_back(Turn& turn, FeedbackGiven feedback);
/// Spends a repair on `feedback` if one is left, and otherwise gives up.
void repair(Turn& turn, FeedbackGiven feedback, Subject subject = Subject::obstacle);
/// In a pipeline the planner is asked for another way; otherwise it gives up.
void stop_repairing(Turn& turn, FeedbackGiven feedback, Subject subject,
                    const std::string& preface);
/// Opens a failure checkpoint. `retry` has the role take up the feedback after all.
void give_up(Turn& turn, FeedbackGiven feedback, Subject subject, const std::string& preface);

/// Has the work tried again after `pause`, with no repair spent. All passing faults share one
/// bound, past which the card stops with `why`.
void retry_after(Turn& turn, Duration pause, Note why);

/// Takes the card to another stage, ending what it was doing or waiting for.
void relocate(Turn& turn, CardMoved moved, Settlement how = Settlement::superseded);
/// Takes it from Inbox to the first stage of its type.
Result<> start(Turn& turn, const ShellSettings& shell, std::string reason);

/// Fixes the card's settings from its project's, as they are now.
Result<> configure(Turn& turn, const ShellSettings& shell);
/// Its project's, as its masterplan overrides them. Nothing if they have never been read.
std::optional<Settings> inherited_settings(Turn& turn);
/// Has a card on its way walk the stages of the type that it has now.
Result<> take_shape_of_type(Turn& turn);

}  // namespace grid::rules
