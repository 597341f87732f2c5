#pragma once
// What the commands that change one card and return at once have in common.

#include "cli/context.hpp"

namespace grid::cli {

/// Prints the card, or `done` ("Approved") and what comes next.
Exit report_change(Context& context, std::string_view done, const CardView& card);
/// Anything but a yes is a no.
bool confirms(Console& console, const std::string& question);

}  // namespace grid::cli
