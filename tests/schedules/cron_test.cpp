#include <absl/time/time.h>

#include "effects/context/slots.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

Time time_of(std::string_view text) {
  absl::Time time;
  BOOST_TEST_REQUIRE(absl::ParseTime(absl::RFC3339_sec, std::string(text), &time, nullptr), text);
  return Time{Duration{absl::ToUnixMillis(time)}};
}

std::string next_of(const ScheduleChanges& changes) {
  const Schedule schedule = must(rules::change_schedule({}, changes));
  const Time friday = time_of("2026-12-25T12:00:00+00:00");
  return format_time(must(next_slot(must(rules::cron_of(schedule)), "utc", friday))).substr(0, 16);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(schedules)

// The table's instants are those that the tests of robfig/cron, cronsim and croniter expect, but
// for five where robfig/cron departs from Debian's cron.
BOOST_AUTO_TEST_CASE(the_next_slot_is_debian_crons) {
  const std::string table = content_of(source_folder() / "tests/schedules/cron.tsv");
  const auto rows = lines_of(table);
  BOOST_TEST_REQUIRE(rows.size() == 51U);
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    const auto cells = split(*row, '\t');
    const auto slots =
        list_slots({std::string(cells[0]), std::string(cells[1]), time_of(cells[2]), 1});
    BOOST_TEST((slots ? slots->times.front() : "never") == cells[3], *row);
  }
}

BOOST_AUTO_TEST_CASE(daylight_saving_goes_on_after_the_last_change_that_a_zones_file_lists) {
  const auto next = [](const char* expression, const char* zone, const char* from) {
    return must(list_slots({expression, zone, time_of(from), 1})).times.at(0);
  };
  BOOST_TEST(next("0 9 * * *", "America/New_York", "2040-07-01T00:00:00+00:00") ==
             "2040-07-01T09:00:00-04:00");
  BOOST_TEST(next("30 2 * * *", "America/New_York", "2040-03-11T00:00:00+00:00") ==
             "2040-03-11T03:00:00-04:00");
  BOOST_TEST(next("0 9 * * *", "Australia/Sydney", "2040-07-01T00:00:00+00:00") ==
             "2040-07-02T09:00:00+10:00");
}

BOOST_AUTO_TEST_CASE(each_cadence_has_its_days_and_nine_oclock_by_default) {
  BOOST_TEST(next_of({.cadence = Cadence::day}) == "2026-12-26T09:00");
  BOOST_TEST(next_of({.cadence = Cadence::day, .cadence_at = " 13:5"}) == "2026-12-25T13:05");
  BOOST_TEST(next_of({.cadence = Cadence::weekday}) == "2026-12-28T09:00");
  BOOST_TEST(next_of({.cadence = Cadence::week, .cadence_at = "3"}) == "2026-12-28T03:00");
  BOOST_TEST(next_of({.cadence = Cadence::month}) == "2027-01-01T09:00");
  BOOST_TEST(next_of({.cadence_cron = "@hourly"}) == "2026-12-25T13:00");
  BOOST_TEST(next_of({.cadence_cron = "0  8 * * SAT-sun"}) == "2026-12-26T08:00");
}

BOOST_AUTO_TEST_CASE(what_cannot_fire_is_refused) {
  for (const char* bad : {"", "* * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *", "* * * foo *",
                          "1,,2 * * * *", "* * 0 * *", "-1 * * * *", "@reboot"}) {
    BOOST_TEST(error_of(rules::parse_cron(bad)).code == "bad_cron", bad);
  }
  for (const ScheduleChanges& bad :
       std::vector<ScheduleChanges>{{.cadence = Cadence::cron},
                                    {.cadence_at = "03:00"},
                                    {.cadence = Cadence::day, .cadence_cron = "* * * * *"},
                                    {.trigger = Trigger::stage},
                                    {.trigger = Trigger::closed, .trigger_stage = Stage::review},
                                    {.on_overlap = Overlap::queue}}) {
    BOOST_TEST(error_of(rules::change_schedule({}, bad)).code == "bad_schedule");
  }
  BOOST_TEST(
      error_of(rules::change_schedule({}, {.cadence = Cadence::day, .cadence_at = "24:00"})).code ==
      "bad_time");
  BOOST_TEST(has(error_of(list_slots({"* * * * *", "Europe/Rigga", {}, 1})).hint, "Europe/Riga"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
