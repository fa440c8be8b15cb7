#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <numeric>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// Kernels over plain arrays. Eigen's would be limited to the instruction set of the user's build.

namespace semspace::detail {

/// `fill_with` on one thread. At -O2, GCC vectorises a loop only if its length is fixed and it is
/// known not to read what it writes. At -O3 it would unroll the loop first, and forget the latter.
template <Real To, class Formula, Real... From>
[[gnu::always_inline]] inline void fill_run(To* to, Index size, Formula formula,
                                            const From*... from) {
  constexpr Index step = 16;
  const auto value = [&](Index at) { return static_cast<To>(formula(from[at]...)); };
  Index at = 0;
  if (size > 16 * step) {  // then it pays to start at a cache line
    for (; reinterpret_cast<std::uintptr_t>(to + at) % 64 != 0; ++at) to[at] = value(at);
  }
#ifndef __clang__  // which does best with the plain loop below
  for (; at + step <= size; at += step) {
#pragma GCC ivdep
#pragma GCC unroll 1
    for (Index i = 0; i < step; ++i) to[at + i] = value(at + i);
  }
#endif
  for (; at < size; ++at) to[at] = value(at);
}

/// to[i] = formula(from[i]...), for a formula of plain arithmetic. `to` overlaps no operand.
template <Real To, class Formula, Real... From>
  requires std::invocable<Formula, From...>
void fill_with(To* to, Index size, int threads, const Formula& formula, const From*... from) {
  parallel_shares(size, threads_for(size / 8, threads), [&](Share share) {
    dispatch([&]<class Isa>(Isa) {
      fill_run(to + share.begin, share.size(), formula, from + share.begin...);
    });
  });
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
