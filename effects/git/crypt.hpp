#pragma once
// git-crypt. It looks for its keys in each worktree's own git folder, and git stores a file in
// plain text wherever the attribute or the key is missing.

#include <set>

#include "effects/git/parts/config.hpp"

namespace grid::git {

/// The folder with its keys. Empty unless the repository is unlocked.
fs::path crypt_keys(const Repo& repo);
/// Refuses an unlocked repository until a person has allowed cards to have its files decrypted.
Result<> require_consent_to_decrypt(const Repo& repo);

/// Options of git's, with which it finds the keys from a worktree that it is only making.
Result<Arguments> options_with_crypt_keys(const Repo& repo);
/// By a link in a worktree's git folder, which no sandbox shows.
Result<> lend_crypt_keys(const Repo& repo, const fs::path& git_folder);
/// Makes settings fit for a git that has no key.
void do_without_crypt_keys(std::vector<Setting>& settings);

bool is_encrypted(std::string_view content);
/// Those of the paths that the attributes of `commit`, or of the user's checkout, give to
/// git-crypt.
Result<std::set<std::string>> meant_for_git_crypt(const Repo& repo, const std::string& commit,
                                                  const Paths& paths);
/// Those that git would really encrypt, if they were added in that checkout now.
Result<std::set<std::string>> to_be_encrypted(const Repo& repo, const fs::path& checkout,
                                              const Paths& paths);
/// The tracked files that the user's checkout has decrypted.
Result<std::set<std::string>> decrypted_files(const Repo& repo);

}  // namespace grid::git
