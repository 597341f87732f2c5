#include "effects/work/checkup.hpp"

#include <fmt/core.h>

#include "effects/git/inspect.hpp"
#include "events/limits.hpp"
#include "events/text.hpp"

namespace grid {
namespace {

Diagnosis examine_disk(const fs::path& folder) {
  constexpr std::uintmax_t comfortable = 500 * limits::mib;
  std::error_code error;
  const std::uintmax_t free = fs::space(folder, error).available;
  if (error) return {"disk", Health::warning, error.message(), "check " + folder.string()};
  const std::string message =
      fmt::format("{} MiB are free in {}", free / limits::mib, folder.string());
  if (is_disk_full(folder)) {
    return {"disk", Health::failed, "the disk that holds " + folder.string() + " is full",
            "free some space; work goes on by itself"};
  }
  if (free >= comfortable) return {"disk", Health::ok, message};
  return {"disk", Health::warning, message, "free some space; each card needs a worktree"};
}

using Version = std::pair<std::uint64_t, std::uint64_t>;

/// From "git version 2.39.5".
Version version_in(std::string_view said) {
  const auto words = split(said, ' ');
  const auto numbers = split(words.size() > 2 ? words[2] : "", '.');
  if (numbers.size() < 2) return {};
  return {parse_count(numbers[0]).value_or(0), parse_count(numbers[1]).value_or(0)};
}

Diagnosis examine_git(const Environment& environment) {
  constexpr Version oldest{2, 33};  // The first with the merge strategy "ort".
  const std::string hint = fmt::format("install git {}.{} or later", oldest.first, oldest.second);
  const auto asked = run_to_end({.argv = {"git", "--version"},
                                 .folder = "/",
                                 .environment = environment,
                                 .deadline = std::chrono::seconds(10)});
  if (!asked) return {"git", Health::failed, asked.error().message, hint};
  const std::string said = shorten(one_line(asked->out + asked->err), 200);
  if (version_in(said) < oldest)
    return {"git", Health::failed, "cannot work with this git: " + said, hint};
  return {"git", Health::ok, said};
}

template <class T>
Diagnosis examine_settings(std::string subject, const Result<Loaded<T>>& loaded) {
  if (!loaded) return diagnosis_of(std::move(subject), loaded.error(), "mend that file");
  if (loaded->warnings.empty()) return {std::move(subject), Health::ok, "they can be read"};
  return {std::move(subject), Health::warning, join(loaded->warnings, "; "),
          "see what is in force with `gridctl config list`"};
}

bool is_in_use(const rules::World& world, const std::string& account) {
  for (const rules::ProjectEntry& entry : world.workspace().projects) {
    const auto& settings = world.project(entry.id)->settings;
    if (settings && settings->account == account) return true;
  }
  return false;
}

Result<fs::path> agent_of(const Site& site, const std::string& name, const std::string& path) {
  const AgentAccount account = GRID_TRY(site.settings.account(name));
  return locate_agent(account, account.env.contains("PATH") ? account.env.at("PATH") : path);
}

/// A missing agent is a failure only if a project counts on it, or if there is no other.
std::vector<Diagnosis> examine_accounts(const Site& site, const rules::World& world,
                                        const std::string& path) {
  const WorkspaceSettings settings = world.workspace().settings.value_or(WorkspaceSettings{});
  bool has_an_agent = false;
  for (const Account& account : settings.accounts) {
    has_an_agent |= agent_of(site, account.name, path).has_value();
  }
  std::vector<Diagnosis> found;
  for (const Account& account : settings.accounts) {
    const std::string subject = "account " + account.name;
    const Result<fs::path> agent = agent_of(site, account.name, path);
    if (agent) {
      found.push_back({subject, Health::ok, "its agent is " + agent->string()});
      continue;
    }
    found.push_back(diagnosis_of(subject, agent.error(), "mend " + site.home.config().string()));
    if (has_an_agent && !is_in_use(world, account.name)) found.back().health = Health::warning;
  }
  return found;
}

Result<std::string> describe_repository(const git::Repo& repo, const rules::Project& project) {
  if (git::find_root(repo.root).value_or("") != repo.root) {
    return failed("no_repository", fmt::format("there is no repository at {}", repo.root.string()),
                  "put it back, or run `gridctl init` where it is now");
  }
  if (!project.settings) return failed("no_settings", "it has never had settings that can be read");
  const std::string& base = project.settings->base_ref;
  const std::string tip = GRID_TRY(git::branch_tip(repo, base));
  GRID_TRY(git::identity(repo));
  return fmt::format("{}, with {} at {}", repo.root.string(), base, short_commit(tip));
}

}  // namespace

Diagnosis diagnosis_of(std::string subject, const Error& error, std::string hint) {
  if (!error.hint.empty()) hint = error.hint;
  return {std::move(subject), error.kind == ErrorKind::damaged ? Health::damaged : Health::failed,
          error.message, std::move(hint)};
}

std::vector<Diagnosis> examine_machine(const Site& site, const rules::World& world,
                                       const std::string& path) {
  std::vector<Diagnosis> found{examine_disk(site.home.folder()),
                               examine_git(site.environment_for(path, {})),
                               examine_settings("settings", site.settings.workspace())};
  for (Diagnosis& account : examine_accounts(site, world, path))
    found.push_back(std::move(account));
  found.push_back({"sandbox", Health::warning,
                   "agents run without a sandbox: one can run any command as you",
                   "run Grid as a user, or in a container, that has only what agents may touch"});
  return found;
}

std::vector<Diagnosis> examine_project(const Site& site, const ProjectPlace& place,
                                       const rules::Project& project) {
  const std::string subject = "project " + place.name;
  const Result<std::string> described = describe_repository(place.repo, project);
  std::vector<Diagnosis> found{
      described ? Diagnosis{subject, Health::ok, *described}
                : diagnosis_of(subject, described.error(), "run `gridctl init` in it")};
  if (is_there(place.repo.root)) {
    found.push_back(examine_settings("settings of " + place.name, site.settings.project(place)));
  }
  return found;
}

}  // namespace grid
