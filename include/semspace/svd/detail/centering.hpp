#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Another operator with the user's columns centred. That is C A, where C subtracts the mean of a
/// vector, so the matrix itself stays as sparse as it is.
template <Real Scalar>
class CenteredOperator final : public TallOperator<Scalar> {
 public:
  explicit CenteredOperator(TallOperator<Scalar>& a) : TallOperator<Scalar>(a.info()), a_(a) {
    OperatorInfo& info = this->info();
    const Index count = info.transposed ? info.cols : info.rows;
    const Index width = info.transposed ? info.rows : info.cols;
    const Eigen::VectorX<Scalar> ones = Eigen::VectorX<Scalar>::Ones(count);
    Eigen::VectorX<Scalar> sums(width);
    if (info.transposed) {
      a.multiply({ones.data(), 1, count, count}, {sums.data(), width, 1, 1});
    } else {
      a.multiply_transposed({ones.data(), count, 1, 1}, {sums.data(), 1, width, width});
    }
    means_ = sums.template cast<double>() / static_cast<double>(count);
    info.squared_norm -= static_cast<double>(count) * means_.squaredNorm();
    means_ *= std::ldexp(1.0, info.exponent);
  }

  /// In the user's units.
  [[nodiscard]] Eigen::VectorX<Scalar> means() const { return means_.cast<Scalar>(); }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override {
    if (this->info().transposed) {
      const Panel<Scalar> centered = copy_of(x);
      center_rows(centered);
      a_.multiply(centered, u);
    } else {
      a_.multiply(x, u);
      center_cols(u);
    }
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    if (this->info().transposed) {
      a_.multiply_transposed(u, y);
      center_rows(y);
    } else {
      const Panel<Scalar> centered = copy_of(u);
      center_cols(centered);
      a_.multiply_transposed(centered, y);
    }
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    if (this->info().transposed) {
      const Panel<Scalar> centered = copy_of(x);
      center_rows(centered);
      a_.multiply_gram(centered, y);
      center_rows(y);
    } else {
      const Panel<Scalar> u = scratch_.panel(this->rows(), x.rows);
      multiply(x, u);
      a_.multiply_transposed(u, y);  // C is a projection, so once is enough
    }
  }

 private:
  Panel<Scalar> copy_of(Panel<const Scalar> vectors) {
    const Panel<Scalar> copy = scratch_.panel(vectors.rows, vectors.cols);
    copy_panel(vectors, copy);
    return copy;
  }

  static void center_rows(Panel<Scalar> panel) {
    auto vectors = as_eigen(panel);
    for (Index i = 0; i < panel.rows; ++i) {
      vectors.row(i).array() -= static_cast<Scalar>(vectors.row(i).template cast<double>().mean());
    }
  }

  static void center_cols(Panel<Scalar> panel) {
    auto vectors = as_eigen(panel);
    Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(panel.cols);
    for (Index i = 0; i < panel.rows; ++i) sums += vectors.row(i).template cast<double>();
    const Eigen::RowVectorX<Scalar> means =
        (sums / static_cast<double>(panel.rows)).template cast<Scalar>();
    vectors.rowwise() -= means;
  }

  TallOperator<Scalar>& a_;
  Eigen::VectorXd means_;
  Workspace<Scalar> scratch_;
};

/// The mean of each column that is more than half full, and 0 for the others. Only such a column
/// can have a mean far above its spread, which centring a product would lose to cancellation.
template <Real Scalar>
Eigen::VectorX<Scalar> full_column_means(const SparseValues<Scalar>& a) {
  Eigen::ArrayXd means = Eigen::ArrayXd::Zero(a.cols());
  Eigen::ArrayXi counts = Eigen::ArrayXi::Zero(a.cols());
  for (Index at = 0; at < a.nonZeros(); ++at) {
    means[a.innerIndexPtr()[at]] += a.valuePtr()[at] / static_cast<double>(a.rows());
    ++counts[a.innerIndexPtr()[at]];
  }
  // A second pass corrects the rounding, so that a constant column becomes exactly 0.
  Eigen::ArrayXd errors = -means * (static_cast<double>(a.rows()) - counts.cast<double>());
  for (Index at = 0; at < a.nonZeros(); ++at) {
    errors[a.innerIndexPtr()[at]] += a.valuePtr()[at] - means[a.innerIndexPtr()[at]];
  }
  means += errors / static_cast<double>(a.rows());
  return (counts > static_cast<int>(a.rows() / 2)).select(means, 0).template cast<Scalar>();
}

/// A with `shifts` taken from every row.
template <Real Scalar>
SparseValues<Scalar> shift_columns(const SparseValues<Scalar>& a,
                                   const Eigen::VectorX<Scalar>& shifts) {
  const SparseValues<Scalar> row = shifts.transpose().sparseView();
  require_entries_fit(a.nonZeros() + a.rows() * row.nonZeros());
  SparseValues<Scalar> repeated(a.rows(), a.cols());
  repeated.resizeNonZeros(a.rows() * row.nonZeros());
  for (Index i = 0; i < a.rows(); ++i) {
    const Index at = i * row.nonZeros();
    std::copy_n(row.innerIndexPtr(), row.nonZeros(), repeated.innerIndexPtr() + at);
    std::copy_n(row.valuePtr(), row.nonZeros(), repeated.valuePtr() + at);
    repeated.outerIndexPtr()[i + 1] = static_cast<int>(at + row.nonZeros());
  }
  return a - repeated;
}

}  // namespace semspace::detail
