#include "effects/context/remote/orders.hpp"

#include <sys/stat.h>

#include "effects/context/remote/workers.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/git/travelling.hpp"
#include "effects/platform/paths.hpp"
#include "effects/process/handover.hpp"
#include "effects/runners/remote/courier/courier.hpp"
#include "effects/sandbox/network/registries.hpp"
#include "effects/sandbox/packages.hpp"
#include "events/schema/transport.codec.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

std::vector<std::string> entries_of(const Environment& variables) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
  return entries;
}

bool holds_anywhere(const std::string& variable) {
  return variable.starts_with("GRID_") || network::names_a_registry(variable) ||
         contains(std::array{"CI", "GOPRIVATE", "GONOPROXY", "GONOSUMDB"}, variable);
}

/// Agents are told of Grid's programs by their whole paths.
std::string with_workers_programs(std::string argument, const WorkerSpec& worker) {
  for (const std::string_view name : {supervisor_name, std::string_view("gridctl")}) {
    const std::string here = os::program_folder() / name;
    const std::string there = fs::path(worker.programs) / name;
    for (auto at = argument.find(here); at != std::string::npos;
         at = argument.find(here, at + there.size()))
      argument.replace(at, here.size(), there);
  }
  return argument;
}

Result<TreeState> tree_to_send(const EffectContext& context, const fs::path& folder) {
  TreeState tree = GRID_TRY(git::state_for_a_worker(context.repo(), folder, context.target()));
  std::string stamps = tree.head + tree.branch;
  for (const std::string& file : tree.files) {
    struct stat status {};
    ::lstat((folder / file).c_str(), &status);
    stamps += file + std::to_string(status.st_ctim.tv_sec) + std::to_string(status.st_ctim.tv_nsec);
  }
  tree.digest = hex(sha256({stamps}));
  return tree;
}

/// Below those that the system gives to clients. Jobs that run at once in a pod need their own.
std::uint16_t some_port() {
  constexpr int first = 20'000;
  constexpr int count = 12'000;
  const std::string bytes = random_bytes(2);
  const int number =
      static_cast<unsigned char>(bytes[0]) * 256 + static_cast<unsigned char>(bytes[1]);
  return static_cast<std::uint16_t>(first + number % count);
}

}  // namespace

Environment for_a_worker(const EffectContext& context, const WorkerSpec& worker,
                         Environment variables, const std::vector<std::string>& pass) {
  const Environments::Pointer project = context.project_environment();
  const Environment& shell = project->variables;
  std::erase_if(variables, [&](const auto& variable) {
    const auto& [name, value] = variable;
    const bool is_the_shells = shell.contains(name) && shell.at(name) == value;
    return is_the_shells && !holds_anywhere(name) && !contains(pass, name);
  });
  variables["PATH"] = worker.programs;
  variables["HOME"] = workers_home(context);
  return variables;
}

std::vector<Cargo> cargo_for(const std::vector<sandbox::Mount>& mounts, const WorkerSpec& worker) {
  std::vector<Cargo> cargo;
  for (const sandbox::Mount& mount : mounts) {
    const auto holds_it = [&](const std::string& volume) {
      return mount.path != volume && is_within(mount.path, volume);
    };
    const bool is_grids = !mount.source.empty();
    if (!is_grids && std::none_of(worker.volumes.begin(), worker.volumes.end(), holds_it)) continue;
    cargo.push_back({.source = real_path(is_grids ? mount.source : mount.path),
                     .path = mount.path,
                     .returns = is_grids && mount.use == sandbox::Use::write});
  }
  return cargo;
}

Result<TripLeg> leg_for(const EffectContext& context, const WorkerSpec& worker, RemoteKind kind,
                        const Program& program, const network::Reach& reach) {
  if (program.folder == context.repo().root) {
    return failed("no_runner", "a card that works in your checkout cannot use a runner",
                  "give it --workspace-mode worktree, or --runner local");
  }
  const Home& home = context.workspace().home;
  RemoteOrder order{.id = hex(random_bytes(8)),
                    .kind = kind,
                    .folder = real_path(program.folder),
                    .deadline = program.deadline,
                    .merge_output = true,
                    .served_port = reach.served_port,
                    .home = home.root,
                    .real_home = real_path(home.root)};
  for (const std::string& argument : program.argv)
    order.argv.push_back(with_workers_programs(argument, worker));
  if (!git::git_folder_of(program.folder).empty())
    order.tree = GRID_TRY(tree_to_send(context, program.folder));
  // Without them, a private package's name would be looked up in the public registry.
  const sandbox::Bounds own{.own_home = context.workspace().homes_of(context.card().id) / "far"};
  order.cargo = cargo_for(GRID_TRY(sandbox::package_settings(own, context.environment())), worker);

  const std::uint16_t port = some_port();
  network::Tunnel tunnel = GRID_TRY(network::tunnel_for(reach, program.environment, port));
  order.forwards = tunnel.forwards;
  if (worker.runner.network == RunnerNetwork::direct) {
    order.environment = entries_of(program.environment);
    return TripLeg{std::move(order)};
  }
  order.proxy_port = port;
  tunnel.variables.merge(Environment(program.environment));
  order.environment = entries_of(tunnel.variables);
  return TripLeg{std::move(order), entries_of(tunnel.order)};
}

JobSpec spec_of(const EffectContext& context, const Trip& trip, std::string input) {
  return {.program = {.argv = {os::program_folder() / supervisor_name,
                               std::string(remote::courier_mode), trip.worker.name},
                      .environment = tools_environment(context.workspace(), context.repo().root),
                      .input = std::move(input),
                      .deadline = Duration::max()},  // The worker keeps the job's own.
          .merge_output = trip.job.order.merge_output,
          .trip = encode(trip)};
}

}  // namespace grid
