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
  kept.reserve(static_cast<std::size_t>((sizes.array() >= cutoff).count()));
  for (Index line = 0; line < sizes.size(); ++line) {
    if (sizes[line] >= cutoff) kept.push_back(line);
  }
  return kept;
}

/// The rows, or the columns, of a matrix while it is being peeled.
class PeeledLines {
 public:
  /// Line i meets the lines `crossings[starts[i]]` up to `crossings[starts[i + 1]]`.
  PeeledLines(Eigen::VectorXi sizes, const int* starts, const int* crossings, int cutoff)
      : starts_(starts), crossings_(crossings), cutoff_(cutoff), sizes_(std::move(sizes)) {
    for (int line = 0; line < sizes_.size(); ++line) {
      if (sizes_[line] < cutoff) doomed_.push_back(line);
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

  [[nodiscard]] Positions survivors() const { return at_least(sizes_, cutoff_); }

 private:
  const int* starts_;
  const int* crossings_;
  int cutoff_;
  Eigen::VectorXi sizes_;
  std::vector<int> doomed_;
};

/// The largest submatrix whose rows and columns all store `cutoff` entries or more. Each line is
/// dropped once, so it takes O(entries) however long the cascade runs.
template <Real Scalar>
Survivors peel(const SparseValues<Scalar>& a, int cutoff) {
  require_at_least("cutoff", cutoff, 0);
  Eigen::VectorXi col_sizes = line_sizes<Lines::cols>(a);
  if (cutoff <= 1) {  // dropping an empty line shortens no other
    return {at_least(line_sizes<Lines::rows>(a), cutoff), at_least(col_sizes, cutoff)};
  }
  const int* row_starts = a.outerIndexPtr();
  const int* cols_of_rows = a.innerIndexPtr();
  BulkVector<int> col_starts(static_cast<std::size_t>(a.cols()) + 1);
  BulkVector<int> rows_of_cols(static_cast<std::size_t>(a.nonZeros()));
  counting_sort(a.nonZeros(), std::span(col_starts), 1, read_transposed(a),
                [&](int at, int row, Scalar /*value*/) { rows_of_cols[at] = row; });

  PeeledLines rows(line_sizes<Lines::rows>(a), row_starts, cols_of_rows, cutoff);
  PeeledLines cols(std::move(col_sizes), col_starts.data(), rows_of_cols.data(), cutoff);
  while (!rows.settled() || !cols.settled()) {
    rows.drop_short_lines(cols);
    cols.drop_short_lines(rows);
  }
  return {rows.survivors(), cols.survivors()};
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
