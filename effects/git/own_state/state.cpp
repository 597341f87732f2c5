#include <set>

#include "effects/git/own_state/parts.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

using sandbox::Use;

constexpr std::array merges_files = {"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE"};
constexpr std::array trees_files = {"COMMIT_EDITMSG", "info/sparse-checkout"};
constexpr std::array shared_files = {"shallow", "info/exclude", "info/attributes", "info/grafts",
                                     "info/lefthook.checksum"};

template <class Names>
Result<> copy_files(const Names& names, const fs::path& from, const fs::path& to) {
  for (const auto& name : names) {
    if (!is_there(from / name)) continue;
    const Result<> copied = copy_beneath(from / name, to, name);
    if (!copied && is_there(from / name)) return copied;
  }
  return {};
}

Result<> copy_index(const fs::path& git_folder, const fs::path& copy) {
  Paths names;
  for (const fs::path& path : paths_in(git_folder)) {
    if (path.filename().native().starts_with("sharedindex.")) names.push_back(path.filename());
  }
  names.emplace_back("index");
  return copy_files(names, git_folder, copy);
}

/// Adds `objects`, and every folder that it borrows from.
void collect_stores(const fs::path& objects, std::vector<fs::path>& found) {
  const fs::path real = real_path(objects);
  if (!is_there(real) || contains(found, real)) return;
  found.push_back(real);
  const std::string alternates = line_in(real / "info/alternates");
  for (const std::string_view line : lines_of(alternates)) {
    if (!line.empty() && !line.starts_with('#')) collect_stores(real / line, found);
  }
}

/// A partial clone of a repository on this machine could not fetch from it inside.
void collect_local_promisors(const Copying& copying, std::vector<fs::path>& found) {
  constexpr std::string_view scheme = "file://";
  for (const Setting& setting : copying.config.settings) {
    if (setting.section() != "remote" || setting.name() != "promisor") continue;
    std::string url = copying.config.value(setting.key.substr(0, setting.key.rfind('.')) + ".url");
    if (url.starts_with(scheme)) url.erase(0, scheme.size());
    if (!url.starts_with('/')) continue;
    const fs::path git_folder = git_folder_of(url);
    collect_stores((git_folder.empty() ? fs::path(url) : common_folder_of(git_folder)) / "objects",
                   found);
  }
}

class Making {
 public:
  Making(const Repo& repo, fs::path tree, fs::path git_folder, fs::path folder)
      : repo_(repo),
        tree_(std::move(tree)),
        git_folder_(std::move(git_folder)),
        folder_(std::move(folder)) {}

  Result<OwnState> make(Config config) {
    state_.copy = folder_ / copy_name;
    state_.mounts.push_back({git_folder_, Use::write, state_.copy});
    guard_included_files(config);
    const Copying top = copying_of(git_folder_, std::move(config));
    const fs::path hooks = GRID_TRY(copy_hooks(top, tree_));
    GRID_TRY(copy(top, hooks));
    for (const fs::path& module : modules_in(git_folder_))
      GRID_TRY(copy(copying_of(module, GRID_TRY(Config::of(repo_, module))), {}));
    return std::move(state_);
  }

 private:
  Copying copying_of(const fs::path& git_folder, Config config) {
    return {repo_,
            git_folder,
            common_folder_of(git_folder),
            std::move(config),
            (state_.copy / git_folder.lexically_relative(git_folder_)).lexically_normal(),
            state_};
  }

  /// The user's settings may include a file of the checkout, which git outside then obeys.
  void guard_included_files(const Config& config) {
    std::set<fs::path> files;
    for (const Setting& setting : config.settings) files.insert(setting.file);
    for (const fs::path& file : files) {
      const fs::path real = file.empty() ? file : real_path(file);
      if (is_within(real, tree_) && !is_within(real, git_folder_)) state_.mounts.push_back({real});
    }
  }

  /// Git LFS finds what an alternate has beside its objects.
  Result<> borrow_objects(const Copying& copying) {
    std::vector<fs::path> stores;
    collect_stores(copying.common / "objects", stores);
    collect_local_promisors(copying, stores);
    std::string alternates;
    for (const fs::path& store : stores) {
      // The copy covers what lies in the git folder itself.
      const fs::path shown = is_within(store, git_folder_)
                                 ? folder_ / "borrowed" / store.lexically_relative(git_folder_)
                                 : store;
      const fs::path large_files = store == stores.front()
                                       ? lfs_objects(repo_, copying.config, copying.common)
                                       : store.parent_path() / "lfs/objects";
      state_.mounts.push_back({shown, Use::read, store});
      state_.mounts.push_back({shown.parent_path() / "lfs/objects", Use::read, large_files});
      alternates += shown.string() + "\n";
    }
    return write_beneath(copying.copy, "objects/info/alternates", alternates);
  }

  Result<> copy(const Copying& copying, const fs::path& hooks) {
    GRID_TRY(make_folder(copying.copy));
    GRID_TRY(borrow_objects(copying));
    GRID_TRY(copy_refs(copying));
    GRID_TRY(copy_earlier_head(copying.repo, copying.git_folder, copying.copy));
    GRID_TRY(copy_index(copying.git_folder, copying.copy));
    GRID_TRY(copy_files(merges_files, copying.git_folder, copying.copy));
    GRID_TRY(copy_files(trees_files, copying.git_folder, copying.copy));
    GRID_TRY(copy_files(shared_files, copying.common, copying.copy));

    std::vector<Setting> settings = harmless_settings(copying.config, Scope::repository);
    if (!hooks.empty()) settings.push_back({.key = "core.hooksPath", .value = hooks});
    if (const std::string checkout = copying.config.value("core.worktree");
        !checkout.empty() && copying.git_folder == copying.common) {
      settings.push_back({.key = "core.worktree", .value = checkout});
    }
    return write_beneath(copying.copy, "config", config_text(settings));
  }

  const Repo& repo_;
  fs::path tree_;
  fs::path git_folder_;
  fs::path folder_;
  OwnState state_;
};

}  // namespace

Result<OwnState> make_own_state(const Repo& repo, Program& program, const fs::path& folder) {
  remove_tree(folder);
  GRID_TRY(make_folder(folder / copy_name));
  const fs::path tree = real_path(program.folder);
  const fs::path git_folder = git_folder_of(tree);
  const bool is_a_tree = is_within(git_folder, GRID_TRY(common_folder(repo)));
  Config config = GRID_TRY(Config::of(repo, is_a_tree ? git_folder : git_folder_of(repo.root)));
  GRID_TRY(copy_global_settings(repo, config, tree, folder / "global"));

  OwnState state;
  if (is_a_tree) state = GRID_TRY(Making(repo, tree, git_folder, folder).make(std::move(config)));
  state.mounts.push_back({global_folder(program.environment), Use::write, folder / "global"});
  program.environment.erase("GIT_CONFIG_GLOBAL");
  return state;
}

Result<> copy_earlier_head(const Repo& repo, const fs::path& git_folder, const fs::path& copy) {
  constexpr const char* name = "ORIG_HEAD";
  const std::string commit = ref_in_reftable(repo, git_folder, name);
  if (commit.empty()) return copy_files(std::array{name}, git_folder, copy);
  return write_beneath(copy, name, commit + "\n");
}

Result<> refresh_own_state(const Repo& repo, const fs::path& tree, const fs::path& folder) {
  const fs::path copy = folder / copy_name;
  const fs::path git_folder = git_folder_of(tree);
  if (!is_there(copy)) return {};
  const std::string branch = branch_ref(head_branch(repo, git_folder));
  GRID_TRY(write_beneath(copy, branch, GRID_TRY(resolve(repo, tree, "HEAD")) + "\n"));
  GRID_TRY(write_beneath(copy, "HEAD", "ref: " + branch + "\n"));
  for (const char* name : merges_files) remove_file(copy / name);
  return copy_index(git_folder, copy);
}

}  // namespace grid::git
