#pragma once
// The survey of changes in memory, or of real commits.

#include "effects/recognizer/proof/survey.hpp"
#include "tests/recognizer/branch.hpp"

namespace grid::test {

/// An empty `before` is a new file.
struct Versions {
  std::string path;
  std::string before;
  std::string after;
};

inline rules::Survey survey_of(const std::vector<Versions>& files) {
  recognizer::Diff diff;
  for (const Versions& file : files) {
    recognizer::Change& change = diff.changes.emplace_back();
    if (!file.before.empty()) change.before = {file.path, file.before};
    if (file.after != gone) change.after = {file.path, file.after};
  }
  recognizer::find_added_lines(diff.changes);
  return recognizer::survey(std::move(diff)).value();
}

inline rules::Survey survey_of(const Branch& branch) {
  return recognizer::survey(branch.repo(), branch.subject.base, branch.subject.commit).value();
}

}  // namespace grid::test
