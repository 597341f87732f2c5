#include "effects/runs/launching.hpp"

namespace grid {

Result<> require_credentials(const EffectContext& context, const AgentAccount& account,
                             const AgentOrder& order) {
  const Environments::Pointer project = context.project_environment();
  if (project->lost.empty() && project->source != ProjectEnvironment::Source::nowhere) return {};
  std::vector<std::string> named = account.account.pass_env;
  std::erase_if(named, [&](const std::string& name) { return account.env.contains(name); });
  return project->require(agent_program(account, order, project->with_stand_ins()).environment,
                          named);
}

Program cards_agent(const EffectContext& context, const AgentAccount& account,
                    const AgentOrder& order) {
  Program program = agent_program(account, order, context.project_environment()->variables);
  for (const auto& [name, value] : context.environment()) {
    if (name.starts_with("GRID_") || (name == "PATH" && !account.env.contains(name)))
      program.environment[name] = value;
  }
  return program;
}

Result<std::string> check_agent(const AgentAccount& account, const AgentOrder& order,
                                const Program& program) {
  GRID_TRY(locate_agent(account, program.environment.at("PATH")));
  std::string version = GRID_TRY(check_version(account, program.environment));
  GRID_TRY(check_login(account, order.guidance, program.environment));
  return version;
}

}  // namespace grid
