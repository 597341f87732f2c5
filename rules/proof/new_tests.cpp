// The new tests must need the new code.

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"
#include "rules/proof/parts.hpp"

namespace grid::rules {
namespace {

using namespace std::chrono_literals;

/// Whether the work added it, rewrote it or made it pass.
bool is_new(const Examination& exam, const Test& test) {
  const std::vector<DeclaredTest>& declared = exam.inquiry.survey.tests;
  const auto changes_it = [&](const DeclaredTest& one) {
    return (one.change == DeclaredTest::Change::added ||
            one.change == DeclaredTest::Change::edited) &&
           test.is_declared_by(one);
  };
  const auto before = find_in(exam.base->report, test);
  return !before || !before->ran() || before->failed() ||
         (exam.old_tests && fails_in(exam.old_tests->report, test)) ||
         std::any_of(declared.begin(), declared.end(), changes_it);
}

/// It may read a table or a helper that has changed beside it.
bool is_in_a_changed_file(const Survey& survey, const Test& test) {
  return std::any_of(survey.tests.begin(), survey.tests.end(),
                     [&](const DeclaredTest& declared) { return test.is_declared_by(declared); });
}

/// Any test may read a fixture, a snapshot or a helper.
bool changes_shared_files(const Survey& survey) {
  const auto declares_no_test = [&](const FileEdit& edit) {
    return std::none_of(survey.tests.begin(), survey.tests.end(),
                        [&](const DeclaredTest& declared) { return declared.path == edit.path; });
  };
  return std::any_of(survey.old_tests.begin(), survey.old_tests.end(), declares_no_test);
}

/// Looks for tests that fail without the new source, among ever more of the suite.
class Search {
 public:
  explicit Search(const Examination& exam)
      : exam_(exam), found_{.trial = exam.trial_for(Purpose::new_tests)} {}

  /// Nothing if there are none.
  Pending<std::optional<ProvingTests>> run() {
    const Survey& survey = exam_.inquiry.survey;
    const Tests changed = passing([&](const Test& test) { return is_new(exam_, test); });
    if (GRID_NEED(try_some(changed))) return found_;
    const Tests nearby = passing([&](const Test& test) {
      return is_new(exam_, test) || is_in_a_changed_file(survey, test);
    });
    if (nearby.size() > changed.size() && GRID_NEED(try_some(nearby))) return found_;
    if (!has_names(*exam_.head) || needs_whole_suite_ || changes_shared_files(survey)) {
      if (GRID_NEED(try_all())) return found_;
    }
    // What was built of the new source may still be in the worktree.
    if (has_tried_ && GRID_NEED(fail_without(TreeUse::fresh))) {
      found_.trial.tree_use = TreeUse::set_up_again;
      return found_;
    }
    return std::nullopt;
  }

  /// Those that were last seen to pass without it.
  const Tests& tried() const { return tried_; }

 private:
  Tests passing(const std::function<bool(const Test&)>& is_wanted) const {
    return tests_in(exam_.head->report,
                    [&](const Test& test) { return test.passed() && is_wanted(test); });
  }

  /// A failure means something only of a test that passes when it is run in this way.
  Pending<bool> try_some(Tests tests) {
    if (tests.empty()) return false;
    found_.trial.only = selection_of(tests);
    const Outcome alone = GRID_NEED(exam_.trials.outcome_of(found_.trial));
    found_.pace = alone->took;
    found_.spent += alone->took;
    needs_whole_suite_ =
        0 < std::erase_if(tests, [&](const Test& test) { return !passes_in(alone->report, test); });
    tried_ = std::move(tests);
    return !tried_.empty() && GRID_NEED(fail_without(found_.trial.tree_use));
  }

  Pending<bool> try_all() {
    found_.trial.only.clear();
    found_.pace = exam_.head->took;
    tried_ = passing([](const Test& /*test*/) { return true; });
    if (!GRID_NEED(fail_without(found_.trial.tree_use))) return false;
    if (!needs_whole_suite_) found_.trial.only = selection_of(found_.tests);
    return true;
  }

  Pending<bool> fail_without(TreeUse tree_use) {
    Trial trial = found_.trial;
    trial.purpose = Purpose::without_source;
    trial.edits = exam_.inquiry.survey.without_source;
    trial.tree_use = tree_use;
    // The fault that the work fixes may be a hang.
    if (tree_use != TreeUse::fresh) trial.deadline = exam_.head->took + 2 * found_.pace + 10s;
    const Outcome without = GRID_NEED(exam_.trials.outcome_of(trial));
    has_tried_ = true;
    found_.without = without;
    found_.spent += without->took;
    if (without->ending == TrialEnding::exited) found_.pace = std::max(found_.pace, without->took);
    found_.may_lack_a_name = exam_.inquiry.survey.tests_use_new_names;
    if (!has_names(*exam_.head)) return !is_green(*without);
    take_proving_tests(*without);
    return !found_.tests.empty();
  }

  void take_proving_tests(const TrialResult& without) {
    const bool was_cut_short = !is_green(without) || !without.report.problems.empty();
    bool some_ran = without.ending == TrialEnding::timed_out;
    found_.tests = tried_;
    std::erase_if(found_.tests, [&](const Test& test) {
      const auto there = find_in(without.report, test);
      some_ran |= there && there->failed();
      // A test may be part of the source, as an example in its documentation is.
      return there ? !there->failed() : !was_cut_short && find_in(exam_.base->report, test);
    });
    found_.may_lack_a_name |= !some_ran;
  }

  const Examination& exam_;
  ProvingTests found_;
  Tests tried_;
  bool has_tried_ = false;
  bool needs_whole_suite_ = false;  // Some tests do not pass by themselves.
};

Observation no_test_needs_it(const Survey& survey, const Tests& tried) {
  std::vector<std::string> files;
  for (const SourceChange& source : survey.sources) files.push_back(source.path);
  const std::string words = fmt::format("no test fails without the change to {}", list_some(files));
  return {FindingKind::unproved, survey.sources.front().path, survey.sources.front().line,
          words + (tried.empty() ? "; add one that does" : ", for these pass either way:"),
          describe_tests(tried)};
}

}  // namespace

Pending<> run_new_tests(Examination& exam) {
  Search search(exam);
  const std::optional<ProvingTests> found = GRID_NEED(search.run());
  if (!found) {
    exam.found.gaps.push_back(no_test_needs_it(exam.inquiry.survey, search.tried()));
    return {};
  }
  // Older tests fail with the new ones where they share a file that does not load.
  Tests proving = found->tests;
  std::erase_if(proving, [&](const Test& test) { return !is_new(exam, test); });
  exam.found.proving = names_of(proving.empty() ? found->tests : proving);
  exam.found.proof.fails_without = true;
  exam.found.without_source = found->without;
  return try_mutants(exam, *found);
}

}  // namespace grid::rules
