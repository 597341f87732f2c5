#pragma once
// Which cards a list shows.

#include "events/schema/rpc.hpp"
#include "rules/world.hpp"

namespace grid::rules {

/// By all that the request asks but its type and its words, which have to be looked up first.
bool is_listed(const ListRequest& ask, const World& world, const Card& card);

/// Whether a card that is no longer at hand could be.
bool lists_closed_cards(const ListRequest& ask);

}  // namespace grid::rules
