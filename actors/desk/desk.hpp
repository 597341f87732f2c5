#pragma once
// Where requests are answered, whichever door they came through. The desk gathers the outside
// facts that a command needs, submits it, and shapes the reply. It decides nothing.

#include <atomic>
#include <mutex>

#include "actors/desk/text_index.hpp"
#include "actors/engine.hpp"
#include "effects/git/inspect.hpp"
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

  /// Who git would commit as; empty if it would refuse. Asks git only when its settings change.
  git::Identity identity_in(const git::Repo& repo);

  const Engine& engine;
  const store::Log& log;
  const Site& site;
  Views& views;
  TextIndex texts;
  std::function<Result<BoardAddress>(std::uint16_t port)> open_board;  // Unset when offline.
  bool is_an_export = false;  // The log is a copy that has been read from one.
  std::atomic<bool> is_stopping = false;

 private:
  struct KnownIdentity {
    std::vector<fs::file_time_type> stamps;
    git::Identity identity;
  };

  std::mutex mutex_;
  std::map<fs::path, KnownIdentity> identities_;
};

}  // namespace grid::actors
