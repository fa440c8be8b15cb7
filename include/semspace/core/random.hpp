#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ranges>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/ziggurat.hpp>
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

  /// Mean 0 and variance 1, by the ziggurat method.
  double normal() noexcept {
    using detail::Ziggurat;
    static const Ziggurat stack;
    while (true) {
      const result_type bits = (*this)();
      const result_type layer = bits % Ziggurat::layers;
      const auto across = static_cast<double>(static_cast<std::int64_t>(bits) >> 11U) * 0x1p-52;
      const double x = across * stack.width[layer];
      if (std::abs(x) < stack.width[layer + 1]) return x;
      if (layer == 0) return std::copysign(normal_beyond(Ziggurat::tail_start), x);
      const double y = std::lerp(stack.height[layer], stack.height[layer + 1], uniform());
      if (y < Ziggurat::bell(x)) return x;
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
  /// A normal number, given that it is above `start`.
  double normal_beyond(double start) noexcept {
    while (true) {
      const double x = std::sqrt(start * start - 2 * std::log(1 - uniform()));
      if (uniform() * x < start) return x;
    }
  }

  std::uint64_t state_;
};

}  // namespace semspace
