#pragma once
// How the web's requests reach the desk.

#include "actors/desk/desk.hpp"

namespace grid::actors::http {

/// As the daemon's owner, from no folder. A request without an id is given one. An error in place
/// of the outcome is a failure.
Result<Reply> ask_desk(Desk& desk, Request request, const Outlet& outlet = {});

/// The world after that event's batch, or else now.
Result<rules::World> world_at(const Desk& desk, std::optional<Seq> seq);

}  // namespace grid::actors::http
