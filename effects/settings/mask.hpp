#pragma once
// Keeps what may be a key or a password out of listings and messages.

#include <string>
#include <string_view>
#include <vector>

namespace grid::settings {

inline constexpr std::string_view masked = "***";

std::string mask_secrets(std::string text);
/// Knows too that the argument after a flag such as --api-key is a secret.
std::vector<std::string> mask_arguments(const std::vector<std::string>& argv);
/// A name that someone typed, fit for a message: short, on one line and masked.
std::string quotable(std::string_view name);

}  // namespace grid::settings
