#include "effects/platform/processes.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "events/support/text.hpp"

namespace grid::os {
namespace {

/// Linux keeps this limit and hands it down, but has not enforced it since version 2.4.
constexpr auto mark_holder = RLIMIT_LOCKS;

std::string proc_file(pid_t pid, const char* name) {
  return read_file("/proc/" + std::to_string(pid) + "/" + name).value_or("");
}

class SpawnSettings {
 public:
  SpawnSettings(const fs::path& folder, const std::vector<Fd>& descriptors) {
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    std::memset(&all, 0xFF, sizeof all);  // sigfillset omits two, which would then be ignored.
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    posix_spawn_file_actions_init(&actions);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    int number = 0;
    for (const Fd& fd : descriptors) posix_spawn_file_actions_adddup2(&actions, fd.get(), number++);
    posix_spawn_file_actions_addclosefrom_np(&actions, number);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }

  posix_spawnattr_t attributes{};
  posix_spawn_file_actions_t actions{};
};

}  // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::string boot_id() {
  return std::string(trim(read_file("/proc/sys/kernel/random/boot_id").value_or("unknown")));
}

std::optional<ProcessStatus> status_of(pid_t pid) {
  // "pid (name) state parent group ...", where the name may hold anything.
  enum Field : std::size_t { state = 0, parent = 1, group = 2, threads = 17, start = 19 };
  const std::string text = proc_file(pid, "stat");
  const auto name_start = text.find('(');
  const auto name_end = text.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  const auto fields = split(std::string_view(text).substr(name_end + 2), ' ');
  if (fields.size() <= start) return std::nullopt;

  const auto number = [&](Field field) { return parse_count(fields[field]).value_or(0); };
  return ProcessStatus{
      .process = {pid, number(start)},
      .parent = static_cast<pid_t>(number(parent)),
      .group = static_cast<pid_t>(number(group)),
      .ended = (fields[state] == "Z" || fields[state] == "X") && number(threads) <= 1,
      .name = text.substr(name_start + 1, name_end - name_start - 1)};
}

std::vector<ProcessStatus> all_processes() {
  std::vector<ProcessStatus> found;
  DIR* folder = ::opendir("/proc");
  if (folder == nullptr) return found;
  while (const dirent* entry = ::readdir(folder)) {
    const auto pid = parse_count(entry->d_name);
    auto status = pid ? status_of(static_cast<pid_t>(*pid)) : std::nullopt;
    if (status) found.push_back(std::move(*status));
  }
  ::closedir(folder);
  return found;
}

std::vector<std::string> arguments_of(pid_t pid) {
  const std::string text = proc_file(pid, "cmdline");
  const auto parts = split(text, '\0');
  return {parts.begin(), parts.end() - 1};
}

Fd watch_end(pid_t pid) {
  return Fd(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
}

void send_signal(const Process& process, int signal) {
  // Opened before the check, the handle cannot come to mean another process after it.
  const Fd handle = watch_end(process.pid);
  const auto status = status_of(process.pid);
  if (!status || status->process != process) return;
  if (handle) {
    ::syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0);
  } else {
    ::kill(process.pid, signal);
  }
}

void adopt_orphans() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::uint64_t mark_descendants() {
  std::uint64_t random = 0;
  rlimit limit{};
  if (::getentropy(&random, sizeof random) != 0 || ::getrlimit(mark_holder, &limit) != 0) return 0;
  limit.rlim_cur = (random >> 2U) | (std::uint64_t{1} << 62U);
  return ::setrlimit(mark_holder, &limit) == 0 ? limit.rlim_cur : 0;
}

bool bears_mark(pid_t pid, std::uint64_t mark) {
  rlimit limit{};
  return mark != 0 && ::prlimit(pid, mark_holder, nullptr, &limit) == 0 && limit.rlim_cur == mark;
}

Fd capture_signals() {
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  return Fd(::signalfd(-1, &all, SFD_NONBLOCK | SFD_CLOEXEC));
}

std::optional<int> next_signal(const Fd& signals) {
  signalfd_siginfo info{};
  if (::read(signals.get(), &info, sizeof info) <= 0) return std::nullopt;
  return static_cast<int>(info.ssi_signo);
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure("create a pipe");
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return Pipe{Fd(ends[0]), Fd(ends[1])};
}

Result<Fd> memory_file(std::string_view content) {
  Fd file(::memfd_create("grid", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), content) || ::lseek(file.get(), 0, SEEK_SET) != 0) {
    return system_failure("create a file in memory");
  }
  return file;
}

Result<pid_t> spawn(const fs::path& executable, const Program& program,
                    const std::vector<int>& descriptors) {
  const std::string action = "start " + executable.string();
  // Copies above the numbers they will get, so that placing one never replaces another.
  std::vector<Fd> copies;
  for (const int descriptor : descriptors) {
    copies.emplace_back(::fcntl(descriptor, F_DUPFD_CLOEXEC, static_cast<int>(descriptors.size())));
    if (!copies.back()) return system_failure(action);
  }
  std::vector<std::string> variables;
  for (const auto& [name, value] : program.environment) {
    variables.emplace_back(name).append("=").append(value);
  }

  const SpawnSettings settings(program.folder, copies);
  pid_t pid = 0;
  const int error = ::posix_spawn(&pid, executable.c_str(), &settings.actions, &settings.attributes,
                                  pointers_to(program.argv).data(), pointers_to(variables).data());
  if (error == 0) return pid;
  errno = error;
  return system_failure(action);
}

Result<Credentials> peer_credentials(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
    return system_failure("tell who is calling");
  }
  return Credentials{peer.pid, peer.uid};
}

}  // namespace grid::os
