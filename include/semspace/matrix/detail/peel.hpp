#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// The rows and the columns that a cutoff leaves, in their old order.
struct Survivors {
  Positions rows;
  Positions cols;
};

inline Positions at_least(const Eigen::VectorXi& sizes, int cutoff) {
  Positions kept;
  for (Index line = 0; line < sizes.size(); ++line) {
    if (sizes[line] >= cutoff) kept.push_back(line);
  }
  return kept;
}

/// The largest submatrix whose rows and columns all store `cutoff` entries or more: the k-core of
/// its bipartite graph. Each line is dropped once, so it takes O(entries) however many rounds run.
template <Real Scalar>
Survivors peel(const SparseValues<Scalar>& a, int cutoff) {
  require_at_least("cutoff", cutoff, 0);
  auto row_sizes = line_sizes<Lines::rows>(a);
  auto col_sizes = line_sizes<Lines::cols>(a);
  if (cutoff > 1) {  // dropping an empty line shortens no other
    BulkVector<int> col_starts(static_cast<std::size_t>(a.cols()) + 1);
    BulkVector<int> rows_of_cols(static_cast<std::size_t>(a.nonZeros()));
    counting_sort(a.nonZeros(), std::span(col_starts), 1, read_transposed(a),
                  [&](int at, int row, Scalar /*value*/) { rows_of_cols[at] = row; });
    std::vector<int> short_rows;
    std::vector<int> short_cols;
    for (int row = 0; row < a.rows(); ++row) {
      if (row_sizes[row] < cutoff) short_rows.push_back(row);
    }
    for (int col = 0; col < a.cols(); ++col) {
      if (col_sizes[col] < cutoff) short_cols.push_back(col);
    }
    while (!short_rows.empty() || !short_cols.empty()) {
      for (const int row : std::exchange(short_rows, {})) {
        for (const int col : stored_cols(a, row)) {
          if (col_sizes[col]-- == cutoff) short_cols.push_back(col);
        }
      }
      for (const int col : std::exchange(short_cols, {})) {
        for (int at = col_starts[col]; at < col_starts[col + 1]; ++at) {
          if (row_sizes[rows_of_cols[at]]-- == cutoff) short_rows.push_back(rows_of_cols[at]);
        }
      }
    }
  }
  return {at_least(row_sizes, cutoff), at_least(col_sizes, cutoff)};
}

/// Peels `a` in place.
template <Real Scalar>
Survivors apply_cutoff(SparseValues<Scalar>& a, int cutoff, int threads) {
  if (cutoff == 0) return {all_positions(a.rows()), all_positions(a.cols())};
  Survivors kept = peel(a, cutoff);
  gather(a, kept.rows, kept.cols, threads).swap(a);
  return kept;
}

}  // namespace semspace::detail
