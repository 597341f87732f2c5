#include "effects/intake/intake.hpp"

#include <algorithm>

#include "effects/context/whereabouts.hpp"
#include "effects/intake/progress.hpp"
#include "effects/intake/tracker.hpp"

namespace grid {
namespace {

using Clock = std::chrono::steady_clock;

const Settings* intake_settings(const rules::World& world, ProjectId project) {
  const auto& settings = world.project(project)->settings;
  return settings && !settings->intake_label.empty() ? &*settings : nullptr;
}

Result<> poll_tracker(const WorkspaceContext& workspace, const IntakeLog& log, ProjectId project,
                      TrackerMemory& memory) {
  const rules::World world = log.look();
  const Settings* settings = intake_settings(world, project);
  if (settings == nullptr) return {};
  GRID_TRY(require_repository(workspace, world, project));
  const git::Repo repo = GRID_TRY(workspace.signed_in(workspace.repo_of(world, project)));
  const git::Remote remote = GRID_TRY(git::find_remote(repo, settings->remote, settings->base_ref));
  const forge::SharedForge forge = GRID_TRY(forge::forge_of(remote, *settings));
  await_guarded(repo.lock);  // An earlier daemon may have left a comment on its way.

  const intake::Tracker tracker{workspace, log, *forge, project, settings->intake_label};
  GRID_TRY(intake::read_issues(tracker, memory));
  return intake::show_progress(tracker);
}

}  // namespace

Projection::Delay Intake::hear(const rules::World& /*world*/, const std::vector<Record>& records) {
  const auto configures = [](const Record& record) { return record.event.is<ProjectConfigured>(); };
  if (std::none_of(records.begin(), records.end(), configures)) return {};
  has_new_settings_ = true;
  return Duration{};
}

void Intake::serve(const rules::World& world, ProjectId project, TrackerMemory& memory) {
  const Result<> done = catching([&] { return poll_tracker(workspace_, log_, project, memory); });
  memory.next_poll = Clock::now() + intake_settings(world, project)->forge_poll;
  if (done) return memory.complaint.clear();
  const bool may_pass = done.error().code == "forge_unreachable";
  const std::string complaint = may_pass ? done.error().code : done.error().message;
  if (std::exchange(memory.complaint, complaint) == complaint) return;
  Proposal warning;
  warning.action =
      WarnProject{project, warning.blobs.quote("Issues cannot be taken from the tracker for now:",
                                               describe(done.error()))};
  if (!log_.submit(0, std::move(warning))) complain(done.error().message);
}

Projection::Next Intake::work() {
  if (has_new_settings_.exchange(false)) trackers_.clear();
  const rules::World world = log_.look();
  Next next;
  for (const rules::ProjectEntry& project : world.workspace().current_projects()) {
    if (intake_settings(world, project.id) == nullptr) continue;
    TrackerMemory& memory = trackers_[project.id];
    if (memory.next_poll <= Clock::now()) serve(world, project.id, memory);
    const auto delay =
        std::max(std::chrono::ceil<Duration>(memory.next_poll - Clock::now()), Duration{});
    next.delay = std::min(next.delay.value_or(delay), delay);
  }
  return next;
}

}  // namespace grid
