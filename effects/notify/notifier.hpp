#pragma once
// Notifications. Start here. They are sent in the order of the log, and how far that has
// come is noted only afterwards, so each is sent at least once however the daemon ends.

#include <deque>
#include <mutex>

#include "effects/context/projection.hpp"
#include "effects/context/workspace_context.hpp"
#include "effects/notify/notice.hpp"
#include "effects/notify/pacing.hpp"

namespace grid {

class Notifier final : public Projection {
 public:
  Notifier(const WorkspaceContext& workspace, LogAccess& log) : workspace_(workspace), log_(log) {}

  /// The first round sends what the last daemon did not. `world` must be from before this daemon's
  /// first command.
  void resume(const rules::World& world);
  Delay hear(const rules::World& world, const std::vector<Record>& records) override;

 private:
  struct Outgoing {
    Seq seq = 0;
    std::optional<Record> record;  // Without one, only the cursor moves.
  };

  Next work() override;
  void catch_up(const rules::World& world);
  void take(const rules::World& world, const Record& record);
  Delay empty_outbox(const rules::World& world);
  /// None once the webhook is done with it. Otherwise, when to come back.
  Delay call_webhook(const rules::World& world, const notify::Notice& notice);
  void advance(Seq seq);
  fs::path cursor_file() const { return workspace_.home.daemon() / "notifications.cursor"; }

  const WorkspaceContext& workspace_;
  LogAccess& log_;
  Seq cursor_ = 0;
  std::optional<rules::World> resumed_;  // Until the first round.
  std::deque<Outgoing> outbox_;          // The desktop has had these, and the webhook has not.
  WebhookSettings webhook_;              // The one that `pacing_` is about.
  notify::Pacing pacing_;

  std::mutex mutex_;  // Guards the rest.
  std::deque<Record> news_;
  std::optional<rules::World> newest_;  // For as long as anything is left to send.
};

}  // namespace grid
