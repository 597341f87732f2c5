// An executor's report is taken for what it has, under whatever headings.

#include "effects/runs/report_facts.hpp"
#include "tests/prompts/briefed.hpp"

namespace grid::test {
namespace {

constexpr const char* well_headed =
    "## Review\n### Summary\nS\n### Changes\nC\n### How to verify\nV\n### Risks\nR\n";

struct Handing : Briefed {
  /// What the report adds to the card.
  std::string added_by(const std::string& report) {
    Blobs blobs;
    const ReadReport read = read_report(report, card, Role::executor, blobs);
    return markdown::append_sections("", std::get<AddSections>(read.edit.value()).parts);
  }

  std::string missing_from(const std::string& report) {
    return rules::missing_sections(card, Role::executor, markdown::outline_of(added_by(report)));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(work_reports, Handing)

BOOST_AUTO_TEST_CASE(headings_of_another_level_or_name_are_put_right) {
  for (const char* report :
       {well_headed, "## Summary\nS\n## Changes\nC\n## How to verify\nV\n## Risks\nR",
        "# Review\n### Summary\nS\n### Changes\nC\n### How to verify\nV\n### Risks\nR\n",
        "## Review\nS\n#### What changed\nC\n#### **Testing:**\nV\n#### Risks\nR\n",
        "S\n### Risks\nR\n### Changes\nC\n### Verification\nV\n"}) {
    BOOST_TEST(added_by(report) == well_headed);
  }
}

BOOST_AUTO_TEST_CASE(the_rest_of_the_report_is_kept) {
  const std::string added = added_by(
      "## Result\nIt works.\n## Summary\nS\n## Changes\n### cart.py\nC\n## How to verify\nV\n"
      "## Risks\nR\n## Plan\nMine.\n");
  BOOST_TEST(has(added, "## Result\nIt works.\n"));
  BOOST_TEST(has(added, "### Changes\n### cart.py\nC\n"));
  BOOST_TEST(!has(added, "Mine."));
}

BOOST_AUTO_TEST_CASE(only_what_is_not_there_is_missed) {
  BOOST_TEST(missing_from("## Summary\nS\n## Changes\nC\n## Testing\nV\n```\n## Risks\n```\n") ==
             "### Risks");
}

BOOST_AUTO_TEST_CASE(a_card_that_skips_review_takes_the_same_report) {
  card.config.edit().stages = {Stage::doing};
  BOOST_TEST(added_by(well_headed) ==
             "## Summary\nS\n### Changes\nC\n### How to verify\nV\n### Risks\nR\n");
  BOOST_TEST(added_by("Added the cart.") == "## Summary\nAdded the cart.\n");
  BOOST_TEST(missing_from("") == "## Summary");
}

BOOST_AUTO_TEST_CASE(a_repairs_few_words_do_not_displace_a_whole_report) {
  card.text.outline = markdown::outline_of(well_headed);
  BOOST_TEST(added_by("Fixed it.") == "");
  BOOST_TEST(added_by("S\n## Changes\nC\n## How to verify\nV\n## Risks\nR\n") == well_headed);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
