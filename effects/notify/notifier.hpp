#pragma once
// Notifications. Start here. One thread sends them in the order of the log, and notes how far it
// has come only afterwards, so each is sent at least once however the daemon ends.

#include <condition_variable>
#include <deque>
#include <mutex>

#include "effects/notify/notice.hpp"
#include "effects/work/listener.hpp"
#include "effects/work/site.hpp"

namespace grid {

class Notifier final : public Listener {
 public:
  Notifier(const Site& site, LogAccess& log) : site_(site), log_(log) {}

  /// Starts the thread, which first sends what the last daemon did not. `world` must be from before
  /// this daemon's first command. The thread lasts as long as the process, and so must this.
  void keep(const rules::World& world);

  void hear(const rules::World& world, const std::vector<Record>& records) override;

 private:
  [[noreturn]] void work();
  void catch_up(const rules::World& world);
  void send(const rules::World& world, const Record& record);
  void call_webhook(const rules::Card& card, const notify::Notice& notice);
  void advance(Seq seq);
  fs::path cursor_file() const { return site_.home.daemon() / "notifications.cursor"; }

  const Site& site_;
  LogAccess& log_;
  Seq cursor_ = 0;
  std::string dead_webhook_;  // A person has been told of it.

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable has_news_;
  std::deque<Record> news_;
  rules::World newest_;
};

}  // namespace grid
