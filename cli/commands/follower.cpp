#include "cli/commands/follower.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/client/daemon.hpp"
#include "cli/commands/interrupt.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/mission.hpp"
#include "events/home.hpp"

namespace grid::cli {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_poll = 20s;
/// How long past the deadline a daemon that is starting, or stuck, is waited for.
constexpr Duration reply_grace = 2s;
/// Without a spinner, a silence this long is explained in a line.
constexpr Duration notable_silence = 3s;

}  // namespace

Follower::Follower(Context& context, LogRequest request, Progress progress)
    : context_(context), request_(std::move(request)), progress_(progress) {}

Result<FollowEnd> Follower::follow(const Reader& read, std::optional<Duration> limit) {
  const auto deadline = limit ? Clock::now() + *limit : Clock::time_point::max();
  // Ctrl+C comes before any output: it may have ended the reader of a pipe too.
  bool interrupted = false;
  const CallOptions options{.patience = [&] {
    interrupted = take_interrupt();
    if (interrupted) return false;
    context_.console.end_if_unread();
    show_progress();
    if (while_waiting) while_waiting();
    return Clock::now() - reply_grace < deadline;
  }};

  request_.wait = {};  // How things stand may already be enough.
  while (!take_interrupt()) {
    const auto page = context_.client.call<LogPage>(request_, options);
    if (interrupted || take_interrupt()) break;
    if (!page && page.error().code == abandoned_code) return FollowEnd::timed_out;
    if (!page) return explain(page.error());

    advance(*page);
    if (read(*page)) return FollowEnd::finished;
    const auto left = std::chrono::ceil<Duration>(deadline - Clock::now());
    if (left <= 0ms && !page->more) return FollowEnd::timed_out;
    request_.wait = page->more ? 0ms : std::min(left, longest_poll);
    show_progress();
  }
  return FollowEnd::interrupted;
}

void Follower::advance(const LogPage& page) {
  request_.from_now = false;
  request_.after = page.after;
  request_.activity_after = page.activity_after;
  if (!page.records.empty() || !page.activity.empty()) last_news_ = Clock::now();
  if (!page.card) return;
  card_ = *page.card;
  if (page.mission) mission_ = *page.mission;
  request_.ref = std::to_string(card_->id);  // A slug's start may come to fit a second card.
}

std::string Follower::activity() const {
  if (!card_) return request_.ref.empty() ? "Watching all cards" : "Connecting";
  if (!card_->activity.empty()) return capitalised(card_->activity);
  if (card_->waiting) return "Waiting for you";
  return card_->stage == Stage::inbox ? "In Inbox, and not started" : "Working";
}

Layout Follower::layout() const {
  const Console& console = context_.console;
  return {context_.telling_style(),
          console.is_terminal(channel()) ? console.columns(channel()) : Layout::endless};
}

void Follower::show_feed(const LogPage& page, bool names_cards) const {
  constexpr std::size_t widest_activity = 300;
  if (!has_audience()) return;
  const bool is_mission = card_ && card_->mission;
  // A masterplan's feed has its subcards' events too.
  const bool has_parts = (card_ && !card_->subcards.empty()) ||
                         (is_mission && card_->mission->route == Route::pipeline);
  context_.tell(render_feed(page, {.style = context_.telling_style(),
                                   .names_cards = names_cards || has_parts,
                                   .activity_columns = std::min(layout().columns, widest_activity),
                                   .is_verbose = is_mission && card_->mission->policy.verbose,
                                   .columns = layout().columns}));
}

void Follower::show_closing() const {
  if (has_audience() && mission_ && card_->mission)
    context_.tell(render_closing(*mission_, layout()));
}

std::string Follower::status() const {
  const Layout room = layout();
  if (mission_ && card_->stage != Stage::inbox) {
    // The rest of the window is the feed's.
    return render_panel(*mission_, room, context_.console.rows(channel()) * 3 / 5, now());
  }
  const auto elapsed = std::chrono::floor<Duration>(Clock::now() - started_);
  return render_spinner(activity(), elapsed, room.columns, room.style);
}

void Follower::show_progress() {
  if (progress_ == Progress::hidden || !has_audience()) return;
  if (context_.telling_style().colour) {
    context_.console.show_status(channel(), status());
    return;
  }
  const bool is_unexplained = card_ && !card_->running && !card_->waiting;
  if (is_unexplained && activity() != announced_ && Clock::now() - last_news_ > notable_silence) {
    announced_ = activity();
    context_.tell("  … " + safe_line(announced_) + "\n");
  }
}

Failure Follower::explain(Error error) const {
  if (error.code != stopping_code) return Failure(std::move(error));
  const std::string command =
      card_ ? fmt::format("gridctl watch {}", card_->id) : "gridctl server start";
  return failed(error.code, "the daemon was stopped",
                "nothing is lost; start it again with: " + command);
}

}  // namespace grid::cli
