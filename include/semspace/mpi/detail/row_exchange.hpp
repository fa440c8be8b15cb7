#pragma once

#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/accumulate_rows.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/detail/count_rows.hpp>

// Takes each row of every rank's counts to the rank that keeps it, and adds them up there.

namespace semspace::detail {

/// Rows go to the ranks in turn, so that each rank gets its part of the long ones at the top.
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

/// The sum of matrices with positive entries.
inline SparseValues<double> sum_counts(std::span<const SparseValues<double>> parts, int threads) {
  Index entries = 0;
  for (const SparseValues<double>& part : parts) entries += part.nonZeros();
  const auto add_row = [&](Index row, auto& sum) {
    for (const SparseValues<double>& part : parts) add_row_of(part, row, sum);
  };
  return accumulate_rows<double>(parts.front().rows(), parts.front().cols(),
                                 threads_for(entries, threads), add_row, require_counts_fit);
}

}  // namespace semspace::detail
