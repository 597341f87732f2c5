#include "effects/context/confinement.hpp"

#include <fcntl.h>

#include <algorithm>

#include "effects/context/reach.hpp"
#include "effects/context/remote/trips.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/git/crypt.hpp"
#include "effects/git/hooks.hpp"
#include "effects/sandbox/agents_places.hpp"
#include "effects/sandbox/network/hosts.hpp"
#include "effects/sandbox/network/refusals.hpp"
#include "effects/sandbox/places.hpp"
#include "effects/sandbox/refused_paths.hpp"
#include "effects/testing/own_code.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using sandbox::Use;

/// What an executor installs or sets outside its tree must not reach the checks.
fs::path own_home_for(const EffectContext& context, const fs::path& folder) {
  return context.workspace().homes_of(context.card().id) /
         (folder == context.worktree().path ? "work" : "checks");
}

Result<> note_use(const fs::path& home) {
  GRID_TRY(make_folder(home));
  GRID_TRY(open_file(home / home_use_note, O_WRONLY | O_CREAT));
  return {};
}

/// With any host allowed, the sandbox has the machine's own network.
bool leads_to_this_machine(const std::string& allowed) {
  const auto endpoint = network::parse_allowed(allowed);
  return endpoint && (endpoint->host == network::any_host || network::is_loopback(endpoint->host));
}

/// Outside, Grid's git trusts .git, and in the user's own checkout Grid reads its settings.
void guard_folder(sandbox::Bounds& bounds, const EffectContext& context, const fs::path& folder) {
  const fs::path top = real_path(folder);
  std::vector<fs::path> trusted = {top / ".git"};
  if (folder == context.repo().root)
    trusted.insert(trusted.end(), {top / ".grid", top / ".claude"});
  for (const fs::path& path : trusted) {
    // A link that a run has left could lead to what is hidden.
    if (real_path(path) == path) bounds.mounts.push_back({path});
  }
}

/// In the user's own checkout, those that no worktree would have either.
Result<> hide_env_files(sandbox::Bounds& bounds, const git::Repo& repo) {
  const std::vector<std::string> included = GRID_TRY(git::included_files(repo));
  // Unlike `git status` it starts no filter, for which this very sandbox may be meant.
  const git::Arguments ignored{"ls-files",           "-z",         "--others", "--ignored",
                               "--exclude-standard", "--directory"};
  for (const std::string& path : GRID_TRY(git::read_paths(repo, repo.root, ignored))) {
    const fs::path file = repo.root / path;
    if (file.filename().native().starts_with(".env") && !contains(included, path) &&
        kind_of_file(file) == fs::file_type::regular) {
      bounds.hidden.push_back(file);
    }
  }
  return {};
}

sandbox::Links links_out(const git::Repo& repo) {
  sandbox::Links links;
  for (const git::Link& link : git::included_links(repo).value_or(std::vector<git::Link>())) {
    if (link.target.is_absolute()) links[link.path] = link.target;
  }
  return links;
}

/// What the account adds, for a program with those variables.
sandbox::Bounds accounts_bounds(const EffectContext& context, const AgentAccount& account,
                                const Environment& variables) {
  sandbox::Bounds bounds{.home = context.workspace().home, .checkout = context.repo().root};
  for (const std::string& name : account.readable)
    bounds.mounts.push_back({sandbox::expand_home(name, variables)});
  for (const std::string& name : account.writable) {
    const fs::path path = sandbox::expand_home(name, variables);
    if (is_there(path) || make_folder(path)) bounds.mounts.push_back({path, Use::write});
  }
  return bounds;
}

Result<sandbox::Bounds> bounds_for(const EffectContext& context, const AgentAccount& account,
                                   const Program& program, Use use, const git::OwnState& git) {
  sandbox::Bounds bounds = accounts_bounds(context, account, program.environment);
  bounds.own_home = own_home_for(context, program.folder);
  bounds.tree = program.folder;
  bounds.hidden.push_back(git::crypt_keys(context.repo()));
  bounds.mounts.push_back({program.folder, use});
  guard_folder(bounds, context, program.folder);
  bounds.mounts.insert(bounds.mounts.end(), git.mounts.begin(), git.mounts.end());
  if (program.folder == context.repo().root) GRID_TRY(hide_env_files(bounds, context.repo()));
  return bounds;
}

/// The card's own. If that is gone from the settings, any other with a sandbox speaks for it.
AgentAccount account_of(const EffectContext& context) {
  if (auto own = context.workspace().settings.account(context.settings().account)) return *own;
  const WorkspaceSettings settings =
      context.world().workspace().settings.value_or(WorkspaceSettings{});
  for (const Account& account : settings.accounts) {
    if (account.sandbox != Sandbox::off) return {account};
  }
  return {};
}

Result<git::OwnState> own_git_state(const EffectContext& context, Program& program) {
  return git::make_own_state(context.repo(), program, own_git_folder(context, program.folder));
}

Result<Program> confine_hook(const EffectContext& context, Program program,
                             const git::OwnState& git) {
  sandbox::Bounds bounds =
      GRID_TRY(bounds_for(context, account_of(context), program, Use::write, git));
  bounds.programs = git.hooks_programs;
  bounds.reach = GRID_TRY(projects_reach(context));
  // Git goes on without a filter that has failed, so afterwards would be too late.
  return sandbox::confine(std::move(program), bounds, context.workspace().environment,
                          sandbox::Trial::first);
}

}  // namespace

fs::path agents_state(const EffectContext& context, Role role) {
  return context.workspace().homes_of(context.card().id) / "agents" / name_of(role);
}

Result<Program> confine_agent(const EffectContext& context, Role role, const AgentAccount& account,
                              const AgentOrder& order, Program program) {
  // A verdict on the user's editable install would be none on the work.
  const fs::path hooks = context.folder() / "hooks";
  if (rules::judges_the_work(role))
    GRID_TRY(testing::keep_agent_to_tree(program, hooks, context.checkouts_beside(program.folder)));
  if (account.account.sandbox == Sandbox::off) return program;
  const git::OwnState git = GRID_TRY(own_git_state(context, program));
  const Use use = order.access == Access::act ? Use::write : Use::read;
  sandbox::Bounds bounds = GRID_TRY(bounds_for(context, account, program, use, git));
  GRID_TRY(note_use(bounds.own_home));
  bounds.mounts.push_back({hooks});
  bounds.programs.assign(account.command.begin(), account.command.end());
  bounds.reach = GRID_TRY(agents_reach(context, role, account, program.environment));
  bounds.mounts.push_back({order.guidance.folder});
  GRID_TRY(sandbox::add_agents_places(bounds, program, account, order.guidance,
                                      agents_state(context, role)));
  return sandbox::confine(std::move(program), bounds, context.workspace().environment);
}

Result<Program> confine_code(const EffectContext& context, Program program, const fs::path& reports,
                             std::uint16_t served_port) {
  const AgentAccount account = account_of(context);
  if (account.account.sandbox == Sandbox::off) return program;
  const git::OwnState git = GRID_TRY(own_git_state(context, program));
  sandbox::Bounds bounds = GRID_TRY(bounds_for(context, account, program, Use::write, git));
  GRID_TRY(note_use(bounds.own_home));
  if (!reports.empty()) bounds.mounts.push_back({reports, Use::write});
  bounds.reach = GRID_TRY(projects_reach(context));
  bounds.reach.served_port = served_port;
  return sandbox::confine(std::move(program), bounds, context.workspace().environment);
}

std::shared_ptr<const git::HookContext> hook_context_for(const EffectContext& context) {
  auto hooks = std::make_shared<git::HookContext>();
  hooks->tree = context.worktree().path;
  hooks->worktrees = real_path(context.workspace().home.worktrees());
  hooks->calls = context.workspace().home.folder() / "git-calls";
  hooks->environment = context.environment();
  hooks->makes_steps = rules::is_to_be_squashed(context.card());
  if (runs_elsewhere(context)) {
    hooks->run_elsewhere = [context](Program program, const fs::path& state) {
      return run_hook_elsewhere(context, std::move(program), state);
    };
  }
  if (account_of(context).account.sandbox == Sandbox::off) return hooks;
  hooks->confine = [context](Program program, const git::OwnState& git) {
    return confine_hook(context, std::move(program), git);
  };
  return hooks;
}

fs::path own_git_folder(const EffectContext& context, const fs::path& folder) {
  const rules::Card& card = context.card();
  // A dev server outlives the step that starts it.
  if (card.is_in(StepKind::start_server) && folder == context.worktree().path)
    return context.workspace().server_folder(card.id) += "-git";
  return context.folder() / ("git-" + folder.filename().native());
}

fs::path sandbox_home(const EffectContext& context, const fs::path& folder) {
  if (account_of(context).account.sandbox == Sandbox::off) return {};
  return own_home_for(context, folder);
}

bool keeps_cards_apart(const EffectContext& context) {
  const AgentAccount account = account_of(context);
  const std::vector<std::string>& hosts = context.settings().allow_hosts;
  const bool is_enclosed = account.account.sandbox != Sandbox::off && account.writable.empty();
  return (is_enclosed || runs_elsewhere(context)) &&
         std::none_of(hosts.begin(), hosts.end(), leads_to_this_machine);
}

std::string describe_sandbox(const EffectContext& context) {
  if (runs_elsewhere(context))
    return describe_runner(context) + join(context.settings().allow_hosts, " ");
  const AgentAccount account = account_of(context);
  return join({std::string(name_of(account.account.sandbox)), join(account.readable, ":"),
               join(account.writable, ":"), join(context.settings().allow_hosts, " ")},
              "\n");
}

std::vector<Refusal> refusals_of(const EffectContext& context, std::string_view complaints) {
  if (runs_elsewhere(context)) return network::refused_hosts(refused_hosts_of(context), complaints);
  const AgentAccount account = account_of(context);
  if (account.account.sandbox == Sandbox::off) return {};
  const Environment variables = context.environment();
  sandbox::Bounds bounds = accounts_bounds(context, account, variables);
  // Where a role may only read, that is no refusal of the sandbox's.
  bounds.mounts.push_back({context.worktree().path, Use::write});
  std::vector<Refusal> refusals =
      sandbox::refused_paths(complaints, bounds, variables,
                             complaints.empty() ? sandbox::Links() : links_out(context.repo()));
  for (Refusal& host : network::refused_hosts(refused_hosts_of(context), complaints))
    refusals.push_back(std::move(host));
  return refusals;
}

void remove_homes(const WorkspaceContext& workspace, CardId card) {
  dismiss_worker(workspace, card);
  remove_tree(workspace.homes_of(card));
}

}  // namespace grid
