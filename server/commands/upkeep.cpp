// Backups, and looking the workspace over.

#include <fmt/core.h>

#include "effects/upkeep/checkup.hpp"
#include "replay/audit/seal.hpp"
#include "replay/audit/soundness.hpp"
#include "replay/backup.hpp"
#include "server/handlers.hpp"
#include "store/upkeep.hpp"

namespace grid::server {
namespace {

using replay::audit::Signer;

Diagnosis examine_log(const RequestContext& context) {
  const store::Log& log = context.log;
  const auto verified = [&]() -> Result<Verified> {
    const Verified found =
        GRID_TRY(replay::audit::verify_log(log, context.world.seq(), context.outlet));
    GRID_TRY(store::check_tables(log));
    // The daemon could not start again without it.
    if (!GRID_TRY(store::read_head(context.workspace.home.log() / "head"))) {
      return store::log_damage("its head file is gone");
    }
    return found;
  }();
  if (!verified) return diagnosis_of("log", verified.error(), "try again");
  return {"log", Health::ok,
          fmt::format("{} events and {} texts are whole", verified->events, verified->texts)};
}

Diagnosis examine_key(const RequestContext& context) {
  const auto signer =
      Signer::find(context.workspace.home.keys(), replay::audit::origin_of(context.log));
  if (!signer) return diagnosis_of("key", signer.error(), "restore keys/ from a backup");
  if (!*signer) return {"key", Health::ok, "there is none yet; the first seal makes one"};
  return {"key", Health::ok, (*signer)->verifier().fingerprint()};
}

/// Each is tried for a project that uses it, or else for the first.
std::vector<Diagnosis> examine_runners(const RequestContext& context) {
  const rules::World& world = context.world;
  std::vector<Diagnosis> found;
  if (context.author.kind == AuthorKind::agent || !world.workspace().settings) return found;
  for (const std::string& name : world.workspace().settings->runners) {
    std::optional<ProjectId> chosen;
    for (const rules::ProjectEntry& entry : world.workspace().current_projects()) {
      const auto& settings = world.project(entry.id)->settings;
      if (settings && (!chosen || settings->runner == name)) chosen = entry.id;
    }
    found.push_back(
        chosen ? examine_runner(EffectContext::for_project(context.workspace, world, *chosen), name)
               : Diagnosis{"runner " + name, Health::warning, "there is no project to try it for",
                           "run `gridctl init` in one"});
  }
  return found;
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const BackupRequest& ask) {
  const Home& home = context.workspace.home;
  // A key that is made later would sign seals that the restored workspace could not answer for.
  const auto signer = Signer::open(home.keys(), replay::audit::origin_of(context.log));
  if (!signer) context.warn("the backup has no usable key: " + signer.error().message);
  return GRID_TRY(
      replay::back_up(context.log, context.world.seq(), home, ask.folder, context.outlet));
}

Result<Outcome> answer(RequestContext& context, const DoctorRequest& /*ask*/) {
  const WorkspaceContext& workspace = context.workspace;
  Checkup checkup{{examine_log(context), examine_key(context)}};
  const auto add = [&](const std::vector<Diagnosis>& more) {
    checkup.checks.insert(checkup.checks.end(), more.begin(), more.end());
  };
  for (const rules::ProjectEntry& entry : context.world.workspace().current_projects()) {
    // A broken file is diagnosed below, and the last good settings are the ones in force.
    std::ignore = context.read_project_settings(entry.id);
  }
  const std::optional<ProjectId> here = context.project_if_any().value_or(std::nullopt);
  const Environment source =
      here ? workspace.environments->of(context.place_of(*here).repo.root)->variables
           : context.shell();
  add(examine_machine(workspace, context.world,
                      workspace.environment_for(source, context.path(), {})));
  for (const rules::ProjectEntry& entry : context.world.workspace().current_projects()) {
    if (const Result<> found = context.require_repository(entry.id); !found) {
      add({diagnosis_of("project " + entry.name, found.error(), {})});
      continue;
    }
    add(examine_project(workspace, context.place_of(entry.id), *context.world.project(entry.id)));
    if (!context.world.project(entry.id)->settings) continue;
    add({examine_commands(EffectContext::for_project(workspace, context.world, entry.id),
                          entry.name)});
  }
  add(examine_runners(context));
  context.warnings.clear();  // They are among the checks.
  return checkup;
}

}  // namespace grid::server
