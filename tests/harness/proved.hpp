#pragma once
// A workspace whose executor hands in a change with a test that proves it.

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// The test is `test_tax`. One mutant at least survives it, since it tries no high price.
inline void start_with_proved_work(Workspace& workspace) {
  const auto test = [](const std::string& name, const std::string& code) {
    return "import unittest\n\n\nclass Test(unittest.TestCase):\n    def test_" + name +
           "(self):\n        " + code + "\n";
  };
  workspace.commit({{"test_shop.py", test("shop", "self.assertEqual(2, 2)")}});
  write_file(workspace.stage() / "tax.py",
             "def tax(price):\n    if price > 1000:\n        return 7\n    return price // 10\n");
  write_file(workspace.stage() / "test_tax.py",
             test("tax", "from tax import tax; self.assertEqual(tax(50), 5)"));
  workspace.start();
  workspace.ctl({"config", "set", "proof", "required"});
  workspace.ctl({"config", "set", "test_command", "python3 -B -m unittest"});
  workspace.script("executor", {R"(cp "$T"/*tax.py . && review)"});
}

}  // namespace grid::test
