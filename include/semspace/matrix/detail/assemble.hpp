#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// A value at a position. It is a double whatever the matrix holds, so that long sums stay exact.
struct Cell {
  int row;
  int col;
  double value;
};

/// A cell within its row. `arrival` keeps repeats in order without the cost of a stable sort.
struct RowEntry {
  int col;
  int arrival;
  double value;
};

/// A stable counting sort of the cells by row, into compressed rows. Each thread counts its own
/// share of the cells, which tells it where in each row to put them.
inline void group_by_row(std::span<const Cell> cells, std::span<int> starts, int* cols,
                         double* values, int threads) {
  const Index rows = std::ssize(starts) - 1;
  // Each part costs a counter for every row.
  const auto parts =
      static_cast<int>(std::clamp<Index>(std::ssize(cells) / (rows + 1), 1, threads));
  std::vector<int> next(static_cast<std::size_t>(parts * rows));
  parallel_shares(std::ssize(cells), parts, [&](Share share) {
    int* counts = next.data() + share.part * rows;
    for (const Cell& cell : cells.subspan(share.begin, share.size())) ++counts[cell.row];
  });
  for (Index row = 0; row < rows; ++row) {
    int at = starts[row];
    for (Index part = 0; part < parts; ++part) at += std::exchange(next[part * rows + row], at);
    starts[row + 1] = at;
  }
  parallel_shares(std::ssize(cells), parts, [&](Share share) {
    int* places = next.data() + share.part * rows;
    for (const Cell& cell : cells.subspan(share.begin, share.size())) {
      const int at = places[cell.row]++;
      cols[at] = cell.col;
      values[at] = cell.value;
    }
  });
}

/// Sorts one row by column and merges its repeats, in place. Returns its new size.
template <std::invocable<std::span<const RowEntry>> Merge>
int merge_row(std::span<int> cols, double* values, std::vector<RowEntry>& all, const Merge& merge) {
  const auto size = static_cast<int>(cols.size());
  if (std::ranges::adjacent_find(cols, std::greater_equal{}) == cols.end()) return size;
  all.resize(cols.size());
  for (int at = 0; at < size; ++at) all[at] = {cols[at], at, values[at]};
  std::ranges::sort(all, {},
                    [](const RowEntry& e) { return std::int64_t{e.col} << 32U | e.arrival; });
  int kept = 0;
  for (auto first = all.begin(), last = first; first != all.end(); first = last, ++kept) {
    while (last != all.end() && last->col == first->col) ++last;
    cols[kept] = first->col;
    values[kept] = last - first > 1 ? merge(std::span<const RowEntry>(first, last)) : first->value;
  }
  return kept;
}

/// Compresses cells that come in any order. `merge(row, repeats)` gives the one value for the
/// entries, in order of arrival, of a cell that comes more than once. Stored zeros stay stored.
template <Real Scalar, std::invocable<Index, std::span<const RowEntry>> Merge>
SparseValues<Scalar> assemble(Index rows, Index cols, std::span<const Cell> cells,
                              const Merge& merge, int threads = 0) {
  require_entries_fit(std::ssize(cells));
  threads = threads_for(std::ssize(cells), threads);
  // The work is done within the result, since fresh memory costs as much as the sorting.
  SparseValues<Scalar> result(rows, cols);
  result.resizeNonZeros(std::ssize(cells));
  int* const starts = result.outerIndexPtr();
  int* const inner = result.innerIndexPtr();
  prefer_huge_pages(inner, cells.size() * sizeof(int));
  prefer_huge_pages(result.valuePtr(), cells.size() * sizeof(Scalar));
  constexpr bool in_double = std::same_as<Scalar, double>;
  BulkVector<double> doubles(in_double ? 0 : cells.size());
  double* values = doubles.data();
  if constexpr (in_double) values = result.valuePtr();
  group_by_row(cells, std::span(starts, rows + 1), inner, values, threads);

  constexpr Index rows_per_task = 256;
  std::vector<int> sizes(static_cast<std::size_t>(rows));
  parallel_tasks((rows + rows_per_task - 1) / rows_per_task, threads, [&](Index task) {
    std::vector<RowEntry> scratch;
    for (Index row = task * rows_per_task; row < std::min(rows, (task + 1) * rows_per_task);
         ++row) {
      sizes[row] = merge_row({inner + starts[row], inner + starts[row + 1]}, values + starts[row],
                             scratch, [&](auto repeats) { return merge(row, repeats); });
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
  result.resizeNonZeros(kept);
  if (kept < std::ssize(cells) * 7 / 8) result.data().squeeze();
  return result;
}

/// The usual `merge`.
inline constexpr auto sum_repeats = [](Index /*row*/, std::span<const RowEntry> repeats) {
  double sum = 0;
  for (const RowEntry& entry : repeats) sum += entry.value;
  return sum;
};

}  // namespace semspace::detail
