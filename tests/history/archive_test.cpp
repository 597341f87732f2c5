// A board with more closed cards than the daemon keeps in memory works like any other.

#include "tests/harness/workspace.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_CASE(archived_cards_are_shown_searched_edited_and_reopened, Workspace) {
  constexpr std::size_t closed = 5200;
  start();
  std::string lines;
  for (std::size_t number = 1; number <= closed; ++number) {
    const std::string name = "old-" + std::to_string(number) + "-x";
    lines += Json{{"id", name}, {"title", name}, {"status", "closed"}}.dump() + "\n";
  }
  write_file(beside("issues.jsonl"), lines);
  ctl({"import", "beads", beside("issues.jsonl")});
  const fs::path file = card("3")["path"].get<std::string>();
  const std::string title = card("3")["title"];
  const auto has_text = [&] { return bool(has(read_file(file).value_or(""), title)); };
  BOOST_TEST_REQUIRE(eventually(has_text));

  ctl({"server", "stop"});
  write_file(file, must(read_file(file)) + "\nTyped by hand.\n");
  BOOST_TEST(json({"card", "list"}).empty());
  BOOST_TEST(eventually([&] { return bool(has(card("3").dump(), "Typed by hand.")); }));

  BOOST_TEST(card("old-7-x")["title"] == "old-7-x");
  BOOST_TEST(json({"card", "list", "--all", "--search", "old-8-x"}).size() == 1U);
  BOOST_TEST(json({"import", "beads", beside("issues.jsonl")})["known"] == closed);
  ctl({"card", "move", "old-9-x", "inbox"});
  BOOST_TEST(json({"card", "list"}).at(0)["title"] == "old-9-x");
}

}  // namespace grid::test
