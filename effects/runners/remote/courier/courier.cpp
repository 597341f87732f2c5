#include "effects/runners/remote/courier/courier.hpp"

#include <unistd.h>

#include "effects/process/environment.hpp"
#include "effects/process/handover.hpp"
#include "effects/process/record.hpp"
#include "effects/runners/remote/courier/connection.hpp"
#include "effects/runners/remote/courier/visit.hpp"
#include "effects/runners/remote/hosts/kinds.hpp"
#include "events/schema/transport.codec.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

using namespace std::chrono_literals;
using How = JobExit::How;

constexpr Duration longest_wait_for_room = 24h;
constexpr int most_workers = 2;       // That end before the job has started.
constexpr int most_false_starts = 5;  // With a worker that is said to be ready.

/// Short at first, since a warm node is quick.
Duration pause_after(Duration waited) {
  return std::clamp<Duration>(waited / 4, 200ms, 15s);
}

Duration since(Instant instant) {
  return std::chrono::floor<Duration>(std::chrono::steady_clock::now() - instant);
}

void pass_on(Channel channel, std::string_view bytes) {
  write_all(channel == Channel::out ? STDOUT_FILENO : STDERR_FILENO, bytes);
}

class Courier {
 public:
  Courier(Trip trip, Post post)
      : trip_(std::move(trip)),
        post_(std::move(post)),
        host_(host_of(trip_.worker, own_environment())) {}

  JobExit run() {
    Progress job = progress_of(trip_.job, pass_on);
    job.attaching.input = read_all(STDIN_FILENO).value_or("");
    Result<RemoteExit> exit = see_through(job);
    if (!exit && exit.error().code == not_set_up_code && trip_.set_up)
      exit = set_up().and_then([&] { return see_through(job); });
    post_.say_waiting("");
    return exit ? exit_of(*exit) : exit_after(exit.error(), job);
  }

 private:
  const RunnerSettings& runner() const { return trip_.worker.runner; }

  Progress progress_of(const TripLeg& leg, decltype(Progress::show) show) const {
    return {leg, {.order = leg.order, .idle = runner().idle}, std::move(show)};
  }

  /// What set-up had made went with an earlier worker.
  Result<> set_up() {
    constexpr std::size_t quoted_bytes = 300;
    std::string said;
    Progress progress =
        progress_of(*trip_.set_up, [&](Channel /*channel*/, std::string_view bytes) {
          said = tail_of(said.append(bytes), quoted_bytes);
        });
    const Result<RemoteExit> exit = see_through(progress);
    if (!exit)
      return progress.last_hope ? failed("worker_lost", exit.error().message)
                                : Failure(exit.error());
    if (static_cast<How>(exit->how) == How::exited && exit->status == 0) return {};
    return failed("setup_failed", "set-up failed in a new worker: " + one_line(valid_utf8(said)));
  }

  Result<RemoteExit> see_through(Progress& progress) {
    for (int false_starts = 0;;) {
      GRID_TRY(progress.last_hope ? await_same_worker(progress) : await_any_worker());
      const Instant begun = std::chrono::steady_clock::now();
      Result<RemoteExit> exit = connect(progress);
      if (exit || exit.error().code != broken_code) return exit;
      if (!progress.last_hope && ++false_starts == most_false_starts) {
        return failed("runner_refused", "no command runs in its worker: " + exit.error().message,
                      "check the image, and that you may `exec` there");
      }
      if (progress.last_hope) post_.say_waiting(exit.error().message);
      if (since(begun) < 10s) post_.pause(1s);
    }
  }

  Result<RemoteExit> connect(Progress& progress, bool may_install = true) {
    const auto connection = GRID_TRY(Connection::open(*host_, trip_.worker));
    Result<RemoteExit> exit = visit(connection->link(), trip_.worker, progress, post_);
    const Finished finished = connection->close();
    if (exit || exit.error().code != broken_code) return exit;
    if (Connection::lacks_attendant(finished) && progress.last_hope)
      return failed("worker_lost", "its worker has been replaced");
    if (Connection::lacks_attendant(finished) && may_install) {
      GRID_TRY(install_attendant(*host_, trip_.worker));
      return connect(progress, false);
    }
    return finished.err.empty() ? exit : failed(broken_code, complaint_in(finished));
  }

  /// Makes one if there is none.
  Result<> await_any_worker() {
    const Instant begun = std::chrono::steady_clock::now();
    std::string reason = "its worker is starting";
    int made = 0;
    while (!post_.is_told_to_stop() && since(begun) < longest_wait_for_room) {
      Standing standing = GRID_TRY(host_->look());
      if (standing.is == Standing::Is::ready) return {};
      if (standing.is == Standing::Is::ended) host_->remove();
      if (standing.is == Standing::Is::ended || standing.is == Standing::Is::absent) {
        if (made == most_workers) {
          return failed("runner_refused", "its workers end at once: " + standing.reason,
                        "check that the image has `sh`, `date` and `sleep` for this processor");
        }
        post_.say_waiting(reason);
        standing = GRID_TRY(host_->create());
        if (standing.is == Standing::Is::coming) ++made;
      }
      if (!standing.reason.empty()) reason = standing.reason;
      post_.say_waiting(reason);
      post_.pause(pause_after(since(begun)));
    }
    // A pod that has not come would keep its place in the queue for nothing.
    if (made > 0 && runner().kind == RunnerKind::kubernetes) host_->remove();
    return failed("runner_refused", "it had no worker for a day: " + reason);
  }

  Result<> await_same_worker(const Progress& progress) {
    const Instant begun = std::chrono::steady_clock::now();
    while (!post_.must_give_up() && !has_passed(progress.last_hope.value_or(begun))) {
      const Result<Standing> standing = host_->look();
      if (standing && standing->is == Standing::Is::ready) return {};
      if (standing && standing->is != Standing::Is::out_of_reach)
        return failed("worker_lost",
                      standing->reason.empty() ? "its worker is gone" : standing->reason);
      // A login that has run out may be renewed.
      post_.say_waiting(standing ? standing->reason : standing.error().message);
      post_.pause(pause_after(since(begun)));
    }
    return failed("worker_lost", "nothing was heard of the job's end");
  }

  JobExit exit_of(const RemoteExit& said) const {
    JobExit exit{.how = static_cast<How>(std::min(said.how, static_cast<std::uint16_t>(How::lost))),
                 .status = said.status,
                 .took = std::max(said.took, Duration{}),
                 .problem = said.problem.empty() ? "" : on_the_runner(valid_utf8(said.problem)),
                 .cpu = std::max(said.cpu, Duration{}),
                 .memory = said.memory};
    if (said.ran_out_of_memory) {
      const std::string limit = runner().memory.empty() ? "" : ", which has " + runner().memory;
      exit.problem = "a process ran out of memory on the runner " + runner().name + limit;
      pass_on(Channel::err, "\ngrid: " + exit.problem + "\n");
    }
    return exit;
  }

  JobExit exit_after(const Error& error, const Progress& job) {
    if (post_.is_told_to_stop()) return {.how = How::stopped};
    const bool is_lost = job.last_hope || error.code == "worker_lost";
    return {
        .how = is_lost ? How::lost : How::not_started,
        .problem = on_the_runner(error.message + (error.hint.empty() ? "" : "; ") + error.hint)};
  }

  std::string on_the_runner(const std::string& problem) const {
    return "on the runner " + runner().name + ", " + problem;
  }

  Trip trip_;
  Post post_;
  std::unique_ptr<Host> host_;
};

JobExit make_trip() {
  Trip trip = decode<Trip>(read_all(courier::trip_file).value_or(""));
  Result<Post> post = Post::open(trip.worker.runner.name, trip.job.order.served_port);
  if (!post) return {.how = How::not_started, .problem = post.error().message};
  return Courier(std::move(trip), std::move(*post)).run();
}

}  // namespace

void run_courier() {
  ::_exit(write_entry(courier::record_file, make_trip()) ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace grid::remote
