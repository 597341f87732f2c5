// Commits that are put together from the files of others.

#include <fmt/core.h>

#include "effects/git/parts/staging.hpp"
#include "effects/git/variants.hpp"
#include "events/text.hpp"

namespace grid::git {
namespace {

constexpr const char* fixed_date = "@1000000000 +0000";
constexpr const char* plain_mode = "100644";
constexpr const char* executable_mode = "100755";
constexpr const char* absent_mode = "000000";

struct Entry {
  std::string mode;
  std::string id;
};
using Entries = std::map<std::string, Entry>;

/// What `to` has at each path where it differs from `from`.
Result<Entries> differences(const Repo& repo, const std::string& from, const std::string& to) {
  const Paths fields =
      GRID_TRY(read_paths(repo, repo.root,
                          {"diff-tree", "-r", "-z", "--no-renames", "--no-abbrev",
                           "--ignore-submodules=none", "--end-of-options", from, to}));
  Entries entries;
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
    const auto words = split(fields[at], ' ');  // Two modes, two ids, and a letter.
    entries[fields[at + 1]] = {std::string(words.at(1)), std::string(words.at(3))};
  }
  return entries;
}

Result<Entry> store_text(const Repo& repo, const std::string& commit, const std::string& path,
                         const std::string& text) {
  const std::string listed = GRID_TRY(
      read(repo, repo.root, {"--literal-pathspecs", "ls-tree", "--end-of-options", commit, path}));
  return Entry{listed.starts_with(executable_mode) ? executable_mode : plain_mode,
               GRID_TRY(change(repo, {repo.root, {"hash-object", "-w", "--stdin"}, text}))};
}

/// As `git update-index -z --index-info` reads them: removals first, as they make room.
std::string index_lines(const Entries& entries) {
  Paths removals;
  Paths additions;
  for (const auto& [path, entry] : entries) {
    Paths& lines = entry.mode == absent_mode ? removals : additions;
    lines.push_back(fmt::format("{} {}\t{}", entry.mode, entry.id, path));
  }
  return join_with_nul(removals) + join_with_nul(additions);
}

Result<std::string> tree_with(const Repo& repo, const std::string& commit, const Entries& entries,
                              const fs::path& index) {
  const auto step = [&](Arguments arguments, std::string input = {}) {
    arguments.insert(arguments.begin(),
                     {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"});
    return change(
        repo,
        without_hooks(
            {repo.root, std::move(arguments), std::move(input), {{"GIT_INDEX_FILE", index}}}));
  };
  GRID_TRY(step({"read-tree", "--end-of-options", commit}));
  GRID_TRY(step({"update-index", "-z", "--index-info"}, index_lines(entries)));
  return step({"write-tree"});
}

void remove_index(const fs::path& index) {
  std::error_code ignored;
  fs::remove(index, ignored);
  fs::remove(index.string() + ".lock", ignored);
}

}  // namespace

Result<std::string> tree_of(const Repo& repo, const std::string& commit) {
  return read_line(repo, repo.root,
                   {"rev-parse", "--verify", "--end-of-options", commit + "^{tree}"});
}

Result<std::string> compose(const Repo& repo, const std::string& commit, const std::string& base,
                            const std::vector<Replacement>& replacements, const fs::path& index) {
  const Entries in_base = GRID_TRY(differences(repo, commit, base));
  Entries entries;
  for (const auto& [path, text] : replacements) {
    if (text) {
      entries[path] = GRID_TRY(store_text(repo, commit, path, *text));
    } else if (const auto found = in_base.find(path); found != in_base.end()) {
      entries[path] = found->second;
    }
  }
  GRID_TRY(make_folder(index.parent_path()));
  remove_index(index);
  Result<std::string> tree = tree_with(repo, commit, entries, index);
  remove_index(index);
  return commit_tree(repo, GRID_TRY(std::move(tree)), {commit}, "Add or replace files\n",
                     fixed_date);
}

}  // namespace grid::git
