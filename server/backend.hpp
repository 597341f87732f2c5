#pragma once

#include "effects/folder/card_folder.hpp"
#include "effects/intake/intake.hpp"
#include "effects/notify/notifier.hpp"
#include "effects/views/views.hpp"
#include "server/dispatcher.hpp"
#include "server/log_access.hpp"

namespace grid::server {

/// Where the user's own .claude folder is.
fs::path user_home();

/// All the parts of a daemon, put together. Nothing is started before `engine.begin()`.
struct Backend {
  static Result<std::unique_ptr<Backend>> open(const Home& home, Tense tense);

  Backend(const Home& home, std::unique_ptr<store::Log> opened, replay::Recovered recovered,
          Tense tense);

  std::unique_ptr<store::Log> log;
  replay::Recorder recorder;
  SettingsFiles settings;
  WorkspaceContext workspace;
  CardFolder files;
  EngineLog log_access;
  Views views;
  Notifier notifier;
  Intake intake;
  std::unique_ptr<Effects> effects;
  actors::Services services;
  actors::Engine engine;
  Dispatcher dispatcher;
};

}  // namespace grid::server
