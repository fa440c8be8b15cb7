#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// Throws `InvalidArgument`, naming the cell, if a value cannot be a count.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
void require_counts(const SparseMatrix<RowLabel, ColLabel, Scalar>& counts) {
  const auto values = counts.values().coeffs();
  if ((values.abs() - values).sum() == 0) return;  // an infinity makes a NaN of this
  for (Index row = 0; row < counts.rows(); ++row) {
    for (typename SparseValues<Scalar>::InnerIterator entry(counts.values(), row); entry; ++entry) {
      if (entry.value() >= 0 && std::isfinite(entry.value())) continue;
      throw InvalidArgument("a count must be finite and not negative, but (" +
                            label_text(counts.row_labels()[row]) + ", " +
                            label_text(counts.col_labels()[entry.col()]) + ") is " +
                            number_text(entry.value()));
    }
  }
}

/// For each column, the sum of `of_count(count)` over its entries. Unlike those of `line_sums`, the
/// parts that are summed apart depend only on the matrix, so `threads` changes no bit.
template <Real Scalar, std::invocable<double> OfCount>
Eigen::ArrayXd sum_by_col(const SparseValues<Scalar>& counts, const OfCount& of_count,
                          int threads = 1) {
  const Index entries = counts.nonZeros();
  const Index parts = entries > 32 * counts.cols() ? 4 : 1;
  Eigen::ArrayXXd sums(counts.cols(), parts);
  const int* const cols = counts.innerIndexPtr();
  const Scalar* const values = counts.valuePtr();
  parallel_tasks(parts, threads_for(entries, threads), [&](Index part) {
    double* const own = sums.col(part).setZero().data();
    for (Index at = entries * part / parts, end = entries * (part + 1) / parts; at < end; ++at) {
      own[cols[at]] += of_count(values[at]);
    }
  });
  for (Index part = 1; part < parts; ++part) sums.col(0) += sums.col(part);
  return sums.col(0);
}

inline void require_finite_total(const Eigen::ArrayXd& sums) {
  if (!std::isfinite(sums.sum())) throw InvalidArgument("the sum of the counts overflows");
}

/// The sum of each column. Throws as `require_counts` does.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Eigen::ArrayXd col_counts(const SparseMatrix<RowLabel, ColLabel, Scalar>& counts, int threads = 1) {
  require_counts(counts);
  Eigen::ArrayXd sums = sum_by_col(counts.values(), [](double count) { return count; }, threads);
  require_finite_total(sums);
  return sums;
}

}  // namespace semspace::detail
