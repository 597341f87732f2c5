#pragma once
// An inquiry whose trials are answered by the test.

#include <map>

#include "rules/proof/inquiry.hpp"
#include "tests/support/check.hpp"

namespace grid::test {

using namespace std::chrono_literals;
using rules::DeclaredTest;
using rules::Trial;
using Outcomes = std::map<std::string, TestOutcome>;

constexpr TestOutcome pass = TestOutcome::passed;
constexpr TestOutcome fail = TestOutcome::failed;
constexpr TestOutcome crash = TestOutcome::crashed;
constexpr TestOutcome skip = TestOutcome::skipped;

/// A run of pytest on test_cart.py.
inline TrialResult ran(const Outcomes& outcomes) {
  TrialResult result{.took = 1s, .report = {{Runner::pytest}, {{Runner::pytest, "test_cart.py"}}}};
  for (const auto& [name, outcome] : outcomes) {
    result.report.suites[0].cases.push_back({name, outcome});
    if (outcome == fail || outcome == crash) result.status = 1;
  }
  return result;
}

/// A run of something that reports nothing.
inline TrialResult exited(int status, std::string output = {}) {
  return {.status = status, .took = 1s, .output = std::move(output)};
}

inline const TrialResult did_not_load = ran({{"", crash}});

/// An honest feature: cart.py gains `total`, and test_cart.py gains `test_total`.
struct Inquest {
  Inquest() {
    inquiry.survey = {.changed_paths = {"cart.py", "test_cart.py"},
                      .sources = {{"cart.py", 4}},
                      .without_source = {{"cart.py"}},
                      .old_tests = {{"test_cart.py"}},
                      .tests_use_new_names = true};
    declare("test_add", DeclaredTest::Change::kept);
    declare("test_total", DeclaredTest::Change::added);
    add_mutants(2);
  }

  void declare(const std::string& name, DeclaredTest::Change change) {
    std::erase_if(inquiry.survey.tests, [&](const DeclaredTest& one) { return one.name == name; });
    inquiry.survey.tests.push_back({"test_cart.py", name, 7, change, true, {Runner::pytest}});
  }

  void add_mutants(std::size_t count) {
    std::vector<rules::Mutant>& mutants = inquiry.survey.mutants;
    while (count-- > 0)
      mutants.push_back({{"cart.py", std::to_string(mutants.size())}, 5, "a fault"});
  }

  /// The nth trial of a purpose gets its nth answer, or else the last.
  TrialResult answer(const Trial& trial) {
    if (trial.only_if_known) return {.ending = TrialEnding::not_run};
    const std::vector<TrialResult>& its = answers.at(trial.purpose);
    const std::size_t earlier = count(trial.purpose);
    asked.push_back(trial);
    return its[std::min(earlier, its.size() - 1)];
  }

  template <class Rule>
  auto settle(Rule rule) {
    rules::Trials trials;
    asked.clear();
    for (;;) {
      auto pending = rule(trials);
      if (pending) return *pending;
      trials.add(pending.error(), answer(pending.error()));
    }
  }

  /// The kinds of the gaps.
  std::string conclude() {
    found = settle([&](const rules::Trials& trials) { return rules::conclude(inquiry, trials); });
    std::string kinds;
    for (const rules::Observation& gap : found.gaps)
      kinds += (kinds.empty() ? "" : " ") + std::string(name_of(gap.kind));
    return kinds;
  }

  std::size_t count(Purpose purpose) const {
    return static_cast<std::size_t>(std::count_if(
        asked.begin(), asked.end(), [&](const Trial& trial) { return trial.purpose == purpose; }));
  }

  bool omits(Omission omission) const { return contains(found.proof.not_shown, omission); }
  bool quotes(const std::string& text) const {
    return found.gaps.at(0).quote.find(text) != std::string::npos;
  }

  rules::Inquiry inquiry{
      .commit = "work", .base = "base", .demand = ProofDemand::new_tests, .test_command = "pytest"};
  std::map<Purpose, std::vector<TrialResult>> answers{
      {Purpose::tests, {ran({{"test_add", pass}, {"test_total", pass}})}},
      {Purpose::base_tests, {ran({{"test_add", pass}})}},
      {Purpose::old_tests, {ran({{"test_add", pass}})}},
      {Purpose::new_tests, {ran({{"test_add", pass}, {"test_total", pass}})}},
      {Purpose::without_source, {did_not_load}},
      {Purpose::mutant, {ran({{"test_total", fail}})}}};
  std::vector<Trial> asked;
  rules::Conclusion found;
};

}  // namespace grid::test
