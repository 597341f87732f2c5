#include "effects/agents/codex_errors.hpp"

#include <array>
#include <ctime>

#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// These say more than the status that may come with them.
constexpr std::array telling_phrases = {
    Phrase{"hit your usage limit", Ending::usage_limit},
    Phrase{"usage_limit_reached", Ending::usage_limit},
    Phrase{"quota exceeded", Ending::no_credit},
    Phrase{"insufficient_quota", Ending::no_credit},
    Phrase{"out of credits", Ending::no_credit},
    Phrase{"spend cap", Ending::no_credit},
    Phrase{"upgrade to plus", Ending::no_credit},
    Phrase{"ran out of room", Ending::overflow},
    Phrase{"context_length_exceeded", Ending::overflow},
    Phrase{"exceeds the maximum length", Ending::overflow},
};

/// These stand where there is no status.
constexpr std::array other_phrases = {
    Phrase{"missing environment variable", Ending::bad_credentials},
    Phrase{"could not be refreshed", Ending::bad_credentials},
    Phrase{"sign in again", Ending::bad_credentials},
    Phrase{"at capacity", Ending::passing_fault},
    Phrase{"high demand", Ending::passing_fault},
    Phrase{"rate limit", Ending::passing_fault},
    Phrase{"connection failed", Ending::passing_fault},
    Phrase{"error sending request", Ending::passing_fault},
    Phrase{"stream disconnected", Ending::passing_fault},
    Phrase{"error while reading the server response", Ending::passing_fault},
    Phrase{"timed out", Ending::passing_fault},
};

Ending ending_of(const std::string& lower) {
  if (const auto ending = ending_by_phrase(lower, telling_phrases)) return *ending;
  if (const std::uint64_t status = codex_http_status(lower)) return ending_of_http_status(status);
  return ending_by_phrase(lower, other_phrases).value_or(Ending::failed);
}

/// "try again at 4:20 pm", or "try again at dec 28th, 2026 4:10 pm".
Time reset_time(const std::string& lower, Time today) {
  static const RE2 pattern(
      R"(try again at (?:([a-z]{3} \d\d?)[a-z]{2}, (\d{4}) )?(\d\d?):(\d\d) ([ap])m)");
  std::string day;
  std::string year;
  std::string half;
  int hour = 0;
  int minute = 0;
  if (!partial_match(lower, pattern, &day, &year, &hour, &minute, &half)) return {};

  const std::time_t seconds = std::chrono::system_clock::to_time_t(today);
  std::tm local{};
  ::localtime_r(&seconds, &local);
  if (!day.empty() && ::strptime((day + " " + year).c_str(), "%b %d %Y", &local) == nullptr) {
    return {};
  }
  local.tm_hour = hour % 12 + (half == "p" ? 12 : 0);
  local.tm_min = minute + 1;  // The seconds were left out, and too early is no use.
  local.tm_sec = 0;
  local.tm_isdst = -1;
  return Time(std::chrono::seconds(std::mktime(&local)));
}

}  // namespace

std::uint64_t codex_http_status(std::string_view message) {
  static const RE2 pattern(R"((?:unexpected status|last status:) (\d{3})\b)");
  std::uint64_t status = 0;
  return partial_match({message.data(), message.size()}, pattern, &status) ? status : 0;
}

Conclusion codex_failure(std::string_view message, Time today) {
  const std::string lower = lower_ascii(message);
  const Ending ending = ending_of(lower);
  if (ending != Ending::usage_limit) return {ending, std::string(message)};
  return {ending, std::string(message), reset_time(lower, today),
          /*limits_one_model=*/lower.find("switch to another model") != std::string::npos};
}

}  // namespace grid
