#include "effects/process/tree.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "effects/process/child.hpp"

namespace grid {
namespace {

using namespace std::chrono_literals;

std::vector<os::ProcessStatus> survivors_of(const TreeIdentity& tree) {
  if (tree.boot != os::boot_id()) return {};
  auto found = find_tree([&](const os::ProcessStatus& status) {
    return status.process == tree.program || os::bears_mark(status.process.pid, tree.mark);
  });
  std::erase_if(found, [](const os::ProcessStatus& status) { return status.ended; });
  return found;
}

void await_ends(const std::vector<os::ProcessStatus>& processes, Instant limit) {
  for (const os::ProcessStatus& status : processes) {
    const Fd end = os::watch_end(status.process.pid);
    const auto current = os::status_of(status.process.pid);
    const bool is_running = current && current->process == status.process && !current->ended;
    if (is_running) await_readable({end.get()}, limit);
  }
}

}  // namespace

std::vector<os::ProcessStatus> find_tree(
    const std::function<bool(const os::ProcessStatus&)>& is_root) {
  std::vector<os::ProcessStatus> all = os::all_processes();
  const pid_t self = ::getpid();
  std::erase_if(all, [&](const os::ProcessStatus& status) { return status.process.pid == self; });

  // Members gather at the front, each parent before its children.
  auto others = std::partition(all.begin(), all.end(), is_root);
  for (auto member = all.begin(); member != others; ++member) {
    others = std::partition(others, all.end(), [&](const os::ProcessStatus& status) {
      return status.parent == member->process.pid && status.process.start >= member->process.start;
    });
  }
  all.erase(others, all.end());
  return all;
}

void signal_each(const std::vector<os::ProcessStatus>& processes, int signal) {
  for (const os::ProcessStatus& status : processes) {
    os::send_signal(status.process, signal);
    if (signal != SIGKILL) os::send_signal(status.process, SIGCONT);
  }
}

JobExit end_lost_job(const TreeIdentity& tree) {
  JobExit exit{.how = JobExit::How::lost, .problem = "its supervisor ended without a result"};
  auto survivors = survivors_of(tree);
  signal_each(survivors, SIGTERM);
  await_ends(survivors, instant_after(2s));
  signal_each(survivors, SIGKILL);

  const Instant limit = instant_after(30s);
  for (survivors = survivors_of(tree); !survivors.empty(); survivors = survivors_of(tree)) {
    if (has_passed(limit)) {
      exit.problem += ", and one of its processes could not be killed";
      break;
    }
    signal_each(survivors, SIGKILL);
    await_ends(survivors, instant_after(1s));
  }
  return exit;
}

}  // namespace grid
