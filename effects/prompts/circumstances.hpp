#pragma once

#include "effects/cards/report.hpp"
#include "effects/memory/recall.hpp"
#include "rules/state/world.hpp"

namespace grid {

/// What a prompt tells of besides the card itself. It points into a world.
struct Circumstances {
  const rules::Card* masterplan = nullptr;
  std::vector<const rules::Card*> subcards;  // Its own, or else its masterplan's others.
  std::vector<const rules::Card*> related;   // A few open cards, the nearest first.
  std::vector<const rules::Card*> unmerged;  // A few whose finished work is only on a branch.
  const rules::Card* stuck = nullptr;        // Whose gaps are being planned.
  const rules::Card* inspected = nullptr;    // The work that a refinement follows.
  std::vector<std::string> attachments;      // Paths.
  std::string type_prompt;                   // From the settings.
  std::vector<Recalled> learnings;
  std::uint32_t context_window = 0;          // In tokens. 0 is the default.
  const Account* account = nullptr;          // Of the run.
  std::vector<std::string> changes;          // Since the work began, a sentence for each.
  std::vector<std::string> failing_on_base;  // Tests, as last tried.
  /// Whose work an attempt does. All else is then as it is for that card.
  const rules::Card* original = nullptr;
  std::vector<const rules::Card*> tied;     // The attempts that a reviewer is to choose among.
  std::vector<std::string> other_projects;  // That a masterplan may give a subcard.
  std::map<ProjectId, std::string> project_names;  // Of all but the card's own.
};

/// All that the world knows. Attachments are under `cards_folder`.
Circumstances circumstances_of(const rules::World& world, const rules::Card& card,
                               const std::string& cards_folder);

/// Those that the card's live run is to be told.
std::vector<Recalled> learnings_for(const rules::World& world, const rules::Card& card,
                                    const Plan& plan, Recall& recall, const BlobReader& read);

}  // namespace grid
