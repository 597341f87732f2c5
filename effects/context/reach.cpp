#include "effects/context/reach.hpp"

#include "effects/sandbox/network/registries.hpp"
#include "effects/steps/product.hpp"

namespace grid {
namespace {

/// To no host yet. A proxy whose address a restart has lost must not be gone past.
Result<network::Reach> empty_reach(const EffectContext& context) {
  const auto project = context.project_environment();
  Environment proxies = project->with_stand_ins();
  std::erase_if(proxies,
                [](const auto& each) { return !contains(network::proxy_settings, each.first); });
  GRID_TRY(project->require(proxies, {}));
  return network::Reach{.user = project->variables};
}

}  // namespace

fs::path refused_hosts_of(const EffectContext& context) {
  return context.folder() / "refused-hosts";
}

Result<network::Reach> projects_reach(const EffectContext& context) {
  network::Reach reach = GRID_TRY(empty_reach(context));
  reach.refusals = refused_hosts_of(context);
  // Where cards work in the user's checkout, their agents could have written its settings.
  const bool is_out_of_reach = context.settings().workspace_mode == WorkspaceMode::worktree;
  reach.allowed =
      network::own_registries(reach.user, is_out_of_reach ? context.repo().root : fs::path());
  for (const auto* hosts : {&network::common_registries(), &context.settings().allow_hosts})
    reach.allowed.insert(reach.allowed.end(), hosts->begin(), hosts->end());
  return reach;
}

Result<network::Reach> agents_reach(const EffectContext& context, Role role,
                                    const AgentAccount& account, const Environment& variables) {
  network::Reach reach =
      GRID_TRY(account.account.network ? projects_reach(context) : empty_reach(context));
  for (const std::string& host : api_hosts(account, variables)) reach.allowed.push_back(host);
  if (rules::is_black_box(role)) reach.allowed.push_back(server_url_for(context));
  return reach;
}

}  // namespace grid
