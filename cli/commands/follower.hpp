#pragma once

#include "cli/context.hpp"

namespace grid::cli {

/// Whether a person is shown, between pages, what is going on.
enum class Progress { shown, hidden };

enum class FollowEnd { finished, timed_out, interrupted };

/// Reads the log page after page, and waits at its end for more.
class Follower {
 public:
  /// Returns true when it has seen enough.
  using Reader = std::function<bool(const LogPage&)>;

  Follower(Context& context, LogRequest request, Progress progress);

  /// Another call goes on where this one ended. The daemon is asked once even if `limit` is 0.
  Result<FollowEnd> follow(const Reader& read, std::optional<Duration> limit = std::nullopt);

  /// The followed card as it was last seen.
  const Box<CardView>& card() const { return card_; }
  /// Where Context::tell writes.
  Channel channel() const { return context_.json ? Channel::errors : Channel::output; }
  /// Under --json only a terminal is told how the work goes.
  bool has_audience() const { return !context_.json || context_.console.is_terminal(channel()); }

  /// Tells what a page holds. `names_cards` is for the feed of a whole workspace.
  void show_feed(const LogPage& page, bool names_cards = false) const;
  /// Tells how a mission went, if it is closed.
  void show_closing() const;

  /// Called several times a second while there is no news.
  std::function<void()> while_waiting;

 private:
  void advance(const LogPage& page);
  std::string activity() const;
  Layout layout() const;
  std::string status() const;
  void show_progress();
  Failure explain(Error error) const;

  Context& context_;
  LogRequest request_;
  Progress progress_;
  Box<CardView> card_;
  std::optional<MissionView> mission_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_news_ = started_;
  std::string announced_;  // The last activity that was printed as a plain line.
};

}  // namespace grid::cli
