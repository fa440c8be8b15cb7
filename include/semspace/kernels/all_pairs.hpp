#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// Loops over all pairs of a few dozen numbers, which the Poincaré trainer runs for each node in
// each epoch. They have no remainder loop, so each array needs room for `all_pairs_padding` more.

namespace semspace::detail {

inline constexpr Index all_pairs_padding = 16;

/// With s(i, j) = values[i] / (values[i] + values[j]) for i < `split` <= j < `size`, sums[k] is the
/// sum of the s that have k as either index. The values must be positive.
inline void sum_shares(double* values, Index split, Index size, double* sums) noexcept {
  dispatch([=]<class Isa>(Isa) {
    using Doubles = Pack<double, Isa::bytes>;
    Doubles::broadcast(std::numeric_limits<double>::infinity()).store(values + size);
    for (Index j = split; j < size; j += Doubles::size) Doubles{}.store(sums + j);
    for (Index i = 0; i < split; ++i) {
      const double value = values[i];
      Doubles total{};
      for (Index j = split; j < size; j += Doubles::size) {
        const Doubles share{value / (value + Doubles::load(values + j).lanes)};
        Doubles{Doubles::load(sums + j).lanes + share.lanes}.store(sums + j);
        total.lanes += share.lanes;
      }
      sums[i] = total.sum();
    }
  });
}

/// ranks[i] is the number of keys below keys[i]. For so few keys, counting is faster than any sort
/// that branches.
inline void rank_keys(std::span<const std::int32_t> keys, std::int32_t* ranks) noexcept {
  dispatch([=]<class Isa>(Isa) {
    using Keys = Pack<std::int32_t, Isa::bytes>;
    for (Index first = 0; first < std::ssize(keys); first += Keys::size) {
      const auto these = Keys::load(&keys[first]);
      Keys below{};
      for (const std::int32_t key : keys) below.lanes -= key < these.lanes;
      below.store(ranks + first);
    }
  });
}

}  // namespace semspace::detail
