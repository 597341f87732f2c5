#pragma once
// The standard alphabet of RFC 4648, with padding.

#include <optional>
#include <string>
#include <string_view>

namespace grid::replay::audit {

std::string base64(std::string_view bytes);
/// Nothing unless `text` is exactly what base64() makes, so that no two texts mean the same.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace grid::replay::audit
