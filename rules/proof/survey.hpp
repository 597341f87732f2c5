#pragma once
// What reading a change tells of its source and its tests, before anything is run.

#include "events/schema/results.hpp"

namespace grid::rules {

/// One way in which a tree differs from the commit under test.
struct FileEdit {
  std::string path;
  std::optional<std::string>
      text;  // With none it is as the base had it, or absent as it was there.

  bool operator==(const FileEdit&) const = default;
};

/// A test as its file declares it.
struct DeclaredTest {
  enum class Change {
    kept,
    added,
    edited,
    removed,  // Gone or switched off, and so `path` and `line` are the base's.
    renamed,  // Likewise, but another test now has all the lines that it had.
  };

  std::string path;
  std::string name;  // Of the function, or the title with its escapes undone. No group is in it.
  std::uint32_t line = 0;
  Change change = Change::kept;
  bool is_surely_run =
      false;  // On this machine a runner that takes its file reports it by that name.
  std::vector<Runner> runners;  // That could take its file.
};

struct Mutant {
  FileEdit edit;
  std::uint32_t line = 0;
  std::string change;      // "`total + tax` became `total - tax`"
  bool is_coarse = false;  // It may change a type, so a test may catch it and yet check no value.
};

struct SourceChange {
  std::string path;
  std::uint32_t line = 0;  // The first that changed; 0 if the file is gone.
};

struct Survey {
  std::vector<std::string> changed_paths;  // Of every kind.
  std::vector<SourceChange> sources;       // What a test could be asked for. The largest first.
  /// Together these take the change out of the source, and leave its tests and settings.
  std::vector<FileEdit> without_source;
  /// Together these put tests, fixtures and snapshots back. Empty if the work touches none.
  std::vector<FileEdit> old_tests;
  std::vector<DeclaredTest> tests;  // All that the changed files declare, or declared.
  /// The changed tests use a name or a file that the base's source lacks, and so may fail on that
  /// for want of it.
  bool tests_use_new_names = false;
  std::vector<Mutant> mutants;  // Of the changed lines, the most telling first.
};

}  // namespace grid::rules
