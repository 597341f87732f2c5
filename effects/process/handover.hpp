#pragma once
// What a supervisor is given. Its command line holds only its place, the job's folder or the guard
// lock. The order comes on standard input from memory, since it may hold secrets.

#include <csignal>

#include "effects/runners/job.hpp"

namespace grid {

inline constexpr std::string_view supervisor_name = "grid-supervisor";
/// Not SIGTERM: that is how a machine shuts down, after which a job is lost rather than stopped.
inline constexpr int stop_signal = SIGUSR1;

/// A courier works in its job's folder, and listens there for calls to bring the work home.
namespace courier {
inline constexpr int trip_file = 3;
inline constexpr int record_file = 4;  // It enters how the job has ended.
inline constexpr const char* hindrance_name = "hindrance";
/// From an interrupt, for the job's end to be seen and its work to be fetched.
inline constexpr Duration stop_patience = std::chrono::seconds(20);
}  // namespace courier

struct Order {
  JobSpec spec;           // Its input comes as a file instead.
  bool detached = false;  // The supervisor leaves its parent, who then has nothing to reap.
  bool stopped = false;   // A stop came before the start.
};

std::string encode_order(const Order& order);
Result<Order> decode_order(std::string_view bytes);

struct SupervisorFiles {
  Fd input;
  Fd out;
  Fd err;
  Fd record;
  Fd lock;  // Held until the supervisor ends.
  Fd gate;  // Held until the record names the supervisor. Optional.

  /// In the supervisor.
  static SupervisorFiles inherited();
};

Result<fs::path> supervisor_program();
/// Returns when the supervisor has detached, or else ended.
Result<> run_supervisor(const fs::path& place, const Order& order, const SupervisorFiles& files);

}  // namespace grid
