#include "events/note.hpp"

#include "tests/support/check.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(notes)

BOOST_AUTO_TEST_CASE(an_erased_text_is_not_intact_even_if_it_was_as_long_as_its_mark) {
  const auto reading = [](std::string_view found, std::uint64_t size) {
    const BlobReader read = [&](const Blob& /*blob*/) { return std::string(found); };
    return read_intact({"id", size}, read).value_or("nothing");
  };
  BOOST_TEST(reading("npm test", 8) == "npm test");
  BOOST_TEST(reading("", 0) == "");
  BOOST_TEST(reading(erased_text, 8) == "nothing");
  BOOST_TEST(reading(erased_text, 20) == "nothing");
  BOOST_TEST(reading("", 8) == "nothing");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
