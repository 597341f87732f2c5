#pragma once
// Which answers a checkpoint takes.

#include "rules/card/card.hpp"

namespace grid::rules {

/// It is about what stands in the way, and so there is nothing to approve.
bool is_an_obstacle(Subject subject);

/// The commands that answer a card's checkpoint, the likeliest first.
std::vector<std::string> ways_on(const Card& waiting);

/// The command that a few words to a checkpoint stand for.
enum class Response { approve, answer, request_changes, retry, retry_with_hint };
Response response_to(const CheckpointOpened& checkpoint, std::string_view text);

}  // namespace grid::rules
