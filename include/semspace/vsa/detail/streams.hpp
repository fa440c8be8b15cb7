#pragma once

#include <cstdint>

#include <semspace/core/random.hpp>

namespace semspace::detail {

/// What hypervector code draws from a seed. Each has its own stream, so that using one seed for
/// all of them leaves them unrelated. The values are part of what a seed means: only append.
enum class RandomStream : std::uint8_t {
  ties = 1,
  permutation,
  tree_places,
  branch_mark,
  levels,
  channel_keys,
  projection,
  resonator,
  zero_vectors,
  phases,
  row_order
};

inline Random random_for(RandomStream stream, std::uint64_t seed) {
  return Random(seed, mix_bits(static_cast<std::uint64_t>(stream)));
}

}  // namespace semspace::detail
