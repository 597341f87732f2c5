#include "effects/settings/git_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <climits>

#include "events/text.hpp"

namespace grid::settings {
namespace {

/// The folder that the file `pointer` names after `prefix`, if there is such a file.
std::optional<fs::path> follow(const fs::path& pointer, std::string_view prefix) {
  std::error_code ignored;
  if (!fs::is_regular_file(pointer, ignored)) return std::nullopt;
  const auto text = read_file(pointer, PATH_MAX);
  if (!text || !text->starts_with(prefix)) return std::nullopt;
  return pointer.parent_path() / trim(std::string_view(*text).substr(prefix.size()));
}

fs::path git_folder(const git::Repo& repo) {
  const fs::path entry = repo.root / ".git";
  return follow(entry, "gitdir:").value_or(entry);
}

std::string stamp_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "missing";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

Result<bool> GitCache::tracks(const git::Repo& repo, const fs::path& file) {
  const std::string folder = file.parent_path();
  const std::string listed =
      GRID_TRY(ask(repo, {"ls-files", "-z", "--", folder}, git_folder(repo) / "index"));
  const std::vector<std::string_view> names = split(listed, '\0');
  return contains(names, file.native()) || contains(names, folder);
}

bool GitCache::has_remote(const git::Repo& repo) {
  const fs::path folder = git_folder(repo);
  const fs::path common = follow(folder / "commondir", "").value_or(folder);
  const auto remotes = ask(repo, {"remote"}, common / "config");
  return !remotes || !remotes->empty();
}

Result<std::string> GitCache::ask(const git::Repo& repo, const git::Arguments& arguments,
                                  const fs::path& witness) {
  const std::string question = repo.root.native() + '\0' + join(arguments, " ");
  std::string stamp = stamp_of(witness);  // Taken first, so that a change meanwhile asks again.
  {
    const std::lock_guard lock(mutex_);
    const auto known = answers_.find(question);
    if (known != answers_.end() && known->second.stamp == stamp) return known->second.output;
  }
  std::string output = GRID_TRY(git::read(repo, repo.root, arguments));
  const std::lock_guard lock(mutex_);
  answers_[question] = {std::move(stamp), output};
  return output;
}

}  // namespace grid::settings
