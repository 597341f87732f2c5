#pragma once
// Linux's calls for processes. This folder has every call that only Linux has.

#include <sys/types.h>

#include "effects/platform/program.hpp"

namespace grid::os {

/// A pid is used again, but not with the same start within one boot.
struct Process {
  pid_t pid = 0;
  std::uint64_t start = 0;  // Clock ticks since boot.

  bool operator==(const Process&) const = default;
};

struct ProcessStatus {
  Process process;
  pid_t parent = 0;
  pid_t group = 0;
  bool ended = false;  // It only waits to be reaped.
  std::string name;
};

std::string boot_id();
std::optional<ProcessStatus> status_of(pid_t pid);
std::vector<ProcessStatus> all_processes();
std::vector<std::string> arguments_of(pid_t pid);

/// Does nothing if the pid has passed to another process.
void send_signal(const Process& process, int signal);
/// Becomes readable when the process ends. Empty if it is gone or the kernel is too old.
Fd watch_end(pid_t pid);

/// Orphans below this process become its children.
void adopt_orphans();
/// Gives this process a random mark that all its descendants inherit, whatever becomes of their
/// parents, sessions, descriptors and environment. Returns 0 if that is not possible.
std::uint64_t mark_descendants();
bool bears_mark(pid_t pid, std::uint64_t mark);

/// Blocks every signal, and returns the descriptor on which they arrive instead.
Fd capture_signals();
/// Never blocks.
std::optional<int> next_signal(const Fd& signals);

struct Pipe {
  Fd read;  // Never blocks.
  Fd write;
};
Result<Pipe> make_pipe();
/// A file that is on no disk, open at its start.
Result<Fd> memory_file(std::string_view content);

/// As exec takes them, with a null pointer at the end.
std::vector<char*> pointers_to(const std::vector<std::string>& strings);
/// Starts `executable` in a new session, with no signal blocked or ignored. Its descriptors are
/// those given, numbered from 0, and no others.
Result<pid_t> spawn(const fs::path& executable, const Program& program,
                    const std::vector<int>& descriptors);

struct Credentials {
  pid_t pid = 0;
  uid_t user = 0;
};
Result<Credentials> peer_credentials(int socket);

}  // namespace grid::os
