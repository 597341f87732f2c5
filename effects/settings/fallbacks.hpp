#pragma once

#include "effects/settings/reading.hpp"

namespace grid::settings {

/// Refuses a fallback that is no account, and a circle of them.
Result<> check_fallbacks(const Reading& workspace);

/// Such an account is spare, and so is nobody's default.
bool is_a_fallback(const Reading& workspace, const std::string& name);

}  // namespace grid::settings
