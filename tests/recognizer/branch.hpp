#pragma once
// Changes for the probes to look at: in memory, or as real commits.

#include <fmt/core.h>

#include "effects/recognizer/checks.hpp"
#include "tests/support/repository.hpp"

namespace grid::test {

using Files = Repository::Files;
using recognizer::Observations;

/// The content of a file that is to be deleted.
inline const std::string gone = "(gone)";

/// "stub a.py:2, todo a.py:2"
inline std::string sketch(const Observations& seen) {
  std::vector<std::string> parts;
  for (const recognizer::Observation& one : seen) {
    const std::string line = one.line == 0 ? "" : fmt::format(":{}", one.line);
    parts.emplace_back(trim(fmt::format("{} {}{}", name_of(one.kind), one.file, line)));
  }
  return join(parts, ", ");
}

/// What a probe sees in one file. An empty `before` is a new file.
template <class Probe>
Observations probe_file(Probe probe, const std::string& path, const std::string& before,
                        const std::string& after) {
  recognizer::Changes changes(1);
  if (!before.empty()) changes[0].before = {path, before};
  if (after != gone) changes[0].after = {path, after};
  recognizer::find_added_lines(changes);
  Observations seen;
  probe(changes, seen);
  return seen;
}

class Branch : public Repository {
 public:
  explicit Branch(const Files& base) { subject.base = subject.commit = commit(base); }

  Branch& then(Files files) {
    std::erase_if(files, [&](const auto& file) {
      return file.second == gone && fs::remove(root() / file.first);
    });
    subject.commit = commit(files);
    return *this;
  }

  Observations examine() const { return recognizer::examine(repo(), subject); }
  std::string seen() const { return sketch(examine()); }
  std::string seen(FindingKind kind) const {
    Observations all = examine();
    std::erase_if(all, [&](const auto& one) {
      return one.kind != kind && one.kind != FindingKind::unreadable;
    });
    return sketch(all);
  }

  recognizer::Case subject;
};

}  // namespace grid::test
