#include "effects/git/hooks/finding.hpp"

#include <set>

#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/worktree_state.hpp"
#include "effects/pattern.hpp"
#include "events/support/limits.hpp"

namespace grid::git {
namespace {

/// What Git LFS installs needs no tree: Grid uploads its files itself.
bool only_uploads(const fs::path& hook) {
  static const RE2 installed(
      R"(#!/bin/sh\s+(?:command -v git-lfs [^\n]*\s+)?git lfs pre-push "\$@"\s*)", RE2::Latin1);
  return full_match(read_file(hook, limits::mib).value_or(""), installed);
}

}  // namespace

Result<std::shared_ptr<const Config>> HookContext::config(const Repo& repo) const {
  std::error_code ignored;
  const auto time = fs::last_write_time(GRID_TRY(common_folder(repo)) / "config", ignored);
  const std::lock_guard lock(mutex_);
  if (!config_ || time != config_time_) {
    config_ = std::make_shared<Config>(GRID_TRY(Config::of(repo, git_folder_of(repo.root))));
    config_time_ = time;
  }
  return config_;
}

HooksFolder hooks_folder(const Repo& repo, const Config& config, const fs::path& common) {
  using enum HooksFolder::Kind;
  const fs::path named = config.path(repo, "core.hookspath");
  const fs::path root = real_path(repo.root);
  const fs::path path = (root / named / "").lexically_normal().parent_path();
  if (named.empty() || path == common / "hooks") return {usual, common / "hooks"};
  if (!is_within(path, root) || is_within(path, root / ".git")) return {elsewhere, path};
  return {in_each_tree, path.lexically_relative(root)};
}

Result<HooksFolder> hooks_folder(const Repo& repo) {
  return hooks_folder(repo, *GRID_TRY(repo.hooks->config(repo)), GRID_TRY(common_folder(repo)));
}

fs::path adopted_hooks(const fs::path& git_folder) {
  return WorktreeState{.git_folder = git_folder}.note("hooks");
}

bool is_active(const fs::path& hook) {
  // husky makes one of each name, which ends at once unless the project has a script for it.
  const fs::path folder = hook.parent_path();
  const bool is_huskys = folder.filename() == "_" && is_there(folder / "h");
  return find_program(hook.native(), "") &&
         (!is_huskys || is_there(folder.parent_path() / hook.filename()));
}

fs::path find_hook(const Repo& repo, const HooksFolder& folder, const fs::path& tree,
                   const std::string& name) {
  if (fs::path hook = tree / folder.path / name; is_active(hook)) return hook;
  if (folder.kind != HooksFolder::Kind::usual || !is_sandboxed(repo)) return {};
  const fs::path git_folder = git_folder_of(tree);
  fs::path adopted = adopted_hooks(git_folder) / name;
  return !git_folder.empty() && is_there(adopted) ? adopted : fs::path();
}

Result<Paths> hooks_in_use(const Repo& repo, const fs::path& also) {
  const HooksFolder folder = GRID_TRY(hooks_folder(repo));
  const std::set<fs::path> trees{repo.root, repo.hooks->tree, also.empty() ? repo.root : also};
  Paths names;
  for (const char* name : hook_names) {
    const auto has_it = [&](const fs::path& tree) {
      return !find_hook(repo, folder, tree, name).empty();
    };
    if (std::any_of(trees.begin(), trees.end(), has_it)) names.emplace_back(name);
  }
  return names;
}

Result<bool> has_any_hook(const Repo& repo, const std::vector<std::string>& names) {
  if (!repo.hooks) return false;
  const Paths used = GRID_TRY(hooks_in_use(repo));
  return std::find_first_of(used.begin(), used.end(), names.begin(), names.end()) != used.end();
}

Result<bool> has_push_hook(const Repo& repo) {
  const HooksFolder folder = GRID_TRY(hooks_folder(repo));
  if (folder.kind != HooksFolder::Kind::in_each_tree && only_uploads(folder.path / "pre-push"))
    return false;
  return has_any_hook(repo, {"pre-push"});
}

}  // namespace grid::git
