#pragma once

#include "actors/desk/desk.hpp"
#include "effects/folder/card_folder.hpp"

namespace grid::actors {

/// All that stands behind the doors, put together. Nothing is started before `engine.begin()`.
struct Backend {
  static Result<std::unique_ptr<Backend>> open(const Home& home);

  Backend(const Home& home, std::unique_ptr<store::Log> opened, replay::Recovered recovered);

  std::unique_ptr<store::Log> log;
  replay::Recorder recorder;
  SettingsFiles settings;
  Site site;
  CardFolder files;
  std::unique_ptr<Outside> outside;
  Services services;
  Engine engine;
  Desk desk;
};

}  // namespace grid::actors
