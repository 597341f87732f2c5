#include "effects/git/hooks/staged.hpp"

#include <fmt/core.h>

#include "effects/git/parts/entries.hpp"
#include "effects/git/parts/loose_refs.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::size_t largest_pack = 256 * limits::mib;

Failure cannot_take(std::string_view why) {
  return failed("hook_refused", fmt::format("what a git hook staged cannot be taken: {}", why),
                "fix the hook");
}

}  // namespace

Result<> take_staged(const Repo& repo, const fs::path& tree, const fs::path& index,
                     const fs::path& copy) {
  if (!is_there(copy / "index.tree")) return {};
  const std::string staged(trim(read_beneath(copy, "index.tree", limits::kib).value_or("")));
  auto pack = read_beneath(copy, "index.pack", largest_pack);
  if (!is_full_id(staged) || !pack) return cannot_take("it is too large, or damaged");

  // The command that waits for the hook holds the repository's lock.
  const auto step = [&](Arguments arguments, std::string input = {}) {
    return query(repo, {tree, std::move(arguments), std::move(input), {{"GIT_INDEX_FILE", index}}});
  };
  const Result<std::string> unpacked = step({"unpack-objects", "-q", "--strict"}, std::move(*pack));
  if (!unpacked) return cannot_take(unpacked.error().message);
  const Entries changes =
      entries_in(GRID_TRY(step({"diff-index", "--cached", "-R", "-z", "--no-renames", "--no-abbrev",
                                "--ignore-submodules=none", staged, "--"})));
  if (changes.empty()) return {};
  for (const auto& [path, entry] : changes) {
    // Git outside would clone whatever a new submodule names, with the user's login.
    if (entry.mode == "160000") return cannot_take(path + " is a repository");
  }
  GRID_TRY(step({"update-index", "-z", "--index-info"}, index_lines(changes)));
  // This also has Git LFS store a file that the hook has changed.
  GRID_TRY(step({"update-index", "-q", "--ignore-submodules", "--refresh"}));
  return {};
}

}  // namespace grid::git
