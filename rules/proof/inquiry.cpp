#include "rules/proof/inquiry.hpp"

#include <map>

#include "rules/capture/words.hpp"
#include "rules/proof/parts.hpp"

namespace grid::rules {
namespace {

/// Other source in a worktree takes effect only once such a set-up has run again.
bool builds_the_code(const std::string& setup_command) {
  return has_phrase(spaced(setup_command),
                    "build|compile|make|cmake|meson|ninja|tsc|mvn|mvnw|gradle|gradlew");
}

const std::string& file_declaring(const Inquiry& inquiry, const Test& test) {
  for (const DeclaredTest& declared : inquiry.survey.tests) {
    if (test.is_declared_by(declared)) return declared.path;
  }
  return test.suite->name;
}

bool has_gap_in_suite(const Conclusion& found) {
  const auto is_of_the_run = [](const Observation& gap) {
    return gap.kind == FindingKind::tests_failed ||
           (gap.kind == FindingKind::tests_missing && gap.file.empty());
  };
  return std::any_of(found.gaps.begin(), found.gaps.end(), is_of_the_run);
}

Pending<> prove(Examination& exam) {
  if (exam.inquiry.demand == ProofDemand::none) {
    exam.omit(Omission::proof_off);
    return {};
  }
  if (has_gap_in_suite(exam.found)) {
    exam.omit(Omission::tests_fail_first);
    return {};
  }
  GRID_NEED(run_old_tests(exam));
  if (exam.inquiry.demand != ProofDemand::new_tests) {
    exam.omit(Omission::no_new_test_needed);
  } else if (exam.inquiry.survey.sources.empty()) {
    exam.omit(Omission::no_source_changed);
  } else {
    GRID_NEED(run_new_tests(exam));
  }
  return {};
}

}  // namespace

Trial Examination::trial_for(Purpose purpose) const {
  return {
      .purpose = purpose,
      .command = inquiry.test_command,
      .commit = inquiry.commit,
      .tree_use = builds_the_code(inquiry.setup_command) ? TreeUse::set_up_again : TreeUse::reused};
}

bool plan_changes_file(const Inquiry& inquiry, std::string_view path) {
  const auto covers_it = [&](std::string_view listed) {
    if (listed.ends_with('/')) listed.remove_suffix(1);
    return path.starts_with(listed) && (path.size() == listed.size() || path[listed.size()] == '/');
  };
  return std::any_of(inquiry.changes_tests.begin(), inquiry.changes_tests.end(), covers_it);
}

bool plan_changes_test(const Inquiry& inquiry, const Test& test) {
  if (inquiry.changes_tests.empty()) return false;
  const std::string& file = file_declaring(inquiry, test);
  const auto names_it = [&](std::string_view listed) {
    if (listed.starts_with(file + "::")) listed.remove_prefix(file.size() + 2);
    const std::string& name = test.result->name;
    const bool is_its_group =
        name.starts_with(listed) && name.substr(listed.size()).find_first_of(":[(/") == 0;
    return listed == name || listed == test.function() || is_its_group;
  };
  return plan_changes_file(inquiry, file) ||
         std::any_of(inquiry.changes_tests.begin(), inquiry.changes_tests.end(), names_it);
}

void add_gap_by_file(Examination& exam, FindingKind kind, const Tests& tests,
                     const std::function<std::string(std::size_t)>& words) {
  constexpr std::size_t most_files = 30;
  std::map<std::string, Tests> by_file;
  for (const Test& test : tests) {
    const std::string& file = file_declaring(exam.inquiry, test);
    const bool has_room = by_file.size() < most_files || by_file.contains(file);
    by_file[has_room && !file.empty() ? file : "other files"].push_back(test);
  }
  for (const auto& [file, its_tests] : by_file)
    exam.found.gaps.push_back({kind, file, 0, words(its_tests.size()), describe_tests(its_tests)});
}

Pending<Conclusion> conclude(const Inquiry& inquiry, const Trials& trials) {
  Examination exam{inquiry, trials};
  const bool has_tests = !inquiry.test_command.empty();
  if (has_tests) {
    GRID_NEED(run_suite(exam));
    if (exam.found.unable) return std::move(exam.found);
    find_missing_tests(exam);
  }
  // These come before any other source has been built in the worktree.
  const bool hangs = exam.head && exam.head->ending == TrialEnding::timed_out;
  if (!hangs) GRID_NEED(run_task_commands(exam));  // Most are the same tests again.
  GRID_NEED(run_check_commands(exam));
  if (has_tests) {
    GRID_NEED(prove(exam));
  } else {
    exam.omit(Omission::no_test_command);
  }
  return std::move(exam.found);
}

}  // namespace grid::rules
