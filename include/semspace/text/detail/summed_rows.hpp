#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/row_accumulator.hpp>
#include <semspace/text/detail/sparse_rows.hpp>

// A matrix of counts, summed a row at a time on several threads.

namespace semspace::detail {

/// Stops a count as soon as it is known not to fit.
inline void require_counts_fit(Index entries, Index limit = max_entries) {
  if (entries <= limit) return;
  throw LimitExceeded("the counts need more than " + number_text(limit) +
                      " entries, which is the most that a sparse matrix holds: keep fewer words "
                      "(min_count, max_words), or count less at once");
}

/// Adds one row of `counts` to a `RowSizer` or a `RowAccumulator`.
template <class Sum>
void add_row_of(const SparseValues<double>& counts, Index row, Sum& sum) {
  for (SparseValues<double>::InnerIterator entry(counts, row); entry; ++entry) {
    sum.add(entry.index(), entry.value());
  }
}

struct SummedShape {
  Index rows;
  Index cols;
  int threads;
  double divisor = 1;  ///< Divides every sum.
  Index most_entries = max_entries;
};

/// Calls `body(first, last, sum)` for batches of rows, with an empty `Sum` for each thread.
template <class Sum, std::invocable<Index, Index, Sum&> Body>
void for_each_row_batch(const SummedShape& shape, const Body& body) {
  // The long rows come first and are handed out singly, so that the threads finish together.
  std::atomic<Index> next = 0;
  parallel_tasks(shape.threads, shape.threads, [&](Index) {
    Sum sum(shape.cols);
    for (Index last = 0; last < shape.rows;) {
      const Index batch = last / 64 + 1;
      const Index first = next.fetch_add(batch);
      last = std::min(first + batch, shape.rows);
      body(first, last, sum);
    }
  });
}

/// The matrix of the positive amounts that `add_row(row, sum)` passes to `sum.add(col, amount)`.
/// It is called twice for each row, because sizing the rows first is as fast as copying them into
/// place, and halves the memory. Throws `LimitExceeded` before anything large is allocated.
template <class AddRow>
  requires std::invocable<const AddRow&, Index, RowSizer&>
SparseValues<double> summed_rows(const SummedShape& shape, const AddRow& add_row) {
  std::vector<int> sizes(shape.rows);
  std::atomic<Index> entries = 0;
  for_each_row_batch<RowSizer>(shape, [&](Index first, Index last, RowSizer& sum) {
    Index in_batch = 0;
    for (Index row = first; row < last; ++row) {
      add_row(row, sum);
      in_batch += sizes[row] = sum.take();
    }
    require_counts_fit(entries += in_batch, shape.most_entries);
  });

  auto result = allocate_rows<double>(sizes, shape.cols);
  for_each_row_batch<RowAccumulator>(shape, [&](Index first, Index last, RowAccumulator& sum) {
    for (Index row = first; row < last; ++row) {
      add_row(row, sum);
      int at = result.outerIndexPtr()[row];
      sum.take([&, divisor = shape.divisor](int col, double count) {
        result.innerIndexPtr()[at] = col;
        result.valuePtr()[at++] = count / divisor;
      });
    }
  });
  return result;
}

}  // namespace semspace::detail
