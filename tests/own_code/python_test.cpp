#include "tests/own_code/two_trees.hpp"

namespace grid::test {
namespace {

const std::string pip_install = "pip install --quiet --no-index --no-build-isolation ";
const std::string project = "[project]\nname = 'shop'\nversion = '1'\nscripts.shop = 'shop:main'\n";
const std::string hatch = "[build-system]\nrequires = []\nbuild-backend = 'hatchling.build'\n";

struct Python : TwoTrees {
  /// The work changes the package, adds a module to it and deletes another.
  void prepare(const std::string& package, const std::string& backend = {}) {
    fork({{".gitignore", ".venv\n.grid\nbuild\n*.egg-info\n__pycache__\n_version.py\n*.so\n"},
          {"pyproject.toml", project + backend},
          {package + "/__init__.py", "def main():\n    print(5)\n"},
          {package + "/old.py", ""},
          {"tests/test_shop.py", "import shop.new\ndef test_new():\n    pass\n"}},
         {{package + "/__init__.py", "def main():\n    print(6)\n"}, {package + "/new.py", ""}});
    fs::remove(tree / package / "old.py");
    write(package + "/_version.py", "number = 1\n");
    as_user("/usr/bin/python3 -m venv --without-pip --system-site-packages .venv");
    write(".venv/bin/pip",
          "#!" + (root() / ".venv/bin/python").string() + "\nimport pip\nexit(pip.main())\n");
    fs::permissions(root() / ".venv/bin/pip", fs::perms::owner_all);
    environment["VIRTUAL_ENV"] = root() / ".venv";
    environment["PATH"] = (root() / ".venv/bin").string() + ":" + environment["PATH"];
  }

  void check_that_the_work_runs() {
    BOOST_TEST(in_tree("shop") == "6");
    BOOST_TEST(foreign == "");
    BOOST_TEST(has(in_tree("cd tests && python -m pytest"), "1 passed"));
    BOOST_TEST(foreign == "");
    BOOST_TEST(has(in_tree("cd tests && python -c 'import shop.old'"), "ModuleNotFoundError"));
    BOOST_TEST(foreign == "");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(python, Python)

BOOST_AUTO_TEST_CASE(an_editable_install_by_a_path_file) {
  prepare("src/shop");
  as_user(pip_install + "-e .");
  check_that_the_work_runs();
  BOOST_TEST(in_tree("python -c 'from shop._version import number; print(number)'") == "1");
  BOOST_TEST(foreign == "");
}

BOOST_AUTO_TEST_CASE(an_editable_install_by_a_finder) {
  prepare("shop");
  as_user(pip_install + "-e .");
  check_that_the_work_runs();
  write_file(tree / "added/__init__.py", "print('added')\n");
  BOOST_TEST(in_tree("cd tests && python -c 'import added'") == "added");
}

BOOST_AUTO_TEST_CASE(a_project_in_a_sub_folder_is_known_by_its_name) {
  prepare("shop");
  write_file(tree / "api/pyproject.toml", "[project]\nname = 'api'\n");
  write_file(tree / "api/src/api.py", "print('the work')\n");
  as_user(
      "cd .venv/lib/*/site-packages && mkdir api-1.dist-info && "
      "echo api.py,, >api-1.dist-info/RECORD && echo 'print(0)' >api.py");
  BOOST_TEST(in_tree("cd api && python -c 'import api'") == "the work");
}

BOOST_AUTO_TEST_CASE(an_editable_install_by_a_tree_of_links) {
  prepare("src/shop");
  as_user(pip_install + "-e . --config-settings editable_mode=strict");
  check_that_the_work_runs();
}

BOOST_AUTO_TEST_CASE(an_egg_link) {
  prepare("src/shop");
  as_user("python -c 'import setuptools; setuptools.setup()' develop");
  check_that_the_work_runs();
}

BOOST_AUTO_TEST_CASE(a_copy_that_another_back_end_installed) {
  prepare("src/shop", hatch);
  as_user(pip_install + ".");
  check_that_the_work_runs();
}

BOOST_AUTO_TEST_CASE(a_copy_from_a_wheel) {
  prepare("src/shop");
  as_user("pip wheel --quiet --no-index --no-build-isolation -w build .");
  as_user(pip_install + "build/*.whl");
  check_that_the_work_runs();
}

BOOST_AUTO_TEST_CASE(an_editable_install_of_another_clone) {
  prepare("src/shop");
  as_user("git clone --quiet . ../clone && " + pip_install + "-e ../clone");
  check_that_the_work_runs();
}

BOOST_AUTO_TEST_CASE(set_up_leaves_the_active_environment_as_it_is) {
  prepare("src/shop");
  as_user(pip_install + "-e .");
  for (const char* what : {"-e .", "."}) {
    BOOST_TEST(in_tree(pip_install + what) == "");
    BOOST_TEST(foreign == "");
    BOOST_TEST(as_user("shop") == "5");
    check_that_the_work_runs();
  }
  write_file(tree / "src/shop/__init__.py", "def main():\n    print(77)\n");
  BOOST_TEST(in_tree("shop") == "77");
}

BOOST_AUTO_TEST_CASE(so_does_set_up_that_installs_from_a_script) {
  prepare("src/shop");
  as_user(pip_install + "-e .");
  write_file(tree / "prepare.sh", pip_install + "-e .\n");
  installs = testing::Installs::perhaps;
  BOOST_TEST(in_tree("sh prepare.sh") == "");
  BOOST_TEST(as_user("shop") == "5");
  BOOST_TEST(in_tree("shop") == "6");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_moved_is_reported) {
  prepare("src/shop");
  as_user(pip_install + "-e .");
  write_file(tree / "run.py", "import runpy\nrunpy.run_path('../project/src/shop/old.py')\n");
  in_tree("python run.py");
  BOOST_TEST(foreign == "src/shop/old.py");
  write("src/shop/fast.so", "");
  in_tree("python -c 'import shop.fast'");
  BOOST_TEST(foreign == "src/shop/fast.so");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
