#pragma once
// What the commands that start or stop work have in common.

#include "cli/context.hpp"

namespace grid::cli {

/// Registers the project if need be, and asks a terminal what is still open about it.
Result<Briefing> prepare_project(Context& context, const BriefRequest& request);

/// Whether a command stays with the card that it starts, and for how long.
struct Staying {
  bool detaches = false;
  std::optional<Duration> limit;
  bool from_now = false;  // What the card has been through before is not shown.
};

/// From --detach and --timeout.
Result<Staying> staying_of(const Arguments& arguments);

/// Sends a request that sets a card going, and follows the card until it closes or needs a person.
/// `done` ("Started") is what is said in place of that.
Result<Exit> set_going(Context& context, Ask ask, const Staying& staying, std::string_view done);

/// Returns once the card has wound down, or else has had ample time to.
Result<CardView> stop_until_settled(Context& context, const StopRequest& request);
Failure still_stopping(const std::string& ref);
/// The first of those two, and says how the card stands.
Result<Exit> stop_and_wait(Context& context, const StopRequest& request);

}  // namespace grid::cli
