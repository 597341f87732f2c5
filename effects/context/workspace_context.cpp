#include "effects/context/workspace_context.hpp"

#include <fmt/core.h>

#include "effects/platform/paths.hpp"
#include "effects/process/environment.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::string_view card_prefix = "card-";

/// Whether git or a forge's client could need it to reach a remote.
bool opens_a_remote(std::string_view name) {
  for (const char* prefix :
       {"GH_", "GITHUB_", "GITLAB_", "GLAB_", "GITEA_", "GCM_", "GIT_SSH", "GIT_SSL_",
        "GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"}) {
    if (name.starts_with(prefix)) return true;
  }
  return name == "OAUTH_TOKEN" || lower_ascii(name).ends_with("_proxy");
}

}  // namespace

Environment WorkspaceContext::environment_for(const Environment& source, const std::string& path,
                                              const std::vector<std::string>& pass) const {
  Environment child = inheritable(source, pass);
  child["PATH"] = path;
  if (!find_program("gridctl", path)) child["PATH"] += ":" + os::program_folder().string();
  child["GRID_HOME"] = home.root;
  child["GRID_WORKSPACE"] = home.workspace;
  return child;
}

git::Repo WorkspaceContext::repo_at(const fs::path& root, const std::string& path,
                                    const Settings& project) const {
  return repo_with(*environments->of(root), path, project);
}

git::Repo WorkspaceContext::repo_with(const ProjectEnvironment& source, const std::string& path,
                                      const Settings& project) const {
  const fs::path& root = source.root;
  std::vector<std::string> pass = project.pass_env;
  pass.insert(pass.end(), {"SSH_AUTH_SOCK", "GPG_AGENT_INFO"});  // To sign commits.
  const std::string name = hex(sha256({root.native()})).substr(0, 16);
  git::Repo repo{.root = root,
                 .environment = environment_for(source.variables, path, pass),
                 .lock = home.daemon() / fmt::format("git-{}.lock", name)};
  if (project.git_timeout > Duration{}) repo.timeout = project.git_timeout;
  return repo;
}

git::Repo WorkspaceContext::repo_of(const rules::World& world, const rules::Card& card) const {
  return repo_at(world.workspace().project(card.project).root, world.project(card.project)->path,
                 card.settings());
}

git::Repo WorkspaceContext::repo_of(const rules::World& world, ProjectId project) const {
  const rules::Project& state = *world.project(project);
  return repo_at(world.workspace().project(project).root, state.path,
                 state.settings.value_or(Settings{}));
}

Result<git::Repo> WorkspaceContext::signed_in(git::Repo repo) const {
  const Environments::Pointer project = environments->of(repo.root);
  for (const auto& [name, value] : project->with_stand_ins()) {
    if (opens_a_remote(name)) repo.environment[name] = value;
  }
  GRID_TRY(project->require(repo.environment, {}));
  repo.lock.replace_extension("remote.lock");  // A slow network must hold up no commit.
  return repo;
}

fs::path WorkspaceContext::card_folder(CardId card) const {
  return home.runs() / fmt::format("{}{}", card_prefix, card);
}

fs::path WorkspaceContext::run_folder(RunId run) const {
  return home.runs() / std::to_string(run);
}

void WorkspaceContext::remove_folders_of_ended_runs(const rules::World& world) const {
  for (const fs::path& folder : paths_in(home.runs())) {
    const auto run = parse_count(folder.filename().native());
    const bool has_ended = run && *run <= world.ledger().last_run && world.run(*run) == nullptr;
    if (has_ended) remove_tree(folder);
  }
}

Author WorkspaceContext::author_at(const rules::World& world, const fs::path& place) const {
  const std::string name = *place.lexically_relative(home.runs()).begin();
  Author author{.kind = AuthorKind::agent, .name = "the project's code"};
  if (name.starts_with(card_prefix)) {
    author.card = parse_count(name.substr(card_prefix.size())).value_or(0);
  } else if (const rules::Run* run = world.run(parse_count(name).value_or(0))) {
    const RunStarted& started = world.card(run->card)->run->intent;
    author.name = name_of(started.role);
    author.card = run->card;
    author.run = started.run;
  }
  return author;
}

}  // namespace grid
