#pragma once

#include <array>
#include <span>

#include "effects/settings/document.hpp"
#include "events/support/files.hpp"

namespace grid::settings {

inline constexpr std::array requirement_files{"requirements.txt",      "requirements-dev.txt",
                                              "requirements_dev.txt",  "dev-requirements.txt",
                                              "requirements-test.txt", "test-requirements.txt"};
inline constexpr std::array dotnet_solutions{".sln", ".slnx"};
inline constexpr std::array dotnet_projects{".csproj", ".fsproj", ".vbproj"};

/// A project's files. What cannot be read counts as missing.
class Tree {
 public:
  /// Of the repository at `top`, or of the project in its sub-folder `part`.
  explicit Tree(const fs::path& top, const fs::path& part = {})
      : top_(top), root_(part.empty() ? top : top / part) {}

  bool is_a_part() const { return root_ != top_; }
  Tree top() const { return Tree(top_); }

  bool has(const fs::path& name) const;
  std::string read(const fs::path& name) const;
  bool says(const fs::path& name, std::string_view text) const;
  /// One that git ignores would be missing from a worktree.
  bool has_lockfile(const std::string& name) const;
  /// What lies directly in `folder`, sorted.
  std::vector<fs::path> list(const fs::path& folder) const;
  /// The names of its files with one of these extensions, such as ".sln", sorted.
  std::vector<std::string> named_with(std::span<const char* const> extensions) const;

  Node package() const;
  /// The text of the one that make would read.
  std::string makefile() const;
  bool has_make_target(std::string_view target) const;

 private:
  fs::path top_;
  fs::path root_;
};

}  // namespace grid::settings
