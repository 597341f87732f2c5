#pragma once

#include <chrono>
#include <functional>

namespace grid::cli {

using Clock = std::chrono::steady_clock;

/// Asked once in every `patience_interval` of a wait, which it ends by returning false.
using Patience = std::function<bool()>;

inline constexpr std::chrono::milliseconds patience_interval{100};

inline bool endless_patience() {
  return true;
}

}  // namespace grid::cli
