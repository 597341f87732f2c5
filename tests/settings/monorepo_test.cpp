#include "effects/settings/monorepo.hpp"

#include "effects/settings/detect.hpp"
#include "tests/support/repository.hpp"

namespace grid::test {
namespace {

struct Monorepo : Repository {
  const std::string package = R"({"scripts": {"test": "jest"}, "dependencies": {"a": "1"}})";

  std::string tests() const { return must(detect_tests_of(repo())); }
  std::string setup() const { return must(detect_setup_for(repo(), tests())); }
  std::string typed(const fs::path& folder, const std::string& command) const {
    return must(as_run_from_root(repo(), root() / folder, command));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(monorepos, Monorepo)

BOOST_AUTO_TEST_CASE(tracked_projects_up_to_two_levels_down_make_one_command) {
  commit({{"services/api/package.json", package},
          {"services/api/package-lock.json", ""},
          {"examples/app/go.mod", ""},
          {"too/far/down/go.mod", ""}});
  write("untracked/go.mod", "");
  BOOST_TEST(tests() == "cd services/api && npm test");
  fs::remove_all(root() / "untracked");

  commit({{"my tool/go.mod", ""}, {"my tool/inner/go.mod", ""}});
  BOOST_TEST(tests() ==
             "failed=0; (cd 'my tool' && go test ./...) || failed=1; "
             "(cd services/api && npm test) || failed=1; exit $failed");
  BOOST_TEST(setup() == "(cd services/api && npm ci)");

  commit({{"Makefile", "test:\n"}});
  BOOST_TEST(tests() == "make test");
  BOOST_TEST(setup() == "");
}

BOOST_AUTO_TEST_CASE(too_many_projects_give_no_command) {
  Files files;
  for (int number = 0; number < 13; ++number)
    files.emplace_back(std::to_string(number) + "/go.mod", "");
  commit(files);
  BOOST_TEST(tests() == "");
}

BOOST_AUTO_TEST_CASE(a_workspace_installs_for_its_packages) {
  commit({{"package.json", "{}"},
          {"pnpm-workspace.yaml", ""},
          {"pnpm-lock.yaml", ""},
          {"packages/a/package.json", package}});
  BOOST_TEST(tests() == "cd packages/a && pnpm test");
  BOOST_TEST(setup() == "pnpm install --frozen-lockfile");
}

BOOST_AUTO_TEST_CASE(a_command_runs_where_it_was_typed_unless_it_means_the_root) {
  commit({{"api/package.json", package}, {"api/src/a.js", ""}, {"test/run.sh", ""}});
  BOOST_TEST(typed("api", "npm test") == "cd api && npm test");
  BOOST_TEST(typed("api/src", "npm test") == "cd api && npm test");
  BOOST_TEST(typed("api/src", "node a.js") == "cd api/src && node a.js");
  BOOST_TEST(typed("test", "sh run.sh") == "cd test && sh run.sh");
  BOOST_TEST(typed("api", "npm test || true") == "cd api || exit; npm test || true");
  for (const char* command : {"sh test/run.sh", "cd api && npm test", "npm --prefix api test",
                              "make test", "npm test --workspaces", ""}) {
    BOOST_TEST(typed("api", command) == command);
  }
  BOOST_TEST(typed("test", "npm test") == "npm test");
  BOOST_TEST(typed("", "npm test") == "npm test");
}

BOOST_AUTO_TEST_CASE(the_digest_follows_a_sub_folders_lockfile) {
  commit({{"api/package.json", package}});
  const auto digest = [&] {
    return dependency_digest(root(), must(project_folders(repo(), root())));
  };
  const std::string before = digest();
  write("api/package-lock.json", "{}");
  BOOST_TEST(digest() != before);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
