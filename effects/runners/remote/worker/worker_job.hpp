#pragma once
// A job as a worker keeps it: a local job there, with a lease that keeps the worker alive.

#include "effects/runners/local_job.hpp"
#include "events/schema/transport.hpp"

namespace grid::remote {

/// How long after its deadline a job's result waits for a courier that is cut off.
inline constexpr Duration result_kept = std::chrono::hours(1);

class WorkerJob {
 public:
  /// `attaching` must outlive this.
  explicit WorkerJob(const Attaching& attaching);

  const fs::path& folder() const { return folder_; }
  const Job& job() const { return job_; }

  /// Ends the process that attended to it before, which may not know that its link is dead.
  Result<> take_over() const;
  /// Ends the jobs in its tree that lost their couriers. Nothing of theirs is ever fetched.
  Result<> clear_the_way() const;
  /// Once its files are in place.
  Result<> tidy_tree() const;
  Result<> start() const;
  /// Blocks until it has ended.
  Result<RemoteExit> await_exit() const;
  /// Removes it and its cargo, with any login, and starts the worker's idle time.
  void release() const;

 private:
  Program program() const;

  const Attaching& attaching_;
  const RemoteOrder& order_;
  fs::path folder_;
  LocalJob job_;
};

}  // namespace grid::remote
