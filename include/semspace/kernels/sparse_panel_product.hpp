#pragma once

#include <algorithm>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_row.hpp>

// A sparse matrix times a dense panel, on one thread. The panel is row-major, so one stored entry
// meets whole registers, and a strip of the result's row stays in registers until it is complete.

namespace semspace::detail {

/// Some rows of a matrix in compressed sparse row form.
template <Real T>
struct SparsePanel {
  const int* starts;
  const int* cols;
  const T* values;
  Index begin;
  Index end;
  const int* row_numbers = nullptr;  ///< If set, the rows are stored in another order: this one.

  [[nodiscard, gnu::always_inline]] Index row_number(Index stored) const noexcept {
    return row_numbers != nullptr ? row_numbers[stored] : stored;
  }
};

/// Views the rows [begin, end) of a compressed, row-major Eigen matrix.
template <class Matrix>
  requires(static_cast<bool>(Matrix::IsRowMajor))
SparsePanel<typename Matrix::Scalar> sparse_panel_of(const Matrix& a, Index begin, Index end) {
  return {a.outerIndexPtr(), a.innerIndexPtr(), a.valuePtr(), begin, end};
}

/// A stored row of A times the strip of columns that begins at `x`. Two sums hide the latency of an
/// addition, and a long row is summed in pieces, or its rounding errors would pile up.
template <class Strip, Real T>
[[gnu::always_inline]] inline Strip row_times_strip(const SparsePanel<T>& a, Index row, const T* x,
                                                    Index stride) {
  constexpr Index piece = 1024;
  const int* const cols = a.cols;
  const T* const values = a.values;
  const Index end = a.starts[row + 1];
  Index at = a.starts[row];
  Strip sum{};
  while (end - at >= 8) {
    Strip even{};
    Strip odd{};
    for (const Index stop = std::min(end, at + piece); at + 4 <= stop; at += 4) {
      even = even.plus(Strip::load(x + cols[at] * stride), values[at]);
      odd = odd.plus(Strip::load(x + cols[at + 1] * stride), values[at + 1]);
      even = even.plus(Strip::load(x + cols[at + 2] * stride), values[at + 2]);
      odd = odd.plus(Strip::load(x + cols[at + 3] * stride), values[at + 3]);
    }
    sum = sum.plus(even.plus(odd, 1), 1);
  }
  for (; at < end; ++at) sum = sum.plus(Strip::load(x + cols[at] * stride), values[at]);
  return sum;
}

/// The last strip overlaps the one before, so that none is partly used.
template <class Strip, Real T>
[[gnu::always_inline]] inline void multiply_by_strips(SparsePanel<T> a, ConstPanel<T> b,
                                                      Panel<T> c) {
  for (Index i = a.begin; i < a.end; ++i) {
    T* const to = c.row(a.row_number(i));
    for (Index next = 0; next < c.cols; next += Strip::width) {
      const Index col = std::min(next, c.cols - Strip::width);
      row_times_strip<Strip>(a, i, b.data + col, b.stride).store(to + col);
    }
  }
}

/// C = A B, in the rows of C that `a` has. B and C have any number of columns.
template <Real T>
void multiply_sparse(const SparsePanel<T>& a, ConstPanel<T> b, Panel<T> c) {
  if (c.cols >= 16) {
    dispatch([&]<class Isa>(Isa) { multiply_by_strips<PanelRow<T, 16, Isa::bytes>>(a, b, c); });
  } else if (c.cols >= 8) {
    dispatch([&]<class Isa>(Isa) { multiply_by_strips<PanelRow<T, 8, Isa::bytes>>(a, b, c); });
  } else if (c.cols >= 4) {
    multiply_by_strips<PanelRow<T, 4, Baseline::bytes>>(a, b, c);
  } else {
    multiply_by_strips<PanelRow<T, 1, Baseline::bytes>>(a, b, c);
  }
}

}  // namespace semspace::detail
