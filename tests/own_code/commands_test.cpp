#include "tests/own_code/two_trees.hpp"

namespace grid::test {
namespace {

struct Shell : TwoTrees {
  std::string users = root();
  std::string own = tree;

  Shell() {
    fork({{".gitignore", ".venv\nnode_modules\ntarget\n*.db\n.grid\n"},
          {"bin/price", "echo 5\n"},
          {"go.work", ""},
          {"Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\n"},
          {"src/main.rs", "fn main() { println!(\"5\"); }\n"}},
         {{"src/main.rs", "fn main() { println!(\"6\"); }\n"}});
    write(".venv/pyvenv.cfg", "");
  }

  std::string given(const std::string& value) {
    environment["PLACES"] = value;
    return must(kept("true")).environment["PLACES"];
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(commands, Shell)

BOOST_AUTO_TEST_CASE(variables_lead_to_the_trees_source_and_builds) {
  fs::create_symlink(root(), beside("link"));
  BOOST_TEST(given(users) == own);
  BOOST_TEST(given("/usr/bin:" + users + "/bin:" + users + "/target/debug") ==
             "/usr/bin:" + own + "/bin:" + own + "/target/debug");
  BOOST_TEST(given("-a=" + users + "/go.work -I" + users + "/src/") ==
             "-a=" + own + "/go.work -I" + own + "/src");
  BOOST_TEST(given(beside("link/src")) == own + "/src");
}

BOOST_AUTO_TEST_CASE(environments_and_data_stay_in_use) {
  for (const char* place : {"/.venv/bin", "/node_modules/.bin", "/shop.db", "-old/src"}) {
    BOOST_TEST(given(users + place) == users + place);
  }
  must(make_folder(tree / "node_modules/.bin"));
  BOOST_TEST(given(users + "/node_modules/.bin") == own + "/node_modules/.bin");
}

BOOST_AUTO_TEST_CASE(a_command_that_names_another_checkouts_code_is_refused) {
  for (const std::string& command :
       {"cd " + users + " && make", "PYTHONPATH='" + users + "'/src pytest",
        "sh " + users + "/bin/price", users + "/target/debug/shop",
        std::string("pytest ~/../project/src"), std::string("cargo test --target-dir /var/all")}) {
    const Error error = error_of(kept(command));
    BOOST_TEST(error.code == "foreign_code", command);
    BOOST_TEST(has(error.hint, "config set"));
  }
  for (const std::string& command :
       {users + "/.venv/bin/python -m pytest", "make >> " + users + "/target/log",
        "cp " + users + "/shop.db .", "git -C " + users + " status", "sh '" + own + "/bin/price'",
        std::string("cargo test --target-dir=out")}) {
    BOOST_TEST(kept(command).has_value(), command);
  }
}

BOOST_AUTO_TEST_CASE(cargo_does_not_take_the_users_build_for_the_trees) {
  // Where cargo is rustup's, its toolchains are in the real home.
  const char* toolchains = std::getenv("RUSTUP_HOME");
  const char* real_home = std::getenv("HOME");
  if (real_home != nullptr) environment["RUSTUP_HOME"] = fs::path(real_home) / ".rustup";
  if (toolchains != nullptr) environment["RUSTUP_HOME"] = toolchains;
  write_file(home() / ".cargo/config.toml", "[build]\ntarget-dir = 'shared'\n");
  BOOST_TEST(as_user("cargo run --quiet --offline") == "5");
  BOOST_TEST(in_tree("cargo run --quiet --offline") == "6");
  environment["CARGO_TARGET_DIR"] = home() / "shared";
  BOOST_TEST(in_tree("cargo run --quiet --offline") == "6");
  environment["CARGO_TARGET_DIR"] = "out";
  BOOST_TEST(in_tree("echo $CARGO_TARGET_DIR") == "out");
}

BOOST_AUTO_TEST_CASE(uv_gets_an_environment_of_the_trees_own_unless_it_installs_nothing) {
  environment["UV_PROJECT_ENVIRONMENT"] = users + "/.venv";
  BOOST_TEST(must(kept("uv sync")).environment["UV_PROJECT_ENVIRONMENT"] == own + "/.venv");
  BOOST_TEST(must(kept("uv run --no-sync pytest")).environment["UV_PROJECT_ENVIRONMENT"] ==
             users + "/.venv");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
