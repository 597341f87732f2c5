// What a test runner has reported, given to the reader of each format.

#include <algorithm>

#include "effects/testing/formats/formats.hpp"
#include "effects/testing/selection.hpp"
#include "tests/fuzz/target.hpp"

namespace grid::fuzz {
namespace {

constexpr const char* tree = "/nonexistent/tree";

testing::Input in_pieces(std::string_view text, std::size_t size) {
  return [text, size]() mutable {
    const std::string_view piece = text.substr(0, size);
    text.remove_prefix(piece.size());
    return piece;
  };
}

TestReport read_as_each(std::string_view text, std::size_t piece_size) {
  testing::Collector collector(tree);
  const auto next = [&] {
    collector.end_report();
    return in_pieces(text, piece_size);
  };
  testing::read_hook_lines(next(), collector);
  testing::read_go_log(next(), collector);
  testing::read_cargo_log(next(), collector);
  testing::read_jvm_log(next(), Runner::gradle, collector);
  testing::read_junit(next(), Runner::maven, "report.xml", collector);
  testing::read_ctest(next(), next(), collector);
  return std::move(collector).finish();
}

template <class Named>
void expect_sorted_once(const std::vector<Named>& list) {
  const auto is_out_of_order = [](const Named& one, const Named& next) {
    return one.name >= next.name;
  };
  expect(std::adjacent_find(list.begin(), list.end(), is_out_of_order) == list.end(),
         "names are sorted, each once");
  for (const Named& named : list) expect(is_text(named.name), "a name is text", named.name);
}

}  // namespace

void try_input(std::string_view input) {
  const TestReport report = read_as_each(input, input.size());
  expect(!report.problems.empty(), "nothing is a whole report in every format");
  for (const std::string& problem : report.problems) {
    expect(is_text(problem), "a problem is text", problem);
  }
  expect_sorted_once(report.suites);
  for (const SuiteResult& suite : report.suites) {
    expect_sorted_once(suite.cases);
    for (const CaseResult& test : suite.cases) {
      expect(is_text(test.message) && test.message.size() <= 2048, "a message is short text");
    }
  }
  expect(read_as_each(input, 1 + number_from(input) % 64) == report,
         "it does not matter in which pieces it comes");
  for (const auto& [name, text] : testing::selection_files(tree, report.suites)) {
    expect(is_text(text), "any test can be selected", text);
  }
}

}  // namespace grid::fuzz
