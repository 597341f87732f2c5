#pragma once

#include "rules/commands.hpp"

namespace grid::rules {

/// Acts on the final message of an agent in the seat `role`. `text` is the card with the report
/// written in; for a report that asks, with its default taken.
void take_report(Turn& turn, Role role, const ReportFacts& report, const NewText& text);

}  // namespace grid::rules
