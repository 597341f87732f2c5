#pragma once
// One client's requests, on their way from the event loop to a thread that may block, and back.

#include <kj/compat/http.h>

#include <atomic>

#include "actors/http/guard.hpp"

namespace grid::actors::http {

/// What all connections share.
struct House {
  Handler handler;
  kj::Timer& timer;
  Address address;
  std::atomic<std::size_t> workers = 0;  // One may outlast its connection.
};

kj::Own<kj::HttpService> attend(House& house, kj::AsyncIoStream& client);

}  // namespace grid::actors::http
