#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// An operation on the cells of two operands, over the union of their labels.

namespace semspace::detail {

/// How many cells are stored in any of the matrices. No entry is copied, and a row that only one
/// of them has is not even read.
template <Sparse M>
Index count_in_any(std::span<const M> matrices) {
  LabelIndex<RowOf<M>> rows;
  LabelIndex<ColOf<M>> cols;
  std::vector<std::vector<std::pair<std::size_t, Index>>> sources;  // of each row: matrix and row
  std::vector<Positions> places(matrices.size());                   // of each matrix's columns
  for (std::size_t m = 0; m < matrices.size(); ++m) {
    for (const auto& label : matrices[m].col_labels()) places[m].push_back(cols.add(label));
    for (Index row = 0; const auto& label : matrices[m].row_labels()) {
      const Index place = rows.add(label);
      sources.resize(static_cast<std::size_t>(rows.size()));
      sources[place].emplace_back(m, row++);
    }
  }
  Index count = 0;
  Positions last_row(static_cast<std::size_t>(cols.size()), nowhere);
  for (Index place = 0; place < rows.size(); ++place) {
    for (const auto& [m, row] : sources[place]) {
      const auto& values = matrices[m].values();
      if (sources[place].size() == 1) {
        count += values.outerIndexPtr()[row + 1] - values.outerIndexPtr()[row];
        continue;
      }
      for (const int col : stored_cols(values, row)) {
        count += static_cast<Index>(std::exchange(last_row[places[m][col]], place) != place);
      }
    }
  }
  return count;
}

/// Cells that several matrices store count once, but are looked for only if that matters.
template <Sparse M>
void require_union_fits(std::span<const M> matrices) {
  Index most = 0;
  for (const M& a : matrices) most += a.entry_count();
  if (most > max_entries) require_entries_fit(count_in_any(matrices));
}

/// Both operands on the union of their labels.
template <StoredMatrix M>
std::pair<M, M> on_union(const M& a, const M& b, int threads) {
  const auto rows = label_union(a.row_labels(), b.row_labels());
  const auto cols = label_union(a.col_labels(), b.col_labels());
  return {reindex(a, rows, cols, threads), reindex(b, rows, cols, threads)};
}

/// `operation(x, y)` for each cell that either stores, with 0 for a missing operand.
template <StoredMatrix M, std::invocable<ScalarOf<M>, ScalarOf<M>> Operation>
M combine(const M& a, const M& b, const Operation& operation, int threads) {
  if constexpr (Sparse<M>) require_union_fits<M>(std::array{a, b});
  const auto [left, right] = on_union(a, b, threads);
  return {left.row_labels(), left.col_labels(),
          typename M::Values(left.values().binaryExpr(right.values(), operation))};
}

enum class Stored : bool { in_either };

template <Stored, StoredMatrix M, class Operation>
M combine(const M& a, const M& b, const Operation& operation, int threads) {
  return combine(a, b, operation, threads);
}

template <LabelType Label, Real Scalar, std::invocable<Scalar, Scalar> Operation>
Vector<Label, Scalar> combine(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b,
                              const Operation& operation) {
  const LabelIndex<Label> all = label_union(a.labels(), b.labels());
  Eigen::VectorX<Scalar> left;
  Eigen::VectorX<Scalar> right;
  return {all, values_on(a, all, left).binaryExpr(values_on(b, all, right), operation)};
}

}  // namespace semspace::detail
