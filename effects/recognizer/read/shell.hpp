#pragma once
// Enough of sh and make to see which programs a command runs.

#include "events/support/error.hpp"

namespace grid::recognizer {

using Argv = std::vector<std::string>;

/// The simple commands of a shell text, each as its words. Nothing is expanded.
std::vector<Argv> commands_in(std::string_view text);

struct PlacedCommand {
  Argv argv;
  std::string folder;  // From the project's root.
};
/// The same for a text that starts in `folder`, each with the place to which `cd` has led by then.
std::vector<PlacedCommand> commands_from(const std::string& folder, std::string_view text);

/// The rules that make `targets`, and all that those need, as shell text.
std::string recipes_for(std::string_view makefile, Argv targets);

}  // namespace grid::recognizer
