#pragma once
// A hidden file is simply missing, so only a program's complaint shows that it wanted one.

#include <map>

#include "effects/sandbox/sandbox.hpp"

namespace grid::sandbox {

/// Links in the program's tree that it is meant to follow, each with where it leads.
using Links = std::map<std::string, fs::path>;

/// The paths of which the output of a failed program complains, and which the user has and these
/// bounds lack. It names a link and never its target, so any hidden target counts.
std::vector<Refusal> refused_paths(std::string_view output, const Bounds& bounds,
                                   const Environment& variables, const Links& links = {});

}  // namespace grid::sandbox
