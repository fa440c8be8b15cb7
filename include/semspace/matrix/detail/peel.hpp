#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// The rows and the columns that a cutoff leaves, in their old order.
struct Survivors {
  Positions rows;
  Positions cols;
};

/// The rows, or the columns, of a matrix while it is being peeled.
class PeeledLines {
 public:
  /// Line i meets the lines `crossings[starts[i]]` up to `crossings[starts[i + 1]]`.
  PeeledLines(Index count, const int* starts, const int* crossings, int cutoff)
      : starts_(starts), crossings_(crossings), cutoff_(cutoff) {
    sizes_.reserve(static_cast<std::size_t>(count));
    for (int line = 0; line < count; ++line) {
      sizes_.push_back(starts[line + 1] - starts[line]);
      if (sizes_.back() < cutoff) doomed_.push_back(line);
    }
  }

  [[nodiscard]] bool settled() const noexcept { return doomed_.empty(); }

  /// Drops the lines that are too short, which may leave some of `other` too short in turn.
  void drop_short_lines(PeeledLines& other) {
    for (const int line : doomed_) {
      for (int at = starts_[line]; at < starts_[line + 1]; ++at) {
        if (other.sizes_[crossings_[at]]-- == cutoff_) other.doomed_.push_back(crossings_[at]);
      }
    }
    doomed_.clear();
  }

  [[nodiscard]] Positions survivors() const {
    Positions kept;
    for (Index line = 0; line < std::ssize(sizes_); ++line) {
      if (sizes_[line] >= cutoff_) kept.push_back(line);
    }
    return kept;
  }

 private:
  const int* starts_;
  const int* crossings_;
  int cutoff_;
  std::vector<int> sizes_;
  std::vector<int> doomed_;
};

/// The largest submatrix whose rows and columns all store `cutoff` entries or more. Each line is
/// dropped once, so it takes O(entries) however long the cascade runs.
template <Real Scalar>
Survivors peel(const SparseValues<Scalar>& a, int cutoff) {
  require_at_least("cutoff", cutoff, 0);
  const int* row_starts = a.outerIndexPtr();
  const int* cols_of_rows = a.innerIndexPtr();
  std::vector<int> col_starts(static_cast<std::size_t>(a.cols()) + 1);
  std::vector<int> rows_of_cols(static_cast<std::size_t>(a.nonZeros()));
  for (Index at = 0; at < a.nonZeros(); ++at) ++col_starts[cols_of_rows[at]];
  std::partial_sum(col_starts.begin(), col_starts.end(), col_starts.begin());
  for (int row = 0; row < a.rows(); ++row) {
    for (int at = row_starts[row]; at < row_starts[row + 1]; ++at) {
      rows_of_cols[--col_starts[cols_of_rows[at]]] = row;
    }
  }

  PeeledLines rows(a.rows(), row_starts, cols_of_rows, cutoff);
  PeeledLines cols(a.cols(), col_starts.data(), rows_of_cols.data(), cutoff);
  while (!rows.settled() || !cols.settled()) {
    rows.drop_short_lines(cols);
    cols.drop_short_lines(rows);
  }
  return {rows.survivors(), cols.survivors()};
}

/// Peels `a` in place.
template <Real Scalar>
Survivors apply_cutoff(SparseValues<Scalar>& a, int cutoff) {
  if (cutoff == 0) return {all_positions(a.rows()), all_positions(a.cols())};
  Survivors kept = peel(a, cutoff);
  gather_cols(gather_rows(a, kept.rows), kept.cols).swap(a);
  return kept;
}

}  // namespace semspace::detail
