#pragma once
// Starting a program as a child of this process, and waiting for things.

#include <sys/types.h>

#include "effects/process/command.hpp"

namespace grid {

using Instant = std::chrono::steady_clock::time_point;

/// A span too long for the clock is as good as for ever.
Instant instant_after(Duration span);
bool has_passed(Instant instant);
/// Returns when one of the descriptors can be read, or at `limit`. Negative ones are left out.
void await_readable(const std::vector<int>& descriptors, Instant limit);

/// Refuses what no process can be given, such as a null byte in an argument.
Result<> check_program(const Program& program);
/// Finds the program and starts it on these descriptors.
Result<pid_t> start_child(const Program& program, int input, int out, int err);
/// The exit status in what waitpid gives, or 128 plus the signal.
int exit_status(int wait_status);
/// Waits for a child to end, and returns its exit status.
int reap(pid_t child);

/// Waits for the lock, which lasts until every copy of the descriptor is closed.
/// `mode` is LOCK_SH or LOCK_EX.
bool take_lock(int file, int mode);
/// The same, on a file or folder that it opens with `flags`.
Result<Fd> open_locked(const fs::path& path, int flags, int mode);

}  // namespace grid
