#include "events/support/text.hpp"

#include "events/support/limits.hpp"
#include "tests/support/check.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(bad_text_is_refused_with_its_place) {
  BOOST_TEST(check_text("naïve 日本語", "the goal").has_value());
  BOOST_TEST(has(error_of(check_text("one\ncaf\xE9", "the goal")).message, "line 2, byte 8"));
  BOOST_TEST(error_of(check_text(std::string("a\0b", 3), "it")).code == "invalid_utf8");
  BOOST_TEST(check_text(std::string(limits::text_bytes, 'a'), "it").has_value());
  BOOST_TEST(error_of(check_text(std::string(limits::text_bytes + 1, 'a'), "it")).code ==
             "too_long");
}

BOOST_AUTO_TEST_CASE(control_characters_never_stay_raw) {
  BOOST_TEST(printable("a\x1B[2Jb\r\n\tc\rd") == "a␛[2Jb\n\tc␍d");
  BOOST_TEST(printable("\xC2\x9B\xFF") == "��");
  BOOST_TEST(one_line(" a\n\n b\x1B ") == "a b");
}

BOOST_AUTO_TEST_CASE(colours_are_dropped_and_no_other_control_is) {
  BOOST_TEST(without_colours("\x1B[01;31m\x1B[KFAIL\x1B(B\x1B[m \x1B[38:5:9mcart") == "FAIL cart");
  for (const char* text : {"a\x1B[2Jb", "a\x1B]0;m\a", "cut\x1B[3", "\x1B"})
    BOOST_TEST(without_colours(text) == text);
}

BOOST_AUTO_TEST_CASE(shortening_counts_characters_and_cuts_at_a_word) {
  BOOST_TEST(shorten("one two three", 13) == "one two three");
  BOOST_TEST(shorten("one two three", 12) == "one two…");
  BOOST_TEST(shorten("日本語のカード", 4) == "日本語…");
}

BOOST_AUTO_TEST_CASE(any_title_has_a_usable_slug) {
  BOOST_TEST(slug_of("Fix: bug #12, it's ../bad.lock") == "fix-bug-12-its-bad-lock");
  BOOST_TEST(slug_of("日本語のカード") == "日本語のカード");
  BOOST_TEST(slug_of("🎉") == "card");
  BOOST_TEST(slug_of("Add a slugify function and cover it with tests") ==
             "add-a-slugify-function-and-cover-it-with");
}

BOOST_AUTO_TEST_CASE(names_ignore_case_and_separators_and_slips_get_a_hint) {
  BOOST_TEST(must(parse_enum<Difficulty>("Very Hard", "difficulty")) == Difficulty::very_hard);
  BOOST_TEST(must(parse_enum<Difficulty>("VERY_HARD", "difficulty")) == Difficulty::very_hard);
  BOOST_TEST(error_of(parse_enum<Stage>("reveiw", "stage")).hint == "did you mean review?");
  BOOST_TEST(has(error_of(parse_enum<Stage>("x", "stage")).hint, "inbox, prepare"));
}

BOOST_AUTO_TEST_CASE(times_and_amounts_read_well) {
  BOOST_TEST(format_time(Time{Duration{1798209000020}}) == "2026-12-25T14:30:00.020Z");
  BOOST_TEST(format_duration(std::chrono::seconds(7800)) == "2h 10m");
  BOOST_TEST(format_money({420'000}) == "$0.42");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
