#pragma once
// Each project's own environment: that of the shell in which a person last ran `init` or `run`
// there. Its secrets are in memory alone.

#include <memory>
#include <mutex>

#include "effects/context/environment/project_environment.hpp"
#include "events/home.hpp"

namespace grid {

/// Where the daemon's own variables come from.
struct DaemonOrigin {
  /// A person gave them to the daemon on purpose, as in a systemd unit, so they fill in for any
  /// that a project lacks. Otherwise they are those of whichever gridctl found no daemon.
  bool is_on_purpose = true;
  fs::path repository;  // In which it was started, if any.
};

/// Thread-safe.
class Environments {
 public:
  using Pointer = std::shared_ptr<const ProjectEnvironment>;

  Environments(Home home, Environment daemon)
      : home_(std::move(home)), daemon_(std::move(daemon)) {}

  /// Before any other call.
  void set_origin(DaemonOrigin origin) { origin_ = std::move(origin); }

  /// The same pointer for as long as nothing changes.
  Pointer of(const fs::path& root);

  /// What the project would have after `take`.
  ProjectEnvironment from_shell(const fs::path& root, const Environment& shell) const;
  Result<> take(const fs::path& root, const Environment& shell);
  /// Takes what a restart has lost, if `shell` agrees with all that was kept. One that does not may
  /// be set up for another project.
  void refill(const fs::path& root, const Environment& shell);
  /// For a project that moves, with the secrets that are in memory.
  Result<> copy(const fs::path& from, const fs::path& to);
  /// Only from memory.
  void forget(const fs::path& root);

 private:
  struct Known {
    ProjectEnvironment own;
    Pointer whole;  // With what the daemon adds.
  };

  Known& known(const fs::path& root);
  ProjectEnvironment load(const fs::path& root) const;
  ProjectEnvironment with_daemons(ProjectEnvironment own) const;
  bool daemon_is_of_another_project(const fs::path& root) const;

  Home home_;
  Environment daemon_;
  DaemonOrigin origin_;
  std::mutex mutex_;
  std::map<fs::path, Known> known_;
};

}  // namespace grid
