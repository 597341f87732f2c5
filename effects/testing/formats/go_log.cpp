// The events of `go test -json`, after "grid-module PATH FOLDER" for each main module.

#include <set>

#include "effects/pattern.hpp"
#include "effects/testing/formats/formats.hpp"
#include "effects/testing/formats/json_line.hpp"

namespace grid::testing {
namespace {

constexpr std::size_t most_open = 100'000;  // Packages and tests that await their outcome.
constexpr std::size_t most_output_bytes = 8'000'000;

struct OpenTest {
  std::string output;
  bool has_failed = false;
  bool has_panicked = false;
};

struct Package {
  /// Those that run, and those that failed: the panic that explains it may come later.
  std::map<std::string, OpenTest> tests;
  std::set<std::string> panicked;  // Tests at the top level.
  std::string output;
  bool has_verdict = false;  // The test program's last word, PASS or FAIL.
  bool is_unbuilt = false;
};

std::string top_level(const std::string& test) {
  return test.substr(0, test.find('/'));
}

TestOutcome outcome_of(const std::string& name, const OpenTest& test, const Package& package) {
  // A panic fails the tests around it too, which have then said nothing themselves.
  const bool is_swept_along = test.output.empty() && package.panicked.contains(top_level(name));
  const bool is_crash = !test.has_failed || test.has_panicked || is_swept_along;
  return is_crash ? TestOutcome::crashed : TestOutcome::failed;
}

class GoLog {
 public:
  explicit GoLog(Collector& collector) : collector_(collector) {}

  void take(std::string_view line) {
    static const RE2 module("grid-module (\\S+) (.+)");
    static const RE2 unbuilt("FAIL\\s+(\\S+) \\[(?:build|setup) failed\\]");
    std::string path;
    std::string folder;
    has_ended_ = line == end_of_log;
    if (open_ > most_open) {
      collector_.add_problem("there are too many tests to read them all");
    } else if (const auto event = JsonLine::parse(line)) {
      take_event(*event);
    } else if (full_match(line, module, &path, &folder)) {
      modules_[path] = folder;
      ++open_;
    } else if (full_match(line, unbuilt, &path)) {  // Before Go 1.24 this is no event.
      add(path, {"", TestOutcome::crashed, std::string(line)});
    } else if (line.starts_with('{')) {
      collector_.add_problem("the report of go test is garbled");
    }
  }

  void finish() {
    if (!has_ended_) collector_.add_early_end("go test");
    while (!packages_.empty()) end_package(std::string(packages_.begin()->first), "fail");
  }

 private:
  void take_event(const JsonLine& event) {
    const std::string path = event.text("Package");
    const std::string action = event.text("Action");
    const std::string test = event.text("Test");
    if (path.empty() || test.starts_with("Benchmark")) return;
    if (!packages_.contains(path)) ++open_;
    Package& package = packages_[path];

    const bool is_outcome = action == "pass" || action == "fail" || action == "skip";
    if (action == "output") {
      take_output(package, test, event.text("Output"));
    } else if (test.empty()) {
      if (is_outcome) end_package(path, action);
    } else if (action == "run" || action == "fail") {
      if (!package.tests.contains(test)) ++open_;
      if (OpenTest& open = package.tests[test]; action == "fail") open.has_failed = true;
    } else if (is_outcome) {
      add(path, {test, action == "pass" ? TestOutcome::passed : TestOutcome::skipped});
      const auto open = package.tests.find(test);
      if (open != package.tests.end() && !open->second.has_failed) forget(package, open);
    }
  }

  void take_output(Package& package, const std::string& test, const std::string& line) {
    static const RE2 framing("^\\s*(=== [A-Z]+|--- [A-Z]+:) ");
    if (partial_match(line, framing)) return;
    if (test.empty()) {
      if (line.ends_with("PASS\n") || line.ends_with("FAIL\n")) package.has_verdict = true;
      if (line.ends_with(" failed]\n")) package.is_unbuilt = true;
      return keep(package.output, line);
    }
    const auto open = package.tests.find(test);
    if (open == package.tests.end()) return;
    keep(open->second.output, line);
    if (line.starts_with("panic: ") || line.starts_with("fatal error: ")) {
      open->second.has_panicked = true;
      package.panicked.insert(top_level(test));
    }
  }

  void keep(std::string& output, std::string_view line) {
    const std::size_t room = output_bytes_ < most_output_bytes ? message_bytes : 1;
    if (output.size() >= room) return;
    line = line.substr(0, room - output.size());
    output += line;
    output_bytes_ += line.size();
  }

  void forget(Package& package, std::map<std::string, OpenTest>::iterator test) {
    output_bytes_ -= test->second.output.size();
    package.tests.erase(test);
    --open_;
  }

  void end_package(const std::string& path, std::string_view action) {
    Package& package = packages_[path];
    if (action == "fail" && package.tests.empty()) {
      add(path, {"", TestOutcome::crashed, package.output});
    }
    // One without test files is skipped, or with -cover passes.
    const bool has_run =
        action != "skip" && !package.is_unbuilt && !package.output.starts_with('\t');
    if (has_run && !package.has_verdict) collector_.add_early_end("go test in " + folder_of(path));

    while (!package.tests.empty()) {
      const auto& [name, test] = *package.tests.begin();
      add(path, {name, outcome_of(name, test, package), test.output});
      forget(package, package.tests.begin());
    }
    output_bytes_ -= package.output.size();
    packages_.erase(path);
    --open_;
  }

  std::string folder_of(const std::string& path) const {
    for (std::size_t end = path.size(); end != 0 && end != std::string::npos;
         end = path.rfind('/', end - 1)) {
      const auto module = modules_.find(path.substr(0, end));
      if (module != modules_.end()) return module->second + path.substr(end);
    }
    return path.starts_with("_/") ? path.substr(1) : path;  // So Go names one outside a module.
  }

  void add(const std::string& path, const CaseResult& result) {
    collector_.add_case(Runner::go, folder_of(path), result);
  }

  Collector& collector_;
  std::map<std::string, std::string> modules_;
  std::map<std::string, Package> packages_;
  std::size_t open_ = 0;
  std::size_t output_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void read_go_log(const Input& input, Collector& collector) {
  collector.add_runner(Runner::go);
  GoLog log(collector);
  for_each_line(input, [&](std::string_view line) { log.take(line); });
  log.finish();
}

}  // namespace grid::testing
