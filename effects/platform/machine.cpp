#include "effects/platform/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <sys/utsname.h>
#include <algorithm>

#include "events/support/text.hpp"

namespace grid::os {
namespace {

/// The numbers in a file of the container's control group. "max" is no number.
std::vector<std::uint64_t> group_limits(const char* name) {
  const std::string text = read_file(fs::path("/sys/fs/cgroup") / name).value_or("");
  std::vector<std::uint64_t> numbers;
  for (const std::string_view word : split(trim(text), ' ')) {
    if (const std::uint64_t number = parse_count(word).value_or(0); number > 0)
      numbers.push_back(number);
  }
  return numbers;
}

Duration duration_of(const timeval& time) {
  return std::chrono::floor<Duration>(std::chrono::seconds(time.tv_sec) +
                                      std::chrono::microseconds(time.tv_usec));
}

}  // namespace

std::size_t usable_cores() {
  cpu_set_t allowed{};
  const bool is_known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  auto cores =
      static_cast<std::size_t>(is_known ? CPU_COUNT(&allowed) : ::sysconf(_SC_NPROCESSORS_ONLN));
  if (const auto quota_and_period = group_limits("cpu.max"); quota_and_period.size() == 2)
    cores = std::min<std::size_t>(cores, quota_and_period[0] / quota_and_period[1]);
  return std::max<std::size_t>(cores, 1);
}

std::uint64_t usable_memory() {
  const auto all = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) *
                   static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  const auto limit = group_limits("memory.max");
  return limit.empty() ? all : std::min(all, limit.front());
}

Usage usage_of_children() {
  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  return {.cpu = duration_of(used.ru_utime) + duration_of(used.ru_stime),
          .memory = static_cast<std::uint64_t>(used.ru_maxrss) * 1024};
}

std::uint64_t kills_for_memory() {
  constexpr std::string_view name = "oom_kill ";
  for (const char* file :
       {"/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"}) {
    const std::string counts = read_file(file).value_or("");
    for (const std::string_view line : lines_of(counts)) {
      if (line.starts_with(name)) return parse_count(line.substr(name.size())).value_or(0);
    }
  }
  return 0;
}

std::string processor() {
  utsname system{};
  ::uname(&system);
  return system.machine;
}

}  // namespace grid::os
