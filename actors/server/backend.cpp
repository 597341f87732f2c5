#include "actors/server/backend.hpp"

#include "actors/workers.hpp"
#include "effects/process/environment.hpp"

namespace grid::actors {

fs::path user_home() {
  const Environment environment = own_environment();
  return environment.contains("HOME") ? environment.at("HOME") : "/";
}

Result<std::unique_ptr<Backend>> Backend::open(const Home& home) {
  auto log = GRID_TRY(store::Log::open(home.log()));
  replay::Recovered recovered = GRID_TRY(replay::recover(*log));
  return std::make_unique<Backend>(home, std::move(log), std::move(recovered));
}

Backend::Backend(const Home& home, std::unique_ptr<store::Log> opened, replay::Recovered recovered)
    : log(std::move(opened)),
      recorder(*log, std::move(recovered)),
      settings(home, user_home()),
      site{home, log->workspace_id(), own_environment(), settings, blob_reader(*log)},
      files(home.cards()),
      log_access(*log, engine),
      views(site, log_access),
      notifier(site, log_access),
      outside(make_outside(site, files, {&views, &notifier})),
      services{*log, recorder, *outside, now, on_a_worker},
      engine(services),
      desk(engine, *log, site, views) {}

}  // namespace grid::actors
