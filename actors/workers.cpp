#include "actors/workers.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace grid::actors {
namespace {

using Job = std::function<void()>;

/// Each keeps the stack that it has touched.
constexpr std::size_t most_idle = 32;

class Workers {
 public:
  void start(Job job) {
    std::unique_lock lock(mutex_);
    if (jobs_.size() < idle_) {
      jobs_.push_back(std::move(job));
      lock.unlock();
      has_jobs_.notify_one();
    } else {
      lock.unlock();
      std::thread(&Workers::work, this, std::move(job)).detach();
    }
  }

 private:
  void work(Job job) {
    for (; job; job = await_job()) {
      job();
      job = nullptr;  // What it holds must not outlast it.
    }
  }

  /// None if enough others are waiting.
  Job await_job() {
    std::unique_lock lock(mutex_);
    if (idle_ == most_idle) return nullptr;
    ++idle_;
    has_jobs_.wait(lock, [this] { return !jobs_.empty(); });
    --idle_;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::condition_variable has_jobs_;
  std::deque<Job> jobs_;  // Never more than there are idle threads.
  std::size_t idle_ = 0;
};

}  // namespace

void on_a_worker(std::function<void()> job) {
  static auto* const workers = new Workers;  // Never destroyed, since its threads are never joined.
  workers->start(std::move(job));
}

}  // namespace grid::actors
