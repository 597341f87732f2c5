#include "tests/simulator/entropy.hpp"

#include <algorithm>
#include <random>

namespace grid::test {
namespace {

std::mt19937_64 entropy;

}  // namespace

void seed_entropy(std::uint64_t seed) {
  entropy.seed(seed);
}

/// The linker puts this in the place of the system's call.
extern "C" int __wrap_getentropy(void* buffer, std::size_t size) {
  std::generate_n(static_cast<char*>(buffer), size, [] { return static_cast<char>(entropy()); });
  return 0;
}

}  // namespace grid::test
