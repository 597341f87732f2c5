#include "effects/git/hooks/diverting.hpp"

#include <fmt/core.h>

#include "effects/git/hooks/drivers.hpp"
#include "effects/git/hooks/finding.hpp"
#include "effects/git/hooks/running.hpp"
#include "effects/process/beneath.hpp"
#include "events/home.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr const char* driver_name = "driver";

/// Unlike -c, this copes with a "=" in the key. A -c among the arguments still wins.
void set(Program& git, const std::string& key, const std::string& value) {
  const auto count = parse_count(value_of(git.environment, "GIT_CONFIG_COUNT")).value_or(0);
  git.environment[fmt::format("GIT_CONFIG_KEY_{}", count)] = key;
  git.environment[fmt::format("GIT_CONFIG_VALUE_{}", count)] = value;
  git.environment["GIT_CONFIG_COUNT"] = std::to_string(count + 1);
}

/// Git looks there for git-lfs, ssh and the program that signs.
std::string path_without_tree(const std::string& path, const fs::path& tree) {
  Paths kept;
  for (const std::string_view folder : split(path, ':')) {
    if (folder.starts_with('/') && !is_within(folder, tree)) kept.emplace_back(folder);
  }
  return join(kept, ":");
}

/// By that file Git LFS would send its requests wherever a run wants.
bool has_own_lfs_settings(const Repo& repo) {
  constexpr const char* name = ".lfsconfig";
  if (!is_there(repo.hooks->tree / name)) return false;
  return read_beneath(repo.hooks->tree, name, limits::mib) !=
         read_file(repo.root / name).value_or("");
}

void keep_from_the_trees_code(Program& git, const Repo& repo, const Config& config) {
  git.environment["PATH"] = path_without_tree(git.environment["PATH"], repo.hooks->tree);
  set(git, "core.hooksPath", "/dev/null");
  // An upload goes by the checkout's settings.
  if (has_own_lfs_settings(repo) && !contains(git.argv, "lfs"))
    set(git, "lfs.url", "file:///dev/null");
  set(git, "diff.ignoreSubmodules", "dirty");  // A run may have put any repository there.
  for (const Setting& setting : config.settings) {
    if (setting.section() == "diff" && setting.name() == "textconv") set(git, setting.key, "cat");
  }
}

/// Without a sandbox, git can be left to run those that it finds from every tree alike.
Result<Paths> hooks_to_divert(const Repo& repo, const Config& config, const fs::path& folder) {
  const fs::path named = config.path(repo, "core.hookspath");
  if (!is_sandboxed(repo) && (named.empty() || named.is_absolute())) return Paths();
  return hooks_in_use(repo, folder);
}

/// Git can skip them only together with pre-commit, so the others get stand-ins.
Result<> leave_out_message_hooks(Program& git, const Repo& repo, Paths& diverted) {
  Paths others = GRID_TRY(hooks_in_use(repo, git.folder));
  const auto is_for_messages = [](const std::string& name) {
    return contains(message_hooks, name);
  };
  if (std::erase_if(others, is_for_messages) == 0) return {};
  set(git, "core.hooksPath", "/dev/null");
  diverted = std::move(others);
  return {};
}

Result<int> answer(const Asked& asked, const Arguments& argv, const std::vector<Setting>& drivers) {
  const std::string name = fs::path(argv.at(0)).filename();
  if (name != driver_name) return run_hook(asked, name, {argv.begin() + 1, argv.end()});
  const Setting& driver = drivers.at(parse_count(argv.at(1)).value_or(drivers.size()));
  return run_driver(asked, driver.value, {argv.begin() + 2, argv.end()});
}

Result<std::unique_ptr<StandIns>> divert(Program& git, const Repo& repo, Paths names,
                                         const std::vector<Setting>& drivers) {
  const fs::path folder = new_call_folder(repo);
  git.environment[stand_in_variable] = folder;
  if (!names.empty()) set(git, "core.hooksPath", folder);
  for (std::size_t number = 0; number < drivers.size(); ++number) {
    set(git, drivers[number].key,
        fmt::format("\"${}/{}\" {}{}", stand_in_variable, driver_name, number,
                    placeholders_of(drivers[number])));
  }
  names.emplace_back(driver_name);
  return StandIns::open(
      folder, names, [&repo, &drivers, folder](const Program& started, const StandIns::Run& run) {
        const Asked asked{repo, started.folder, started.environment, folder / hex(random_bytes(8)),
                          run};
        Result<int> status = answer(asked, started.argv, drivers);
        remove_tree(asked.scratch);
        return status;
      });
}

}  // namespace

Result<Finished> run_diverted(const Repo& repo, Program git, Command command) {
  const auto run = [&] {
    return command == Command::reads ? run_to_end(git) : run_guarded(git, repo.lock);
  };
  if (command == Command::reads && !is_sandboxed(repo)) return run();
  const std::shared_ptr<const Config> config = GRID_TRY(repo.hooks->config(repo));
  Paths hooks;
  std::vector<Setting> drivers;
  if (command != Command::reads) hooks = GRID_TRY(hooks_to_divert(repo, *config, git.folder));
  if (command == Command::commits_as_worded) GRID_TRY(leave_out_message_hooks(git, repo, hooks));
  if (is_sandboxed(repo)) {
    keep_from_the_trees_code(git, repo, *config);
    drivers = drivers_to_confine(*config);
  }
  if (hooks.empty() && drivers.empty()) return run();

  const std::unique_ptr<StandIns> stand_ins = GRID_TRY(divert(git, repo, hooks, drivers));
  Result<Finished> finished = run();
  GRID_TRY(stand_ins->close());
  return finished;
}

}  // namespace grid::git
