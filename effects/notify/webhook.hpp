#pragma once

#include <map>

#include "effects/sandbox/network/upstream.hpp"
#include "events/support/value.hpp"

namespace grid::notify {

struct Post {
  std::string url;  // A login in it is sent as basic authentication.
  std::string body;
  std::string content_type = "application/json";
  std::string user_agent = "Grid";
  std::map<std::string, std::string> headers;
};

struct Miss {
  std::string why;  // Never holds any part of the address, which is a secret, or of the proxy's.
  bool may_pass = true;
  Duration retry_after{};  // It has asked to be left alone for so long.
};

/// Posts once, and follows no redirect. Nothing if it was taken. Blocks for some seconds at most,
/// on a thread that has no event loop.
std::optional<Miss> post(const Post& request, const network::Proxies& proxies);

/// What a Retry-After header asks for, by seconds or by a date, up to an hour. Zero if it is
/// neither.
Duration parse_retry_after(std::string_view header, Time now);

}  // namespace grid::notify
