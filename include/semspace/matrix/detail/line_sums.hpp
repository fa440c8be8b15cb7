#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Totals for each row or each column, with one code for both. A line is a row or a column, and its
// crossings are the positions of its entries along it.

namespace semspace::detail {

enum class Lines : std::uint8_t { rows, cols };

/// Zeros that may be many, and will be met in no order.
template <class Number>
Eigen::VectorX<Number> zero_totals(Index size) {
  Eigen::VectorX<Number> totals(size);
  prefer_huge_pages(totals.data(), static_cast<std::size_t>(size) * sizeof(Number));
  totals.setZero();
  return totals;
}

/// How many entries each line stores.
template <Lines lines, Real Scalar>
Eigen::VectorXi line_sizes(const SparseValues<Scalar>& a) {
  if constexpr (lines == Lines::rows) {
    const auto starts = Eigen::VectorXi::Map(a.outerIndexPtr(), a.rows() + 1);
    return starts.tail(a.rows()) - starts.head(a.rows());
  } else {
    Eigen::VectorXi sizes = zero_totals<int>(a.cols());
    for (const int col : std::span(a.innerIndexPtr(), a.nonZeros())) ++sizes[col];
    return sizes;
  }
}

/// Calls `visit(line, crossing)` for each entry.
template <Lines lines, Real Scalar, std::invocable<Index, Index> Visit>
void for_each_crossing(const SparseValues<Scalar>& a, const Visit& visit) {
  for (Index row = 0; row < a.rows(); ++row) {
    for (const Index col : stored_cols(a, row)) {
      lines == Lines::rows ? visit(row, col) : visit(col, row);
    }
  }
}

/// The total of the vectors that `add(share, totals)` adds to, one for each thread's run of rows.
template <Real Sum, std::invocable<Index> Before, std::invocable<Share, Sum*> Add>
Eigen::VectorX<Sum> total_of_parts(Index rows, Index cols, const Before& work_before, int threads,
                                   const Add& add) {
  // Each part costs a vector.
  const Index work = work_before(rows);
  const auto parts =
      static_cast<int>(std::clamp<Index>(work / (2 * cols + 1), 1, threads_for(work, threads)));
  Eigen::VectorX<Sum> total;
  std::vector<Eigen::VectorX<Sum>> others(static_cast<std::size_t>(parts - 1));
  share_rows(rows, work_before, parts, [&](Share share) {
    auto& own = share.part == 0 ? total : others[share.part - 1];
    own = zero_totals<Sum>(cols);
    add(share, own.data());
  });
  for (const auto& other : others) total += other;
  return total;
}

/// For each line, the sum of `term(line, crossing, value)` over its entries.
template <Lines lines, Real Scalar, std::invocable<Index, Index, double> Term>
Eigen::VectorXd line_sums(const SparseValues<Scalar>& a, int threads, const Term& term) {
  using Entry = typename SparseValues<Scalar>::InnerIterator;
  const auto before = running_total(a.outerIndexPtr());
  if constexpr (lines == Lines::rows) {
    Eigen::VectorXd sums(a.rows());
    share_rows(a.rows(), before, threads_for(a.nonZeros(), threads), [&](Share share) {
      for (Index row = share.begin; row < share.end; ++row) {
        double sum = 0;
        for (Entry entry(a, row); entry; ++entry) sum += term(row, entry.col(), entry.value());
        sums[row] = sum;
      }
    });
    return sums;
  } else {
    return total_of_parts<double>(a.rows(), a.cols(), before, threads,
                                  [&](Share share, double* sums) {
                                    for (Index row = share.begin; row < share.end; ++row) {
                                      for (Entry entry(a, row); entry; ++entry)
                                        sums[entry.col()] += term(entry.col(), row, entry.value());
                                    }
                                  });
  }
}

}  // namespace semspace::detail
