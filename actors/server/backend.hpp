#pragma once

#include "actors/desk/desk.hpp"
#include "actors/server/log_access.hpp"
#include "effects/folder/card_folder.hpp"
#include "effects/notify/notifier.hpp"
#include "effects/views/views.hpp"

namespace grid::actors {

/// Where the user's own .claude folder is.
fs::path user_home();

/// All that stands behind the doors, put together. Nothing is started before `engine.begin()`.
struct Backend {
  static Result<std::unique_ptr<Backend>> open(const Home& home);

  Backend(const Home& home, std::unique_ptr<store::Log> opened, replay::Recovered recovered);

  std::unique_ptr<store::Log> log;
  replay::Recorder recorder;
  SettingsFiles settings;
  Site site;
  CardFolder files;
  EngineLog log_access;
  Views views;
  Notifier notifier;
  std::unique_ptr<Outside> outside;
  Services services;
  Engine engine;
  Desk desk;
};

}  // namespace grid::actors
