#include "server/backend.hpp"

#include "actors/workers.hpp"
#include "effects/process/environment.hpp"

namespace grid::server {
namespace {

/// The engine is not used before the first call.
IntakeLog log_for_intake(const actors::Engine& engine) {
  return {.look = [&engine] { return engine.look(); },
          .submit = [&engine](CardId card, Proposal proposal) -> Result<> {
            GRID_TRY(engine.submit(actors::from_engine(card, 0, std::move(proposal))));
            return {};
          }};
}

}  // namespace

fs::path user_home() {
  const Environment environment = own_environment();
  return environment.contains("HOME") ? environment.at("HOME") : "/";
}

Result<std::unique_ptr<Backend>> Backend::open(const Home& home, Tense tense) {
  auto log = GRID_TRY(store::Log::open(home.log()));
  replay::Recovered recovered = GRID_TRY(replay::recover(*log));
  return std::make_unique<Backend>(home, std::move(log), std::move(recovered), tense);
}

Backend::Backend(const Home& home, std::unique_ptr<store::Log> opened, replay::Recovered recovered,
                 Tense tense)
    : log(std::move(opened)),
      recorder(*log, std::move(recovered)),
      settings(home, user_home()),
      workspace{home, log->workspace_id(), own_environment(), settings, actors::blob_reader(*log)},
      files(home.cards()),
      log_access(*log, engine),
      views(workspace, log_access),
      notifier(workspace, log_access),
      intake(workspace, log_for_intake(engine)),
      effects(make_effects(workspace, {&files, &views, &notifier, &intake})),
      services{.log = *log,
               .recorder = recorder,
               .effects = *effects,
               .now = now,
               .offload = actors::on_a_worker,
               .waits = workspace.waits},
      engine(services),
      dispatcher(engine, *log, workspace, views, tense) {}

}  // namespace grid::server
