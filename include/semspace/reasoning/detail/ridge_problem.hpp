#pragma once

#include <algorithm>
#include <cstdint>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/reasoning/detail/inverse.hpp>
#include <semspace/reasoning/detail/ridge.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>
#include <semspace/reasoning/options.hpp>
#include <semspace/svd/svd.hpp>

namespace semspace::detail {

/// The part of a `Ridge` that does not depend on the penalty: X X' if X has at most `max_exact`
/// rows, and otherwise its truncated SVD.
template <Real Scalar>
class RidgeProblem {
 public:
  /// Each row of `columns` is a column of X.
  RidgeProblem(const SparseValues<Scalar>& columns, const PredictorOptions& options)
      : exact_(columns.cols() <= options.max_exact), threads_(options.threads) {
    if (exact_) {
      form_gram(columns);
    } else {
      decompose(columns, options);
    }
  }

  /// Where a search for the penalty should start: the median eigenvalue of those that were kept,
  /// or the mean of all. It is never 0.
  [[nodiscard]] double typical_eigenvalue() const {
    double value = 0;
    if (exact_ && values_.rows() > 0) value = values_.diagonal().mean();
    if (squares_.size() > 0) value = squares_[squares_.size() / 2];
    return value > 0 ? value : 1;
  }

  /// O(n^3) if exact, else a copy.
  [[nodiscard]] Ridge<Scalar> solve(double penalty) const {
    Ridge<Scalar> ridge{values_, squares_, penalty, exact_};
    if (exact_) {
      ridge.values.diagonal().array() += static_cast<Scalar>(penalty);
      invert_positive_definite(ridge.values, threads_);
    }
    return ridge;
  }

 private:
  /// The lower triangle.
  void form_gram(const SparseValues<Scalar>& columns) {
    const SparseValues<Scalar> x = transposed(columns, threads_);
    values_.setZero(x.rows(), x.rows());
    parallel_tasks(x.rows(), threads_for(10 * x.nonZeros(), threads_), [&](Index i) {
      Eigen::VectorXd sums = Eigen::VectorXd::Zero(i + 1);
      for (const auto [col, value] : sparse_row(x, i)) {
        for (const auto [row, other] : sparse_row(columns, col)) {
          if (row > i) break;
          sums[row] += value * other;
        }
      }
      values_.row(i).head(i + 1) = sums.cast<Scalar>().transpose();
    });
  }

  void decompose(const SparseValues<Scalar>& columns, const PredictorOptions& options) {
    // A column with one entry relates no two rows, and most columns of a network are such.
    SparseValues<Scalar> shared(columns.rows(), columns.cols());
    shared.reserve(columns.nonZeros());
    Index kept = 0;
    for (Index i = 0; i < columns.rows(); ++i) {
      if (sparse_row(columns, i).size() < 2) continue;
      shared.startVec(kept);
      for (const auto [col, value] : sparse_row(columns, i)) shared.insertBack(kept, col) = value;
      ++kept;
    }
    shared.finalize();
    shared.conservativeResize(kept, columns.cols());
    values_.resize(columns.cols(), 0);
    if (kept == 0) return;
    // Regression needs only the span of the axes, so a loose tolerance will do.
    const auto f = svd(shared, options.axes,
                       {.tolerance = 0.01,
                        .threads = options.threads,
                        .seed = options.seed,
                        .progress = options.progress});
    const Index rank = f.report.rank;
    values_ = f.v.values().leftCols(rank);
    squares_ = f.s.head(rank).cwiseAbs2();
  }

  bool exact_;
  int threads_;
  DenseValues<Scalar> values_;
  Eigen::VectorX<Scalar> squares_;
};

}  // namespace semspace::detail
