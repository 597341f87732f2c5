#pragma once

#include <map>
#include <string>
#include <string_view>

namespace grid {

/// The text of NAME.md in this folder, as it was at build time.
std::string_view prompt_template(std::string_view name);

/// That text with each {{key}} replaced. What is put in is never searched for keys itself.
std::string fill_template(std::string_view name,
                          const std::map<std::string_view, std::string>& values = {});

}  // namespace grid
