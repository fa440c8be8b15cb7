#pragma once

#include <cmath>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

struct CountSums {
  Eigen::ArrayXd rows;
  Eigen::ArrayXd cols;
};

/// Throws `InvalidArgument`, naming the cell, if a value cannot be a count.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
CountSums count_sums(const SparseMatrix<RowLabel, ColLabel, Scalar>& counts) {
  CountSums sums{Eigen::ArrayXd::Zero(counts.rows()), Eigen::ArrayXd::Zero(counts.cols())};
  for (Index row = 0; row < counts.rows(); ++row) {
    double sum = 0;
    for (typename SparseValues<Scalar>::InnerIterator entry(counts.values(), row); entry; ++entry) {
      const double count = entry.value();
      if (count < 0 || !std::isfinite(count)) {
        throw InvalidArgument("a count must be finite and not negative, but (" +
                              label_text(counts.row_labels()[row]) + ", " +
                              label_text(counts.col_labels()[entry.col()]) + ") is " +
                              number_text(count));
      }
      sum += count;
      sums.cols[entry.col()] += count;
    }
    sums.rows[row] = sum;
  }
  if (!std::isfinite(sums.rows.sum())) throw InvalidArgument("the sum of the counts overflows");
  return sums;
}

}  // namespace semspace::detail
