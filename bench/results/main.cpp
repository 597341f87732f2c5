// grid-bench-results TREE FOLDER [GLOB]: reads what a run of tests has reported. Prints the number
// of tests, the number of problems, the milliseconds that it took, and its peak memory in KiB.

#include <fmt/core.h>
#include <sys/resource.h>

#include "effects/testing/reports.hpp"

int main(int argc, char** argv) {
  if (argc < 3) {
    fmt::print(stderr, "usage: grid-bench-results TREE FOLDER [GLOB]\n");
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const grid::TestReport report =
      grid::testing::read_report({argv[1], argv[2], {argv + 3, argv + argc}});
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;

  std::size_t tests = 0;
  for (const grid::SuiteResult& suite : report.suites) tests += suite.cases.size();
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  fmt::print("{} {} {} {}\n", tests, report.problems.size(), took.count(), usage.ru_maxrss);
}
