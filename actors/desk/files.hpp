#pragma once

#include "actors/desk/desk.hpp"
#include "effects/folder/card_log.hpp"

namespace grid::actors {

/// The door through which card files come to the desk.
std::shared_ptr<CardLog> door_for_files(Desk& desk);

}  // namespace grid::actors
