// Hooks that an installer has made, in the checkout or in a tree.

#include <fmt/core.h>

#include "effects/git/hooks/finding.hpp"
#include "effects/git/hooks/named_paths.hpp"
#include "effects/git/own_state/parts.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::size_t largest_hook = limits::mib;

/// The hooks and husky's helpers alone: the folder may hold anything else of the user's.
Result<Paths> untracked_hooks(const Repo& repo, const fs::path& folder) {
  Arguments listing{"--literal-pathspecs", "ls-files", "-z", "--others", "--"};
  listing.push_back(folder.filename() == "_" ? folder : folder / "_");
  for (const char* name : hook_names) listing.push_back(folder / name);
  return read_paths(without_hook_context(repo), repo.root, listing);
}

Result<bool> is_in_place(const Repo& repo, const fs::path& tree, const std::string& path) {
  const auto may_run = [&](const fs::path& top) {
    return find_program((top / path).native(), "").has_value();
  };
  const Result<std::string> users = read_file(repo.root / path);
  if (!users) return true;
  if (read_beneath(tree, path, largest_hook) == *users && may_run(tree) == may_run(repo.root))
    return true;
  const Arguments is_tracked{"--literal-pathspecs", "ls-files", "--", path};
  return !GRID_TRY(read(without_hook_context(repo), tree, is_tracked)).empty();
}

/// The core.hooksPath of a run's own settings. It is only read, and no include is followed.
fs::path hooks_path_in(const Repo& repo, const fs::path& copy) {
  const std::string text = read_beneath(copy, "config", largest_hook).value_or("");
  if (lower_ascii(text).find("hookspath") == std::string::npos) return {};
  const Arguments getting{"config", "--no-includes", "--file", "-", "--get", "core.hooksPath"};
  return trim(query(without_hook_context(repo), {repo.root, getting, text}).value_or(""));
}

Result<> write_hook(const fs::path& file, std::string_view text) {
  GRID_TRY(make_folder(file.parent_path()));
  GRID_TRY(replace_file(file, text));
  std::error_code ignored;
  fs::permissions(file, fs::perms::owner_all, ignored);
  return {};
}

std::string in_checkout(const Repo& repo, const fs::path& tree, const std::string& text) {
  return with_paths_moved(text, tree, repo.root, [](const fs::path& /*path*/) { return true; });
}

Result<> release_file(const Repo& repo, const fs::path& tree, const fs::path& hook) {
  std::error_code error;
  if (const fs::path target = fs::read_symlink(hook, error); !error) {
    const fs::path reached = (hook.parent_path() / target).lexically_normal();
    if (!is_within(reached, tree)) return {};
    fs::remove(hook, error);
    fs::create_symlink(repo.root / reached.lexically_relative(tree), hook, error);
    return {};
  }
  const std::string text =
      read_beneath(hook.parent_path(), hook.filename(), largest_hook).value_or("");
  if (text.find(tree.native()) == std::string::npos) return {};
  return replace_file(hook, in_checkout(repo, tree, text));
}

}  // namespace

Result<> provide_hooks(const Repo& repo, const fs::path& tree) {
  if (!repo.hooks || tree == real_path(repo.root)) return {};
  const HooksFolder folder = GRID_TRY(hooks_folder(repo));
  if (folder.kind != HooksFolder::Kind::in_each_tree) return {};
  const WorktreeState worktree{tree, git_folder_of(tree)};
  const KeptOut kept = GRID_TRY(KeptOut::of(worktree));
  Paths fresh;
  for (const std::string& path : GRID_TRY(untracked_hooks(repo, folder.path))) {
    if (GRID_TRY(is_in_place(repo, tree, path))) continue;
    if (const Result<> copied = copy_beneath(repo.root / path, tree, path); !copied) {
      return failed(
          "hook_refused",
          fmt::format("the hook {} has no room in the tree: {}", path, copied.error().message),
          "remove what is in its way");
    }
    if (!kept.covers(path)) fresh.push_back(path);
  }
  return KeptOut::extend(worktree, fresh);
}

Result<> adopt_hooks(const Repo& repo, const fs::path& tree, const fs::path& folder) {
  if (!is_sandboxed(repo)) return {};
  const HooksFolder users = GRID_TRY(hooks_folder(repo));
  if (users.kind != HooksFolder::Kind::usual) return {};
  const fs::path copy = folder / copy_name;
  const fs::path adopted = adopted_hooks(git_folder_of(tree));
  const fs::path named = hooks_path_in(repo, copy);
  for (const char* name : hook_names) {
    const fs::path inner = fs::path("hooks") / name;
    if (!named.empty() && is_active(tree / named / name)) {
      const std::string hook = shell_quoted((tree / named / name).native());
      GRID_TRY(write_hook(adopted / name, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", hook)));
    } else if (const auto text = read_beneath(copy, inner, largest_hook);
               text && !is_there(users.path / name)) {
      GRID_TRY(write_hook(adopted / name, *text));
    }
  }
  return {};
}

Result<> release_hooks(const Repo& repo, const fs::path& tree) {
  const fs::path common = GRID_TRY(common_folder(repo));
  for (const fs::path& hook : paths_in(common / "hooks")) {
    if (hook.extension() != ".sample") GRID_TRY(release_file(repo, tree, hook));
  }
  if (line_in(common / "config").find(tree.native()) == std::string::npos) return {};
  const Config config = GRID_TRY(Config::of(repo, common));
  for (const Setting& setting : config.settings) {
    const std::string value = in_checkout(repo, tree, setting.value);
    if (setting.scope != Scope::repository || value == setting.value) continue;
    GRID_TRY(change(repo, {repo.root,
                           {"config", "--local", "--fixed-value", "--replace-all", "--",
                            setting.key, value, setting.value}}));
  }
  return {};
}

}  // namespace grid::git
