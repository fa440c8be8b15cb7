#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/storage.hpp>

// Moving rows and columns by position: what selection and matching by label come down to.

namespace semspace::detail {

/// Where each row or column of a result comes from. `nowhere` gives an empty one.
using Positions = std::vector<Index>;
inline constexpr Index nowhere = -1;

inline Positions all_positions(Index count) {
  Positions positions(static_cast<std::size_t>(count));
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// The labels at rising `positions`, sharing the index if that is all of them.
template <LabelType Label>
LabelIndex<Label> surviving(const LabelIndex<Label>& labels, std::span<const Index> positions) {
  return std::ssize(positions) == labels.size() ? labels : labels.subset(positions);
}

/// For each of `count` old positions, its place among the distinct `positions`, or `nowhere`.
inline std::vector<int> destinations(std::span<const Index> positions, Index count) {
  std::vector<int> places(static_cast<std::size_t>(count), nowhere);
  for (int place = 0; const Index position : positions) {
    if (position != nowhere) places[position] = place;
    ++place;
  }
  return places;
}

/// O(entries in those rows).
template <Real Scalar>
SparseValues<Scalar> gather_rows(const SparseValues<Scalar>& a, std::span<const Index> rows) {
  const int* from = a.outerIndexPtr();
  SparseValues<Scalar> result(std::ssize(rows), a.cols());
  int* to = result.outerIndexPtr();
  for (Index i = 0; i < result.rows(); ++i) {
    to[i + 1] = to[i] + (rows[i] == nowhere ? 0 : from[rows[i] + 1] - from[rows[i]]);
  }
  result.resizeNonZeros(to[result.rows()]);
  for (Index i = 0; i < result.rows(); ++i) {
    if (rows[i] == nowhere) continue;
    std::copy_n(a.innerIndexPtr() + from[rows[i]], to[i + 1] - to[i],
                result.innerIndexPtr() + to[i]);
    std::copy_n(a.valuePtr() + from[rows[i]], to[i + 1] - to[i], result.valuePtr() + to[i]);
  }
  return result;
}

/// Puts the entries of each row in column order, as Eigen requires.
template <Real Scalar>
void sort_each_row(SparseValues<Scalar>& a) {
  std::vector<std::pair<int, Scalar>> entries;
  for (Index row = 0; row < a.rows(); ++row) {
    const int start = a.outerIndexPtr()[row];
    const int size = a.outerIndexPtr()[row + 1] - start;
    int* cols = a.innerIndexPtr() + start;
    Scalar* values = a.valuePtr() + start;
    if (std::is_sorted(cols, cols + size)) continue;
    entries.clear();
    for (int at = 0; at < size; ++at) entries.emplace_back(cols[at], values[at]);
    std::ranges::sort(entries, {}, &std::pair<int, Scalar>::first);
    for (int at = 0; at < size; ++at) std::tie(cols[at], values[at]) = entries[at];
  }
}

/// O(entries + columns), and a sort of each row whose columns change order.
template <Real Scalar>
SparseValues<Scalar> gather_cols(const SparseValues<Scalar>& a, std::span<const Index> cols) {
  const std::vector<int> places = destinations(cols, a.cols());
  const int* starts = a.outerIndexPtr();
  const int* old_cols = a.innerIndexPtr();
  const Scalar* old_values = a.valuePtr();
  const Index kept =
      std::count_if(old_cols, old_cols + a.nonZeros(), [&](int col) { return places[col] >= 0; });

  // Every entry is written and only the kept ones are stepped over, since a branch would be
  // unpredictable. That takes one spare entry.
  SparseValues<Scalar> result(a.rows(), std::ssize(cols));
  result.resizeNonZeros(kept + 1);
  int* new_cols = result.innerIndexPtr();
  Scalar* new_values = result.valuePtr();
  int size = 0;
  for (Index row = 0; row < a.rows(); ++row) {
    for (int at = starts[row], end = starts[row + 1]; at < end; ++at) {
      const int place = places[old_cols[at]];
      new_cols[size] = place;
      new_values[size] = old_values[at];
      size += place >= 0 ? 1 : 0;
    }
    result.outerIndexPtr()[row + 1] = size;
  }
  result.resizeNonZeros(kept);
  sort_each_row(result);
  return result;
}

template <Real Scalar>
DenseValues<Scalar> gather_rows(const DenseValues<Scalar>& a, std::span<const Index> rows) {
  DenseValues<Scalar> result = uninitialized_values<Scalar>(std::ssize(rows), a.cols());
  for (Index i = 0; i < result.rows(); ++i) {
    if (rows[i] == nowhere) {
      result.row(i).setZero();
    } else {
      result.row(i) = a.row(rows[i]);
    }
  }
  return result;
}

template <Real Scalar>
DenseValues<Scalar> gather_cols(const DenseValues<Scalar>& a, std::span<const Index> cols) {
  DenseValues<Scalar> result = uninitialized_values<Scalar>(a.rows(), std::ssize(cols));
  for (Index i = 0; i < result.rows(); ++i) {
    for (Index j = 0; j < result.cols(); ++j) result(i, j) = cols[j] == nowhere ? 0 : a(i, cols[j]);
  }
  return result;
}

}  // namespace semspace::detail
