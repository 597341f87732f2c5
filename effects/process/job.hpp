#pragma once
// A job is a process tree under its own supervisor. It outlives the daemon, and all that is known
// of it is in its folder, so any daemon can adopt it: start, observe, stop.

#include "effects/process/command.hpp"

namespace grid {

struct JobSpec {
  Program program;            // Its environment may hold secrets, and is never written to disk.
  bool merge_output = false;  // Standard error goes where standard output does.
  fs::path turn;  // If set, jobs that name this file run one at a time. Waiting is not timed.
};

struct JobExit {
  enum class How {
    exited,
    stopped,
    timed_out,
    not_started,  // `problem` says why.
    lost,         // The supervisor is gone and left no result. So is the whole tree, by now.
  };
  How how = How::exited;
  int status = 0;  // 128 plus the signal, if one ended it.
  Duration took{};
  std::string problem;  // Also set when output could not be written, as on a full disk.
};

enum class Channel { out, err };

/// A handle: copies mean the same job, and all calls are thread-safe.
class Job {
 public:
  /// `token` names the intent. What another intent left in the folder, as when a log was restored
  /// from a backup, is moved aside rather than taken for this job.
  Job(fs::path folder, std::string token) : folder_(std::move(folder)), token_(std::move(token)) {}

  const fs::path& folder() const { return folder_; }

  /// Whether it was ever handed to a supervisor, by any daemon.
  bool was_started() const;
  /// Does nothing if it was started before: a job runs at most once, wherever a crash falls.
  Result<> start(const JobSpec& spec) const;
  /// Interrupts, terminates, then kills the whole tree, within 10 seconds. Returns at once.
  void stop() const;
  /// Blocks, without polling, until no process of the started job is left.
  JobExit wait() const;

  /// The standard input that it was given.
  std::string input() const;
  /// New output since `cursor`, which starts at 0 and is advanced. Quick when there is none.
  /// Past limits::output_bytes a reader may miss some of the middle.
  std::string read(Channel channel, std::uint64_t& cursor) const;
  /// All that was kept: within limits::output_bytes, the start, a line on what was cut, the end.
  std::string output(Channel channel) const;
  /// When it last wrote anything, or else when it started.
  Time last_output() const;

 private:
  fs::path folder_;
  std::string token_;
};

}  // namespace grid
