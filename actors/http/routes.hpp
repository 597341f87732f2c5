#pragma once

#include "actors/desk/desk.hpp"
#include "actors/http/message.hpp"

namespace grid::actors::http {

/// Every route of docs/http.md. Blocks.
Result<> route(Desk& desk, const Incoming& request, Responder& responder);

}  // namespace grid::actors::http
