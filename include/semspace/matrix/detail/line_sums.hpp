#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Totals for each row or each column, with one code for both. A line is a row or a column, and an
// entry's index is its position along the line. Sums are in double, whatever the matrix holds.

namespace semspace::detail {

enum class Lines : std::uint8_t { rows, cols };

/// How many entries each line stores.
template <Lines lines, Real Scalar>
Eigen::VectorXi line_sizes(const SparseValues<Scalar>& a) {
  Eigen::VectorXi sizes(lines == Lines::rows ? a.rows() : a.cols());
  if constexpr (lines == Lines::rows) {
    const int* starts = a.outerIndexPtr();
    for (Index row = 0; row < a.rows(); ++row) sizes[row] = starts[row + 1] - starts[row];
  } else {
    std::fill_n(sizes.data(), sizes.size(), 0);
    for (const int col : std::span(a.innerIndexPtr(), a.nonZeros())) ++sizes[col];
  }
  return sizes;
}

/// A sum over rows, where `add(row, sums)` adds a row's terms to `cols` running sums. Each thread
/// has its own sums, for a `row_share` by `cost_before`.
template <std::invocable<Index> CostBefore, std::invocable<Index, double*> Add>
Eigen::VectorXd sum_over_rows(Index rows, Index cols, const CostBefore& cost_before, int threads,
                              const Add& add) {
  // Each part costs a vector.
  const Index cost = cost_before(rows);
  const auto parts =
      static_cast<int>(std::clamp<Index>(cost / (2 * cols + 1), 1, threads_for(cost, threads)));
  std::vector<Eigen::VectorXd> sums(static_cast<std::size_t>(parts));
  share_rows(rows, cost_before, parts, [&](Share share) {
    sums[share.part].resize(cols);
    double* const own = sums[share.part].data();
    std::fill_n(own, cols, 0.0);
    for (Index row = share.begin; row < share.end; ++row) add(row, own);
  });
  for (int part = 1; part < parts; ++part) sums[0] += sums[part];
  return std::move(sums[0]);
}

/// For each line, the sum of `term(line, index, value)` over its entries.
template <Lines lines, Real Scalar, std::invocable<Index, Index, double> Term>
Eigen::VectorXd line_sums(const SparseValues<Scalar>& a, int threads, const Term& term) {
  using Entry = typename SparseValues<Scalar>::InnerIterator;
  if constexpr (lines == Lines::rows) {
    Eigen::VectorXd sums(a.rows());
    share_rows(a, threads, [&](Share share) {
      for (Index row = share.begin; row < share.end; ++row) {
        double sum = 0;
        for (Entry entry(a, row); entry; ++entry) sum += term(row, entry.col(), entry.value());
        sums[row] = sum;
      }
    });
    return sums;
  } else {
    const auto add = [&](Index row, double* sums) {
      for (Entry entry(a, row); entry; ++entry) {
        sums[entry.col()] += term(entry.col(), row, entry.value());
      }
    };
    return sum_over_rows(a.rows(), a.cols(), running_total(a.outerIndexPtr()), threads, add);
  }
}

}  // namespace semspace::detail
