#include "effects/settings/zones.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "events/support/files.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

fs::path zones_folder() {
  const char* named = std::getenv("TZDIR");
  return named != nullptr && *named != '\0' ? named : "/usr/share/zoneinfo";
}

/// What starts with a small letter there is a table, or a folder with all zones once more.
void add_zones_in(const fs::path& folder, const std::string& prefix,
                  std::vector<std::string>& names) {
  for (const fs::path& path : paths_in(folder)) {
    const std::string name = path.filename();
    if (name.front() < 'A' || name.front() > 'Z') continue;
    if (kind_of_file(path) == fs::file_type::directory) {
      add_zones_in(path, prefix + name + "/", names);
    } else {
      names.push_back(prefix + name);
    }
  }
}

const std::vector<std::string>& zone_names() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> names;
    add_zones_in(zones_folder(), "", names);
    std::sort(names.begin(), names.end());
    return names;
  }();
  return all;
}

std::optional<absl::TimeZone> zone_in(const fs::path& file) {
  absl::TimeZone zone;
  return absl::LoadTimeZone(file.native(), &zone) ? std::optional(zone) : std::nullopt;
}

std::optional<absl::TimeZone> zone_named(std::string_view name) {
  const std::string wanted = lower_ascii(trim(name));
  for (const std::string& known : zone_names()) {
    if (lower_ascii(known) == wanted) return zone_in(zones_folder() / known);
  }
  return std::nullopt;
}

absl::TimeZone own_zone() {
  if (const char* variable = std::getenv("TZ")) {
    const std::string_view name = variable;
    if (const auto zone = zone_named(name.substr(name.starts_with(':') ? 1 : 0))) return *zone;
  }
  // A zone is loaded once for each path, and the link may change while the daemon runs.
  return zone_in(real_path("/etc/localtime")).value_or(absl::UTCTimeZone());
}

}  // namespace

Result<absl::TimeZone> find_zone(std::string_view name) {
  if (name.empty()) return own_zone();
  if (const auto zone = zone_named(name)) return *zone;
  const std::vector<std::string>& names = zone_names();
  if (names.empty())
    return failed("no_zones", "this machine has no time zones", "install the package tzdata");
  const bool is_near = !near_spellings(name, names).empty();
  return bad_input("unknown_zone", fmt::format("there is no time zone \"{}\"", shorten(name, 40)),
                   is_near ? suggest(name, names) : "name one such as Europe/Riga or UTC");
}

}  // namespace grid
