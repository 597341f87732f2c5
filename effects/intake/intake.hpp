#pragma once
// Labelled issues become cards, and hear how those are doing. Start here. All that it does is
// looked up first, in the log or on the forge, so a daemon may end at any point of it.

#include <atomic>
#include <map>

#include "effects/context/effects.hpp"
#include "effects/context/workspace_context.hpp"

namespace grid {

/// What is remembered of one project's tracker, only to spare requests.
struct TrackerMemory {
  std::map<std::uint64_t, std::string> read;  // Each issue, as it was when it was last dealt with.
  std::string complaint;
  std::chrono::steady_clock::time_point next_poll;
};

struct IntakeLog {
  std::function<rules::World()> look;
  /// In the engine's name.
  std::function<Result<>(CardId, Proposal)> submit;
};

class Intake final : public Projection {
 public:
  Intake(const WorkspaceContext& workspace, IntakeLog log)
      : workspace_(workspace), log_(std::move(log)) {}

  Delay hear(const rules::World& world, const std::vector<Record>& records) override;

 private:
  Next work() override;
  void serve(const rules::World& world, ProjectId project, TrackerMemory& memory);

  const WorkspaceContext& workspace_;
  const IntakeLog log_;
  std::map<ProjectId, TrackerMemory> trackers_;
  std::atomic<bool> has_new_settings_ = false;
};

}  // namespace grid
