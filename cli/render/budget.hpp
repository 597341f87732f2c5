#pragma once
// Limits and spending as people read them.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

std::string render_limits(const BudgetView& view, Style style);
/// By card, role and model.
std::string render_expenses(const BudgetView& view, Style style);
std::string render_estimates(const BudgetView& view, Style style);

}  // namespace grid::cli
