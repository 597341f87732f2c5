#pragma once
// Where requests are answered, whichever door they came through. The desk gathers the outside
// facts that a command needs, submits it, and shapes the reply. It decides nothing.

#include <atomic>

#include "actors/desk/project_places.hpp"
#include "actors/desk/text_index.hpp"
#include "actors/engine.hpp"
#include "effects/process/ancestry.hpp"
#include "effects/work/site.hpp"
#include "events/outlet.hpp"

namespace grid {
class Views;
}

namespace grid::actors {

class Desk {
 public:
  Desk(const Engine& engine, const store::Log& log, const Site& site, Views& views)
      : engine(engine), log(log), site(site), views(views) {}

  /// Blocks. Thread-safe.
  Reply serve(const Request& request, const Peer& peer, const Outlet& outlet);

  /// Brings the workspace's settings in the log up to date with their file.
  void read_settings();

  const Engine& engine;
  const store::Log& log;
  const Site& site;
  Views& views;
  const std::string cards_folder = site.home.cards();
  ProjectPlaces places{site};
  TextIndex texts;
  std::function<Result<BoardAddress>(std::uint16_t port)> open_board;  // Unset when offline.
  bool is_an_export = false;  // The log is a copy that has been read from one.
  std::atomic<bool> is_stopping = false;
};

}  // namespace grid::actors
