// A card's body, and then the text of a section that an agent adds to it.

#include <algorithm>

#include "effects/cards/card_file.hpp"
#include "effects/cards/drift.hpp"
#include "effects/cards/remarks.hpp"
#include "events/support/text.hpp"
#include "tests/fuzz/target.hpp"

namespace grid::fuzz {
namespace {

using namespace markdown;

bool has_in_order(std::string_view text, std::string_view bytes) {
  for (const char byte : text) {
    if (bytes.starts_with(byte)) bytes.remove_prefix(1);
  }
  return bytes.empty();
}

void tick_one(std::string_view body) {
  std::vector<bool> tasks = outline_of(body).tasks;
  const auto count = static_cast<std::uint32_t>(tasks.size());
  expect(!is_accepted(tick(body, count + 1)), "only a task can be ticked");
  if (count == 0) return;

  const auto task = static_cast<std::uint32_t>(number_from(body) % count);
  const std::string ticked = tick(body, task + 1).value();
  std::string unticked = ticked;
  if (!tasks[task])
    *std::mismatch(unticked.begin(), unticked.end(), body.begin(), body.end()).first = ' ';
  expect_same(unticked, body, "a tick changes one space");
  tasks[task] = true;
  expect(outline_of(ticked).tasks == tasks, "a tick changes one task", ticked);
  expect(plan_drift(card_text(body), card_text(ticked)).empty(), "a tick is no drift", ticked);
}

void add_a_task(std::string_view body) {
  std::vector<std::string> titles = task_titles(body);
  titles.emplace_back("One more");
  const std::string longer = add_tasks(body, {titles.back()});
  expect(task_titles(longer) == titles, "an added task follows the others", longer);
  expect(has_in_order(longer, body), "adding a task keeps every byte", longer);
}

std::string headings_of(std::string_view body) {
  std::string headings;
  for (const Part& part : sections_of(body)) headings += part.heading + "\n";
  return headings;
}

void add_a_section(std::string_view body, std::string_view text) {
  const Part part = sections_of("## Added\n" + std::string(text)).front();
  const std::string longer = append_sections(body, {part, {"Last", "## Last\n"}});
  expect(longer.starts_with(body), "appending keeps the body", longer);
  expect_same(headings_of(longer), headings_of(body) + "Added\nLast\n", "no section hides another");

  const std::string replaced = replace_sections(longer, {{"Added", "## Added\n" + fenced(text)}});
  expect(replaced.starts_with(body), "replacing keeps the other sections", replaced);
  expect_same(headings_of(replaced), headings_of(longer), "fenced text cannot get out");
}

void read_remarks(std::string_view note, std::string_view body) {
  for (const Thread& remark : read_note(note).remarks)
    expect(!remark.key.empty() && !remark.file.empty(), "a remark has a key and a file", note);
  for (const auto& [key, reply] : replies_in(body))
    expect(body.find(key) != body.npos, "a reply's key is in the body", key);
}

}  // namespace

void try_input(std::string_view input) {
  const auto texts = texts_in(input, 2);
  if (!is_text(input)) return;
  tick_one(texts[0]);
  add_a_task(texts[0]);
  add_a_section(texts[0], texts[1]);
  read_remarks(texts[1], texts[0]);
}

}  // namespace grid::fuzz
