#pragma once
// Which role works on a card next, and what its run may do.

#include "rules/state/card.hpp"

namespace grid::rules {

enum class Access {
  act,  // Change files and run any command.
  read,
  research,  // Read, and search the web.
};

/// It works in a throwaway tree of the checked commit, where it may run code.
inline bool judges_the_work(Role role) {
  return role == Role::verifier || role == Role::reviewer;
}

Access access_of(const Card& card, Role role);

/// It looks at the product from an empty folder, and never sees the code.
bool is_black_box(Role role);

Role role_of_inspector(const Card& card);

/// The scout, upscaler or debugger, if one still has to run on the card.
std::optional<Role> groundwork_role(const Card& card);

/// The executor has given a reason for every gap, so the verifier is to say which of them count.
bool awaits_excuses(const Card& card);

/// From Hard upwards, or as a mission's policy says, a fresh agent reads the work before the review
/// gate.
bool awaits_reviewer(const Card& card);

/// The role that works on the card in its present stage.
Role role_in(const Card& card);

/// The role that does this base role's work on this card.
Role role_for(const Card& card, Role role);

/// Nobody started it card by card, so nobody is there to approve it card by card.
bool is_in_autopilot(const Card& card);

}  // namespace grid::rules
