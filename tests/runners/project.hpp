#pragma once
// A small project whose real tests are run through `equip` and `read_report`.

#include "effects/testing/reports.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {

using Files = std::vector<std::pair<std::string, std::string>>;

inline constexpr bool passes = true;
inline constexpr bool fails = false;

struct Run {
  testing::Harness harness;
  int status = 0;
  std::string output;
  TestReport report;

  /// "SUITE | CASE | OUTCOME" for each test, then "! PROBLEM" for each problem, each after a LF.
  std::string table() const;
  std::string message_of(std::string_view test) const;
};

class Project {
 public:
  Project(std::initializer_list<Files::value_type> files) : Project(Files(files)) {}
  explicit Project(const Files& files);

  fs::path tree() const { return scratch_ / "the tree"; }
  fs::path beside(const fs::path& name) const { return scratch_ / name; }
  void write(const Files& files) const;
  Run run(const std::string& command, const std::vector<SuiteResult>& only = {});

  Environment environment;
  std::vector<std::string> junit_files;

 private:
  Scratch scratch_;
  int runs_ = 0;
};

SuiteResult selected(Runner runner, std::string suite, const std::vector<std::string>& tests);

}  // namespace grid::test

/// Shows the runner's output if the check fails.
#define CHECK_RUN(run, should_pass, expected)                \
  BOOST_TEST_CONTEXT((run).output) {                         \
    BOOST_TEST((run).table() == std::string_view(expected)); \
    BOOST_TEST(((run).status == 0) == (should_pass));        \
  }
