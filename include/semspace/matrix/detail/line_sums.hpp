#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include <Eigen/Core>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/types.hpp>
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

/// For each line, the sum of `term(line, crossing, value)` over its entries.
template <Lines lines, Real Scalar, std::invocable<Index, Index, double> Term>
Eigen::VectorXd line_sums(const SparseValues<Scalar>& a, const Term& term) {
  Eigen::VectorXd sums = zero_totals<double>(lines == Lines::rows ? a.rows() : a.cols());
  for (Index row = 0; row < a.rows(); ++row) {
    typename SparseValues<Scalar>::InnerIterator entry(a, row);
    if constexpr (lines == Lines::rows) {
      double sum = 0;
      for (; entry; ++entry) sum += term(row, entry.col(), entry.value());
      sums[row] = sum;
    } else {
      for (; entry; ++entry) sums[entry.col()] += term(entry.col(), row, entry.value());
    }
  }
  return sums;
}

}  // namespace semspace::detail
