#include "effects/context/remote/trips.hpp"

#include "effects/agents/login/api_access.hpp"
#include "effects/context/confinement.hpp"
#include "effects/context/reach.hpp"
#include "effects/context/remote/orders.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/prompts/circumstances.hpp"
#include "effects/sandbox/agents_places.hpp"
#include "effects/testing/layout.hpp"

namespace grid {
namespace {

WorkerPart part_for(const EffectContext& context, const fs::path& folder) {
  return folder == context.worktree().path ? WorkerPart::work : WorkerPart::checks;
}

/// Adds what a worker needs that has not seen this tree's set-up.
Result<JobSpec> spec_with_set_up(const EffectContext& context, Trip trip, std::string input) {
  RemoteOrder& order = trip.job.order;
  const std::string command = GRID_TRY(context.command(context.settings().setup_command));
  if (command.empty() || !order.tree || order.kind == RemoteKind::set_up)
    return spec_of(context, trip, std::move(input));
  Program program{.argv = {"/bin/sh", "-c", command},
                  .folder = order.folder,
                  .environment = for_a_worker(context, trip.worker, context.environment(),
                                              context.settings().pass_env),
                  .deadline = context.settings().setup_timeout};
  program.environment["CI"] = "true";
  trip.set_up = GRID_TRY(leg_for(context, trip.worker, RemoteKind::set_up, program,
                                 GRID_TRY(projects_reach(context))));
  order.tree->is_set_up = true;
  return spec_of(context, trip, std::move(input));
}

/// What tells an agent where its model and its own files are.
std::vector<std::string> agents_own_variables(const AgentAccount& account,
                                              const Environment& variables) {
  std::vector<std::string> names = account.account.pass_env;
  add_all(names, account.account.env_names);
  add_all(names, api_access_of(account, variables).passed);
  for (const auto& [name, value] : variables) {
    for (const char* prefix :
         {"ANTHROPIC_", "CLAUDE_", "OPENAI_", "CODEX_", "GEMINI_", "OPENCODE_", "GOOGLE_",
          "CLOUDSDK_", "CLOUD_ML_", "VERTEX_", "AWS_", "AZURE_", "DISABLE_", "XDG_CONFIG_HOME",
          "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
      if (name.starts_with(prefix)) names.push_back(name);
    }
  }
  return names;
}

Cargo cargo_at(const fs::path& path, bool returns = false) {
  return {real_path(path), real_path(path), returns};
}

}  // namespace

Result<JobSpec> agents_trip(const EffectContext& context, Role role, const AgentAccount& account,
                            const AgentOrder& order, Program program) {
  const WorkerSpec worker = GRID_TRY(cards_worker(context, part_for(context, program.folder)));
  const Home& home = context.workspace().home;
  const network::Reach reach = GRID_TRY(agents_reach(context, role, account, program.environment));
  sandbox::Bounds places;
  GRID_TRY(sandbox::add_agents_places(places, program, account, order.guidance,
                                      agents_state(context, role)));
  program.environment = for_a_worker(context, worker, program.environment,
                                     agents_own_variables(account, program.environment));

  const bool writes = context.card().is_written_by(role) || rules::is_black_box(role);
  Trip trip{worker,
            GRID_TRY(leg_for(context, worker, writes ? RemoteKind::writer : RemoteKind::reader,
                             program, reach))};
  RemoteOrder& there = trip.job.order;
  there.merge_output = false;
  there.daemon = home.daemon();
  there.mark = home.mark();
  there.hidden.assign(places.hidden.begin(), places.hidden.end());
  for (Cargo& cargo : cargo_for(places.mounts, worker)) there.cargo.push_back(std::move(cargo));
  if (!order.guidance.folder.empty()) there.cargo.push_back(cargo_at(order.guidance.folder));
  for (const std::string& file :
       circumstances_of(context.world(), context.card(), home.cards()).attachments)
    there.cargo.push_back(cargo_at(file));
  if (!there.tree) there.cargo.push_back(cargo_at(program.folder, /*returns=*/true));
  return spec_with_set_up(context, std::move(trip), std::move(program.input));
}

Result<JobSpec> commands_trip(const EffectContext& context, Program program,
                              const RemoteCommand& command) {
  const WorkerSpec worker = GRID_TRY(cards_worker(context, part_for(context, program.folder)));
  program.environment =
      for_a_worker(context, worker, program.environment, context.settings().pass_env);
  if (command.kind == RemoteKind::tests)
    GRID_TRY(testing::equip(program, command.harness, command.only));
  network::Reach reach = GRID_TRY(projects_reach(context));
  reach.served_port = command.port;
  Trip trip{worker, GRID_TRY(leg_for(context, worker, command.kind, program, reach))};
  if (command.kind == RemoteKind::tests) {
    RemoteOrder& there = trip.job.order;
    there.cargo.push_back(cargo_at(command.harness.folder, /*returns=*/true));
    there.shims = real_path(command.harness.folder) / testing::layout::shims;
    there.junit_files = command.harness.junit_files;
  }
  return spec_with_set_up(context, std::move(trip), {});
}

Result<Finished> run_hook_elsewhere(const EffectContext& context, Program program,
                                    const fs::path& state) {
  // At a tick, an executor is at work in the other part's copy of the tree.
  const WorkerSpec worker = GRID_TRY(cards_worker(context, WorkerPart::checks));
  program.environment =
      for_a_worker(context, worker, program.environment, context.settings().pass_env);
  Trip trip{worker, GRID_TRY(leg_for(context, worker, RemoteKind::writer, program,
                                     GRID_TRY(projects_reach(context))))};
  trip.job.order.cargo.push_back(cargo_at(state, /*returns=*/true));
  // Such as husky's, which git ignores. They look for their neighbours.
  const fs::path hooks = fs::path(program.argv.at(3)).parent_path();
  if (hooks != program.folder && is_within(hooks, program.folder) && real_path(hooks) == hooks)
    trip.job.order.cargo.push_back(cargo_at(hooks));

  JobSpec spec = GRID_TRY(spec_with_set_up(context, std::move(trip), std::move(program.input)));
  spec.program.deadline = program.deadline;  // Git waits no longer, be it for a worker.
  const LocalJob job(state.parent_path() / "job", context.token());
  GRID_TRY(job.start(spec));
  const JobExit exit = job.wait();
  if (exit.how != JobExit::How::exited && exit.how != JobExit::How::timed_out)
    return failed("no_runner", "a git hook could not be run: " + exit.problem);
  return Finished{.status = exit.status,
                  .timed_out = exit.how == JobExit::How::timed_out,
                  .err = job.output(Channel::out)};
}

}  // namespace grid
