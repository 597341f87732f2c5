// The thread that reads the link never writes to it while the job runs. So the courier, which does
// both on one thread, can always get rid of what it has to say.

#include "effects/runners/remote/worker/attendant.hpp"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <thread>

#include "effects/platform/paths.hpp"
#include "effects/process/child.hpp"
#include "effects/runners/remote/link/files.hpp"
#include "effects/runners/remote/link/streams.hpp"
#include "effects/runners/remote/worker/changes.hpp"
#include "effects/runners/remote/worker/layout.hpp"
#include "effects/runners/remote/worker/mirror.hpp"
#include "effects/runners/remote/worker/worker_job.hpp"

namespace grid::remote {
namespace {

constexpr Duration shortest_pause{50};
constexpr Duration longest_pause{800};

Result<Destination> anywhere(const fs::path& path) {
  return Destination{path.parent_path(), path.filename()};
}

class Attendant {
 public:
  Attendant(std::shared_ptr<Link> link, Attaching attaching)
      : link_(std::move(link)),
        attaching_(std::move(attaching)),
        job_(attaching_),
        streams_(link_, Streams::Numbers::even, connect_to_loopback) {}

  /// Ends the process, and with that its threads.
  [[noreturn]] void attend() {
    std::thread([this] { keep_pinging(); }).detach();
    end_with(converse());
  }

 private:
  const RemoteOrder& order() const { return attaching_.order; }

  [[noreturn]] void end_with(const Result<>& outcome) {
    if (!outcome && outcome.error().code != broken_code) {
      const Error& error = outcome.error();
      job_.job().stop();
      if (job_.job().was_started()) job_.job().wait();
      job_.release();
      std::ignore =
          link_->send(WorkerProblem{error.message + (error.hint.empty() ? "" : "; ") + error.hint});
    }
    ::_exit(outcome ? EXIT_SUCCESS : EXIT_FAILURE);
  }

  void keep_pinging() {
    do {
      std::this_thread::sleep_for(ping_interval);
    } while (link_->send(Cue::ping));
  }

  Result<> converse() {
    GRID_TRY(job_.take_over());
    changes_.emplace(order(), job_.folder() / "stamps");
    WorkerGreeting greeting{.is_started = job_.job().was_started(),
                            .needs_gridctl = !is_there(os::program_folder() / "gridctl")};
    if (!greeting.is_started && order().tree) Mirror(order()).describe(greeting);
    GRID_TRY(link_->send(greeting));
    if (!greeting.is_started && !GRID_TRY(prepare())) return {};
    GRID_TRY(open_doors());
    if (!greeting.is_started) GRID_TRY(job_.start());
    GRID_TRY(link_->send(Cue::started));

    std::thread([this] { note_exit(job_.await_exit()); }).detach();
    std::thread([this] {
      if (const Result<> reported = report(); !reported) end_with(reported);
    }).detach();
    return obey();
  }

  /// False if the courier has thought better of it.
  Result<bool> prepare() {
    GRID_TRY(job_.clear_the_way());
    Arrivals arrivals(job_.folder() / "arrivals", anywhere);
    std::optional<Mirror> changed;
    while (true) {
      const LinkFrame frame = GRID_TRY(link_->receive());
      if (const auto* piece = frame.as<FilePiece>()) GRID_TRY(arrivals.take(*piece));
      if (is_cue(frame, Cue::files_end)) GRID_TRY(arrivals.settle());
      if (is_cue(frame, Cue::check_out)) {
        if (!GRID_TRY(changed.emplace(order()).check_out(job_.folder() / layout::bundle_name)))
          changed.reset();
        GRID_TRY(link_->send(changed ? Cue::made_tree : Cue::kept_tree));
      }
      if (is_cue(frame, Cue::release)) {
        job_.release();
        return false;
      }
      if (is_cue(frame, Cue::start)) break;
    }
    if (changed) GRID_TRY(changed->finish_checkout());
    GRID_TRY(job_.tidy_tree());
    GRID_TRY(changes_->begin());
    return true;
  }

  Result<> open_doors() {
    if (!order().daemon.empty()) lead_home(GRID_TRY(listen_in(order().daemon)), to_the_daemon);
    if (order().proxy_port != 0)
      lead_home(GRID_TRY(listen_on_loopback(order().proxy_port)), to_the_proxy);
    for (const std::uint16_t port : order().forwards) {
      // Another job of the card's may have it open, and to the same place.
      if (Result<Fd> door = listen_on_loopback(port)) lead_home(std::move(*door), port);
    }
    return {};
  }

  void lead_home(Fd door, std::uint16_t port) {
    std::thread([this, door = std::move(door), port] {
      while (true) {
        await_readable({door.get()}, Instant::max());
        if (Fd caller = accept_from(door)) streams_.carry(std::move(caller), port);
      }
    }).detach();
  }

  Result<> obey() {
    while (true) {
      const LinkFrame frame = GRID_TRY(link_->receive());
      if (const auto* piece = frame.as<StreamPiece>()) streams_.take(*piece);
      if (is_cue(frame, Cue::stop)) job_.job().stop();
      if (is_cue(frame, Cue::fetch)) {
        const std::lock_guard lock(mutex_);
        ++fetches_;
        news_.notify_one();
      }
      if (is_cue(frame, Cue::release)) break;
    }
    job_.release();
    return {};
  }

  void note_exit(Result<RemoteExit> exit) {
    const std::lock_guard lock(mutex_);
    exit_ = std::move(exit);
    news_.notify_one();
  }

  /// Its output as it comes, its files when they are asked for, and last both and its exit.
  Result<> report() {
    for (Duration pause = shortest_pause;;) {
      std::unique_lock lock(mutex_);
      news_.wait_for(lock, pause, [&] { return exit_ || fetches_ > 0; });
      const std::optional<Result<RemoteExit>> exit = exit_;
      const bool is_asked = fetches_ > 0;
      if (is_asked) --fetches_;
      lock.unlock();

      const bool has_output = GRID_TRY(send_output(Channel::out, attaching_.out_cursor));
      const bool has_errors = GRID_TRY(send_output(Channel::err, attaching_.err_cursor));
      pause = has_output || has_errors ? shortest_pause : std::min(2 * pause, longest_pause);
      if (is_asked || exit) GRID_TRY(changes_->send(*link_));
      if (exit) return link_->send(GRID_TRY(*exit));
    }
  }

  Result<bool> send_output(Channel channel, std::uint64_t& cursor) {
    const std::string bytes = job_.job().read(channel, cursor);
    for (std::size_t at = 0; at < bytes.size(); at += piece_bytes) {
      const std::uint64_t rest = bytes.size() - std::min(at + piece_bytes, bytes.size());
      GRID_TRY(link_->send(OutputPiece{.is_errors = channel == Channel::err,
                                       .bytes = bytes.substr(at, piece_bytes),
                                       .cursor = cursor - std::min(rest, cursor)}));
    }
    return !bytes.empty();
  }

  std::shared_ptr<Link> link_;
  Attaching attaching_;
  WorkerJob job_;
  Streams streams_;
  std::optional<Changes> changes_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable news_;
  std::size_t fetches_ = 0;
  std::optional<Result<RemoteExit>> exit_;
};

}  // namespace

void run_attendant() {
  std::signal(SIGPIPE, SIG_IGN);
  const auto link = std::make_shared<Link>(Fd(STDIN_FILENO), Fd(STDOUT_FILENO));
  Result<Attaching> attaching = link->receive_first();
  if (!attaching) ::_exit(EXIT_FAILURE);
  Attendant(link, std::move(*attaching)).attend();
}

}  // namespace grid::remote
