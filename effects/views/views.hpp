#pragma once
// The files in a project's .grid/ that show its missions. Start here. They are a function of the
// log, and nothing is ever learnt from them.

#include <mutex>

#include "effects/views/writer.hpp"

namespace grid {

/// Thread-safe. All but `hear` block.
class Views final : public Projection {
 public:
  Views(const WorkspaceContext& workspace, LogAccess& log)
      : workspace_(workspace), log_(log), writer_(workspace, log) {}

  /// Notes what the last daemon left unwritten, for the first round.
  void resume(const rules::World& world);
  Delay hear(const rules::World& world, const std::vector<Record>& records) override;

  /// Returns once the mission's views show that world.
  void write_now(const rules::World& world, CardId mission);

  /// Before the log forgets a text. From then on `write_again` is owed, also by the next daemon.
  Result<> begin_erasing(const rules::World& world, const views::Rewording& erase);
  /// Makes every view that exists again from the log. Returns the faults.
  std::vector<std::string> write_again(const rules::World& world);

  /// Removes a finished mission's views for good. False if it has none.
  Result<bool> clean(const rules::World& world, const rules::Card& mission, bool dry_run);

 private:
  struct Changes {
    std::set<CardId> missions;
    std::set<ProjectId> projects;

    bool empty() const { return missions.empty() && projects.empty(); }
  };

  /// Up to which event, and its time, all views have been written.
  struct Cursor {
    Seq seq = 0;
    Time time{};
  };

  Next work() override;
  void add(const rules::World& world, const Changes& changes);
  void catch_up(const rules::World& world);
  std::vector<std::string> write_changes();
  Result<> write_mission(const rules::World& world, const rules::Card& head);
  void tell_once(const rules::World& world, CardId card, const std::string& fault);
  fs::path cursor_file() const { return workspace_.home.daemon() / "views.cursor"; }
  fs::path debt_file() const { return workspace_.home.daemon() / "views.stale"; }

  const WorkspaceContext& workspace_;
  LogAccess& log_;

  std::mutex writing_;  // Guards these.
  views::Writer writer_;
  Cursor cursor_;
  Changes unwritten_;  // For want of room on the disk.
  std::set<std::string> told_;

  std::mutex mutex_;  // Guards the rest.
  std::chrono::steady_clock::time_point paused_until_;
  std::optional<rules::World> stale_;  // All views are to be written again from it.
  Changes changes_;
  rules::World newest_;
};

}  // namespace grid
