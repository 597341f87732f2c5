#include "effects/process/output_watch.hpp"

#include <unistd.h>

#include "effects/process/child.hpp"

namespace grid {
namespace {

/// After one round of bells, so that those of many jobs ring together.
constexpr Duration pause_between_rounds{200};

bool is_closed(const Fd& pipe) {
  char byte = 0;
  return ::read(pipe.get(), &byte, 1) == 0;
}

}  // namespace

OutputWatch::~OutputWatch() {
  farewell_.write = Fd();
  if (listener_.joinable()) listener_.join();
}

bool OutputWatch::ring_at_output(const Job& job, const Bell& bell) {
  const std::lock_guard lock(mutex_);
  if (!listener_.joinable() && !begin_listening()) return false;
  const std::optional<int> watch = os::watch_next_write(watches_, job.folder());
  if (watch) waiting_[*watch] = {job.folder(), bell};
  return watch.has_value();
}

void OutputWatch::forget(const Job& job) {
  const std::lock_guard lock(mutex_);
  std::erase_if(waiting_, [&](const auto& entry) {
    const bool is_its = entry.second.folder == job.folder();
    if (is_its) os::end_watch(watches_, entry.first);
    return is_its;
  });
}

bool OutputWatch::begin_listening() {
  Result<os::Pipe> pipe = os::make_pipe();
  watches_ = os::open_watches();
  if (!pipe || !watches_) return false;
  farewell_ = std::move(*pipe);
  listener_ = std::thread([this] { listen(); });
  return true;
}

void OutputWatch::listen() {
  while (!is_closed(farewell_.read)) {
    await_readable({watches_.get(), farewell_.read.get()}, Instant::max());
    for (const Bell& bell : take_due_bells()) bell();
    await_readable({farewell_.read.get()}, instant_after(pause_between_rounds));
  }
}

std::vector<OutputWatch::Bell> OutputWatch::take_due_bells() {
  const std::lock_guard lock(mutex_);
  os::EndedWatches ended = os::ended_watches(watches_);
  if (ended.has_gaps) {
    for (const auto& entry : waiting_) ended.numbers.push_back(entry.first);
  }
  std::vector<Bell> bells;
  for (const int watch : ended.numbers) {
    if (auto due = waiting_.extract(watch)) bells.push_back(std::move(due.mapped().bell));
  }
  return bells;
}

}  // namespace grid
