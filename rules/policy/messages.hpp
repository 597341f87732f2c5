#pragma once
// What people say to a card's agent. Every prompt has it, and a live run may ask for what is new.

#include "rules/state/world.hpp"

namespace grid::rules {

/// Those that the card's live run is to be given if it asks. Any others wait for the next turn.
std::vector<Note> messages_to_hear(const Card& card);

/// Its live run asks by itself, after each tool call.
bool listens(const Workspace& workspace, const Card& card);

/// Gives the role another turn.
FeedbackGiven hear_message(Role role);

}  // namespace grid::rules
