#pragma once
// From a project's issues to its cards. Private to this folder.

#include "effects/forge/forge.hpp"
#include "effects/intake/intake.hpp"

namespace grid::intake {

struct Tracker {
  const WorkspaceContext& workspace;
  const IntakeLog& log;
  const forge::Forge& forge;
  ProjectId project = 0;
  std::string label;
};

/// Files a card for each issue that is new, and has the others' cards follow theirs.
Result<> read_issues(const Tracker& tracker, TrackerMemory& memory);

}  // namespace grid::intake
