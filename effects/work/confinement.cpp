#include "effects/work/confinement.hpp"

#include "effects/sandbox/places.hpp"
#include "effects/testing/own_code.hpp"

namespace grid {
namespace {

sandbox::Bounds bounds_for(const Bench& bench, const AgentAccount& account,
                           const Program& program) {
  sandbox::Bounds bounds{.home = bench.site().home,
                         .readable = {bench.repo().root, bench.working_folder()}};
  sandbox::add_chosen_places(bounds, account, program.environment);
  return bounds;
}

/// The card's own. If that is gone from the settings, any other with a sandbox speaks for it.
AgentAccount account_of(const Bench& bench) {
  if (auto own = bench.site().settings.account(bench.settings().account)) return *own;
  const WorkspaceSettings settings =
      bench.world().workspace().settings.value_or(WorkspaceSettings{});
  for (const Account& account : settings.accounts) {
    if (account.sandbox != Sandbox::off) return {account};
  }
  return {};
}

}  // namespace

Result<Program> confine_agent(const Bench& bench, const AgentAccount& account, Access access,
                              Program program) {
  // A verdict on the user's editable install would be none on the work.
  const fs::path hooks = bench.folder() / "hooks";
  if (rules::judges_the_work(bench.card().run->intent.role))
    GRID_TRY(testing::keep_agent_to_tree(program, hooks, bench.checkouts_beside(program.folder)));
  if (account.account.sandbox == Sandbox::off) return program;
  sandbox::Bounds bounds = bounds_for(bench, account, program);
  bounds.readable.push_back(hooks);
  bounds.may_write_folder = access == Access::act;
  sandbox::add_agents_places(bounds, account, program.environment);
  return sandbox::confine(std::move(program), bounds, bench.site().environment);
}

Sandbox sandbox_for_code(const Bench& bench) {
  return account_of(bench).account.sandbox;
}

Result<Program> confine_code(const Bench& bench, Program program, const fs::path& reports) {
  const AgentAccount account = account_of(bench);
  if (account.account.sandbox == Sandbox::off) return program;
  sandbox::Bounds bounds = bounds_for(bench, account, program);
  if (!reports.empty()) bounds.writable.push_back(reports);
  return sandbox::confine(std::move(program), bounds, bench.site().environment);
}

}  // namespace grid
