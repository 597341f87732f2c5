#include "events/money.hpp"

#include "tests/support/check.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(money)

BOOST_AUTO_TEST_CASE(dollars_round_to_the_nearest_millionth) {
  BOOST_TEST(from_dollars(2.01).micros == 2'010'000);  // The product is just below that.
  BOOST_TEST(from_dollars(0.0000004).micros == 0);
  BOOST_TEST(from_dollars(0.0000006).micros == 1);
  BOOST_TEST(dollars_of({2'010'000}) == 2.01);
}

BOOST_AUTO_TEST_CASE(only_zero_is_no_limit) {
  BOOST_TEST(limit_from_dollars(0).micros == 0);
  BOOST_TEST(limit_from_dollars(1e-9).micros == 1);
  BOOST_TEST(limit_from_dollars(highest_limit).micros == 1'000'000'000'000);
}

BOOST_AUTO_TEST_CASE(an_amount_is_one_number_within_its_range) {
  for (const auto& [text, dollars] : {std::pair{"0", 0.0}, {"$2.50", 2.5}, {"10", 10.0}})
    BOOST_TEST(read_dollars(text, 10).value_or(-1) == dollars);
  for (const char* text :
       {"", "$", "$$1", "1$", " 1", "2,50", "-1", "10.01", "nan", "inf", "1e999"})
    BOOST_TEST(!read_dollars(text, 10), text);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
