#include "effects/process/supervisor/supervisor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "effects/platform/machine.hpp"
#include "effects/process/child.hpp"
#include "effects/process/supervisor/relay.hpp"
#include "effects/process/supervisor/shares.hpp"
#include "effects/process/terminal.hpp"
#include "effects/process/tree.hpp"

namespace grid {
namespace {

using namespace std::chrono_literals;
using How = JobExit::How;

constexpr Duration interrupt_grace = 4s;
/// Once the program is gone, only a wrapper's child can still be answering the interrupt.
constexpr Duration straggler_grace = 500ms;
constexpr Duration terminate_grace = 2s;
/// What outlasts this belongs to another user, or is stuck in the kernel.
constexpr Duration kill_patience = 30s;
/// No call waits for whichever of several locks comes free.
constexpr Duration pause_between_collections = 25ms;
constexpr int turn_signal = SIGUSR2;

os::Process identify(pid_t pid) {
  return os::status_of(pid).value_or(os::ProcessStatus{}).process;
}

std::vector<os::ProcessStatus> descendants() {
  return find_tree([self = ::getpid()](const auto& status) { return status.parent == self; });
}

void kill_descendants() {
  const auto tree = descendants();
  // No fork outruns a signal to its group. A child's group holds only descendants, and keeps its
  // number until that child is reaped.
  for (const os::ProcessStatus& status : tree) {
    if (status.parent == ::getpid() && status.group > 1) ::kill(-status.group, SIGKILL);
  }
  signal_each(tree, SIGKILL);
}

class Supervisor {
 public:
  Supervisor(const Order& order, SupervisorFiles files)
      : spec_(order.spec), files_(std::move(files)), signals_(os::capture_signals()) {
    if (order.stopped) cut_short_ = How::stopped;
  }

  /// From here on the job counts as started, and a stop can reach it.
  bool announce() {
    tree_ = {.boot = os::boot_id(), .supervisor = identify(::getpid())};
    // What a courier leaves behind is a container, which the card's next job needs.
    if (!is_courier()) {
      os::adopt_orphans();
      tree_.mark = os::mark_descendants();
    }
    const bool announced = signals_ && record(tree_);
    files_.gate = Fd();
    return announced;
  }

  JobExit run() {
    const Result<> started = await_turn().and_then([&] { return start(); });
    if (!started) return {.how = How::not_started, .problem = started.error().message};
    if (program_ == 0) return {.how = *cut_short_};

    const Instant begun = std::chrono::steady_clock::now();
    watch_program();
    // A shutdown signals every process at once, so the program's end may be seen first.
    const bool by_itself = status_ && (cut_short_ != How::lost || status_ == 0);
    JobExit exit{.how = by_itself ? How::exited : cut_short_.value_or(How::timed_out)};
    if (exit.how == How::lost) exit.problem = "its supervisor was told to end, as at a shutdown";

    if (!status_) interrupt();
    exit.took = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - begun);
    if (!end_tree()) exit.problem = "one of its processes could not be killed";
    exit.status = status_.value_or(128 + SIGKILL);
    const os::Usage usage = os::usage_of_children();
    exit.cpu = usage.cpu;
    exit.memory = usage.memory;
    for (Relay& relay : relays_) {
      std::string problem = relay.finish();
      if (!problem.empty()) exit.problem = std::move(problem);
    }
    return is_courier() ? as_its_courier_says(exit) : exit;
  }

  template <class Entry>
  bool record(const Entry& entry) const {
    return write_entry(files_.record.get(), entry) && ::fdatasync(files_.record.get()) == 0;
  }

 private:
  bool is_courier() const { return !spec_.trip.empty(); }

  JobExit as_its_courier_says(const JobExit& own) const {
    JobExit exit = read_record(couriers_record_.get())
                       .exit.value_or(JobExit{.how = cut_short_.value_or(How::lost)});
    if (exit.how == How::stopped) exit.how = cut_short_.value_or(How::lost);
    if (exit.problem.empty()) exit.problem = own.problem;
    return exit;
  }

  Result<pid_t> start_courier(int out, int err) {
    const Fd trip = GRID_TRY(os::memory_file(spec_.trip));
    couriers_record_ = GRID_TRY(os::memory_file(blank_record("")));
    return os::spawn(spec_.program.argv.front(), spec_.program,
                     {files_.input.get(), out, err, trip.get(), couriers_record_.get()});
  }

  Result<> await_turn() {
    if (spec_.turn.file.empty()) return {};
    GRID_TRY(make_folder(spec_.turn.file.parent_path()));
    // Never closed, since a thread may be waiting on it.
    const int gate = GRID_TRY(open_file(shares_.gate(), O_RDWR | O_CREAT)).release();
    await_lock(gate);
    while (!cut_short_ && !GRID_TRY(shares_.collect()))
      watch_until(pause_between_collections, [&] { return cut_short_.has_value(); });
    ::flock(gate, LOCK_UN);
    return {};
  }

  void await_lock(int file) {
    if (take_lock(file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) return;

    // No call waits for a lock and for a signal at once.
    const auto is_taken = std::make_shared<std::atomic<bool>>(false);
    std::thread([file, is_taken] {
      take_lock(file, LOCK_EX);
      *is_taken = true;
      ::kill(::getpid(), turn_signal);
    }).detach();
    watch_until(Duration::max(), [&] { return cut_short_ || *is_taken; });
  }

  /// Until it ends, is cut short, or reaches its deadline.
  void watch_program() {
    const auto is_over = [&] { return status_ || cut_short_; };
    Duration left = spec_.program.deadline;
    if (const Duration overdue = spec_.turn.overdue; overdue > Duration{} && overdue < left) {
      if (watch_until(overdue, is_over)) return;
      shares_.give_back();
      left -= overdue;
    }
    watch_until(left, is_over);
  }

  Result<> start() {
    take_signals();
    if (cut_short_) return {};
    ::futimens(files_.out.get(), nullptr);  // Silence counts from here, not from before the turn.
    GRID_TRY(::isatty(files_.input.get()) == 1 ? start_on_terminal() : start_on_pipes());
    tree_.program = identify(program_);
    write_entry(files_.record.get(), tree_);
    return {};
  }

  Result<> start_on_terminal() {
    const int terminal = files_.input.get();
    program_ = GRID_TRY(start_child(spec_.program, terminal, terminal, terminal));
    std::thread([terminal] {
      await_hang_up(terminal);
      ::kill(::getpid(), stop_signal);
    }).detach();
    return {};
  }

  Result<> start_on_pipes() {
    os::Pipe out = GRID_TRY(os::make_pipe());
    os::Pipe err = GRID_TRY(os::make_pipe());
    const int errors = (spec_.merge_output ? out : err).write.get();
    program_ = GRID_TRY(
        is_courier() ? start_courier(out.write.get(), errors)
                     : start_child(spec_.program, files_.input.get(), out.write.get(), errors));
    relays_.emplace_back(std::move(out.read), files_.out.get(), Channel::out);
    relays_.emplace_back(std::move(err.read), files_.err.get(), Channel::err);
    return {};
  }

  void interrupt() {
    if (is_courier()) {  // It needs its children to pass that on.
      ::kill(program_, SIGINT);
      watch_until(courier::stop_patience + terminate_grace, [&] { return status_.has_value(); });
      return;
    }
    signal_each(descendants(), SIGINT);
    if (watch_until(interrupt_grace, [&] { return status_.has_value(); })) {
      await_empty_tree(straggler_grace);
    }
  }

  bool end_tree() {
    if (!has_children_) return true;
    signal_each(descendants(), SIGTERM);
    if (await_empty_tree(terminate_grace)) return true;
    for (const Instant limit = instant_after(kill_patience); !has_passed(limit);) {
      kill_descendants();
      if (await_empty_tree(50ms)) return true;
    }
    return false;
  }

  /// Every orphan becomes a child, so with no child left there is no descendant either.
  bool await_empty_tree(Duration limit) {
    return watch_until(limit, [&] { return !has_children_; });
  }

  /// Carries output, takes signals and reaps until `done` holds. False if the time runs out.
  template <class Condition>
  bool watch_until(Duration span, Condition done) {
    const Instant limit = instant_after(span);
    while (!done()) {
      if (has_passed(limit)) return false;
      std::vector<int> sources = {signals_.get()};
      for (const Relay& relay : relays_) sources.push_back(relay.pipe());
      await_readable(sources, limit);
      for (Relay& relay : relays_) relay.carry();
      take_signals();
    }
    return true;
  }

  void take_signals() {
    bool child_ended = false;
    while (const std::optional<int> signal = os::next_signal(signals_)) {
      if (signal == SIGCHLD) child_ended = true;
      if (signal == stop_signal) cut_short_ = How::stopped;
      if (*signal == SIGTERM || *signal == SIGINT) cut_short_ = cut_short_.value_or(How::lost);
    }
    if (child_ended && program_ != 0) reap_children();
  }

  void reap_children() {
    int status = 0;
    pid_t child = 0;
    while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
      if (child == program_ && !status_) status_ = exit_status(status);
    }
    has_children_ = child == 0;
  }

  const JobSpec& spec_;
  SupervisorFiles files_;
  Fd signals_;
  Fd couriers_record_;
  Shares shares_{spec_.turn};
  TreeIdentity tree_;
  std::vector<Relay> relays_;
  pid_t program_ = 0;
  std::optional<int> status_;     // Of the program, once it has ended.
  std::optional<How> cut_short_;  // What a signal has asked for.
  bool has_children_ = true;
};

}  // namespace

bool supervise(const Order& order, SupervisorFiles files) {
  Supervisor supervisor(order, std::move(files));
  return supervisor.announce() && supervisor.record(supervisor.run());
}

}  // namespace grid
