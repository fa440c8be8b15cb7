#pragma once

#include <algorithm>
#include <array>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_row.hpp>
#include <semspace/kernels/partial_sums.hpp>
#include <semspace/kernels/sparse_panel_product.hpp>

// A' U and A'A X for a sparse A, on one thread. A'A X is the sum over rows a of a (a . X): both
// halves use a row while it is in cache, and need neither a transposed copy nor a long vector.
// X and Y are row-major with `Width` columns, so that one stored entry meets one cache line.

namespace semspace::detail {

/// Y += A' W, where `weights_of(Row{}, a, row)` gives a row of W as a `PanelRow`.
template <int Width, Real T, class Weights>
void add_outer_products(const SparsePanel<T>& a, const Weights& weights_of, T* y) {
  PartialSums<T> sums(y, Width);
  for (Index begin = a.begin, end = 0; begin < a.end; begin = end) {
    end = std::min(a.end, begin + sums.next_run());
    const auto add_run = [=]<class Isa>(Isa) __attribute__((always_inline)) {
      using Row = PanelRow<T, Width, Isa::bytes>;
      // Locals, which no store to y can alias.
      const SparsePanel<T> rows = a;
      const Weights weights_of_row = weights_of;
      T* const sum = y;
      for (Index row = begin, last = end; row < last; ++row) {
        Row weights = weights_of_row(Row{}, rows, row);  // GCC 12 keeps a const one in memory
        for (Index at = rows.starts[row], stop = rows.starts[row + 1]; at < stop; ++at) {
          T* const target = sum + Index{rows.cols[at]} * Width;
          Row::load(target).plus(weights, rows.values[at]).store(target);
        }
      }
    };
    if constexpr (Width == 1) {
      add_run(Baseline{});
    } else {
      dispatch(add_run);
    }
    if (end < a.end) sums.set_aside({a.cols + a.starts[end - 1], a.cols + a.starts[end]});
  }
  sums.add_back();
}

/// Y += A' U, where U has at most `Width` columns.
template <int Width, Real T>
void add_transposed_product(const SparsePanel<T>& a, ConstPanel<T> u, T* y) {
  std::array<T, Width> padded{};
  const auto row_of_u = [u, &padded]<class Row>(const Row&, const SparsePanel<T>& rows, Index row)
                            __attribute__((always_inline)) {
                              const T* from = u.row(rows.row_number(row));
                              if (u.cols < Width) {
                                std::copy_n(from, u.cols, padded.data());
                                from = padded.data();
                              }
                              return Row::load(from);
                            };
  add_outer_products<Width>(a, row_of_u, y);
}

/// Y += A'A X.
template <int Width, Real T>
void add_gram_product(const SparsePanel<T>& a, const T* x, T* y) {
  const auto row_of_product =
      [x]<class Row>(const Row&, const SparsePanel<T>& rows, Index row)
          __attribute__((always_inline)) { return row_times_strip<Row>(rows, row, x, Width); };
  add_outer_products<Width>(a, row_of_product, y);
}

}  // namespace semspace::detail
