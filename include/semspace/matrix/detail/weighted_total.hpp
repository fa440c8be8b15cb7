#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/accumulate_rows.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/stored_matrix.hpp>

// Sums of sparse matrices, over the union of their labels.

namespace semspace::detail {

/// Refuses a sum that is plainly too large, without reading an entry: each of its rows is as long
/// as the longest that has that label.
template <Sparse M>
void require_union_fits(std::span<const M> matrices) {
  Index most = 0;
  for (const M& a : matrices) most += a.entry_count();
  if (most <= max_entries) return;
  LabelIndex<RowOf<M>> rows;
  std::vector<Index> longest;
  Index least = 0;
  for (const M& a : matrices) {
    const int* starts = a.values().outerIndexPtr();
    for (Index row = 0; row < a.rows(); ++row) {
      const Index place = rows.add(a.row_labels()[row]);
      longest.resize(static_cast<std::size_t>(rows.size()));
      const Index gain = std::max<Index>(starts[row + 1] - starts[row] - longest[place], 0);
      longest[place] += gain;
      least += gain;
    }
  }
  require_entries_fit(least);
}

/// The sum of `weights[m]` times `matrices[m]`, in double. It stores each cell that any of them
/// stores. O(entries + labels). Throws `LimitExceeded`.
template <Sparse M>
M weighted_total(std::span<const M> matrices, std::span<const double> weights, int threads) {
  require_union_fits(matrices);
  LabelIndex<RowOf<M>> rows;
  LabelIndex<ColOf<M>> cols;
  std::vector<Positions> row_places;  // in the sum, of each matrix's rows
  std::vector<Positions> col_places;
  row_places.reserve(matrices.size());
  col_places.reserve(matrices.size());
  Index all_rows = 0;
  Index all_entries = 0;
  for (const M& a : matrices) {
    row_places.push_back(unite(rows, a.row_labels()));
    col_places.push_back(unite(cols, a.col_labels()));
    all_rows += a.rows();
    all_entries += a.entry_count();
  }

  // For each row of the sum, the matrices that have it and its position there.
  std::vector<Index> starts(static_cast<std::size_t>(rows.size()) + 1);
  std::vector<std::pair<Index, Index>> sources(static_cast<std::size_t>(all_rows));
  const auto read = [&](Share share, const auto& emit) {
    for (Index m = share.begin; m < share.end; ++m) {
      for (Index row = 0; const Index place : row_places[m]) emit(place, m, row++);
    }
  };
  counting_sort(std::ssize(matrices), std::span(starts), 1, read,
                [&](Index at, Index m, Index row) { sources[at] = {m, row}; });

  const auto add_row = [&](Index row, auto& sum) {
    for (Index at = starts[row]; at < starts[row + 1]; ++at) {
      const auto [m, own_row] = sources[at];
      for (typename M::Values::InnerIterator x(matrices[m].values(), own_row); x; ++x) {
        sum.add(static_cast<int>(col_places[m][x.col()]), weights[m] * x.value());
      }
    }
  };
  auto values = accumulate_rows<ScalarOf<M>>(rows.size(), cols.size(),
                                             threads_for(4 * all_entries, threads), add_row);
  return {rows, cols, std::move(values)};
}

}  // namespace semspace::detail
