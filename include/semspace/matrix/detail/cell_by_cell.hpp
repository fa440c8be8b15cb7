#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <numeric>

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

// Kernels over plain arrays. Eigen's would be limited to the instruction set of the user's build.

namespace semspace::detail {

/// to[i] = formula(from[i]...), for a formula of plain arithmetic.
template <Real To, class Formula, Real... From>
  requires std::invocable<Formula, From...>
void fill_with(To* to, Index size, int threads, const Formula& formula, const From*... from) {
  // A loop of fixed length into a local array is one that compilers vectorise even at -O2.
  constexpr Index step = 16;
  const auto fill = [=](Share share) {
    dispatch([=]<class Isa>(Isa) {
      const Formula own = formula;  // which no store can alias
      Index at = share.begin;
      if (share.size() > 16 * step) {  // then it pays to start at a cache line
        for (; reinterpret_cast<std::uintptr_t>(to + at) % 64 != 0; ++at)
          to[at] = static_cast<To>(own(from[at]...));
      }
      for (; at + step <= share.end; at += step) {
        std::array<To, step> block;
        for (Index i = 0; i < step; ++i) block[i] = static_cast<To>(own(from[at + i]...));
        std::memcpy(to + at, block.data(), sizeof block);
      }
      for (; at < share.end; ++at) to[at] = static_cast<To>(own(from[at]...));
    });
  };
  parallel_shares(size, threads_for(size / 8, threads), fill, step);
}

/// In double, with running sums side by side.
template <Real Scalar>
double sum_of(const Scalar* values, Index size) {
  return dispatch([=]<class Isa>(Isa) {
    std::array<double, 16> sums{};
    Index at = 0;
    for (; at + std::ssize(sums) <= size; at += std::ssize(sums)) {
      for (Index i = 0; i < std::ssize(sums); ++i) sums[i] += values[at + i];
    }
    return std::accumulate(values + at, values + size,
                           std::accumulate(sums.begin(), sums.end(), 0.0));
  });
}

/// Four running sums hide the latency of an addition, and pieces summed in double keep floats
/// accurate at any length.
template <Real Scalar>
double dot_product(const Scalar* a, const Scalar* b, Index size) {
  return dispatch([=]<class Isa>(Isa) {
    using P = Pack<Scalar, Isa::bytes>;
    constexpr Index step = 4 * P::size;
    double total = 0;
    Index at = 0;
    while (at + P::size <= size) {
      const Index end = std::min(size, at + 256 * step);
      std::array<P, 4> sums{};
      for (; at + step <= end; at += step) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          sums[i].lanes +=
              P::load(a + at + i * P::size).lanes * P::load(b + at + i * P::size).lanes;
        }
      }
      P sum{sums[0].lanes + sums[1].lanes + (sums[2].lanes + sums[3].lanes)};
      for (; at + P::size <= end; at += P::size) {
        sum.lanes += P::load(a + at).lanes * P::load(b + at).lanes;
      }
      total += sum.sum();
    }
    for (; at < size; ++at) total += a[at] * b[at];
    return total;
  });
}

}  // namespace semspace::detail
