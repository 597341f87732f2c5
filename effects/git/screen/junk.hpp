#pragma once
// What a file seems to be, by its path or its first bytes.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grid::git {

enum class Nuisance {
  byproduct,  // Installing or testing makes it again, so leaving it out loses nothing.
  junk,
  secret,
};

struct Suspicion {
  Nuisance kind = Nuisance::junk;
  std::string place;  // The file, or the folder that is such as a whole.
  std::string_view what;
};

/// One for each path. They are judged together, since one file may show what its folder is.
std::vector<std::optional<Suspicion>> junk_among(const std::vector<std::string>& paths);
/// A file whose name says that it holds secrets.
std::optional<Suspicion> private_by_name(const std::string& path);
/// A program, a core dump or a database, under any name.
std::optional<Suspicion> junk_by_content(const std::string& path, std::string_view content);

bool is_among_tests(std::string_view path);

}  // namespace grid::git
