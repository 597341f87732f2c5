#include "effects/upkeep/checkup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/context/environment/variables.hpp"
#include "effects/forge/forge.hpp"
#include "effects/git/inspect.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"

namespace grid {
namespace {

Diagnosis diagnosis_from(std::string subject, const Result<std::string>& described,
                         std::string hint) {
  if (described) return {std::move(subject), Health::ok, *described};
  return diagnosis_of(std::move(subject), described.error(), std::move(hint));
}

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
  if (!loaded) return diagnosis_of(std::move(subject), loaded.error(), "fix that file");
  if (loaded->warnings.empty()) return {std::move(subject), Health::ok, "they can be read"};
  return {std::move(subject), Health::warning, join(loaded->warnings, "; "),
          "see what is in force with `gridctl config list`"};
}

/// On this machine.
bool is_in_use(const rules::World& world, const std::string& account) {
  for (const rules::ProjectEntry& entry : world.workspace().current_projects()) {
    const auto& settings = world.project(entry.id)->settings;
    if (settings && settings->account == account && !rules::names_a_runner(*settings)) return true;
  }
  return false;
}

bool has_only_remote_projects(const rules::World& world) {
  bool has_any = false;
  for (const rules::ProjectEntry& entry : world.workspace().current_projects()) {
    const auto& settings = world.project(entry.id)->settings;
    if (!settings || !rules::names_a_runner(*settings)) return false;
    has_any = true;
  }
  return has_any;
}

/// Where it is, and its version if it says.
Result<std::string> agent_of(const WorkspaceContext& workspace, const std::string& name,
                             const Environment& environment) {
  const AgentAccount account = GRID_TRY(workspace.settings.account(name));
  Program question{.folder = "/", .environment = account.env};
  question.environment.merge(Environment(environment));
  const fs::path program = GRID_TRY(locate_agent(account, question.environment.at("PATH")));
  const std::string version = GRID_TRY(installed_version(account, question.environment));
  return "its agent is " + program.string() + (version.empty() ? "" : ", version " + version);
}

/// A missing agent is a failure only if a project counts on it, or if there is no other.
std::vector<Diagnosis> examine_accounts(const WorkspaceContext& workspace,
                                        const rules::World& world, const Environment& environment) {
  const WorkspaceSettings settings = world.workspace().settings.value_or(WorkspaceSettings{});
  std::map<std::string, Result<std::string>> agents;
  bool has_an_agent = false;
  for (const Account& account : settings.accounts) {
    agents[account.name] = agent_of(workspace, account.name, environment);
    has_an_agent |= agents[account.name].has_value();
  }
  std::vector<Diagnosis> found;
  for (const Account& account : settings.accounts) {
    const Result<std::string>& agent = agents[account.name];
    found.push_back(diagnosis_from("account " + account.name, agent,
                                   "fix " + workspace.home.config().string()));
    if (!agent && has_an_agent && !is_in_use(world, account.name))
      found.back().health = Health::warning;
  }
  return found;
}

Diagnosis examine_sandbox(const WorkspaceContext& workspace, const rules::World& world) {
  const WorkspaceSettings settings = world.workspace().settings.value_or(WorkspaceSettings{});
  std::vector<std::string> without;
  std::vector<std::string> with;
  for (const Account& account : settings.accounts) {
    (account.sandbox == Sandbox::off ? without : with).push_back(account.name);
  }
  const Result<> works = sandbox::check_machine(workspace.environment);
  // An account that no project uses holds up no work, once a person has chosen for another.
  const auto used = std::find_if(with.begin(), with.end(),
                                 [&](const std::string& name) { return is_in_use(world, name); });
  if (!works && !with.empty() && (used != with.end() || without.empty())) {
    const std::string& account = used == with.end() ? with.front() : *used;
    return diagnosis_of("sandbox", sandbox::with_way_out(works.error(), account), {});
  }
  if (without.empty()) return {"sandbox", Health::ok, "agents and tests run in bubblewrap"};
  const std::string turn_on =
      fmt::format("`gridctl config set accounts.{}.sandbox bubblewrap`", without.front());
  return {"sandbox", Health::warning,
          fmt::format("it is off for {}: an agent without a sandbox can run any command as you",
                      join(without, ", ")),
          works ? "turn it on with " + turn_on
                : fmt::format("{}; {}, then run {}", works.error().message, works.error().hint,
                              turn_on)};
}

Result<std::string> describe_forge(const WorkspaceContext& workspace, const ProjectPlace& place,
                                   const Settings& settings) {
  const git::Repo repo = GRID_TRY(workspace.signed_in(place.repo));
  const git::Remote remote = GRID_TRY(git::find_remote(repo, settings.remote, settings.base_ref));
  return GRID_TRY(forge::forge_of(remote, settings))->confirm_login();
}

/// Only where a restart has lost a part of it.
std::optional<Diagnosis> examine_environment(const WorkspaceContext& workspace,
                                             const ProjectPlace& place) {
  const Environments::Pointer project = workspace.environments->of(place.repo.root);
  std::vector<std::string> lost;
  for (const auto& [name, loss] : project->lost) {
    if (!is_of_the_terminal(name)) lost.push_back(name);
  }
  const bool has_none = project->source == ProjectEnvironment::Source::nowhere;
  if (lost.empty() && !has_none) return {};
  return Diagnosis{
      "environment of " + place.name, Health::warning,
      has_none ? "no shell has given it one yet"
               : "these may be secrets, so they went with the last daemon: " + join(lost, ", "),
      fmt::format("run `gridctl init` in {}", shell_quoted(place.repo.root.native()))};
}

Result<std::string> describe_repository(const git::Repo& repo, const rules::Project& project) {
  if (!project.settings) return failed("no_settings", "it has never had settings that can be read");
  const std::string& base = project.settings->base_ref;
  const Result<std::string> tip = git::branch_tip(repo, base);
  if (!tip)
    return failed("no_base", tip.error().message,
                  "name the base with `gridctl init --base BRANCH`");
  GRID_TRY(git::identity(repo));
  return fmt::format("{}, with {} at {}", repo.root.string(), base, short_commit(*tip));
}

}  // namespace

Diagnosis diagnosis_of(std::string subject, const Error& error, std::string hint) {
  if (!error.hint.empty()) hint = error.hint;
  return {std::move(subject), error.kind == ErrorKind::damaged ? Health::damaged : Health::failed,
          error.message, std::move(hint)};
}

std::vector<Diagnosis> examine_machine(const WorkspaceContext& workspace, const rules::World& world,
                                       const Environment& environment) {
  std::vector<Diagnosis> found{examine_disk(workspace.home.folder()), examine_git(environment),
                               examine_settings("settings", workspace.settings.workspace())};
  if (has_only_remote_projects(world)) return found;
  for (Diagnosis& account : examine_accounts(workspace, world, environment))
    found.push_back(std::move(account));
  found.push_back(examine_sandbox(workspace, world));
  return found;
}

std::vector<Diagnosis> examine_project(const WorkspaceContext& workspace, const ProjectPlace& place,
                                       const rules::Project& project) {
  const Result<std::string> described = describe_repository(place.repo, project);
  std::vector<Diagnosis> found{
      diagnosis_from("project " + place.name, described, "run `gridctl init` in it"),
      examine_settings("settings of " + place.name, workspace.settings.project(place))};
  if (!described) return found;
  if (auto environment = examine_environment(workspace, place)) found.push_back(*environment);
  const Settings& settings = *project.settings;
  if (settings.delivery == Delivery::pr || settings.delivery == Delivery::draft_pr) {
    found.push_back(diagnosis_from("forge of " + place.name,
                                   describe_forge(workspace, place, settings),
                                   "fix the remote, or choose another `delivery`"));
  }
  return found;
}

}  // namespace grid
