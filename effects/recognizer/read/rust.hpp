#pragma once
// Rust keeps tests in the files of its source, and compiles only the files that a module declares.

#include "effects/recognizer/read/outline.hpp"
#include "effects/recognizer/read/tree.hpp"

namespace grid::recognizer {

/// The items of a source that exist only for its tests.
std::vector<Span> rust_test_items(const Source& source);

enum class Taken {
  tests,
  tests_and_modules,  // Also the declarations of modules that are new in the donor.
};

/// The text of `host`, with the test items of `donor` in place of its own.
std::string splice_rust_tests(const Source& host, const Source& donor, Taken taken = Taken::tests);

/// Finds how files are declared, and reads each declaring file once.
class RustModules {
 public:
  explicit RustModules(const Tree& tree) : tree_(tree) {}

  struct Declaration {
    bool is_found = false;
    bool is_for_tests = false;    // It, or a module above it, is under `cfg(test)`.
    bool is_conditional = false;  // Likewise, under another `cfg` or in a macro.
  };
  Result<Declaration> declaration_of(std::string_view path);

 private:
  Result<const Source*> read(const std::string& path);

  const Tree& tree_;
  std::map<std::string, Source> files_;
};

/// The name by which a file is declared: that of its folder for mod.rs and main.rs.
std::string_view rust_module_name(std::string_view path);

}  // namespace grid::recognizer
