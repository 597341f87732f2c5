#include "cli/syntax/values.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/render/style.hpp"
#include "events/files.hpp"
#include "events/limits.hpp"

namespace grid::cli {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// By its byte order mark, or by the zero that is half of every ASCII character.
bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  if (bytes.size() < 4) return false;
  const auto is_zero = [&](std::size_t i) { return bytes[i] == '\0'; };
  return is_zero(0) == is_zero(2) && is_zero(1) == is_zero(3) && is_zero(0) != is_zero(1);
}

Result<std::string> read_source(const std::string& path) {
  constexpr std::size_t most = limits::text_bytes + 1;
  if (path != "-") return read_file(path, most);
  auto bytes = read_all(STDIN_FILENO, most);
  if (!bytes) return system_failure("read standard input");
  return std::move(*bytes);
}

Result<std::string> read_body(const std::string& path) {
  Result<std::string> bytes = read_source(path);
  if (!bytes) {
    return bad_input("unreadable_file", bytes.error().message,
                     "give --body-file a text file, or - for standard input");
  }
  const std::string what = path == "-" ? "the body" : "the body in " + path;
  if (is_utf16(*bytes)) {
    return bad_input("invalid_utf8", what + " is UTF-16, and Grid reads UTF-8",
                     "save it as UTF-8, or convert it: iconv -f utf-16 -t utf-8");
  }
  // Before the mark goes, or a file that was cut off at the limit would pass.
  GRID_TRY(check_text(*bytes, what));
  if (bytes->starts_with(byte_order_mark)) bytes->erase(0, byte_order_mark.size());
  return bytes;
}

}  // namespace

Result<Pin> parse_pin(std::string_view typed) {
  const auto equals = typed.find('=');
  const std::string_view choice = equals == typed.npos ? "" : trim(typed.substr(equals + 1));
  if (choice.empty() || choice == ":") {
    return bad_input(
        "bad_pin", "cannot read the pin " + in_quotes(typed),
        "write STAGE=MODEL:EFFORT, such as doing=opus:high, doing=opus or doing=:high");
  }
  const auto colon = choice.rfind(':');
  Pin pin{.stage = GRID_TRY(parse_enum<Stage>(typed.substr(0, equals), "stage")),
          .model = std::string(trim(choice.substr(0, colon)))};
  if (colon == choice.npos || colon + 1 == choice.size()) return pin;

  Result<Effort> effort = parse_enum<Effort>(choice.substr(colon + 1), "effort");
  if (!effort) {
    effort.error().hint += "\nif the colon is part of the model's name, end the pin with another";
    return Failure(effort.error());
  }
  pin.effort = *effort;
  return pin;
}

Result<CardChanges> card_changes_of(const Arguments& arguments) {
  CardChanges changes{.type = arguments.text("type"),
                      .account = arguments.text("account"),
                      .base_ref = arguments.text("base"),
                      .skip_plan_approval = arguments.position_of("skip-plan-approval"),
                      .skip_human_review = arguments.position_of("skip-human-review")};
  changes.difficulty = GRID_TRY(enum_of<Difficulty>(arguments, "difficulty"));
  changes.delivery = GRID_TRY(enum_of<Delivery>(arguments, "delivery"));
  for (const std::string& pin : arguments.values("pin")) {
    changes.pins.push_back(GRID_TRY(parse_pin(pin)));
  }
  return changes;
}

Result<std::optional<std::string>> body_of(const Arguments& arguments) {
  GRID_TRY(check_apart(arguments, "body", {"body-file"}));
  const auto path = arguments.value("body-file");
  if (!path) return arguments.value("body");
  return GRID_TRY(read_body(*path));
}

Result<std::optional<Duration>> timeout_of(const Arguments& arguments) {
  constexpr double longest_seconds = 1e9;  // Longer than any wait, and still within the clock.
  const auto typed = arguments.value("timeout");
  if (!typed) return std::nullopt;
  double seconds = 0;
  const char* end = typed->data() + typed->size();
  const auto parsed = std::from_chars(typed->data(), end, seconds);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(seconds) || seconds < 0) {
    return bad_input("bad_timeout", "cannot read the timeout " + in_quotes(*typed),
                     "give a number of seconds, such as --timeout 600");
  }
  return Duration{std::llround(std::min(seconds, longest_seconds) * 1000)};
}

Result<> check_apart(const Arguments& arguments, std::string_view flag,
                     const std::vector<std::string_view>& others) {
  for (const std::string_view other : others) {
    if (!arguments.has(flag) || !arguments.has(other)) continue;
    return bad_input("conflicting_flags",
                     fmt::format("--{} and --{} do not go together", flag, other),
                     "leave one of them out");
  }
  return {};
}

}  // namespace grid::cli
