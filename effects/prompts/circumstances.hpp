#pragma once

#include "rules/world.hpp"

namespace grid {

/// What a prompt tells of besides the card itself. It points into a world.
struct Circumstances {
  const rules::Card* masterplan = nullptr;
  std::vector<const rules::Card*> subcards;  // Its own, or else its masterplan's others.
  std::vector<const rules::Card*> related;   // A few open cards, the nearest first.
  std::vector<std::string> attachments;      // Paths.
  std::string type_prompt;                   // From the settings.
};

/// All that the world knows. Attachments are under `cards_folder`.
Circumstances circumstances_of(const rules::World& world, const rules::Card& card,
                               const std::string& cards_folder);

}  // namespace grid
