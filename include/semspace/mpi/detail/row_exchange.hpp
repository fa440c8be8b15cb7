#pragma once

#include <concepts>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/detail/row_accumulator.hpp>
#include <semspace/text/detail/sparse_rows.hpp>

// Takes each row of every rank's counts to the rank that keeps it, and adds them up there.

namespace semspace::detail {

/// Rows are dealt out like cards, so that each rank gets its part of the long ones at the top.
inline Positions rows_kept_by(int rank, int ranks, Index rows) {
  Positions kept;
  for (Index row = rank; row < rows; row += ranks) kept.push_back(row);
  return kept;
}

/// Sends `out` to one rank while it fills `in`, which has the right shape, from another.
inline void pass_matrix(mpi::Ranks& ranks, const SparseValues<double>& out, int to,
                        SparseValues<double>& in, int from) {
  const Index entries = transfer::from_each(ranks, out.nonZeros())[from];
  in.resizeNonZeros(entries);
  const auto pass = [&]<class T>(const T* sent, Index sent_size, T* received, Index size) {
    transfer::pass(ranks, std::span(sent, sent_size), to, std::span(received, size), from);
  };
  pass(out.outerIndexPtr(), out.rows() + 1, in.outerIndexPtr(), in.rows() + 1);
  pass(out.innerIndexPtr(), out.nonZeros(), in.innerIndexPtr(), entries);
  pass(out.valuePtr(), out.nonZeros(), in.valuePtr(), entries);
}

/// Appends to `parts` what each rank's `counts` hold of this rank's rows.
inline void exchange_rows(mpi::Ranks& ranks, const SparseValues<double>& counts,
                          std::vector<SparseValues<double>>& parts) {
  const int size = ranks.size();
  const Index own_rows = std::ssize(rows_kept_by(ranks.rank(), size, counts.rows()));
  for (int step = 0; step < size; ++step) {
    const int to = (ranks.rank() + step) % size;
    const int from = (ranks.rank() + size - step) % size;
    pass_matrix(ranks, gather_rows(counts, rows_kept_by(to, size, counts.rows())), to,
                parts.emplace_back(own_rows, counts.cols()), from);
  }
}

/// Sums each row of `parts` in a `Row`, and passes it to `take`.
template <class Row, std::invocable<Index, Row&> Take>
void for_each_summed_row(std::span<const SparseValues<double>> parts, int threads,
                         const Take& take) {
  parallel_tasks(threads, threads, [&](Index thread) {
    Row sum(parts.front().cols());
    for (Index row = thread; row < parts.front().rows(); row += threads) {
      for (const SparseValues<double>& part : parts) {
        for (SparseValues<double>::InnerIterator entry(part, row); entry; ++entry) {
          sum.add(entry.index(), entry.value());
        }
      }
      take(row, sum);
    }
  });
}

/// The sum of matrices with positive entries, in one pass over them to size it and one to fill it.
inline SparseValues<double> sum_counts(std::span<const SparseValues<double>> parts, int threads) {
  Index entries = 0;
  for (const SparseValues<double>& part : parts) entries += part.nonZeros();
  threads = threads_for(entries, threads);

  std::vector<int> sizes(parts.front().rows());
  for_each_summed_row<RowSizer>(parts, threads,
                                [&](Index row, RowSizer& sum) { sizes[row] = sum.take(); });
  auto result = allocate_rows<double>(sizes, parts.front().cols());
  for_each_summed_row<RowAccumulator>(parts, threads, [&](Index row, RowAccumulator& sum) {
    int at = result.outerIndexPtr()[row];
    sum.take([&](int col, double count) {
      result.innerIndexPtr()[at] = col;
      result.valuePtr()[at++] = count;
    });
  });
  return result;
}

}  // namespace semspace::detail
