#include "effects/forge/exchange.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "effects/pattern.hpp"
#include "events/home.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

constexpr int needs_login = 4;  // An exit status of gh's.
constexpr int not_modified = 304;
constexpr std::uint64_t usual_pause_seconds = 60;
constexpr std::uint64_t longest_pause_seconds = 3600;

/// Until when each host wants no request.
class RateLimits {
 public:
  Time end_for(const std::string& host) {
    const std::lock_guard lock(mutex_);
    return ends_[host];
  }

  void pause(const std::string& host, std::uint64_t seconds) {
    const std::lock_guard lock(mutex_);
    ends_[host] = now() + std::chrono::seconds(std::min(seconds, longest_pause_seconds));
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Time> ends_;
};

RateLimits& rate_limits() {
  static RateLimits limits;
  return limits;
}

std::string program_for(ForgeKind kind) {
  if (kind == ForgeKind::gitea) return "curl";
  return kind == ForgeKind::github ? "gh" : "glab";
}

std::string way_to_log_in(const Server& server) {
  if (server.kind == ForgeKind::gitea) {
    return "run `gridctl init` from a shell whose GITEA_TOKEN may write to the repository and its "
           "issues, then retry";
  }
  return fmt::format("see `{} auth status --hostname {}`, then retry", program_for(server.kind),
                     server.host);
}

std::vector<std::string> headers_of(const HttpRequest& request) {
  std::vector<std::string> headers;
  if (!request.etag.empty()) headers.push_back("If-None-Match: " + request.etag);
  if (!request.body.empty()) headers.emplace_back("Content-Type: application/json");
  return headers;
}

Program through_its_cli(const Server& server, const HttpRequest& request) {
  Program program{.argv = {program_for(server.kind), "api", "--hostname", server.host, request.path,
                           "--include", "--method", request.method},
                  .folder = "/",
                  .environment = server.repo.environment,
                  .input = request.body};
  for (const std::string& header : headers_of(request))
    program.argv.insert(program.argv.end(), {"--header", header});
  if (!request.body.empty()) program.argv.insert(program.argv.end(), {"--input", "-"});
  for (const char* colouring : {"GH_FORCE_TTY", "CLICOLOR_FORCE"})
    program.environment.erase(colouring);
  program.environment["GH_NO_UPDATE_NOTIFIER"] = "1";
  program.environment["GLAB_CHECK_UPDATE"] = "false";
  return program;
}

std::string curl_option(std::string_view name, std::string value) {
  static const RE2 special(R"(["\\])");
  RE2::GlobalReplace(&value, special, R"(\\\0)");
  return fmt::format("{} = \"{}\"\n", name, value);
}

/// The token is in its input, which no other process can see. It follows no redirect.
Result<Program> through_curl(const Server& server, const HttpRequest& request) {
  const std::string token = one_line(value_of(server.repo.environment, "GITEA_TOKEN"));
  if (token.empty()) {
    return failed("login_refused", fmt::format("{} needs a GITEA_TOKEN", server.host),
                  way_to_log_in(server));
  }
  std::string options = curl_option("url", one_line(server.url) + "/api/v1/" + request.path) +
                        curl_option("header", "Authorization: token " + token) +
                        curl_option("header", "Expect:");
  for (const std::string& header : headers_of(request)) options += curl_option("header", header);
  if (!request.body.empty()) options += curl_option("data-raw", request.body);
  return Program{.argv = {"curl", "--disable", "--silent", "--show-error", "--include", "--globoff",
                          "--suppress-connect-headers", "--proto", "=http,https", "--request",
                          request.method, "--config", "-"},
                 .folder = "/",
                 .environment = server.repo.environment,
                 .input = std::move(options)};
}

/// Its status is 0 if the output is no response.
HttpResponse response_in(Finished& finished) {
  static const RE2 status_line(R"(^HTTP/\S+ (\d{3}))");
  HttpResponse response{.is_cut = finished.truncated};
  const std::size_t end = finished.out.find("\n\r\n");
  const std::string head = finished.out.substr(0, end == std::string::npos ? 0 : end + 1);
  if (!partial_match(head, status_line, &response.status)) return response;
  for (const std::string_view line : lines_of(head)) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos)
      response.headers[lower_ascii(line.substr(0, colon))] = one_line(line.substr(colon + 1));
  }
  response.body = std::move(finished.out.erase(0, end + 3));
  return response;
}

/// For how many seconds the forge wants no further request, if it says so.
std::optional<std::uint64_t> pause_asked_in(const HttpResponse& response) {
  if (const auto seconds = parse_count(response.header("retry-after"))) return seconds;
  const auto present =
      static_cast<std::uint64_t>(now().time_since_epoch() / std::chrono::seconds(1));
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    const auto reset = parse_count(response.header(prefix + "reset"));
    if (reset && response.header(prefix + "remaining") == "0")
      return std::max(*reset, present) - present + 1;
  }
  const bool is_limited =
      response.status == 429 ||
      (response.status == 403 && partial_match(response.body, "(?i)rate limit"));
  return is_limited ? std::optional(usual_pause_seconds) : std::nullopt;
}

Failure rate_limited(const Server& server) {
  return failed("forge_unreachable",
                fmt::format("{} takes no requests until {}, by its rate limit", server.host,
                            format_time(rate_limits().end_for(server.host))),
                "retry then");
}

Failure no_response(const Server& server, const Finished& finished) {
  const std::string said =
      finished.timed_out ? "no answer came" : shorten(one_line(finished.err), 1000);
  const bool lacks_login = server.kind == ForgeKind::github && finished.status == needs_login;
  return failed(
      lacks_login ? "login_refused" : "forge_unreachable",
      fmt::format("{} got nothing from {}: {}", program_for(server.kind), server.host, said),
      lacks_login ? fmt::format("run `gh auth login --hostname {}`, then retry", server.host)
                  : "retry once it is up");
}

Failure bad_status(const Server& server, const HttpResponse& response) {
  const Json json = parse_json_line(response.body.substr(0, 100'000));
  const std::string said(text_in(json, "message"));
  const std::string message =
      fmt::format("{} answered with status {}: {}", server.host, response.status,
                  shorten(one_line(said.empty() ? response.body.substr(0, 4000) : said), 500));
  if (response.status >= 500 || response.status == 408)
    return failed("forge_unreachable", valid_utf8(message), "retry once it is up");
  return failed(response.status == 401 ? "login_refused" : "remote_refused", valid_utf8(message),
                way_to_log_in(server));
}

}  // namespace

Result<HttpResponse> exchange(const Server& server, const HttpRequest& request) {
  if (now() < rate_limits().end_for(server.host)) return rate_limited(server);
  const std::string name = program_for(server.kind);
  if (!find_program(name, value_of(server.repo.environment, "PATH"))) {
    return failed("login_refused", fmt::format("Grid reaches {} through {}", server.host, name),
                  server.kind == ForgeKind::gitea
                      ? "install it, then retry"
                      : fmt::format("install it and run `{} auth login`, then retry", name));
  }
  const Program program = server.kind == ForgeKind::gitea ? GRID_TRY(through_curl(server, request))
                                                          : through_its_cli(server, request);
  Finished finished = GRID_TRY(request.method == "GET" ? run_to_end(program)
                                                       : run_guarded(program, server.repo.lock));
  HttpResponse response = response_in(finished);
  if (response.status == 0 || finished.timed_out) return no_response(server, finished);

  const bool is_good = response.status / 100 == 2 || response.status == not_modified;
  if (const auto pause = pause_asked_in(response)) {
    rate_limits().pause(server.host, *pause);
    if (!is_good) return rate_limited(server);
  }
  if (!is_good) return bad_status(server, response);
  return response;
}

}  // namespace grid::forge
