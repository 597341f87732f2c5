#pragma once
// The functions of a source.

#include "effects/recognizer/read/source.hpp"

namespace grid::recognizer {

/// A body with more code than this does something.
inline constexpr std::size_t longest_stub = 300;

struct Function {
  std::string name;       // For a handler that has none, the event or the route's verb.
  std::string header;     // With its decorators.
  std::string owner;      // The header of the class, trait or module that holds it.
  std::size_t begin = 0;  // The offsets of the body, without its braces.
  std::size_t end = 0;
  std::uint32_t first_line = 0;
  std::string owner_name;
  bool owner_is_extended = false;  // By a class of the same file.
};

/// Constructors and destructors are left out where the language makes them look different.
std::vector<Function> functions_in(const Source& source, std::size_t longest = std::string::npos);
/// Those that are short enough to be stubs.
inline std::vector<Function> short_functions(const Source& source) {
  return functions_in(source, longest_stub);
}

}  // namespace grid::recognizer
