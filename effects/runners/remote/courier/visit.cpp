#include "effects/runners/remote/courier/visit.hpp"

#include <deque>

#include "effects/platform/paths.hpp"
#include "effects/platform/sockets.hpp"
#include "effects/runners/remote/courier/connection.hpp"
#include "effects/runners/remote/courier/packing.hpp"
#include "effects/runners/remote/link/streams.hpp"
#include "effects/runners/remote/worker/worker_job.hpp"
#include "effects/sandbox/network/proxy/proxy.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

constexpr Duration fetch_interval = std::chrono::minutes(1);

Environment variables_in(const Words& entries) {
  Environment variables;
  for (const std::string& entry : entries) {
    const std::size_t sign = entry.find('=');
    variables[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  return variables;
}

class Visit {
 public:
  Visit(const std::shared_ptr<Link>& link, const WorkerSpec& worker, Progress& progress, Post& post)
      : link_(*link),
        worker_(worker),
        progress_(progress),
        order_(progress.leg.order),
        post_(post),
        streams_(link, Streams::Numbers::odd, [this](std::uint16_t port) { return dial(port); }),
        arrivals_(
            "arrivals", [this](const fs::path& path) { return way_home(order_, path); }, homeward) {
  }

  Result<RemoteExit> run() {
    GRID_TRY(link_.send_first(progress_.attaching));
    const LinkFrame first = GRID_TRY(await_answer());
    const auto* greeting = first.as<WorkerGreeting>();
    if (greeting == nullptr) return failed(broken_code, "the worker did not greet");
    if (!greeting->is_started) GRID_TRY(start(*greeting));
    Result<RemoteExit> exit = follow();
    // Nothing more of it will be taken, so it need not run on.
    if (!exit && exit.error().code != broken_code) std::ignore = link_.send(Cue::stop);
    return exit;
  }

 private:
  Result<LinkFrame> receive() {
    LinkFrame frame = GRID_TRY(link_.receive());
    silent_at_ = instant_after(longest_silence);
    const auto* problem = frame.as<WorkerProblem>();
    if (problem == nullptr) return frame;
    return failed("worker_failed", shorten(one_line(valid_utf8(problem->message)), 400));
  }

  Result<LinkFrame> await_answer() {
    while (!post_.must_give_up()) {
      LinkFrame frame = GRID_TRY(receive());
      if (!is_cue(frame, Cue::ping)) return frame;
    }
    return failed(broken_code, "it was stopped");
  }

  /// A worker that fails while files are on their way says why, and hangs up.
  Result<> explained(const Result<>& sent) {
    if (sent || sent.error().code != broken_code) return sent;
    while (is_readable(link_.source())) GRID_TRY(receive());
    return sent;
  }

  Result<> start(const WorkerGreeting& greeting) {
    if (greeting.needs_set_up) {
      GRID_TRY(link_.send(Cue::release));
      return failed(not_set_up_code, "its tree is not set up");
    }
    if (order_.tree) {
      GRID_TRY(explained(send_commits(link_, order_, greeting)));
      GRID_TRY(explained(link_.send(Cue::check_out)));
      if (is_cue(GRID_TRY(await_answer()), Cue::made_tree))
        GRID_TRY(explained(send_tree_files(link_, order_)));
    }
    if (greeting.needs_gridctl && !order_.daemon.empty()) {
      const fs::path gridctl = real_path(os::program_folder() / "gridctl");
      GRID_TRY(explained(send_file(link_, gridctl, fs::path(worker_.programs) / "gridctl")));
    }
    GRID_TRY(explained(send_cargo(link_, order_)));
    if (post_.is_told_to_stop()) {
      GRID_TRY(link_.send(Cue::release));
      return failed(broken_code, "it was stopped");
    }
    progress_.last_hope = instant_after(order_.deadline + result_kept);
    silent_at_ = instant_after(longest_silence);
    return explained(link_.send(Cue::start));
  }

  Result<RemoteExit> follow() {
    while (!post_.must_give_up() && !has_passed(progress_.last_hope.value_or(Instant::max()))) {
      if (is_started_) GRID_TRY(pass_on_requests());
      if (!is_readable(link_.source())) {
        if (has_passed(silent_at_)) return failed(broken_code, "the worker has gone silent");
        is_started_ ? post_.await(link_.source(), std::min(silent_at_, fetch_at_))
                    : await_readable({link_.source()}, silent_at_);
        continue;
      }
      const LinkFrame frame = GRID_TRY(receive());
      if (const auto* exit = frame.as<RemoteExit>()) {
        std::ignore = link_.send(Cue::release);
        return *exit;
      }
      GRID_TRY(take(frame));
    }
    return failed(broken_code, "it did not end in time");
  }

  Result<> pass_on_requests() {
    if (post_.is_told_to_stop() && !std::exchange(has_said_stop_, true))
      GRID_TRY(link_.send(Cue::stop));
    if (Fd client = post_.next_client()) streams_.carry(std::move(client), order_.served_port);
    Fd caller = post_.next_caller();
    if (!caller && !has_passed(fetch_at_)) return {};
    fetch_at_ = instant_after(fetch_interval);
    callers_.push_back(std::move(caller));
    return link_.send(Cue::fetch);
  }

  Result<> take(const LinkFrame& frame) {
    if (is_cue(frame, Cue::started)) {
      is_started_ = true;
      if (!progress_.last_hope) progress_.last_hope = instant_after(order_.deadline + result_kept);
      post_.say_waiting("");
    }
    if (const auto* piece = frame.as<StreamPiece>()) streams_.take(*piece);
    if (const auto* piece = frame.as<FilePiece>()) return arrivals_.take(*piece);
    if (const auto* piece = frame.as<OutputPiece>()) {
      progress_.show(piece->is_errors ? Channel::err : Channel::out, piece->bytes);
      Attaching& next = progress_.attaching;
      (piece->is_errors ? next.err_cursor : next.out_cursor) = piece->cursor;
    }
    if (!is_cue(frame, Cue::files_end)) return {};
    GRID_TRY(arrivals_.settle());
    if (callers_.empty()) return {};
    write_all(callers_.front().get(), "\n");
    callers_.pop_front();
    return {};
  }

  /// The daemon knows this process for a part of the job, and so gives it that job's rights alone.
  Fd dial(std::uint16_t port) {
    if (port == to_the_daemon && !order_.daemon.empty()) return connect_in(order_.daemon);
    if (port == to_the_proxy && order_.proxy_port != 0) return connect_to_proxy();
    return contains(order_.forwards, port) ? connect_to_loopback(port) : Fd();
  }

  static Fd connect_in(const fs::path& folder) {
    Result<Fd> socket = os::socket_in(folder, SOCK_STREAM, ::connect);
    return socket ? std::move(*socket) : Fd();
  }

  Fd connect_to_proxy() {
    const fs::path folder = "proxy-" + order_.id;
    if (!progress_.has_proxy) {
      Result<Fd> socket = listen_in(folder);
      if (!socket) return {};
      Environment variables = variables_in(progress_.leg.proxy);
      network::start_proxy_at(std::move(*socket), network::take_order(variables));
      progress_.has_proxy = true;
    }
    return connect_in(folder);
  }

  Link& link_;
  const WorkerSpec& worker_;
  Progress& progress_;
  const RemoteOrder& order_;
  Post& post_;
  Streams streams_;
  Arrivals arrivals_;
  std::deque<Fd> callers_;  // One for each fetch that is under way. Empty for the courier's own.
  Instant silent_at_ = instant_after(longest_silence);
  Instant fetch_at_ = instant_after(fetch_interval);
  bool is_started_ = false;
  bool has_said_stop_ = false;
};

}  // namespace

Result<RemoteExit> visit(const std::shared_ptr<Link>& link, const WorkerSpec& worker,
                         Progress& progress, Post& post) {
  return Visit(link, worker, progress, post).run();
}

}  // namespace grid::remote
