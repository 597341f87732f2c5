#pragma once
// The daemon as a process: finding it, starting it, and seeing it gone.

#include "cli/client/patience.hpp"
#include "events/home.hpp"

namespace grid::cli {

/// The codes of errors that callers act on.
inline constexpr std::string_view not_running_code = "daemon_not_running";
inline constexpr std::string_view stopping_code = "daemon_stopping";
inline constexpr std::string_view outdated_code = "daemon_outdated";
inline constexpr std::string_view abandoned_code = "abandoned";

/// How long a daemon that was told to stop is waited for.
inline constexpr Duration daemon_stop_limit = std::chrono::seconds(60);

/// The one beside this program.
fs::path gridd_program();

Failure abandoned();

/// Fails with `not_running_code` if nobody listens.
Result<Fd> reach_daemon(const Home& home);
Result<Fd> reach_or_start_daemon(const Home& home, const Patience& patience);
/// For one that something else is starting.
Result<Fd> await_daemon(const Home& home);
/// A `gridd --offline` of this process's own. It ends when its socket is closed.
class OfflineDaemon {
 public:
  OfflineDaemon() = default;
  OfflineDaemon(const OfflineDaemon&) = delete;
  OfflineDaemon& operator=(const OfflineDaemon&) = delete;
  /// Waits for it to tidy up and let go of any lock, so close the socket first.
  ~OfflineDaemon();

  /// Returns the socket. `export_file`, unless empty, stands in for the workspace.
  Result<Fd> start(const fs::path& export_file);

 private:
  int pid_ = 0;
};

/// Holds on to a process, so that another with the same number is never taken for it.
class ProcessWatch {
 public:
  explicit ProcessWatch(std::uint32_t pid);

  /// Whether it has ended, with all its threads, within `limit`.
  bool await_end(Duration limit) const;

 private:
  int pid_;
  Fd handle_;
};

}  // namespace grid::cli
