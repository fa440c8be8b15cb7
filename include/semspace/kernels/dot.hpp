#pragma once

#include <cmath>
#include <utility>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

// Dot products of floats or doubles, summed in double. The order of the sum depends on nothing but
// the length, so equal rows give equal bits wherever they stand. For whole matrix products, see
// panel_product.hpp.

namespace semspace::detail {

/// Loads as many scalars as `Doubles` has lanes.
template <class Doubles, Real Scalar>
[[gnu::always_inline]] inline Doubles load_widened(const Scalar* from) noexcept {
  using Narrow = Pack<Scalar, Doubles::size* static_cast<int>(sizeof(Scalar))>;
  const auto narrow = Narrow::load(from).lanes;
  // GCC 12 makes one instruction of this, but four of __builtin_convertvector.
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
    return Doubles{typename Doubles::Lanes{narrow[Lane]...}};
  }(std::make_integer_sequence<int, Doubles::size>{});
}

/// The body of `dot_of`, for use inside other kernels.
template <class Isa, Real A, Real B>
[[gnu::always_inline]] inline double dot_with(const A* a, const B* b, Index size) noexcept {
  using Doubles = Pack<double, Isa::bytes>;
  constexpr Index width = Doubles::size;
  if (size < width) {
    double sum = 0;
    for (Index at = 0; at < size; ++at) sum += static_cast<double>(a[at]) * b[at];
    return sum;
  }
  // Separate chains hide the latency of an addition.
  Doubles first{};
  Doubles second{};
  Doubles third{};
  Doubles fourth{};
  const auto add = [&](Doubles& sum, Index at) __attribute__((always_inline)) {
    sum.lanes += load_widened<Doubles>(a + at).lanes * load_widened<Doubles>(b + at).lanes;
  };
  Index at = 0;
  for (; at + 4 * width <= size; at += 4 * width) {
    add(first, at);
    add(second, at + width);
    add(third, at + 2 * width);
    add(fourth, at + 3 * width);
  }
  for (; at + width <= size; at += width) add(first, at);
  if (at < size) {  // the last register overlaps the one before
    second.lanes += load_widened<Doubles>(a + size - width).only_last(size - at).lanes *
                    load_widened<Doubles>(b + size - width).only_last(size - at).lanes;
  }
  return Doubles{(first.lanes + second.lanes) + (third.lanes + fourth.lanes)}.sum();
}

/// a . b. Never inlined, so that every caller gets the same bits.
template <Real A, Real B>
[[gnu::noinline]] double dot_of(const A* a, const B* b, Index size) noexcept {
  return dispatch([=]<class Isa>(Isa) { return dot_with<Isa>(a, b, size); });
}

/// out[i] = row i . `vector`.
template <Real A, Real B>
void row_dots(Panel<const A> rows, const B* vector, double* out) noexcept {
  for (Index i = 0; i < rows.rows; ++i) out[i] = dot_of(rows.row(i), vector, rows.cols);
}

/// The Euclidean norm, also where the squares would underflow or overflow.
template <Real Scalar>
double norm_of(const Scalar* values, Index size) noexcept {
  const double squares = dot_of(values, values, size);
  if (std::isnan(squares) || (squares > 1e-280 && squares < 1e280)) return std::sqrt(squares);
  const double scale = squares < 1 ? 0x1p600 : 0x1p-600;  // a power of two rounds nothing
  double scaled = 0;
  for (Index at = 0; at < size; ++at) scaled += (values[at] * scale) * (values[at] * scale);
  return std::sqrt(scaled) / scale;
}

}  // namespace semspace::detail
