#pragma once
// What a run may do.

#include "events/schema/common.hpp"

namespace grid::rules {

struct Card;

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

}  // namespace grid::rules
