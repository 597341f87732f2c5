#include "rules/proof/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "events/support/text.hpp"

namespace grid::rules {
namespace {

template <class Named>
const Named* find_named(const std::vector<Named>& sorted, const std::string& name) {
  const auto is_before = [](const Named& one, const std::string& key) { return one.name < key; };
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), name, is_before);
  return found != sorted.end() && found->name == name ? &*found : nullptr;
}

/// Its tests have titles, in which any character may stand.
bool has_titles(Runner runner) {
  using enum Runner;
  return contains(std::array{node_test, jest, vitest, mocha}, runner);
}

std::string_view after_last(std::string_view text, std::string_view mark) {
  const std::size_t at = text.rfind(mark);
  return at == std::string_view::npos ? text : text.substr(at + mark.size());
}

/// A report tells tests of one name apart by " #2", " #3" and so on.
std::string_view without_count(std::string_view name) {
  const std::size_t at = name.rfind(" #");
  const bool is_counted = at != std::string_view::npos && parse_count(name.substr(at + 2));
  return is_counted ? name.substr(0, at) : name;
}

bool is_failure(TestOutcome outcome) {
  return outcome == TestOutcome::failed || outcome == TestOutcome::crashed;
}

CaseResult combine_parts(const CaseResult& first, CaseResult second) {
  if (second.outcome == TestOutcome::skipped) return first;
  const bool differ = first.outcome != TestOutcome::skipped &&
                      is_failure(first.outcome) != is_failure(second.outcome);
  if (differ) second.outcome = TestOutcome::flaky;
  return second;
}

/// A suite that loaded in either run has loaded.
SuiteResult combine_parts(const SuiteResult& first, const SuiteResult& second) {
  std::map<std::string_view, CaseResult> cases;
  for (const CaseResult& one : first.cases) cases.emplace(one.name, one);
  for (const CaseResult& one : second.cases) {
    const auto [place, is_new] = cases.try_emplace(one.name, one);
    if (!is_new) place->second = combine_parts(place->second, one);
  }
  if (find_named(first.cases, "") == nullptr || find_named(second.cases, "") == nullptr)
    cases.erase("");
  SuiteResult both{first.runner, first.name};
  for (auto& [name, one] : cases) both.cases.push_back(std::move(one));
  return both;
}

std::vector<SuiteResult> combine_parts(const std::vector<SuiteResult>& first,
                                       const std::vector<SuiteResult>& second) {
  std::vector<SuiteResult> both;
  for (const SuiteResult& suite : first) {
    const SuiteResult* again = find_named(second, suite.name);
    both.push_back(again == nullptr ? suite : combine_parts(suite, *again));
  }
  for (const SuiteResult& suite : second) {
    if (find_named(first, suite.name) == nullptr) both.push_back(suite);
  }
  std::sort(both.begin(), both.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return both;
}

}  // namespace

std::string Test::full_name() const {
  if (suite->name.empty() || suite->name == ".") return result->name;
  return is_load_failure() ? suite->name : suite->name + "::" + result->name;
}

std::string_view Test::function() const {
  return function_in(suite->runner, result->name);
}

bool Test::is_declared_by(const DeclaredTest& declared) const {
  return may_hold(*suite, declared.path) && function() == function_in(suite->runner, declared.name);
}

Tests tests_in(const TestReport& report, const std::function<bool(const Test&)>& is_wanted) {
  Tests found;
  for (const SuiteResult& suite : report.suites) {
    for (const CaseResult& result : suite.cases) {
      if (const Test test{&suite, &result}; is_wanted(test)) found.push_back(test);
    }
  }
  return found;
}

Tests failures_in(const TestReport& report) {
  return tests_in(report, &Test::failed);
}

std::optional<Test> find_in(const TestReport& report, const Test& test) {
  const SuiteResult* suite = find_named(report.suites, test.suite->name);
  const CaseResult* result =
      suite == nullptr ? nullptr : find_named(suite->cases, test.result->name);
  if (result == nullptr) return std::nullopt;
  return Test{suite, result};
}

bool fails_in(const TestReport& report, const Test& test) {
  const auto found = find_in(report, test);
  return found && found->failed();
}

bool passes_in(const TestReport& report, const Test& test) {
  const auto found = find_in(report, test);
  return found && found->passed();
}

std::string_view function_in(Runner runner, std::string_view name) {
  name = without_count(name);
  if (has_titles(runner)) return after_last(name, "::");
  name = name.substr(0, name.find_first_of(runner == Runner::go ? "/" : "[("));
  return trim(after_last(name, "::"));
}

bool may_hold(const SuiteResult& suite, std::string_view path) {
  const std::string_view file = after_last(path, "/");
  const std::size_t folder_size = path.size() - std::min(path.size(), file.size() + 1);
  switch (suite.runner) {
    case Runner::go:
      return path.substr(0, folder_size) == (suite.name == "." ? "" : suite.name) &&
             file.ends_with(".go");
    case Runner::cargo:
      return file.ends_with(".rs");  // A target holds modules from any file.
    case Runner::maven:
    case Runner::gradle:
      return after_last(suite.name, ".").starts_with(file.substr(0, file.find('.')));
    case Runner::ctest:
    case Runner::junit:
      return true;
    default:
      return suite.name == path;
  }
}

std::vector<std::string> names_of(const Tests& tests) {
  std::vector<std::string> names;
  for (const Test& test : tests) names.push_back(one_line(test.full_name()));
  return names;
}

std::string describe_tests(const Tests& tests) {
  constexpr std::size_t most_named = 20;
  constexpr std::size_t most_quoted = 5;
  constexpr std::size_t message_bytes = 800;
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < std::min(tests.size(), most_named); ++at) {
    const Test& test = tests[at];
    lines.push_back(one_line(test.full_name()) + (test.is_load_failure() ? " does not load" : ""));
    if (at >= most_quoted) continue;
    const std::string message = valid_utf8(tail_of(trim(test.result->message), message_bytes));
    for (const std::string_view line : lines_of(message))
      lines.push_back(fmt::format("  {}", line));
  }
  if (tests.size() > most_named)
    lines.push_back(fmt::format("and {} more", tests.size() - most_named));
  return join(lines, "\n");
}

std::vector<SuiteResult> selection_of(const Tests& tests) {
  std::vector<SuiteResult> suites;
  for (const Test& test : tests) {
    if (suites.empty() || suites.back().name != test.suite->name)
      suites.push_back({test.suite->runner, test.suite->name});
    suites.back().cases.push_back({test.result->name});
  }
  return suites;
}

bool is_green(const TrialResult& result) {
  return result.ending == TrialEnding::exited && result.status == 0 &&
         failures_in(result.report).empty();
}

std::string ending_of(const TrialResult& result) {
  if (result.ending == TrialEnding::timed_out)
    return "no end within " + format_duration(result.took);
  if (result.ending == TrialEnding::not_set_up) return "set-up failed";
  return fmt::format("exit {}", result.status);
}

bool still_holds(const TrialResult& result, Purpose purpose, Time since) {
  if (result.at >= since || (is_green(result) && result.report.problems.empty())) return true;
  if (result.ending != TrialEnding::exited) return false;
  if (purpose == Purpose::base_check) return result.status == 1;  // As linters say "findings".
  return purpose == Purpose::base_tests && result.report.problems.empty() &&
         !tests_in(result.report, &Test::passed).empty();
}

Outcome combine(const Outcome& first, const Outcome& second) {
  if (second->ending != TrialEnding::exited) return first;
  TrialResult both = *second;
  both.took = first->took;
  both.report.suites = combine_parts(first->report.suites, second->report.suites);
  if (!has_names(both)) both.report.runners = first->report.runners;
  if (has_names(*first) && first->report.problems.empty()) both.report.problems.clear();
  // The second status is accounted for if only flaky tests failed there.
  const bool only_flakes = !failures_in(second->report).empty() && failures_in(both.report).empty();
  if (only_flakes) both.status = 0;
  return std::make_shared<const TrialResult>(std::move(both));
}

}  // namespace grid::rules
