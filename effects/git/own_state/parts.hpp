#pragma once

#include "effects/git/own_state.hpp"
#include "effects/git/parts/config.hpp"

namespace grid::git {

/// A tree's git folder, or a submodule's, and the copy that is being made of it.
struct Copying {
  const Repo& repo;
  fs::path git_folder;
  fs::path common;
  Config config;
  fs::path copy;
  OwnState& state;
};

/// Within a state's folder.
inline constexpr const char* copy_name = "repository";

/// HEAD and all refs, but for the user's stash and Grid's own.
Result<> copy_refs(const Copying& copying);
/// ORIG_HEAD, if there is one.
Result<> copy_earlier_head(const Repo& repo, const fs::path& git_folder, const fs::path& copy);

/// Those of the scope that hold no credential, and start nothing that is not there inside.
std::vector<Setting> harmless_settings(const Config& config, Scope scope);
/// ~/.config/git, or what stands for it.
fs::path global_folder(const Environment& variables);
/// What is to show there.
Result<> copy_global_settings(const Repo& repo, const Config& config, const fs::path& tree,
                              const fs::path& copy);
std::string without_login(std::string url);

/// Returns what core.hooksPath is to be, if anything.
Result<fs::path> copy_hooks(const Copying& copying, const fs::path& tree);

}  // namespace grid::git
