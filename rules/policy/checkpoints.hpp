#pragma once
// Which answers a checkpoint takes.

#include "events/schema/rpc.hpp"
#include "rules/state/card.hpp"

namespace grid::rules {

/// It is about what stands in the way, and so there is nothing to approve.
bool is_an_obstacle(Subject subject);

/// Whether the card can be sent back from its checkpoint with a note.
bool takes_changes(const Card& waiting);

/// The answers that a card's checkpoint mostly gets, the likeliest first.
std::vector<AnswerView> usual_answers(const Card& waiting);
/// The same, as they would be typed.
std::vector<std::string> answering_commands(const Card& waiting);

/// The command that a few words to a checkpoint stand for.
enum class Response { approve, answer, request_changes, retry, retry_with_hint };
Response response_to(const CheckpointOpened& checkpoint, std::string_view text);

/// With the card's next checkpoint number.
CheckpointOpened numbered(const Card& card, CheckpointOpened checkpoint);

}  // namespace grid::rules
