#include "store/stall_watch.hpp"

#include <functional>

#include "tests/support/check.hpp"

namespace grid::test {
namespace {

struct Stalling {
  void retry(bool succeeds) {
    watch.begin_retry();
    watch.end_write(succeeds);
  }

  /// Whether any of many looks finds a stall.
  bool is_found(bool disk_is_well, const std::function<void()>& between_looks) {
    for (int look = 0; look < 10; ++look) {
      between_looks();
      if (watch.look(disk_is_well)) return true;
    }
    return false;
  }

  store::StallWatch watch;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stalls, Stalling)

BOOST_AUTO_TEST_CASE(a_retry_that_never_returns_is_one_once_the_disk_is_well) {
  watch.begin_retry();
  watch.await_retry();
  BOOST_TEST(!is_found(/*disk_is_well=*/false, [] {}));
  BOOST_TEST(!watch.look(/*disk_is_well=*/true));
  BOOST_TEST(is_found(/*disk_is_well=*/true, [] {}));
}

BOOST_AUTO_TEST_CASE(so_are_retries_that_keep_failing) {
  BOOST_TEST(is_found(/*disk_is_well=*/true, [&] { retry(/*succeeds=*/false); }));
}

BOOST_AUTO_TEST_CASE(a_failure_is_none_if_a_success_or_nothing_follows) {
  BOOST_TEST(!is_found(/*disk_is_well=*/true, [&] {
    retry(/*succeeds=*/true);
    retry(/*succeeds=*/false);
  }));
  BOOST_TEST(!is_found(/*disk_is_well=*/true, [] {}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
