#pragma once
// A job is a program with all that it starts. It outlives the daemon, and any daemon can adopt it:
// start, observe, stop. Where it runs is its runner's business.

#include <functional>
#include <memory>

#include "effects/platform/program.hpp"

namespace grid {

/// Jobs that name the same file run at once only while their shares fit in its capacity.
/// Waiting is not timed.
struct Turn {
  fs::path file;  // Empty for a job that waits for no other.
  std::size_t capacity = 1;
  std::size_t shares = 1;
  Duration overdue{};  // If set, a job that has run so long gives its shares back, and runs on.
};

struct JobSpec {
  Program program;            // Its environment may hold secrets, and is never written to disk.
  bool merge_output = false;  // Standard error goes where standard output does.
  Turn turn;
  /// If set, a pseudo-terminal that stands for its input and output. It ends when that hangs up.
  fs::path terminal;
  /// If set, the program is a courier, which has the job run elsewhere and says how it ended.
  /// This is its encoded Trip. Like the environment, it is never written to disk.
  std::string trip;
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
  std::string problem;       // Also set when output could not be written, as on a full disk.
  Duration cpu{};            // Of all its processes.
  std::uint64_t memory = 0;  // The most bytes that one of them held.
};

enum class Channel { out, err };

/// All calls are thread-safe.
class Job {
 public:
  virtual ~Job() = default;

  /// Whether any daemon has ever started it.
  virtual bool was_started() const = 0;
  /// Does nothing if it was started before: a job runs at most once, wherever a crash falls.
  virtual Result<> start(const JobSpec& spec) const = 0;
  /// Whether it is started, and its program has yet to run. Quick.
  virtual bool awaits_turn() const = 0;
  /// What its runner waits for, such as room in a cluster. Empty if nothing. Quick.
  virtual std::string hindrance() const = 0;
  /// Returns once the daemon's tree has all that the job has written to its own so far.
  virtual Result<> bring_work_home() const = 0;
  /// Interrupts, terminates, then kills all of it, within 30 seconds. Returns at once.
  virtual void stop() const = 0;
  /// Blocks, without polling, until nothing of the started job is left.
  virtual JobExit wait() const = 0;

  /// The standard input that it was given.
  virtual std::string input() const = 0;
  /// New output since `cursor`, which starts at 0 and is advanced. Quick when there is none.
  /// Past limits::output_bytes a reader may miss some of the middle.
  virtual std::string read(Channel channel, std::uint64_t& cursor) const = 0;
  /// When it last wrote anything, or else when it started.
  virtual Time last_output() const = 0;
  /// Calls back once, from any thread, when the started job next writes anything or ends. A later
  /// callback replaces it, and an empty one drops it. False if the job has to be polled instead.
  virtual bool on_output(const std::function<void()>& callback) const = 0;

  /// All that was kept: within limits::output_bytes, the start, a line on what was cut, the end.
  std::string output(Channel channel) const {
    std::uint64_t cursor = 0;
    return read(channel, cursor);
  }
};

using JobHandle = std::shared_ptr<const Job>;

class JobRunner {
 public:
  virtual ~JobRunner() = default;
  /// The same `name`, whose parts are divided by "/", and `token` mean the same job to any daemon.
  /// `token` names the intent: what another left under that name, as when a log was restored from
  /// a backup, is not taken for this job.
  virtual JobHandle job(const std::string& name, const std::string& token) = 0;
};

}  // namespace grid
