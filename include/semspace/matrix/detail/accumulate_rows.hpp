#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/sparse_accumulator.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// Calls `body(first, last, sum)` for batches of rows, with a `Sum` for each thread. The rows'
/// costs are unknown, so threads take batches as they fall free. Early batches are small, because a
/// matrix of words has its longest rows first.
template <class Sum, std::invocable<Index, Index, Sum&> Body>
void in_row_batches(Index rows, Index cols, int threads, const Body& body) {
  std::atomic<Index> next = 0;
  parallel_tasks(threads, threads, [&](Index /*thread*/) {
    Sum sum(cols);
    for (Index last = 0; last < rows;) {
      const Index batch = last / 64 + 1;
      const Index first = next.fetch_add(batch);
      last = std::min(first + batch, rows);
      body(first, last, sum);
    }
  });
}

/// The matrix of the terms that `add_row(row, sum)` passes to `sum.add(col, term)`, summed in
/// double and in that order. `threads` is at least 1.
///
/// `add_row` runs twice for each row, because sizing the rows first is as fast as copying them into
/// place, and halves the memory. Meanwhile `require_fit(entries so far)` may throw, before anything
/// large is allocated.
template <Real Scalar, class AddRow, std::invocable<Index> RequireFit = void(*)(Index)>
  requires std::invocable<const AddRow&, Index, ColumnCounter&>
SparseValues<Scalar> accumulate_rows(Index rows, Index cols, int threads, const AddRow& add_row,
                                     RequireFit require_fit = require_entries_fit) {
  std::vector<int> sizes(static_cast<std::size_t>(rows));
  std::atomic<Index> entries = 0;
  const auto count = [&](Index first, Index last, ColumnCounter& counter) {
    Index in_batch = 0;
    for (Index row = first; row < last; ++row) {
      add_row(row, counter);
      in_batch += sizes[row] = counter.take();
    }
    require_fit(entries += in_batch);
  };
  in_row_batches<ColumnCounter>(rows, cols, threads, count);

  auto result = uninitialized_rows<Scalar>(sizes, cols);
  const auto write = [&](Index first, Index last, SparseAccumulator& accumulator) {
    for (Index row = first; row < last; ++row) {
      add_row(row, accumulator);
      int* inner = result.innerIndexPtr() + result.outerIndexPtr()[row];
      Scalar* values = result.valuePtr() + result.outerIndexPtr()[row];
      accumulator.take([&](int col, double sum) {
        *inner++ = col;
        *values++ = static_cast<Scalar>(sum);
      });
    }
  };
  in_row_batches<SparseAccumulator>(rows, cols, threads, write);
  return result;
}

}  // namespace semspace::detail
