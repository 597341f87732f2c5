#include "effects/steps/warm/store.hpp"

#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

struct SmallStore {
  /// An entry and its spare take 200 of the store's 500 bytes.
  Result<> keep(const std::string& key, std::uint64_t bytes = 100) {
    return store.keep(key, {.id = key, .bytes = bytes},
                      [&](const fs::path& copy) { return replace_file(copy / "file", key); });
  }

  void date_back(const std::string& key, std::chrono::hours age) const {
    fs::last_write_time(scratch / "entries" / key, fs::file_time_type::clock::now() - age);
  }

  Scratch scratch;
  warm::Store store{scratch.path(), {}, 500};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(warm_store, SmallStore)

BOOST_AUTO_TEST_CASE(the_entry_that_was_used_longest_ago_makes_room) {
  must(keep("first"));
  must(keep("second"));
  BOOST_TEST(eventually([&] {
    return is_there(scratch / "entries/first/spare") && is_there(scratch / "entries/second/spare");
  }));
  date_back("first", std::chrono::hours(2));
  date_back("second", std::chrono::hours(1));
  BOOST_TEST(store.find("first").has_value());
  must(keep("third"));
  BOOST_TEST((store.find("first") && !store.find("second") && store.find("third")));
  BOOST_TEST(eventually([&] { return paths_in(scratch / "trash").empty(); }));
}

BOOST_AUTO_TEST_CASE(one_that_is_too_large_displaces_no_other) {
  must(keep("small"));
  BOOST_TEST(error_of(keep("large", 300)).code == "too_large");
  BOOST_TEST((store.find("small") && !store.find("large")));
}

BOOST_AUTO_TEST_CASE(a_spoiled_spare_is_not_given) {
  must(keep("key"));
  BOOST_TEST_REQUIRE(eventually([&] { return is_there(scratch / "entries/key/spare"); }));
  write_file(scratch / "entries/key/spare/file", "spoiled");
  BOOST_TEST(content_of(must(store.take("key", store.find("key").value(), {})) / "file") == "key");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
