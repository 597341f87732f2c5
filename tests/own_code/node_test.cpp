#include "tests/own_code/two_trees.hpp"

namespace grid::test {
namespace {

/// A workspace whose packages are installed in the user's checkout only.
struct Node : TwoTrees {
  Node() {
    fork({{".gitignore", "node_modules\n"},
          {"package.json", R"({"workspaces": ["plain", "modern"]})"},
          {"plain/package.json", R"({"name": "plain", "version": "1.0.0", "bin": "cli.js"})"},
          {"plain/index.js", "module.exports = 5;\n"},
          {"plain/cli.js", "#!/usr/bin/env node\nconsole.log(5);\n"},
          {"plain/old.js", ""},
          {"modern/package.json", R"({"name": "@shop/modern", "exports": "./old.mjs"})"},
          {"modern/old.mjs", "export default 5;\n"}},
         {{"plain/index.js", "module.exports = 6;\n"},
          {"plain/cli.js", "#!/usr/bin/env node\nconsole.log(6);\n"},
          {"plain/new.js", "module.exports = 7;\n"},
          {"modern/package.json", R"({"name": "@shop/modern", "exports": "./new.mjs"})"},
          {"modern/new.mjs", "export default 8;\n"}});
    fs::remove(tree / "plain/old.js");
    as_user("npm install --offline --no-audit --no-fund");
    write("node_modules/other/index.js", "module.exports = 'other';\n");
    fs::create_symlink(root() / "node_modules", tree / "node_modules");
  }

  std::string run(const std::string& file, const std::string& text) {
    write_file(tree / file, text);
    return in_tree("node " + file);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(node, Node)

BOOST_AUTO_TEST_CASE(linked_packages_are_required_from_the_tree) {
  BOOST_TEST(run("a.js", "console.log(require('plain'), require('plain/new'), require('other'))") ==
             "6 7 other");
  BOOST_TEST(foreign == "");
  BOOST_TEST(has(run("a.js", "require('plain/old')"), "MODULE_NOT_FOUND"));
}

BOOST_AUTO_TEST_CASE(linked_packages_are_imported_from_the_tree) {
  BOOST_TEST(
      run("a.mjs", "import a from 'plain'; import b from '@shop/modern'; console.log(a, b)") ==
      "6 8");
  BOOST_TEST(foreign == "");
}

BOOST_AUTO_TEST_CASE(a_linked_program_is_the_trees) {
  BOOST_TEST(in_tree("node_modules/.bin/plain") == "6");
  BOOST_TEST(foreign == "");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_moved_is_reported) {
  run("a.js", "require('../project/plain/old.js')");
  BOOST_TEST(foreign == "plain/old.js");
  run("a.mjs", "import '../project/modern/old.mjs'");
  BOOST_TEST(foreign == "modern/old.mjs");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
