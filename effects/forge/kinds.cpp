#include "effects/forge/kinds.hpp"

#include <fmt/core.h>

#include <absl/time/time.h>
#include <algorithm>
#include <set>

#include "events/support/text.hpp"

namespace grid::forge {

const Json& at(const Json& json, const char* pointer) {
  static const Json nothing;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : nothing;
}

const Json& at(const std::shared_ptr<const Json>& json, const char* pointer) {
  static const Json nothing;
  return json ? at(*json, pointer) : nothing;
}

std::string prose_at(const Json& json, const char* pointer) {
  const Json& value = at(json, pointer);
  return value.is_string() ? value.get<std::string>() : "";
}

std::string text_at(const Json& json, const char* pointer) {
  return one_line(prose_at(json, pointer));
}

std::uint64_t number_at(const Json& json, const char* pointer) {
  const Json& value = at(json, pointer);
  return value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
}

Time time_at(const Json& json, const char* pointer) {
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, text_at(json, pointer), &time, nullptr)) return {};
  return Time{Duration{absl::ToUnixMillis(time)}};
}

std::string commit_at(const Json& json, const char* pointer) {
  std::string commit = text_at(json, pointer);
  return commit.find_first_not_of("0123456789abcdef") == std::string::npos ? commit : "";
}

std::string escaped(std::string_view text) {
  std::string url;
  for (const unsigned char byte : text) {
    const bool is_plain = byte < 128 && (std::isalnum(byte) != 0 || byte == '-' || byte == '_');
    url += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

CheckState check_state(const std::string& word) {
  using Words = std::set<std::string>;
  if (Words{"success", "neutral", "skipped", "warning"}.contains(word)) return CheckState::passed;
  if (Words{"failure", "failed", "error", "timed_out"}.contains(word)) return CheckState::failed;
  const Words abandoned{"cancelled", "canceled", "action_required", "startup_failure", "stale"};
  return abandoned.contains(word) ? CheckState::abandoned : CheckState::pending;
}

Sight summed_up(Sight sight) {
  PullRequest& request = sight.request;
  for (const Check& check : sight.checks) {
    if (check.state == CheckState::failed || check.state == CheckState::abandoned) {
      request.checks = ChecksState::failed;
      request.failed_checks.push_back(check.name);
    } else if (request.checks == ChecksState::none || request.checks == ChecksState::passed) {
      request.checks =
          check.state == CheckState::passed ? ChecksState::passed : ChecksState::pending;
    }
  }
  std::sort(request.failed_checks.begin(), request.failed_checks.end());
  for (const Person& person : sight.objectors) request.changes_requested_by.push_back(person.name);
  return sight;
}

Result<PullRequest> require_number(PullRequest request) {
  if (request.number != 0) return request;
  return failed("forge_unreachable", "the forge answered with no pull request", "retry");
}

Failure not_to_be_merged(const std::string& why) {
  return failed("remote_refused", "the forge's rules are not met: " + why);
}

}  // namespace grid::forge
