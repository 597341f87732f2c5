#include "tests/runners/project.hpp"

#include <fmt/core.h>

#include "effects/process/environment.hpp"

namespace grid::test {

std::string Run::table() const {
  std::string text;
  for (const SuiteResult& suite : report.suites) {
    for (const CaseResult& test : suite.cases) {
      text += fmt::format("\n{} | {} | {}", suite.name, test.name, name_of(test.outcome));
    }
  }
  for (const std::string& problem : report.problems) text += "\n! " + problem;
  return text;
}

std::string Run::message_of(std::string_view test) const {
  for (const SuiteResult& suite : report.suites) {
    for (const CaseResult& result : suite.cases) {
      if (result.name == test) return result.message;
    }
  }
  return {};
}

Project::Project(const Files& files) {
  Environment own = own_environment();
  must(make_folder(tree()));
  must(make_folder(beside("home")));
  environment = {
      {"PATH", beside("bin").string() + ":" + own["PATH"]},
      {"HOME", beside("home")},
      {"LANG", "C.UTF-8"},
      {"RUSTUP_HOME", own.contains("RUSTUP_HOME") ? own["RUSTUP_HOME"] : own["HOME"] + "/.rustup"},
      {"npm_config_update_notifier", "false"}};
  // The first python3 on the PATH may be one without pytest.
  const std::optional<fs::path> pytest = find_program("pytest", own["PATH"]);
  BOOST_REQUIRE_MESSAGE(pytest.has_value(), "scripts/install-deps test installs pytest");
  must(make_folder(beside("bin")));
  fs::create_symlink(pytest.value_or("").replace_filename("python3"), beside("bin/python3"));
  write(files);
}

void Project::write(const Files& files) const {
  for (const auto& [path, text] : files) write_file(tree() / path, text);
}

Run Project::run(const std::string& command, const std::vector<SuiteResult>& only) {
  const testing::Harness harness{tree(), beside(fmt::format("run {}", ++runs_)), junit_files};
  must(make_folder(harness.folder));
  Program program{.argv = {"/bin/sh", "-c", command},
                  .folder = tree(),
                  .environment = environment,
                  .deadline = std::chrono::minutes(10)};
  must(testing::equip(program, harness, only));
  const Finished finished = must(run_to_end(program));
  return {harness, finished.status, finished.out + finished.err, testing::read_report(harness)};
}

SuiteResult selected(Runner runner, std::string suite, const std::vector<std::string>& tests) {
  SuiteResult result{.runner = runner, .name = std::move(suite)};
  for (const std::string& test : tests) result.cases.push_back({.name = test});
  return result;
}

}  // namespace grid::test
