#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/row_sorter.hpp>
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

/// O(entries in those rows).
template <Real Scalar>
SparseValues<Scalar> gather_rows(const SparseValues<Scalar>& a, std::span<const Index> rows,
                                 int threads = 1) {
  const std::vector<int> starts = starts_of(a, rows);
  const auto write = [&](Index i, int* cols, Scalar* values) {
    if (rows[i] == nowhere) return 0;
    const int from = a.outerIndexPtr()[rows[i]];
    const int size = starts[i + 1] - starts[i];
    std::copy_n(a.innerIndexPtr() + from, size, cols);
    std::copy_n(a.valuePtr() + from, size, values);
    return size;
  };
  return write_rows<Scalar>(std::ssize(rows), a.cols(), running_total(starts.data()), threads,
                            write);
}

/// O(entries in those rows + columns), and a sort of each row whose columns change their order.
template <Real Scalar>
SparseValues<Scalar> gather(const SparseValues<Scalar>& a, std::span<const Index> rows,
                            std::span<const Index> cols, int threads) {
  const std::vector<int> starts = starts_of(a, rows);
  const std::vector<int> places = destinations(cols, a.cols());
  auto write = [&, sort = RowSorter()](Index i, int* inner, Scalar* values) mutable {
    if (rows[i] == nowhere) return 0;
    int size = 0;
    // Every entry is written and only the kept ones are stepped over, which spares a branch.
    for (typename SparseValues<Scalar>::InnerIterator entry(a, rows[i]); entry; ++entry) {
      inner[size] = places[entry.col()];
      values[size] = entry.value();
      size += static_cast<int>(inner[size] != nowhere);
    }
    if (strictly_ascending({inner, inner + size})) return size;
    for (const RowEntry& entry : sort({inner, inner + size}, values)) {
      *inner++ = entry.col;
      *values++ = static_cast<Scalar>(entry.value);
    }
    return size;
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

/// For a sparse or a dense matrix.
template <class Values>
Values gather_cols(const Values& a, std::span<const Index> cols, int threads = 1) {
  return gather(a, all_positions(a.rows()), cols, threads);
}

}  // namespace semspace::detail
