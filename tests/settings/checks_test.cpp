#include "effects/settings/detect.hpp"
#include "effects/settings/detect_checks.hpp"
#include "tests/support/repository.hpp"

namespace grid::test {
namespace {

using Files = Repository::Files;

/// On a machine that has only these programs. Each succeeds, whatever it is asked.
std::string checks_of(const Files& files, const std::vector<std::string>& programs) {
  const Scratch root;
  const Scratch bin;
  for (const auto& [name, content] : files) write_file(root / name, content);
  for (const std::string& program : programs) fs::create_symlink("/bin/true", bin / program);
  return join(detect_check_commands({root.path(),
                                     detect_test_command(root.path()),
                                     detect_setup_command(root.path()),
                                     {{"PATH", bin.path()}}}),
              "; ");
}

std::string for_scripts(const std::string& scripts) {
  const std::string tools = R"({"eslint": "9", "typescript": "5", "npm-run-all": "4"})";
  return checks_of(
      {{"package.json", R"({"devDependencies": )" + tools + R"(, "scripts": {)" + scripts + "}}"},
       {"tidy.sh", "black .\n"}},
      {"npm", "sh"});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(detected_checks)

BOOST_AUTO_TEST_CASE(a_packages_scripts_count_if_they_only_look) {
  BOOST_TEST(for_scripts(R"("lint": "eslint .", "lint:fix": "eslint --fix .",
                            "typecheck": "tsc --noEmit")") == "npm run lint; npm run typecheck");
  BOOST_TEST(for_scripts(R"("lint": "run-s lint:*", "lint:types": "tsc --noEmit")") ==
             "npm run lint");
  for (const char* scripts :
       {R"("lint": "eslint --fix .")", R"("lint": "run-s lint:*", "lint:a": "eslint . --fix")",
        R"("lint": "eslint .", "prelint": "npm run tidy", "tidy": "sh tidy.sh")",
        R"("typecheck": "tsc")", R"("typecheck": "tsc --noEmit --watch")", R"("lint": "absent")"}) {
    BOOST_TEST(for_scripts(scripts) == "", scripts);
  }
}

BOOST_AUTO_TEST_CASE(python_tools_run_where_the_tests_do) {
  const Files::value_type declared{
      "pyproject.toml",
      "[dependency-groups]\ndev = ['pytest', 'a[b]', 'mypy>=1']\nlint = ['ruff']\n"
      "[tool.ruff.lint]\n[tool.mypy]\nfiles = 'shop'\n"};
  BOOST_TEST(checks_of({declared}, {}) == "");
  BOOST_TEST(checks_of({declared}, {"python3"}) ==
             "python3 -m ruff check --no-fix .; python3 -m mypy");
  BOOST_TEST(checks_of({declared, {"uv.lock", ""}}, {"ruff", "mypy"}) ==
             "ruff check --no-fix .; uv run --frozen mypy");
  BOOST_TEST(checks_of({declared, {".flake8", ""}, {"requirements.txt", "flake8==7\n"}},
                       {"mypy"}) == ".grid/venv/bin/python -m flake8 --extend-exclude=.grid,.venv");
  BOOST_TEST(checks_of({{"pyproject.toml", "[project]\n"}}, {"python3", "ruff", "mypy"}) == "");
}

BOOST_AUTO_TEST_CASE(go_and_rust_need_their_tools) {
  const Files both{{"go.mod", ""}, {"Cargo.toml", ""}};
  BOOST_TEST(checks_of(both, {"go", "cargo"}) == "go vet ./...; cargo clippy --workspace");
  BOOST_TEST(checks_of(both, {}) == "");
}

BOOST_AUTO_TEST_CASE(a_makefiles_target_stands_for_the_tools_that_it_runs) {
  const auto with = [](const char* makefile) {
    return checks_of({{"go.mod", ""}, {"Makefile", makefile}}, {"make", "go", "gofmt"});
  };
  BOOST_TEST(with("lint:\n\t@$(GO) vet $(shell go list ./...) 2>&1\n") == "make lint");
  BOOST_TEST(with("lint: tidy\n\tgo vet\ntidy:\n\tgofmt -w .\n") == "go vet ./...");
  BOOST_TEST(with("lint:\n\tgolangci-lint run\n") == "go vet ./...");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
