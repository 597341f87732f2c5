#include "effects/testing/collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/pattern.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::testing {
namespace {

constexpr std::size_t name_bytes = 1000;
constexpr std::size_t most_messages = 50;
constexpr std::size_t most_notes = 20;  // Problems, and files of foreign code.
constexpr std::size_t most_bytes = 48 * limits::mib;

/// Valid, and ending in "…" if it was too long.
std::string bounded(std::string_view bytes, std::size_t most) {
  std::string text = valid_utf8(bytes.substr(0, most + 4));
  std::replace(text.begin(), text.end(), '\0', '?');
  if (text.size() <= most) return text;
  while ((static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80U) --most;
  return text.substr(0, most) + "…";
}

void add_note(std::vector<std::string>& notes, std::string note) {
  if (notes.size() < most_notes && !contains(notes, note)) notes.push_back(std::move(note));
}

/// The others give a name to one test only, but may speak of it several times.
bool allows_namesakes(Runner runner) {
  return runner != Runner::pytest && runner != Runner::unittest && runner != Runner::go;
}

int severity(TestOutcome outcome) {
  constexpr std::array order{TestOutcome::skipped, TestOutcome::passed, TestOutcome::flaky,
                             TestOutcome::crashed, TestOutcome::failed};
  return static_cast<int>(std::find(order.begin(), order.end(), outcome) - order.begin());
}

void number_namesakes(std::vector<CaseResult>& cases) {
  std::stable_sort(cases.begin(), cases.end(),
                   [](const auto& left, const auto& right) { return left.name < right.name; });
  std::size_t first = 0;
  for (std::size_t place = 1; place < cases.size(); ++place) {
    if (cases[place].name.empty() || cases[place].name != cases[first].name) {
      first = place;
    } else {
      cases[place].name += fmt::format(" #{}", place - first + 1);
    }
  }
}

void keep_worst_of_each(std::vector<CaseResult>& cases) {
  std::stable_sort(cases.begin(), cases.end(), [](const auto& left, const auto& right) {
    if (left.name != right.name) return left.name < right.name;
    return severity(left.outcome) > severity(right.outcome);
  });
  const auto same = [](const auto& left, const auto& right) { return left.name == right.name; };
  cases.erase(std::unique(cases.begin(), cases.end(), same), cases.end());
}

}  // namespace

Collector::Collector(const fs::path& tree) : tree_(real_path(tree)), tree_spellings_{tree_} {
  if (tree.is_absolute() && tree.has_filename() && tree != tree_) tree_spellings_.push_back(tree);
}

std::string Collector::portable(std::string_view text, std::string_view replacement) const {
  std::string result(text.substr(0, 4 * message_bytes));
  for (const std::string& tree : tree_spellings_) {
    for (auto at = result.find(tree); at != std::string::npos; at = result.find(tree, at)) {
      result.replace(at, tree.size(), replacement);
      at += replacement.size();
    }
  }
  return result;
}

std::string Collector::suite_name(std::string_view suite) const {
  if (suite.starts_with("./") && suite.size() > 2) suite.remove_prefix(2);
  for (const std::string& tree : tree_spellings_) {
    if (!suite.starts_with(tree)) continue;
    const std::string_view rest = suite.substr(tree.size());
    if (rest.empty() || rest == "/") return ".";
    if (rest.starts_with('/')) return bounded(rest.substr(1), name_bytes);
  }
  return bounded(portable(suite, tree_mark), name_bytes);
}

void Collector::add_runner(Runner runner) {
  if (!contains(report_.runners, runner)) report_.runners.push_back(runner);
}

void Collector::add_case(Runner runner, std::string_view suite, const CaseResult& result) {
  add_runner(runner);
  if (bytes_ > most_bytes) return add_problem("there are too many tests to read them all");

  const auto [entry, is_new] = current_.try_emplace(suite_name(suite));
  if (is_new) {
    entry->second.runner = runner;
    bytes_ += 2 * sizeof(SuiteResult) + entry->first.size();
  }
  CaseResult kept{.name = bounded(portable(result.name, tree_mark), name_bytes),
                  .outcome = result.outcome};
  const bool is_failure = severity(kept.outcome) >= severity(TestOutcome::crashed);
  if (is_failure && messages_ < most_messages) {
    ++messages_;
    kept.message = bounded(trim(without_colours(portable(result.message, "."))), message_bytes);
  }
  bytes_ += sizeof(CaseResult) + kept.name.size();
  entry->second.cases.push_back(std::move(kept));
}

void Collector::add_problem(std::string_view problem) {
  add_note(report_.problems, bounded(portable(problem, "."), name_bytes));
}

void Collector::add_early_end(std::string_view what) {
  add_problem(fmt::format("{} ended before it was done", what));
}

void Collector::add_foreign_code(std::string_view path) {
  if (!path.empty()) add_note(report_.foreign_code, bounded(path, name_bytes));
}

void Collector::end_report() {
  for (auto& [name, suite] : current_) {
    if (allows_namesakes(suite.runner)) number_namesakes(suite.cases);
  }
  ended_.merge(current_);
  for (auto& [name, suite] : current_) {
    SuiteResult& known = ended_[name];
    known.runner = std::max(known.runner, suite.runner);  // Whichever of them came first.
    std::move(suite.cases.begin(), suite.cases.end(), std::back_inserter(known.cases));
  }
  current_.clear();
}

TestReport Collector::finish() && {
  end_report();
  report_.suites.reserve(ended_.size());
  while (!ended_.empty()) {
    auto entry = ended_.extract(ended_.begin());
    entry.mapped().name = std::move(entry.key());
    keep_worst_of_each(entry.mapped().cases);
    report_.suites.push_back(std::move(entry.mapped()));
  }
  std::sort(report_.runners.begin(), report_.runners.end());
  std::sort(report_.problems.begin(), report_.problems.end());
  return std::move(report_);
}

}  // namespace grid::testing
