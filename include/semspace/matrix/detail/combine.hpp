#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/merge_entries.hpp>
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

template <Stored stored, StoredMatrix M, class Operation>
M combine(const M& a, const M& b, const Operation& operation, int threads) {
  if constexpr (Sparse<M> && stored == Stored::in_either) require_union_fits<M>(std::array{a, b});
  const Union rows(a.row_labels(), b.row_labels());
  const Union cols(a.col_labels(), b.col_labels());
  const M right = on_unions(b, rows, cols, threads);
  const auto cell_by_cell = [&](const M& left) -> M {
    return {rows.labels, cols.labels,
            map_values<ScalarOf<M>>(threads, operation, left.values(), right.values())};
  };
  if constexpr (Sparse<M>) {
    const bool same_shape = a.rows() == right.rows() && a.cols() == right.cols();
    if (same_shape && store_same_cells(a.values(), right.values())) return cell_by_cell(a);
    return {rows.labels, cols.labels,
            merge_entries<stored>(a.values(), right.values(), operation, threads)};
  } else {
    return cell_by_cell(reindex(a, rows.labels, cols.labels, threads));
  }
}

template <LabelType Label, Real Scalar, class Operation>
Vector<Label, Scalar> combine(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b,
                              const Operation& operation) {
  if (a.labels() == b.labels()) {
    return {a.labels(), map_values<Scalar>(1, operation, a.values(), b.values())};
  }
  const Union all(a.labels(), b.labels());
  Eigen::VectorX<Scalar> left = Eigen::VectorX<Scalar>::Zero(all.labels.size());
  left.head(a.size()) = a.values();
  const auto right = all.in_second.empty() ? b.values() : gather(b.values(), all.in_second);
  return {all.labels, map_values<Scalar>(1, operation, left, right)};
}

}  // namespace semspace::detail
