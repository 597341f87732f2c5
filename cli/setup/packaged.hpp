#pragma once
// The files of packaging/ that gridctl hands out itself.

#include <string_view>

namespace grid::cli::packaged {

extern const std::string_view unit;  // It ends in its [Service] section.
extern const std::string_view bash;
extern const std::string_view zsh;
extern const std::string_view fish;

}  // namespace grid::cli::packaged
