#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/poincare/geometry.hpp>

// Passes over the points of an embedding, whose rows are short and not padded. Every row goes
// through the same arithmetic wherever it lies, so equal points tie exactly.

namespace semspace::detail {

/// Reads rows as `whole` coordinates in full registers, and one more register for the rest.
template <class Isa>
struct RowTails {
  using Doubles = Pack<double, Isa::bytes>;

  [[gnu::always_inline]] explicit RowTails(Index cols)
      : whole((cols - 1) / Doubles::size * Doubles::size), rest(cols - whole) {
    for (int lane = 0; lane < Doubles::size; ++lane) used.lanes[lane] = lane < rest ? 1 : 0;
  }

  /// It reads on into the next row, but not past `end`. Lanes beyond the row are zero.
  [[nodiscard, gnu::always_inline]] Doubles load(const double* row, const double* end) const {
    if (end - row >= whole + Doubles::size) [[likely]] {
      return {used.lanes != 0 ? Doubles::load(row + whole).lanes : Doubles{}.lanes};
    }
    std::array<double, Doubles::size> padded{};
    std::copy_n(row + whole, rest, padded.begin());
    return Doubles::load(padded.data());
  }

  Index whole;
  Index rest;
  Doubles used{};
};

/// The `rim_gap` of each row.
inline std::vector<double> rim_gaps(const DenseValues<double>& points) {
  std::vector<double> gaps(points.rows(), 1);
  if (points.size() == 0) return gaps;
  dispatch([out = gaps.data(), rows = points.rows(), cols = points.cols(),
            data = points.data()]<class Isa>(Isa) {
    using Doubles = Pack<double, Isa::bytes>;
    const RowTails<Isa> tails(cols);
    for (Index i = 0; i < rows; ++i) {
      const double* const row = data + i * cols;
      SumOfSquares<Doubles> sum;
      for (Index k = 0; k < tails.whole; k += Doubles::size) sum.add(Doubles::load(row + k));
      sum.add(tails.load(row, data + rows * cols));
      out[i] = sum.below_one();
    }
  });
  return gaps;
}

/// Calls `take(i, |from - row i|²)` for each row in [begin, end) that `admits` accepts.
template <std::predicate<Index> Filter, std::invocable<Index, double> Take>
void scan_rows(const DenseValues<double>& points, const double* from, Index begin, Index end,
               const Filter& admits, const Take& take) {
  if (begin == end) return;
  dispatch([=, cols = points.cols(), data = points.data(), size = points.size()]<class Isa>(Isa) {
    using Doubles = Pack<double, Isa::bytes>;
    const RowTails<Isa> tails(cols);
    const Doubles from_tail = tails.load(from, from + cols);
    for (Index i = begin; i < end; ++i) {
      if (!admits(i)) continue;
      const double* const row = data + i * cols;
      Doubles total{tails.load(row, data + size).lanes - from_tail.lanes};
      total.lanes *= total.lanes;
      for (Index k = 0; k < tails.whole; k += Doubles::size) {
        const Doubles difference{Doubles::load(row + k).lanes - Doubles::load(from + k).lanes};
        total.lanes += difference.lanes * difference.lanes;
      }
      take(i, total.sum());
    }
  });
}

}  // namespace semspace::detail
