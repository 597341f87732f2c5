#pragma once

#include <cstdint>

namespace grid::test {

/// From here on, the ids and salts that Grid draws follow from this seed.
void seed_entropy(std::uint64_t seed);

}  // namespace grid::test
