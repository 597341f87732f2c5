#include "cli/syntax/values.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/render/style.hpp"
#include "cli/syntax/moment.hpp"
#include "events/home.hpp"
#include "events/support/encoding.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

Result<std::string> read_source(const std::string& path) {
  constexpr std::size_t most = limits::text_bytes + 1;
  if (path != "-") return read_file(path, most);
  auto bytes = read_all(STDIN_FILENO, most);
  if (!bytes) return system_failure("read standard input");
  return std::move(*bytes);
}

Result<std::string> read_text(const std::string& path, std::string_view flag) {
  Result<std::string> bytes = read_source(path);
  if (!bytes) {
    return bad_input("unreadable_file", bytes.error().message,
                     fmt::format("give --{} a text file, or - for standard input", flag));
  }
  const std::string what = path == "-" ? "the text on standard input" : "the text in " + path;
  GRID_TRY(check_length(*bytes, what));  // Of the bytes, or a file that was cut off could pass.
  return decode_text(*bytes, what);
}

/// "none" clears it.
std::optional<std::string> clearable(const Arguments& arguments, std::string_view flag) {
  const auto typed = arguments.value(flag);
  return typed && normal_name(trim(*typed)) == "none" ? "" : typed;
}

Result<ScheduleChanges> schedule_changes_of(const Arguments& arguments) {
  ScheduleChanges changes{.cadence_at = clearable(arguments, "cadence-at"),
                          .cadence_cron = clearable(arguments, "cadence-cron")};
  changes.cadence = GRID_TRY(enum_of<Cadence>(arguments, "cadence"));
  changes.trigger = GRID_TRY(enum_of<Trigger>(arguments, "trigger"));
  changes.trigger_stage = GRID_TRY(enum_of<Stage>(arguments, "trigger-stage"));
  changes.trigger_notif = GRID_TRY(enum_of<Notification>(arguments, "trigger-notif"));
  changes.on_overlap = GRID_TRY(enum_of<Overlap>(arguments, "on-overlap"));
  return changes;
}

Result<std::vector<Override>> resets_of(const Arguments& arguments) {
  std::vector<std::string> names(std::begin(Names<Override>::all), std::end(Names<Override>::all));
  const std::size_t all = names.size();
  names.emplace_back("all");
  std::vector<Override> resets;
  for (const std::string& typed : arguments.values("reset")) {
    const std::size_t chosen = GRID_TRY(find_name(typed, names, "override"));
    for (std::size_t i = 0; i < all; ++i) {
      if (chosen == i || chosen == all) resets.push_back(static_cast<Override>(i));
    }
  }
  return resets;
}

Result<> add_attempts(const Arguments& arguments, CardChanges& changes) {
  if (const auto typed = arguments.value("attempts")) {
    const auto count = parse_positive(trim(*typed), limits::attempts);
    if (!count) {
      return bad_input("bad_count",
                       fmt::format("--attempts takes a number from 1 to {}", limits::attempts),
                       "each attempt is paid for, and its tests are run on all the others");
    }
    changes.attempts = *count;
  }
  for (const std::string& typed : arguments.values("attempt-accounts")) {
    for (const std::string_view name : split(typed, ',')) {
      if (trim(name).empty())
        return bad_input("unknown_account", "--attempt-accounts has an empty name",
                         "write it like claude,codex");
      changes.attempt_accounts.emplace_back(trim(name));
    }
  }
  return {};
}

Failure too_much_attached(const std::string& what, std::size_t limit, std::string hint) {
  return bad_input("too_large",
                   fmt::format("{} over the limit of {} MiB", what, limit / limits::mib),
                   std::move(hint));
}

/// Looks before it reads: the file may be huge, or a pipe that never ends.
Result<Upload> upload_of(const std::string& typed) {
  const auto unreadable = [&](const std::string& why) {
    return bad_input("unreadable_file", why, "give --attach a file that you can read");
  };
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(typed, problem);
  if (problem) {
    return unreadable(fmt::format(
        "cannot attach {}: {}", typed,
        fs::exists(typed, problem) ? "it is not a plain file" : "there is no such file"));
  }
  if (size > limits::attachment_bytes) {
    return too_much_attached(typed + " is", limits::attachment_bytes,
                             "attach a smaller file, or name its path in the card's text");
  }
  Result<std::string> content = read_file(typed, limits::attachment_bytes + 1);
  if (!content) return unreadable(content.error().message);
  return Upload{fs::path(typed).filename(), std::move(*content)};
}

}  // namespace

std::optional<std::uint32_t> parse_positive(std::string_view typed, std::uint32_t most) {
  const auto number = parse_count(typed);
  if (!number || *number == 0 || *number > most) return std::nullopt;
  return static_cast<std::uint32_t>(*number);
}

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
  changes.workspace_mode = GRID_TRY(enum_of<WorkspaceMode>(arguments, "workspace-mode"));
  if (const auto contract = arguments.value("contract")) {
    const std::vector<std::string> positions = {"off", "on"};
    changes.contract = GRID_TRY(find_name(*contract, positions, "--contract value")) == 1;
  }
  GRID_TRY(add_attempts(arguments, changes));
  changes.runner = arguments.text("runner");
  changes.resets = GRID_TRY(resets_of(arguments));
  changes.schedule = GRID_TRY(schedule_changes_of(arguments));
  return changes;
}

Links links_of(const Arguments& arguments) {
  Links links{.parent = arguments.value("parent")};
  if (arguments.has("blocked-by")) links.blocked_by = join(arguments.values("blocked-by"), ",");
  return links;
}

Result<std::vector<Upload>> uploads_of(const Arguments& arguments) {
  constexpr std::size_t most_at_once = 4 * limits::attachment_bytes;  // They travel in one message.
  std::vector<Upload> uploads;
  std::size_t bytes = 0;
  for (const std::string& typed : arguments.values("attach")) {
    uploads.push_back(GRID_TRY(upload_of(typed)));
    bytes += uploads.back().content.size();
    if (bytes > most_at_once) {
      return too_much_attached("together the attachments are", most_at_once,
                               "add some of them later: gridctl card edit REF --attach FILE");
    }
  }
  return uploads;
}

Result<std::vector<FindingChoice>> choices_of(const Arguments& arguments) {
  std::vector<FindingChoice> choices;
  for (const std::string& typed : arguments.values("finding")) {
    const auto parts = split(typed, '=');
    const auto number = parts.size() == 2 ? parse_positive(trim(parts[0])) : std::nullopt;
    if (!number) {
      return bad_input(
          "bad_finding", "cannot read the choice " + in_quotes(typed),
          "write the finding's number, from 1, and fix, later or drop: --finding 2=later");
    }
    const Choice choice = GRID_TRY(parse_enum<Choice>(parts[1], "choice"));
    choices.push_back({*number, choice});
  }
  return choices;
}

Result<std::optional<std::string>> body_of(const Arguments& arguments) {
  GRID_TRY(check_apart(arguments, "body", {"body-file"}));
  if (arguments.has("body")) return arguments.value("body");
  return text_file_of(arguments, "body-file");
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

Result<std::optional<Moment>> moment_of(const Arguments& arguments, std::string_view flag) {
  const auto typed = arguments.value(flag);
  if (!typed) return std::nullopt;
  return GRID_TRY(parse_moment(*typed, now()));
}

Result<std::optional<std::string>> text_file_of(const Arguments& arguments, std::string_view flag) {
  const auto path = arguments.value(flag);
  if (!path) return std::nullopt;
  return GRID_TRY(read_text(*path, flag));
}

Result<std::string> parse_event_type(std::string_view typed) {
  std::vector<std::string> names;
  for (const std::string& type : event_types()) {
    const std::string family = type.substr(0, type.find('.'));
    if (!contains(names, family)) names.push_back(family);
    names.push_back(type);
  }
  return names[GRID_TRY(find_name(typed, names, "type of event"))];
}

Result<Seq> parse_seq(std::string_view typed) {
  if (const auto seq = parse_count(typed); seq && *seq > 0) return *seq;
  return bad_input("bad_seq", in_quotes(typed) + " is not an event's number",
                   "the numbers are in the first column of: gridctl log");
}

Result<fs::path> absolute_path(const std::string& typed) {
  std::error_code problem;
  const fs::path path = fs::weakly_canonical(fs::absolute(typed, problem), problem);
  if (!problem && path.is_absolute()) return path.has_filename() ? path : path.parent_path();
  return bad_input("bad_path", fmt::format("cannot use {}: {}", typed, problem.message()),
                   "give another path");
}

Result<fs::path> existing_export(const std::string& typed) {
  const fs::path path = GRID_TRY(absolute_path(typed));
  if (is_file(path)) return path;
  return bad_input("unreadable_file", fmt::format("there is no file {}", typed),
                   "give a file that was made with: gridctl audit export -o FILE");
}

Result<> check_apart(const Arguments& arguments, std::string_view flag,
                     const std::vector<std::string_view>& others) {
  for (const std::string_view other : others) {
    if (!arguments.uses(flag) || !arguments.uses(other)) continue;
    return bad_input("conflicting_flags",
                     fmt::format("--{} and --{} do not go together", flag, other),
                     "leave one of them out");
  }
  return {};
}

}  // namespace grid::cli
