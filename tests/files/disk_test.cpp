#include "effects/folder/disk.hpp"

#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(drafts)

BOOST_AUTO_TEST_CASE(one_that_cannot_be_read_replaces_no_earlier_one) {
  const Scratch cards;
  const fs::path draft = cards / ".cart.md.grid";
  for (int crash = 0; crash < 2; ++crash) {
    fs::create_symlink(draft, draft);  // Which even root cannot read.
    must(clear_up_after_crash(cards / "cart.md", [](const std::string&) { return false; }));
  }
  BOOST_TEST(!is_there(draft));
  BOOST_TEST(paths_in(cards.path()).size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
