#pragma once
// The marks by which the products of tools are told from written source.

#include "effects/recognizer/read/tree.hpp"

namespace grid::recognizer {

/// By its name, or by what lies directly in it. `folder` is relative to the root.
bool is_tools_folder(std::string_view folder, const std::vector<fs::path>& entries);

/// By its name alone.
bool may_be_written(std::string_view path);
bool looks_generated(std::string_view text);

/// Knows which files could have been made from those of a commit.
class Origins {
 public:
  explicit Origins(const Tree& tree);

  /// Such as a.js beside a.ts, or config.h with a config.h.in anywhere.
  bool has_template_of(std::string_view path) const;
  /// Whether a file of the ignored `folder` is compiled or copied from one outside it.
  bool has_source_of(std::string_view folder, std::string_view path, std::string_view text) const;

 private:
  bool has_namesake(std::string_view path, const std::function<bool(const Entry*)>& fits) const;

  const Tree& tree_;
  std::multimap<std::string_view, const Entry*> by_name_;  // Up to the first dot.
};

}  // namespace grid::recognizer
