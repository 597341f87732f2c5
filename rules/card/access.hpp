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

Access access_of(const Card& card, Role role);

}  // namespace grid::rules
