#include "effects/notify/notifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/notify/desktop.hpp"
#include "effects/notify/shapes.hpp"
#include "events/support/catching.hpp"
#include "events/support/text.hpp"
#include "rules/policy/notifications.hpp"

namespace grid {
namespace {

/// While a webhook is waited for, its settings are read this often, since they may name another.
constexpr Duration longest_pause = std::chrono::seconds(30);
/// The cursor also moves at each such event, so that a new daemon has little to look through.
constexpr Seq milestone = 1000;

/// New settings count too, or a new daemon would send by them what the old ones had passed over.
bool moves_the_cursor(const Record& record) {
  return record.seq % milestone == 0 || record.event.is<ProjectConfigured>();
}

}  // namespace

void Notifier::resume(const rules::World& world) {
  // With no cursor, all that has happened so far is old history.
  const std::optional<Seq> saved = parse_count(trim(read_file(cursor_file()).value_or("")));
  cursor_ = std::min(saved.value_or(world.seq()), world.seq());
  if (cursor_ != saved) advance(cursor_);
  resumed_ = world;
  const std::scoped_lock lock(mutex_);
  newest_ = world;
}

void Notifier::catch_up(const rules::World& world) {
  if (cursor_ == world.seq()) return;
  std::vector<Record> missed;
  const Result<> scanned = log_.scan(cursor_, [&](const Record& record) {
    if (record.seq > world.seq()) return false;
    if (rules::notification_of(record.event)) missed.push_back(record);
    return true;
  });
  if (!scanned) complain("notifications: " + scanned.error().message);
  for (const Record& record : missed) take(world, record);
  outbox_.push_back({.seq = world.seq()});
}

Projection::Delay Notifier::hear(const rules::World& world, const std::vector<Record>& records) {
  const std::scoped_lock lock(mutex_);
  for (const Record& record : records) {
    if (moves_the_cursor(record) || rules::notification_of(record.event)) news_.push_back(record);
  }
  if (newest_ || !news_.empty()) newest_ = world;
  return news_.empty() ? Delay() : Duration{};
}

Projection::Next Notifier::work() {
  if (const auto resumed = std::exchange(resumed_, {})) catch_up(*resumed);
  std::unique_lock lock(mutex_);
  if (!newest_) return {};
  const std::deque<Record> news = std::exchange(news_, {});
  const rules::World world = *newest_;
  lock.unlock();
  const Seq taken = outbox_.empty() ? cursor_ : outbox_.back().seq;
  for (const Record& record : news) {
    if (record.seq > taken) take(world, record);
  }
  const Delay delay = empty_outbox(world);
  lock.lock();
  if (outbox_.empty() && news_.empty()) newest_.reset();
  return {delay};
}

void Notifier::take(const rules::World& world, const Record& record) {
  complain_if_thrown([&] {
    const auto notice = notify::notice_of(world, record, workspace_.read);
    if (notice) notify::tell_desktop(*notice, workspace_.environment);
    if (notice) outbox_.push_back({record.seq, record});
    // Moving the cursor takes longer than recording an event, and holds up the log's syncs.
    if (!notice && moves_the_cursor(record)) outbox_.push_back({.seq = record.seq});
  });
}

Projection::Delay Notifier::empty_outbox(const rules::World& world) {
  for (; !outbox_.empty(); outbox_.pop_front()) {
    const Outgoing& next = outbox_.front();
    Delay delay;
    complain_if_thrown([&] {
      if (!next.record) return;
      // Worded anew, since it may have been answered or erased while it waited.
      const auto notice = notify::notice_of(world, *next.record, workspace_.read);
      if (notice) delay = call_webhook(world, *notice);
    });
    if (delay) return std::min(*delay, longest_pause);
    advance(next.seq);
  }
  return {};
}

Projection::Delay Notifier::call_webhook(const rules::World& world, const notify::Notice& notice) {
  using Clock = std::chrono::steady_clock;
  using Verdict = notify::Pacing::Verdict;
  const WebhookSettings webhook = workspace_.settings.webhook().value_or(WebhookSettings{});
  if (webhook.url.empty()) return {};
  if (std::exchange(webhook_, webhook) != webhook) pacing_ = {};
  if (const Duration wait = pacing_.wait(Clock::now()); wait > Duration{}) return wait;

  const rules::Card& card = *world.card(notice.card);
  const auto project = workspace_.environments->of(world.workspace().project(card.project).root);
  const auto miss = notify::post(notify::post_for(webhook, notice),
                                 network::proxies_in(project->variables, workspace_.environment));
  const Verdict verdict = pacing_.note(miss, card.settings().runs.backoff, Clock::now());
  if (verdict == Verdict::try_again) return pacing_.wait(Clock::now());
  if (verdict == Verdict::has_died) {
    log_.warn(card.id,
              fmt::format("The webhook was not notified: {}. Check daemon.notifications.webhook "
                          "and webhook_kind in the workspace's settings.",
                          miss->why));
  }
  return {};
}

void Notifier::advance(Seq seq) {
  cursor_ = seq;
  // If this fails, the next daemon sends some again.
  replace_file(cursor_file(), fmt::format("{}\n", seq));
}

}  // namespace grid
