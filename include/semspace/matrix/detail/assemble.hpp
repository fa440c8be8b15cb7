#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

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

/// Compresses cells that come in any order. `merge(row, repeats)` gives the one value for the
/// entries, in order of arrival, of a cell that comes more than once. Stored zeros stay stored.
template <Real Scalar, std::invocable<Index, std::span<const RowEntry>> Merge>
SparseValues<Scalar> assemble(Index rows, Index cols, std::span<const Cell> cells,
                              const Merge& merge, int threads = 0) {
  require_entries_fit(std::ssize(cells));
  std::vector<int> starts(static_cast<std::size_t>(rows) + 1);
  for (const Cell& cell : cells) ++starts[cell.row];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would write every entry twice
  const auto entries = std::make_unique_for_overwrite<RowEntry[]>(cells.size());
  for (auto at = static_cast<int>(cells.size()); at-- > 0;) {
    entries[--starts[cells[at].row]] = {cells[at].col, at, cells[at].value};
  }

  SparseValues<Scalar> result(rows, cols);
  int* sizes = result.outerIndexPtr() + 1;
  const auto merge_row = [&](Index row) {
    const std::span<RowEntry> all(entries.get() + starts[row], entries.get() + starts[row + 1]);
    const auto key = [](const RowEntry& e) { return std::int64_t{e.col} << 32U | e.arrival; };
    if (!std::ranges::is_sorted(all, {}, key)) std::ranges::sort(all, {}, key);
    for (auto first = all.begin(), last = first; first != all.end(); first = last) {
      while (last != all.end() && last->col == first->col) ++last;
      if (last - first > 1) first->value = merge(row, std::span<const RowEntry>(first, last));
      all[sizes[row]++] = *first;
    }
  };
  constexpr Index rows_per_task = 256;
  parallel_tasks((rows + rows_per_task - 1) / rows_per_task,
                 threads_for(std::ssize(cells), threads), [&](Index task) {
                   const Index end = std::min(rows, (task + 1) * rows_per_task);
                   for (Index row = task * rows_per_task; row < end; ++row) merge_row(row);
                 });

  std::partial_sum(sizes, sizes + rows, sizes);
  const int* outer = result.outerIndexPtr();
  result.resizeNonZeros(outer[rows]);
  for (Index row = 0; row < rows; ++row) {
    const RowEntry* entry = entries.get() + starts[row];
    for (int at = outer[row]; at < outer[row + 1]; ++at, ++entry) {
      result.innerIndexPtr()[at] = entry->col;
      result.valuePtr()[at] = static_cast<Scalar>(entry->value);
    }
  }
  return result;
}

/// The usual `merge`.
inline constexpr auto sum_repeats = [](Index /*row*/, std::span<const RowEntry> repeats) {
  double sum = 0;
  for (const RowEntry& entry : repeats) sum += entry.value;
  return sum;
};

}  // namespace semspace::detail
