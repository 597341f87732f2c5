#include "effects/settings/detect.hpp"

#include "tests/support/repository.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(detection)

namespace {

struct Project {
  Repository::Files files;
  std::string setup;
  std::string test;
};

void check(const std::vector<Project>& projects) {
  for (const Project& project : projects) {
    const Scratch root;
    for (const auto& [name, content] : project.files) write_file(root / name, content);
    BOOST_TEST(detect_setup_command(root.path()) == project.setup);
    BOOST_TEST(detect_test_command(root.path()) == project.test);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(node_projects_use_the_manager_of_their_lockfile) {
  const Repository::Files::value_type package{
      "package.json",
      R"({"//": 1, "//": 2, "scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}})"};
  check({
      {{package, {"package-lock.json", ""}}, "npm ci", "npm test"},
      {{package}, "npm install --no-package-lock", "npm test"},
      {{package, {"package-lock.json", ""}, {".gitignore", "package-lock.json\r\n"}},
       "npm install --no-package-lock",
       "npm test"},
      {{package, {"pnpm-lock.yaml", ""}}, "pnpm install --frozen-lockfile", "pnpm test"},
      {{package, {"yarn.lock", ""}}, "yarn install --frozen-lockfile", "yarn test"},
      {{package, {"yarn.lock", "__metadata:"}}, "yarn install --immutable", "yarn test"},
      {{package, {"bun.lock", ""}}, "bun install --frozen-lockfile", "bun run test"},
      {{{"package.json", R"({"packageManager": "pnpm@9"})"}}, "pnpm install --no-lockfile", ""},
      {{{"package.json", R"({"scripts": {"test": "echo \"Error: no test specified\""}})"}}, "", ""},
      {{{"package.json", R"({"scripts": [)"}}, "", ""},
  });
}

BOOST_AUTO_TEST_CASE(python_projects_are_tested_in_the_environment_that_was_set_up) {
  check({
      {{{"tests/test_a.py", "def test_a(): pass"}}, "", "python3 -m pytest"},
      {{{"pytest.ini", ""}, {"src/a.py", ""}}, "", "PYTHONPATH=src python3 -m pytest"},
      {{{"tests/test_a.py", "unittest.TestCase"}}, "", "python3 -m unittest discover -s tests"},
      {{{"conftest.py", ""}, {"uv.lock", ""}},
       "uv sync --frozen",
       "uv run --frozen --with pytest python -m pytest"},
      {{{"conftest.py", ""}, {"uv.lock", R"({ name = "pytest", marker = "extra == 'dev'" })"}},
       "uv sync --frozen --extra dev",
       "uv run --frozen python -m pytest"},
      {{{"pyproject.toml", "pytest"}, {"poetry.lock", ""}},
       "poetry install --no-interaction",
       "poetry run python -m pytest"},
      {{{"conftest.py", ""}, {"requirements.txt", ""}},
       "python3 -m venv .grid/venv && .grid/venv/bin/pip install -r requirements.txt pytest",
       ".grid/venv/bin/python -m pytest"},
  });
}

BOOST_AUTO_TEST_CASE(other_kinds_of_project) {
  check({
      {{}, "", ""},
      {{{"pom.xml", ""}}, "", "mvn -B test"},
      {{{"build.gradle.kts", ""}, {"gradlew", ""}}, "", "./gradlew test"},
      {{{"Cargo.toml", ""}, {"tests/test_cli.py", ""}}, "", "cargo test"},
      {{{"go.mod", ""}, {"package.json", "{}"}, {"package-lock.json", ""}},
       "npm ci",
       "go test ./..."},
      {{{"Gemfile", ""}, {"Gemfile.lock", "rspec"}, {"spec/a_spec.rb", ""}},
       "BUNDLE_FROZEN=true bundle install",
       "bundle exec rspec"},
      {{{"CMakeLists.txt", "project(a)"}}, "", ""},
      {{{"Makefile", "all test: a\n\ttrue\n"}}, "", "make test"},
      {{{"Makefile", ".PHONY: test\ntest := 1\n# test: no\ncheck:\n"}}, "", "make check"},
  });
}

BOOST_AUTO_TEST_CASE(a_dotnet_solution_counts_only_if_it_has_tests) {
  const Repository::Files::value_type solution{"My Shop.sln", R"(= "C", "t\Checks.csproj", "{1}")"};
  const Repository::Files::value_type tests{"t/Checks.csproj", R"(<Package Include="xunit"/>)"};
  const Repository::Files::value_type product{"Shop.csproj", "<Project/>"};
  check({
      {{solution, tests}, "", "dotnet test"},
      {{solution, tests, product}, "", "dotnet test 'My Shop.sln'"},
      {{solution, tests, product, {"global.json", "Microsoft.Testing.Platform"}},
       "",
       "dotnet test --solution 'My Shop.sln'"},
      {{solution, {"t/Checks.csproj", "<Project/>"}}, "", ""},
      {{product}, "", ""},
      {{{"Shop.Tests.fsproj", ""}}, "", "dotnet test"},
  });
}

BOOST_AUTO_TEST_CASE(a_cmake_projects_tests_run_and_leave_the_tree_clean) {
  const Repository repository;
  repository.write(".git/info/exclude", ".grid/\n");
  repository.commit({{"CMakeLists.txt",
                      "cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\nENABLE_TESTING ()\n"
                      "add_test(NAME it COMMAND true)\n"}});
  Environment environment = repository.repo().environment;
  environment["CMAKE_GENERATOR"] = "Ninja";
  const Finished finished = must(run_to_end(
      {{"sh", "-c", detect_test_command(repository.root())}, repository.root(), environment}));
  BOOST_TEST(has(finished.out + finished.err, "100% tests passed"));
  BOOST_TEST(repository.git({"status", "--porcelain"}) == "");
}

BOOST_AUTO_TEST_CASE(the_digest_follows_dependencies_only) {
  const Scratch root;
  const auto digest_with = [&](const char* name, const char* content) {
    write_file(root / name, content);
    return dependency_digest(root.path());
  };
  const std::string first = digest_with("package.json", R"({"dependencies": {"a": "1"}})");
  BOOST_TEST(digest_with("package.json", R"({"name":"x", "dependencies":{"a":"1"}})") == first);
  const std::string second = digest_with("package.json", R"({"dependencies": {"a": "2"}})");
  BOOST_TEST(second != first);
  BOOST_TEST(digest_with("uv.lock", "") != second);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
