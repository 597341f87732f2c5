#pragma once
// The whole board, and the changes that keep a copy of it up to date.

#include "actors/desk/desk.hpp"
#include "actors/http/message.hpp"

namespace grid::actors::http {

Result<> send_board(Desk& desk, std::optional<Seq> at, Responder& responder);

/// Server-sent events, until the client or the daemon goes. With no `after`, from now on.
Result<> stream_events(Desk& desk, std::optional<Seq> after, Responder& responder);

}  // namespace grid::actors::http
