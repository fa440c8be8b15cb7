#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/row_sorter.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// A value at a position. It is a double whatever the matrix holds, so that long sums stay exact.
struct Cell {
  int row;
  int col;
  double value;
};

/// Sorts a row by column and merges its repeats, in place. Returns its new size.
template <std::invocable<std::span<const RowEntry>> Merge>
int merge_row(std::span<int> cols, double* values, RowSorter& sort, const Merge& merge) {
  if (strictly_ascending(cols)) return static_cast<int>(cols.size());
  const std::span<const RowEntry> entries = sort(cols, values);
  int kept = 0;
  for (auto first = entries.begin(), last = first; first != entries.end(); first = last, ++kept) {
    while (last != entries.end() && last->col == first->col) ++last;
    cols[kept] = first->col;
    values[kept] = last - first > 1 ? merge(std::span(first, last)) : first->value;
  }
  return kept;
}

/// Compresses `cell(0)` to `cell(count - 1)`, which come in any order. `merge(row, repeats)` gives
/// the one value for the entries, in order of arrival, of a cell that comes more than once. Stored
/// zeros stay stored.
template <Real Scalar, std::invocable<Index> CellAt,
          std::invocable<Index, std::span<const RowEntry>> Merge>
SparseValues<Scalar> assemble(Index rows, Index cols, Index count, const CellAt& cell,
                              const Merge& merge, int threads) {
  threads = threads_for(count, threads);
  // The work is done within the result, since fresh memory costs as much as the sorting.
  auto result = uninitialized_sparse<Scalar>(rows, cols, count);
  int* const starts = result.outerIndexPtr();
  int* const inner = result.innerIndexPtr();
  constexpr bool in_double = std::same_as<Scalar, double>;
  BulkVector<double> doubles(in_double ? 0 : static_cast<std::size_t>(count));
  double* values = doubles.data();
  if constexpr (in_double) values = result.valuePtr();
  const auto read = [cell](Share share, const auto& emit) {
    for (Index i = share.begin; i < share.end; ++i) emit(cell(i).row, cell(i).col, cell(i).value);
  };
  counting_sort(count, std::span(starts, rows + 1), threads, read, store_entries(inner, values));

  // Long rows cost more for each entry, so there are more runs of rows than threads.
  const int runs = threads == 1 ? 1 : 8 * threads;
  std::vector<int> sizes(static_cast<std::size_t>(rows));
  parallel_tasks(runs, threads, [&](Index run) {
    const Share share = row_share(rows, running_total(starts), run, runs);
    RowSorter sort;
    for (Index row = share.begin; row < share.end; ++row) {
      sizes[row] = merge_row({inner + starts[row], inner + starts[row + 1]}, values + starts[row],
                             sort, [&](auto repeats) { return merge(row, repeats); });
    }
  });

  int kept = 0;
  for (Index row = 0; row < rows; kept += sizes[row++]) {
    const int from = std::exchange(starts[row], kept);
    if (in_double && from == kept) continue;
    for (int i = 0; i < sizes[row]; ++i) {
      inner[kept + i] = inner[from + i];
      result.valuePtr()[kept + i] = static_cast<Scalar>(values[from + i]);
    }
  }
  starts[rows] = kept;
  trim_entries(result);
  return result;
}

template <Real Scalar, std::invocable<Index, std::span<const RowEntry>> Merge>
SparseValues<Scalar> assemble(Index rows, Index cols, std::span<const Cell> cells,
                              const Merge& merge, int threads = 0) {
  const auto cell = [cells](Index i) { return cells[i]; };
  return assemble<Scalar>(rows, cols, std::ssize(cells), cell, merge, threads);
}

/// The usual `merge`.
inline constexpr auto sum_repeats = [](Index /*row*/, std::span<const RowEntry> repeats) {
  double sum = 0;
  for (const RowEntry& entry : repeats) sum += entry.value;
  return sum;
};

}  // namespace semspace::detail
