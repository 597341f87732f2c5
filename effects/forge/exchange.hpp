#pragma once
// One request and its response. Private to this folder.

#include <map>

#include "effects/forge/client.hpp"

namespace grid::forge {

struct HttpRequest {
  std::string method = "GET";
  std::string path;
  std::string body;
  std::string etag;
};

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string> headers;  // Their names are in lower case.
  std::string body;
  bool is_cut = false;

  std::string header(const std::string& name) const { return value_of(headers, name); }
};

/// Fails unless the status is 304 or one of success.
Result<HttpResponse> exchange(const Server& server, const HttpRequest& request);

}  // namespace grid::forge
