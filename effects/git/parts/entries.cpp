#include "effects/git/parts/entries.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"

namespace grid::git {

Entries entries_in(std::string_view differences) {
  const Paths fields = split_at_nul(differences);
  Entries entries;
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
    const auto words = split(fields[at], ' ');  // Two modes, two ids, and a letter.
    entries[fields[at + 1]] = {std::string(words.at(1)), std::string(words.at(3))};
  }
  return entries;
}

std::string index_lines(const Entries& entries) {
  constexpr const char* absent_mode = "000000";
  Paths removals;
  Paths additions;
  for (const auto& [path, entry] : entries) {
    Paths& lines = entry.mode == absent_mode ? removals : additions;
    lines.push_back(fmt::format("{} {}\t{}", entry.mode, entry.id, path));
  }
  return join_with_nul(removals) + join_with_nul(additions);
}

Result<> check_out_from_index(const Repo& repo, const fs::path& checkout, const Paths& paths) {
  const Arguments arguments{"checkout-index", "--force", "--index", "-z", "--stdin"};
  GRID_TRY(change(repo, without_hooks({checkout, arguments, join_with_nul(paths)})));
  return {};
}

}  // namespace grid::git
