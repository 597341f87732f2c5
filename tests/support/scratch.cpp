#include "tests/support/scratch.hpp"

#include <cstdlib>

#include "tests/support/check.hpp"

namespace grid::test {

fs::path source_folder() {
  return GRID_SOURCE_DIR;
}

void write_file(const fs::path& path, std::string_view content) {
  must(make_folder(path.parent_path()));
  must(replace_file(path, content));
}

std::string content_of(const fs::path& path) {
  return must(read_file(path));
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "grid-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) BOOST_FAIL("cannot create " + pattern);
  path_ = fs::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace grid::test
