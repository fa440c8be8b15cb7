#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ranges>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// Seeded random numbers (SplitMix64). It has its own distributions because the standard ones
/// give different numbers with different standard libraries.
class Random {
 public:
  using result_type = std::uint64_t;

  /// Each `stream` of a seed is unrelated to the others: use one for each thread, row or label.
  constexpr explicit Random(std::uint64_t seed, std::uint64_t stream = 0) noexcept
      : state_(detail::mix_bits(detail::combine_hashes(seed, stream))) {}

  static constexpr result_type min() noexcept { return 0; }
  static constexpr result_type max() noexcept { return std::numeric_limits<result_type>::max(); }

  /// 64 random bits.
  constexpr result_type operator()() noexcept {
    return detail::mix_bits(state_ += 0x9e3779b97f4a7c15U);
  }

  /// Uniform over 0, ..., `count` - 1.
  constexpr Index below(Index count) noexcept {
    return static_cast<Index>(__uint128_t{(*this)()} * static_cast<std::uint64_t>(count) >> 64U);
  }

  /// Uniform over [0, 1).
  constexpr double uniform() noexcept { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// Mean 0 and variance 1, by Marsaglia's polar method.
  double normal() noexcept {
    while (true) {
      const double x = 2 * uniform() - 1;
      const double y = 2 * uniform() - 1;
      const double square = x * x + y * y;
      if (square > 0 && square < 1) return x * std::sqrt(-2 * std::log(square) / square);
    }
  }

  /// Every order is equally likely.
  template <std::ranges::random_access_range Range>
  constexpr void shuffle(Range& items) {
    const auto first = std::ranges::begin(items);
    for (Index size = std::ranges::ssize(items); size > 1; --size) {
      std::ranges::iter_swap(first + size - 1, first + below(size));
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace semspace
