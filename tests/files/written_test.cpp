#include "effects/folder/written.hpp"

#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(the_note_of_a_file)

BOOST_AUTO_TEST_CASE(reads_back_whether_it_grows_shrinks_or_keeps_its_size) {
  const Scratch cards;
  rules::Card card;
  card.id = 7;
  const std::string over_a_sector(600, 'a');
  for (const Written& written :
       std::vector<Written>{{8, "aa", "7-cart.md", "shop"},
                            {9, "bb", "7-cars.md", "blog"},
                            {10, "cc", "7-cart.md", "shop", {"one", "two"}},
                            {11, "dd", "7-cart.md", "shop", {"one"}},
                            {12, "ee", "7.md", "shop", {over_a_sector}},
                            {13, "ff", "7.md", "shop", {over_a_sector}}}) {
    must(note_written(cards.path(), card, written));
    BOOST_TEST((read_written(cards.path(), card) == written), "rev " << written.rev);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
