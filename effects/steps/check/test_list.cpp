#include "effects/steps/check/test_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "effects/git/screen/tokens.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/proof/reports.hpp"

namespace grid {
namespace {

constexpr std::size_t most_listed_bytes = 2 * limits::mib;
constexpr std::string_view output_indent = "  ";
constexpr std::string_view unlisted_mark = "unlisted";

TestStanding standing_of(const rules::Test& test, bool proves, bool fails_on_base) {
  if (test.failed()) return fails_on_base ? TestStanding::fails_on_base : TestStanding::failed;
  if (test.passed()) return proves ? TestStanding::proves : TestStanding::passed;
  return test.result->outcome == TestOutcome::flaky ? TestStanding::flaky : TestStanding::skipped;
}

/// Its own failure there, or else that of its suite, which did not load.
std::string failure_in(const TestReport& report, const rules::Test& test) {
  const CaseResult whole_suite;
  auto there = rules::find_in(report, test);
  if (!there) there = rules::find_in(report, {test.suite, &whole_suite});
  return there ? there->result->message : "";
}

void cut_to_size(TestList& list) {
  std::size_t bytes = 0;
  const auto rest = std::find_if(list.tests.begin(), list.tests.end(), [&](const TestView& test) {
    bytes += test.name.size() + test.output.size();
    return bytes > most_listed_bytes;
  });
  list.unlisted = static_cast<std::uint32_t>(list.tests.end() - rest);
  list.tests.erase(rest, list.tests.end());
}

std::optional<TestStanding> standing_named(std::string_view word) {
  const auto& names = Names<TestStanding>::all;
  const auto* found = std::find(std::begin(names), std::end(names), word);
  if (found == std::end(names)) return std::nullopt;
  return static_cast<TestStanding>(found - std::begin(names));
}

}  // namespace

TestList list_tests(const rules::Conclusion& found) {
  TestList list;
  if (!found.suite) return list;
  const std::set<std::string> proving(found.proving.begin(), found.proving.end());
  const std::set<std::string> known(found.failing_on_base.begin(), found.failing_on_base.end());
  const auto is_any = [](const rules::Test& /*test*/) { return true; };
  for (const rules::Test& test : rules::tests_in(found.suite->report, is_any)) {
    TestView view{.name = one_line(test.full_name()), .output = test.result->message};
    view.standing = standing_of(test, proving.contains(view.name), known.contains(view.name));
    if (view.standing == TestStanding::proves)
      view.output = failure_in(found.without_source->report, test);
    list.tests.push_back(std::move(view));
  }
  std::stable_sort(
      list.tests.begin(), list.tests.end(),
      [](const TestView& one, const TestView& other) { return one.standing < other.standing; });
  cut_to_size(list);
  return list;
}

std::string write_test_list(const TestList& list) {
  std::string text;
  for (const TestView& test : list.tests) {
    text += fmt::format("{} {}\n", name_of(test.standing), test.name);
    for (const std::string_view line : lines_of(test.output))
      text += fmt::format("{}{}\n", output_indent, line);
  }
  if (list.unlisted > 0) text += fmt::format("{} {}\n", unlisted_mark, list.unlisted);
  return git::without_tokens(text);
}

TestList read_test_list(std::string_view text) {
  TestList list;
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with(output_indent) && !list.tests.empty()) {
      list.tests.back().output.append(line.substr(output_indent.size())).append("\n");
      continue;
    }
    const std::string_view word = line.substr(0, line.find(' '));
    const std::string_view rest = trim(line.substr(word.size()));
    if (word == unlisted_mark) {
      list.unlisted = static_cast<std::uint32_t>(parse_count(rest).value_or(0));
    } else if (const auto standing = standing_named(word)) {
      list.tests.push_back({*standing, std::string(rest)});
    }
  }
  return list;
}

}  // namespace grid
