#pragma once
// Where a text, such as a variable or a command, names something in another checkout.

#include "effects/process/command.hpp"

namespace grid::testing {

struct Mention {
  enum class Kind {
    code,           // The checkout itself, what git tracks there, or what was built from that.
    node_packages,  // In a node_modules.
    other,          // Such as a virtual environment, a database or a log.
  };

  Kind kind = Kind::other;
  std::size_t start = 0;  // In the text.
  std::size_t size = 0;
  fs::path checkout;
  fs::path twin;  // The same place in the tree.
};

class OtherCheckouts {
 public:
  /// The tree may be among `checkouts`, or lie in one.
  OtherCheckouts(const fs::path& tree, const std::vector<fs::path>& checkouts,
                 Environment environment);

  /// Without links, and the deepest first.
  const std::vector<fs::path>& roots() const { return roots_; }
  /// Of whole paths, in the order of the text.
  std::vector<Mention> mentions_in(std::string_view text) const;

 private:
  std::size_t size_of_path(std::string_view text) const;
  Mention::Kind kind_of(const fs::path& checkout, const fs::path& inner) const;

  fs::path tree_;
  std::vector<fs::path> roots_;
  std::vector<std::string> spellings_;
  Environment environment_;
};

}  // namespace grid::testing
