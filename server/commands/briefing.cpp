// Saying how work in a project would go, and whether it could start.

#include <fmt/core.h>

#include "effects/context/remote/workers.hpp"
#include "effects/git/crypt.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "effects/settings/monorepo.hpp"
#include "events/support/text.hpp"
#include "rules/policy/models.hpp"
#include "rules/policy/options.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Result<Settings> settings_for(const RequestContext& context, ProjectId project,
                              const CardChanges& changes) {
  return rules::override_settings(
      *context.world.project(project)->settings,
      GRID_TRY(shell_settings(context.request.variables)),
      GRID_TRY(rules::change_options(context.world.workspace(), {}, changes)));
}

/// The web board has no shell, so its requests go by the project's PATH.
std::string path_for(const RequestContext& context, ProjectId project) {
  return context.author.door == Door::web ? context.world.project(project)->path : context.path();
}

Result<AgentAccount> usable_account(const RequestContext& context, const Settings& settings,
                                    const std::string& path) {
  GRID_TRY(require_account_for_a_runner(settings));
  if (settings.account.empty()) {
    return bad_input(
        "no_agent", "neither claude nor codex is on PATH",
        fmt::format(
            "install one with `npm install -g @anthropic-ai/claude-code` or `npm install -g "
            "@openai/codex` and log in, or add an account to {}",
            context.workspace.home.config().string()));
  }
  AgentAccount account = GRID_TRY(context.workspace.settings.account(settings.account));
  if (rules::names_a_runner(settings)) return account;  // Its image is to have the agent.
  const auto own_path = account.env.find("PATH");
  GRID_TRY(locate_agent(account, own_path == account.env.end() ? path : own_path->second));
  return account;
}

void add_checkout_notices(Briefing& briefing, const git::Repo& repo, bool commits_first) {
  const auto checkout = git::look_at_checkout(repo);
  if (!checkout) return;
  if (!checkout->changes.empty() && !commits_first) {
    briefing.notices.push_back(
        fmt::format("Your checkout has uncommitted changes. They are left alone, and the agent "
                    "starts from the last commit of {}.",
                    briefing.base_ref));
  }
  if (checkout->branch != briefing.base_ref) {
    briefing.notices.push_back(
        fmt::format("Your checkout is on {}, but work starts from {} and is delivered for it.",
                    checkout->branch.empty() ? "no branch" : checkout->branch, briefing.base_ref));
  }
}

void add_hindrance(Briefing& briefing, const Error& error) {
  briefing.notices.push_back(
      fmt::format("No run can start yet: {}; {}.", error.message, error.hint));
}

void add_account(Briefing& briefing, const RequestContext& context, ProjectId project,
                 const Settings& settings, const CardChanges& changes, bool is_first) {
  const auto account = usable_account(context, settings, path_for(context, project));
  if (!account) return add_hindrance(briefing, account.error());
  const bool is_here = !rules::names_a_runner(settings);
  if (!is_here)
    briefing.notices.push_back("Agents and tests run on the runner " + settings.runner + ".");
  if (is_here && account->account.sandbox != Sandbox::off) {
    if (const Result<> works = sandbox::check_machine(context.workspace.environment); !works)
      add_hindrance(briefing, sandbox::with_way_out(works.error(), settings.account));
  }
  const Environment environment = context.workspace.environments->of(briefing.root)->variables;
  briefing.account = settings.account;
  briefing.paid_by = who_pays(*account, environment);
  briefing.model = rules::choose_model(settings, account->account,
                                       changes.difficulty.value_or(Difficulty::normal),
                                       changes.pins, Stage::doing)
                       .model;
  if (is_here && needs_a_command(account->account.kind) && !account->account.network &&
      account->account.sandbox == Sandbox::off) {
    briefing.notices.emplace_back(
        account->account.kind == AccountKind::acp
            ? "The commands of an ACP agent are not held to `network: false`."
            : "A command account is not held to `network: false`.");
  }
  if (!is_first) return;
  if (is_here && account->account.sandbox == Sandbox::off) {
    briefing.notices.emplace_back(
        "Agents run without a sandbox: one can run any command as you. `gridctl doctor` says how "
        "to turn it on.");
  }
  if (const auto withheld = withheld_from(*account, environment); !withheld.empty()) {
    briefing.notices.push_back(fmt::format(
        "These variables are withheld from agents and tests, unless `pass_env` names them: {}.",
        join(withheld, ", ")));
  }
}

Result<Outcome> brief(RequestContext& context, ProjectId project, const BriefRequest& ask,
                      bool is_first) {
  const CardChanges& changes = ask.changes;
  const ProjectPlace place = context.place_of(project);
  const Settings settings = GRID_TRY(settings_for(context, project, changes));
  const auto chosen = context.workspace.settings.chosen(place);
  const auto spelled = [&](const std::optional<Blob>& command) {
    return command ? context.read(*command) : "";
  };
  Briefing briefing{.project = place.name,
                    .root = place.repo.root,
                    .base_ref = settings.base_ref,
                    .test_command = spelled(settings.test_command),
                    .setup_command = spelled(settings.setup_command),
                    .delivery = settings.delivery,
                    .delivery_is_open = !changes.delivery && chosen && !chosen->delivery &&
                                        git::has_remote(place.repo).value_or(true)};
  add_account(briefing, context, project, settings, changes, is_first);
  if (const auto identity = git::identity(place.repo); !identity) {
    add_hindrance(briefing, identity.error());
  }
  if (const Result<> allowed = git::require_consent_to_decrypt(place.repo); !allowed)
    add_hindrance(briefing, allowed.error());
  if (!settings.test_command) {
    briefing.notices.emplace_back(
        "There is no test command, so finished work will wait for you. Set one with `gridctl init "
        "--test CMD`.");
  }
  if (is_first && !settings.check_commands.empty()) {
    std::string notice = "Each card will also be checked with these (`check_commands`):";
    for (const Blob& command : settings.check_commands) notice += "\n" + spelled(command);
    briefing.notices.push_back(std::move(notice));
  }
  if (const auto loaded = context.workspace.settings.project(place)) {
    for (const std::string& notice : loaded->settings.notices) briefing.notices.push_back(notice);
  }
  add_checkout_notices(briefing, place.repo, ask.commits_first);
  return briefing;
}

bool has_had_a_run(const rules::World& world, ProjectId project) {
  // These first, which mostly spares reading the archive.
  for (const rules::Card* card : world.cards_in_memory()) {
    if (card->project == project && card->runs > 0) return true;
  }
  bool has_had = false;
  world.each_label([&](const rules::Label& card) {
    if (!has_had && card.project == project) has_had = world.peek(card.id)->runs > 0;
  });
  return has_had;
}

/// A command that was typed in a sub-folder may work only there.
Result<> anchor_commands(RequestContext& context, const fs::path& root, ProjectFacts& given) {
  const git::Repo repo = context.workspace.repo_at(root, context.path(), {});
  for (std::optional<std::string>* command : {&given.test_command, &given.setup_command}) {
    if (!*command) continue;
    std::string anchored = GRID_TRY(as_run_from_root(repo, context.request.folder, **command));
    if (anchored == **command) continue;
    context.warn(fmt::format(
        "commands start at the root of the repository, so `{}` is stored as `{}`; if you meant "
        "the root, run `gridctl init` with it from there",
        **command, anchored));
    *command = std::move(anchored);
  }
  return {};
}

}  // namespace

Result<ProjectId> ready_for_mission(RequestContext& context, const CardChanges& changes) {
  // Registering trusts settings and sets the project's environment, which is a person's to do.
  const bool is_an_agent = context.author.kind == AuthorKind::agent;
  const ProjectId project = GRID_TRY(
      is_an_agent ? context.project()
                  : enrol(context, GRID_TRY(root_for(context)), "", {}, /*is_init=*/false));
  if (is_an_agent) GRID_TRY(context.require_settings(project));
  const Settings settings = GRID_TRY(settings_for(context, project, changes));
  const git::Repo repo = context.place_of(project).repo;
  GRID_TRY(usable_account(context, settings, path_for(context, project)));
  GRID_TRY(git::identity(repo));
  if (Result<std::string> tip = git::branch_tip(repo, settings.base_ref); !tip) {
    if (changes.base_ref.empty())
      tip.error().hint += ", and set it with `gridctl init --base BRANCH`";
    return Failure(tip.error());
  }
  return project;
}

Result<Outcome> answer(RequestContext& context, const InitRequest& ask) {
  ProjectFacts given{.test_command = ask.test_command,
                     .setup_command = ask.setup_command,
                     .delivery = ask.delivery};
  if (!ask.base_ref.empty()) given.base_ref = ask.base_ref;
  const fs::path root = GRID_TRY(root_for(context));
  GRID_TRY(anchor_commands(context, root, given));
  const ProjectId project = GRID_TRY(enrol(context, root, ask.name, given, /*is_init=*/true));
  return brief(context, project, {}, /*is_first=*/true);
}

Result<Outcome> answer(RequestContext& context, const BriefRequest& ask) {
  const ProjectId project = GRID_TRY(ready_for_mission(context, ask.changes));
  return brief(context, project, ask, !has_had_a_run(context.world, project));
}

}  // namespace grid::server
