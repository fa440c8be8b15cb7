#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/column_sort.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Sparse times sparse by Gustavson's method: each row of the result is a sum of rows of B. A first
// pass counts the entries, so that the result is allocated once and an overflow is refused early.

namespace semspace::detail {

/// One row of a product while it is summed. Clearing it costs its entries, not its length. Each
/// thread has one, on cache lines of its own.
template <Real Scalar>
class alignas(64) RowSum {
 public:
  RowSum(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b)
      : a_(a),
        b_(b),
        sums_(static_cast<std::size_t>(b.cols())),
        last_row_(static_cast<std::size_t>(b.cols()), -1),
        marks_(static_cast<std::size_t>(b.cols() + 63) / 64) {}

  /// How many entries the row has. Once for each row.
  int count(int row) {
    int size = 0;
    for_each_term(row, [&, last_row = last_row_.data()](int col, Scalar) {
      size += std::exchange(last_row[col], row) != row ? 1 : 0;
    });
    return size;
  }

  /// Writes the row's `size` entries in column order.
  void write(int row, int size, int* cols, Scalar* values) {
    Scalar* sums = sums_.data();
    std::uint64_t* marks = marks_.data();
    // Reading the marks in order beats a sort unless there are far more words than entries.
    if (Index{size} * 8 >= std::ssize(marks_)) {
      for_each_term(row, [&](unsigned col, Scalar term) {
        sums[col] += term;
        marks[col / 64] |= std::uint64_t{1} << col % 64;
      });
      for (int word = 0, at = 0; at < size; ++word) {
        for (auto bits = std::exchange(marks[word], 0); bits != 0; bits &= bits - 1) {
          cols[at++] = word * 64 + std::countr_zero(bits);
        }
      }
    } else {
      // Every column is written and only new ones are stepped over, which spares a branch.
      met_.resize(static_cast<std::size_t>(size) + 1);
      int* met = met_.data();
      for_each_term(row, [&, last_row = last_row_.data()](int col, Scalar term) {
        sums[col] += term;
        *met = col;
        met += std::exchange(last_row[col], -2 - row) != -2 - row ? 1 : 0;
      });
      for (int at = 0; const auto entry : sort_({met_.data(), met})) cols[at++] = entry.col;
    }
    for (int at = 0; at < size; ++at) values[at] = std::exchange(sums[cols[at]], 0);
  }

 private:
  template <class Visit>
  void for_each_term(int row, const Visit& visit) const {
    using Entry = typename SparseValues<Scalar>::InnerIterator;
    for (Entry x(a_, row); x; ++x) {
      const Scalar factor = x.value();
      for (Entry y(b_, x.col()); y; ++y) visit(y.index(), factor * y.value());
    }
  }

  const SparseValues<Scalar>& a_;
  const SparseValues<Scalar>& b_;
  std::vector<Scalar> sums_;
  std::vector<int> last_row_;  // who last met each column: row r counting, or -2 - r writing
  std::vector<std::uint64_t> marks_;
  std::vector<int> met_;
  ColumnSort sort_;
};

/// The size of the work in A B, found in O(entries of A).
struct ProductSize {
  Index terms = 0;
  Index least_entries = 0;  ///< A row has no fewer entries than the longest row of B in its sum.
};

/// `starts` are the row starts of B.
template <Real Scalar>
ProductSize product_size(const SparseValues<Scalar>& a, const int* starts) {
  ProductSize size;
  for (Index row = 0; row < a.rows(); ++row) {
    int longest = 0;
    for (typename SparseValues<Scalar>::InnerIterator x(a, row); x; ++x) {
      const int length = starts[x.col() + 1] - starts[x.col()];
      size.terms += length;
      longest = std::max(longest, length);
    }
    size.least_entries += longest;
  }
  return size;
}

/// O(terms). Throws `LimitExceeded` as soon as the result is known not to fit.
template <Real Scalar>
SparseValues<Scalar> multiply(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b,
                              int threads) {
  const auto [terms, least_entries] = product_size(a, b.outerIndexPtr());
  require_entries_fit(least_entries);
  const int parts = threads_for(terms, threads);
  std::vector<RowSum<Scalar>> workers(static_cast<std::size_t>(parts), RowSum<Scalar>(a, b));
  // Rows differ greatly in cost, so the threads take turns at short runs of them.
  const auto for_each_row = [&](const auto& body) {
    constexpr Index run = 16;
    parallel_tasks(parts, parts, [&](Index part) {
      for (Index first = part * run; first < a.rows(); first += parts * run) {
        for (Index row = first; row < std::min(first + run, a.rows()); ++row) {
          body(workers[part], static_cast<int>(row));
        }
      }
    });
  };

  SparseValues<Scalar> result(a.rows(), b.cols());
  int* starts = result.outerIndexPtr();
  std::atomic<Index> large_rows_total = 0;  // ends a hopeless count early, and is rarely contended
  for_each_row([&](RowSum<Scalar>& sum, int row) {
    const int size = starts[row + 1] = sum.count(row);
    if (size > 256) require_entries_fit(large_rows_total += size);
  });
  require_entries_fit(std::accumulate(starts, starts + a.rows() + 1, Index{0}));
  std::partial_sum(starts, starts + a.rows() + 1, starts);
  allocate_entries(result, starts[a.rows()]);
  for_each_row([&](RowSum<Scalar>& sum, int row) {
    sum.write(row, starts[row + 1] - starts[row], result.innerIndexPtr() + starts[row],
              result.valuePtr() + starts[row]);
  });
  return result;
}

}  // namespace semspace::detail
