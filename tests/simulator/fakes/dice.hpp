#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "events/schema/common.hpp"

namespace grid::test {

/// All chance in a simulation. It avoids the standard's distributions, which differ by library.
/// Throw it at most once among the arguments of a call, whose order is the compiler's choice.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t roll() { return engine_(); }
  std::size_t below(std::size_t bound) { return roll() % bound; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  Duration up_to(Duration most) { return Duration{1 + below(most.count())}; }

  template <class Enum>
  Enum any() {
    return static_cast<Enum>(below(std::size(Names<Enum>::all)));
  }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <class T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace grid::test
