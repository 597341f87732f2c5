#include "effects/context/slots.hpp"

#include <fmt/core.h>

#include "effects/settings/zones.hpp"

namespace grid {
namespace {

/// The 29th of February falls on a given weekday at least once in forty years.
constexpr int horizon_days = 41 * 366;

Time instant_of(absl::Time time) {
  return Time{Duration{absl::ToUnixMillis(time)}};
}

absl::Time as_absl(Time time) {
  return absl::FromUnixMillis(time.time_since_epoch().count());
}

std::vector<absl::Time> instants_of(const rules::Cron& cron, absl::TimeZone zone,
                                    absl::CivilSecond time) {
  const absl::TimeZone::TimeInfo info = zone.At(time);
  if (info.kind == absl::TimeZone::TimeInfo::SKIPPED) {
    if (cron.follows_the_clock) return {};
    return {info.trans};
  }
  if (info.kind == absl::TimeZone::TimeInfo::REPEATED && cron.follows_the_clock)
    return {info.pre, info.post};
  return {info.pre};
}

Time first_on(const rules::Cron& cron, absl::TimeZone zone, absl::CivilDay day, Time after) {
  Time first = Time::max();
  if (!cron.falls_on(std::chrono::sys_days{std::chrono::days{day - absl::CivilDay(1970)}}))
    return first;
  for (absl::CivilMinute time = day; time < day + 1; ++time) {
    if (!cron.hours[time.hour()] || !cron.minutes[time.minute()]) continue;
    for (const absl::Time instant : instants_of(cron, zone, time)) {
      if (instant_of(instant) > after) first = std::min(first, instant_of(instant));
    }
  }
  return first;
}

}  // namespace

Result<Time> next_slot(const rules::Cron& cron, const std::string& zone, Time after) {
  const absl::TimeZone place = GRID_TRY(find_zone(zone));
  const absl::CivilDay today = absl::ToCivilDay(as_absl(after), place);
  for (absl::CivilDay day = today - 1; day < today + horizon_days; ++day) {
    const Time first = first_on(cron, place, day, after);
    // Where the clock goes back across midnight, the next day begins before this one ends.
    if (first != Time::max()) return std::min(first, first_on(cron, place, day + 1, after));
  }
  return bad_input("bad_cron", "that would never fire");
}

Result<Slots> list_slots(const CronRequest& ask) {
  constexpr std::uint32_t most = 1000;
  if (ask.count == 0 || ask.count > most)
    return bad_input("bad_count", fmt::format("the count is from 1 to {}", most));
  const rules::Cron cron = GRID_TRY(rules::parse_cron(ask.expression));
  const absl::TimeZone zone = GRID_TRY(find_zone(ask.zone));
  Slots slots;
  for (Time time = ask.from; slots.times.size() < ask.count;) {
    time = GRID_TRY(next_slot(cron, ask.zone, time));
    slots.times.push_back(absl::FormatTime(absl::RFC3339_sec, as_absl(time), zone));
  }
  return slots;
}

}  // namespace grid
