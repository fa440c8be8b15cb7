#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/column_sort.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// Moving rows and columns by position: what selection and matching by label come down to.

namespace semspace::detail {

/// The row starts of a matrix made of these rows.
template <Real Scalar>
std::vector<int> starts_of(const SparseValues<Scalar>& a, std::span<const Index> rows) {
  const int* from = a.outerIndexPtr();
  std::vector<int> starts(rows.size() + 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    starts[i + 1] = starts[i] + (rows[i] == nowhere ? 0 : from[rows[i] + 1] - from[rows[i]]);
  }
  return starts;
}

/// Rows in a new order miss the cache, so each is fetched a few rows before its turn.
template <Real Scalar>
void fetch_ahead(const SparseValues<Scalar>& a, std::span<const Index> rows, Index i) {
  const Index row = rows[std::min(i + 8, std::ssize(rows) - 1)];
  const int start = a.outerIndexPtr()[std::max<Index>(row, 0)];
  __builtin_prefetch(a.innerIndexPtr() + start);
  __builtin_prefetch(a.valuePtr() + start);
}

/// Copies rows with their columns renumbered, dropping those that go `nowhere`.
template <Real Scalar>
class ColumnMover {
 public:
  ColumnMover(const SparseValues<Scalar>& a, const std::vector<int>& places)
      : a_(a), places_(places.data()) {}

  /// Returns the new size. It needs room for the old one.
  int operator()(Index row, int* cols, Scalar* values) {
    int size = 0;
    // Every entry is written and only the kept ones are stepped over, which spares a branch.
    for (typename SparseValues<Scalar>::InnerIterator entry(a_, row); entry; ++entry) {
      const int place = places_[entry.col()];
      cols[size] = place;
      values[size] = entry.value();
      size += static_cast<int>(place != nowhere);
    }
    if (std::is_sorted(cols, cols + size)) return size;
    unsorted_.assign(values, values + size);
    for (const auto [col, from] : sort_({cols, cols + size})) {
      *cols++ = col;
      *values++ = unsorted_[from];
    }
    return size;
  }

 private:
  const SparseValues<Scalar>& a_;
  const int* places_;
  ColumnSort sort_;
  std::vector<Scalar> unsorted_;
};

/// O(entries in those rows).
template <Real Scalar>
SparseValues<Scalar> gather_rows(const SparseValues<Scalar>& a, std::span<const Index> rows,
                                 int threads = 1) {
  const std::vector<int> starts = starts_of(a, rows);
  return write_rows<Scalar>(std::ssize(rows), a.cols(), running_total(starts.data()), threads,
                            [&](Index i, int* cols, Scalar* values) {
                              fetch_ahead(a, rows, i);
                              return rows[i] == nowhere ? 0 : copy_row(a, rows[i], cols, values);
                            });
}

/// O(entries + columns).
template <Real Scalar>
SparseValues<Scalar> gather_cols(const SparseValues<Scalar>& a, std::span<const Index> cols,
                                 int threads = 1) {
  const std::vector<int> places = destinations(cols, a.cols());
  return write_rows<Scalar>(a.rows(), std::ssize(cols), running_total(a.outerIndexPtr()), threads,
                            ColumnMover<Scalar>(a, places));
}

/// Both in one pass.
template <Real Scalar>
SparseValues<Scalar> gather(const SparseValues<Scalar>& a, std::span<const Index> rows,
                            std::span<const Index> cols, int threads) {
  const std::vector<int> starts = starts_of(a, rows);
  const std::vector<int> places = destinations(cols, a.cols());
  auto write = [&, move = ColumnMover<Scalar>(a, places)](Index i, int* to,
                                                          Scalar* values) mutable {
    fetch_ahead(a, rows, i);
    return rows[i] == nowhere ? 0 : move(rows[i], to, values);
  };
  return write_rows<Scalar>(std::ssize(rows), std::ssize(cols), running_total(starts.data()),
                            threads, write);
}

/// A dense matrix whose row i is zeros, or else is made by `write(from, to)` from row `rows[i]`.
template <Real Scalar, class Write>
DenseValues<Scalar> map_rows(const DenseValues<Scalar>& a, std::span<const Index> rows, Index cols,
                             int threads, const Write& write) {
  DenseValues<Scalar> result = uninitialized_values<Scalar>(std::ssize(rows), cols);
  parallel_shares(result.rows(), threads_for(result.size() / 4, threads), [&](Share share) {
    for (Index i = share.begin; i < share.end; ++i) {
      Scalar* to = result.data() + i * cols;
      if (rows[i] == nowhere) {
        std::fill_n(to, cols, Scalar{0});
      } else {
        write(a.data() + rows[i] * a.cols(), to);
      }
    }
  });
  return result;
}

template <Real Scalar>
DenseValues<Scalar> gather_rows(const DenseValues<Scalar>& a, std::span<const Index> rows,
                                int threads = 1) {
  return map_rows(a, rows, a.cols(), threads,
                  [&](const Scalar* from, Scalar* to) { std::copy_n(from, a.cols(), to); });
}

template <Real Scalar>
DenseValues<Scalar> gather(const DenseValues<Scalar>& a, std::span<const Index> rows,
                           std::span<const Index> cols, int threads) {
  return map_rows(a, rows, std::ssize(cols), threads, [&](const Scalar* from, Scalar* to) {
    for (const Index col : cols) *to++ = col == nowhere ? 0 : from[col];
  });
}

template <Real Scalar>
DenseValues<Scalar> gather_cols(const DenseValues<Scalar>& a, std::span<const Index> cols,
                                int threads = 1) {
  return gather(a, all_positions(a.rows()), cols, threads);
}

}  // namespace semspace::detail
