#pragma once
// What children may see of the daemon's environment.

#include "effects/process/command.hpp"

namespace grid {

Environment own_environment();

/// By its name, or by a password inside its value, as in a database URL.
bool looks_like_credential(std::string_view name, std::string_view value);

/// `source` less credentials that `pass` does not name, and less what belongs to the shell that
/// happened to start the daemon: GRID_*, git's repository variables (GIT_DIR and its kin), and the
/// marks of an enclosing agent session.
Environment inheritable(const Environment& source, const std::vector<std::string>& pass);

/// The credentials that `inheritable` leaves out.
std::vector<std::string> withheld_names(const Environment& source,
                                        const std::vector<std::string>& pass);

}  // namespace grid
