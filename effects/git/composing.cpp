// Commits that are put together from the files of others.

#include "effects/git/parts/entries.hpp"
#include "effects/git/parts/staging.hpp"
#include "effects/git/variants.hpp"

namespace grid::git {
namespace {

constexpr const char* fixed_date = "@1000000000 +0000";
constexpr const char* plain_mode = "100644";
constexpr const char* executable_mode = "100755";

/// What `to` has at each path where it differs from `from`.
Result<Entries> differences(const Repo& repo, const std::string& from, const std::string& to) {
  return entries_in(GRID_TRY(read(repo, repo.root,
                                  {"diff-tree", "-r", "-z", "--no-renames", "--no-abbrev",
                                   "--ignore-submodules=none", "--end-of-options", from, to})));
}

Result<Entry> store_text(const Repo& repo, const std::string& commit, const std::string& path,
                         const std::string& text) {
  const std::string listed = GRID_TRY(
      read(repo, repo.root, {"--literal-pathspecs", "ls-tree", "--end-of-options", commit, path}));
  return Entry{listed.starts_with(executable_mode) ? executable_mode : plain_mode,
               GRID_TRY(change(repo, {repo.root, {"hash-object", "-w", "--stdin"}, text}))};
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
  remove_file(index);
  remove_file(index.string() + ".lock");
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
