#include "effects/git/parts/line_ends.hpp"

#include <thread>

#include "effects/git/parts/entries.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

using Ids = std::map<std::string, std::string>;  // By path.

enum class Conversion { none, as_for_a_commit };

/// What git would call the files at the paths of `files`.
Result<Ids> hash_files(const Repo& repo, const fs::path& checkout, Ids files,
                       Conversion conversion) {
  if (files.empty()) return files;
  Call call{checkout, {"hash-object", "--stdin-paths"}};
  if (conversion == Conversion::none) call.arguments.emplace_back("--no-filters");
  for (const auto& [path, id] : files) call.input += path + "\n";
  const std::string answers = GRID_TRY(query(repo, call));
  const std::vector<std::string_view> ids = lines_of(answers);
  if (ids.size() != files.size()) return failed("git_failed", "git hash-object left out a file");
  auto answer = ids.begin();
  for (auto& [path, id] : files) id = *answer++;
  return files;
}

bool has_crlf(const fs::path& checkout, const std::string& path) {
  return read_beneath(checkout, path, 10 * limits::mib).value_or("").find("\r\n") !=
         std::string::npos;
}

/// Of files and their unconverted ids.
Result<Paths> changed_only_by_conversion(const Repo& repo, const fs::path& checkout, Ids files) {
  std::erase_if(files, [&](const auto& file) { return !has_crlf(checkout, file.first); });
  if (files.empty()) return Paths();
  const Arguments counting{"diff-files", "-z", "--numstat", "--ignore-cr-at-eol",
                           "--ignore-submodules=all"};
  for (const std::string& line : GRID_TRY(read_paths(repo, checkout, counting))) {
    const std::size_t path = line.find('\t', line.find('\t') + 1) + 1;
    if (!line.starts_with("0\t0\t")) files.erase(line.substr(path));
  }
  // Where git converts nothing, other line ends are somebody's work.
  Paths found;
  for (const auto& [path, id] :
       GRID_TRY(hash_files(repo, checkout, files, Conversion::as_for_a_commit))) {
    if (id != files.at(path)) found.push_back(path);
  }
  return found;
}

}  // namespace

std::set<std::string> seemingly_changed(const Repo& repo, const fs::path& checkout,
                                        const std::vector<Change>& changes) {
  Ids indexed;
  for (const Change& change : changes) {
    const bool fits_a_line =
        !change.path.starts_with('"') && change.path.find_first_of("\r\n") == std::string::npos;
    if (!change.indexed.empty() && fits_a_line) indexed[change.path] = change.indexed;
  }
  std::set<std::string> found;
  Ids others;
  for (const auto& [path, id] :
       hash_files(repo, checkout, indexed, Conversion::none).value_or(Ids())) {
    if (id == indexed.at(path)) {
      found.insert(path);
    } else {
      others[path] = id;
    }
  }
  const Paths converted = changed_only_by_conversion(repo, checkout, others).value_or(Paths());
  found.insert(converted.begin(), converted.end());
  return found;
}

void settle_line_ends(const Repo& repo, const fs::path& checkout, const std::string& commit) {
  const Status status = status_of(repo, checkout, Untracked::left_out).value_or(Status{});
  if (status.seemingly_changed.empty()) return;
  Paths paths = paths_between(repo, status.head, commit).value_or(Paths());
  std::erase_if(paths, [&](const auto& path) { return !status.seemingly_changed.contains(path); });
  if (paths.empty() || !check_out_from_index(repo, checkout, paths)) return;

  // Git goes by a file's time alone only if the index is of a later second.
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  std::error_code ignored;
  fs::last_write_time(git_folder_of(checkout) / "index", fs::file_time_type::clock::now(), ignored);
}

}  // namespace grid::git
