#pragma once
// What the commands that change one card and return at once have in common.

#include "cli/context.hpp"

namespace grid::cli {

/// Prints the card, or `done` ("Approved") and what comes next.
Exit report_change(Context& context, std::string_view done, const CardView& card);
/// Anything but a yes is a no.
bool confirms(Console& console, const std::string& question);
/// Leaves out the daemon's notices that hold one of `known`, which the command tells better.
Result<CardView> call_without_notices(Context& context, Ask ask,
                                      const std::vector<std::string>& known);
/// Moves it to the first stage of its type.
Result<CardView> leave_inbox(Client& client, CardId card);

}  // namespace grid::cli
