#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// One row of a sparse matrix, by rising column.
struct SparseRow {
  std::vector<int> cols;
  std::vector<double> values;
};

/// Sums positive amounts by column in a dense array, which costs far less than hashing or sorting
/// them (Gustavson 1978). Taking the row out costs about as much as its entries.
class RowAccumulator {
 public:
  explicit RowAccumulator(Index cols) : sums_(cols), touched_(cols + 1), marks_(cols / 64 + 1) {}

  void add(int col, double amount) noexcept {
    // No branch, because no predictor can tell which column is new.
    touched_[size_] = col;
    size_ += sums_[col] == 0 ? 1 : 0;
    sums_[col] += amount;
  }

  /// Leaves the accumulator empty.
  SparseRow take() {
    const std::span<int> cols(touched_.data(), size_);
    sort(cols);
    SparseRow row{{cols.begin(), cols.end()}, std::vector<double>(size_)};
    for (double* value = row.values.data(); const int col : cols) {
      *value++ = sums_[col];
      sums_[col] = 0;
    }
    size_ = 0;
    return row;
  }

 private:
  /// Through a bit for each column, unless there are too few to repay a sweep of the bits.
  void sort(std::span<int> cols) {
    if (cols.size() * 32 < marks_.size()) {
      std::ranges::sort(cols);
      return;
    }
    for (const unsigned col : cols) marks_[col / 64] |= std::uint64_t{1} << col % 64;
    auto next = cols.begin();
    for (int word = 0; next != cols.end(); ++word) {
      for (auto bits = marks_[word]; bits != 0; bits &= bits - 1) {
        *next++ = word * 64 + std::countr_zero(bits);
      }
      marks_[word] = 0;
    }
  }

  std::vector<double> sums_;
  std::vector<int> touched_;
  std::vector<std::uint64_t> marks_;
  std::size_t size_ = 0;
};

/// A matrix whose row i has room for `sizes[i]` entries, which the caller must then write.
template <Real Scalar>
SparseValues<Scalar> allocate_rows(std::span<const int> sizes, Index cols) {
  const Index entries = std::accumulate(sizes.begin(), sizes.end(), Index{0});
  require_entries_fit(entries);
  SparseValues<Scalar> result(std::ssize(sizes), cols);
  std::partial_sum(sizes.begin(), sizes.end(), result.outerIndexPtr() + 1);
  result.resizeNonZeros(entries);
  prefer_huge_pages(result.innerIndexPtr(), entries * sizeof(int));
  prefer_huge_pages(result.valuePtr(), entries * sizeof(Scalar));
  return result;
}

/// Calls `body(row)` for each row, on threads that each get about as many entries.
template <Real Scalar, std::invocable<Index> Body>
void for_each_filled_row(const SparseValues<Scalar>& a, int threads, const Body& body) {
  const std::span<const int> starts(a.outerIndexPtr(), a.rows());
  parallel_shares(a.nonZeros(), threads_for(a.nonZeros(), threads), [&](Share share) {
    Index row = std::ranges::lower_bound(starts, share.begin) - starts.begin();
    for (; row < a.rows() && starts[row] < share.end; ++row) body(row);
  });
}

/// The matrix with these rows, divided by `divisor`.
inline SparseValues<double> join_rows(std::vector<SparseRow> rows, Index cols, double divisor,
                                      int threads) {
  std::vector<int> sizes;
  sizes.reserve(rows.size());
  for (const SparseRow& row : rows) sizes.push_back(static_cast<int>(row.cols.size()));
  auto result = allocate_rows<double>(sizes, cols);
  for_each_filled_row(result, threads, [&](Index i) {
    const int start = result.outerIndexPtr()[i];
    std::ranges::copy(rows[i].cols, result.innerIndexPtr() + start);
    std::ranges::transform(rows[i].values, result.valuePtr() + start,
                           [divisor](double value) { return value / divisor; });
    rows[i] = {};
  });
  return result;
}

}  // namespace semspace::detail
