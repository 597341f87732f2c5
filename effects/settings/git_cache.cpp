#include "effects/settings/git_cache.hpp"

#include "effects/git/parts/layout.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

/// Of a file in the repository's git folder, wherever that is. A linked worktree has an index of
/// its own, but shares its config.
Stamp stamp_in(const git::Repo& repo, const std::string& name) {
  const std::string& root = repo.root.native();
  const Stamp usual = stamp_of(root + "/.git/" + name);
  if (usual.error == 0) return usual;
  const std::string folder = own_git_folder(repo);
  const Stamp own = stamp_of(folder + "/" + name);
  return own.error == 0 ? own : stamp_of(git::common_folder_of(folder) / name);
}

}  // namespace

std::string own_git_folder(const git::Repo& repo) {
  const fs::path folder = git::git_folder_of(repo.root);
  return folder.empty() ? repo.root / ".git" : folder;
}

bool is_git_writing(const git::Repo& repo) {
  return is_there(own_git_folder(repo) + "/index.lock");
}

template <class Answer>
template <class Asker>
Result<Answer> GitCache::Answers<Answer>::recall(const std::string& subject,
                                                 std::vector<Stamp> witnesses, Asker ask) {
  {
    const std::lock_guard lock(mutex_);
    const auto known = known_.find(subject);
    if (known != known_.end() && known->second.first == witnesses) return known->second.second;
  }
  // The witnesses were seen first, so a change meanwhile asks again.
  const Answer answer = GRID_TRY(ask());
  const std::lock_guard lock(mutex_);
  known_[subject] = {std::move(witnesses), answer};
  return answer;
}

Result<bool> GitCache::tracks(const git::Repo& repo, std::string_view file) {
  const std::string subject = (repo.root.native() + "/").append(file);
  return tracked_.recall(subject, {stamp_in(repo, "index")}, [&]() -> Result<bool> {
    const std::string folder = fs::path(file).parent_path();
    const std::string listed =
        GRID_TRY(git::read(repo, repo.root, {"ls-files", "-z", "--", folder}));
    const std::vector<std::string_view> names = split(listed, '\0');
    return contains(names, file) || contains(names, folder);
  });
}

bool GitCache::has_remote(const git::Repo& repo) {
  const auto ask = [&] { return git::has_remote(repo); };
  return remotes_.recall(repo.root.native(), {stamp_in(repo, "config")}, ask).value_or(true);
}

git::Identity GitCache::identity(const git::Repo& repo, const std::string& user_home) {
  const auto ask = [&]() -> Result<git::Identity> {
    return git::identity(repo).value_or(git::Identity{});
  };
  std::string subject = repo.root;
  for (const char* name : {"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME",
                           "GIT_COMMITTER_EMAIL", "EMAIL", "GIT_CONFIG_GLOBAL"}) {
    subject += "\n" + value_of(repo.environment, name);
  }
  return *identities_.recall(subject,
                             {stamp_in(repo, "config"), stamp_of(user_home + "/.gitconfig"),
                              stamp_of(user_home + "/.config/git/config")},
                             ask);
}

}  // namespace grid::settings
