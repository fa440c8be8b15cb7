#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>

namespace semspace::detail {

/// Ridge regression on the columns of a matrix X with n rows. With P = inverse(X X' + penalty I),
/// the fit of a vector y is H y, where H = X X' P is the hat matrix.
///
/// A column x of X is partly fitted by itself, with the coefficient x' P x, its leverage. Fitted by
/// the other columns alone it is (H x - leverage x) / (1 - leverage). That is Steck's EASE (2019).
template <Real Scalar>
struct Ridge {
  using Row = SparseRow<Scalar>;
  using Vector = Eigen::VectorX<Scalar>;

  /// If `exact`, P. Otherwise U of a truncated SVD of X, and P is U diag(1 / (s^2 + penalty)) U'.
  DenseValues<Scalar> values{};
  Vector squares{};  ///< s^2, or empty if `exact`.
  double penalty = 1;
  bool exact = true;

  [[nodiscard]] Index size() const noexcept { return values.rows(); }

  /// H y for each y, as the rows of the result. O(n) for each entry of y if exact, else O(n k).
  [[nodiscard]] DenseValues<Scalar> fit(std::span<const Row> vectors) const {
    DenseValues<Scalar> sums(std::ssize(vectors), values.cols());
    for (Index i = 0; i < sums.rows(); ++i) sums.row(i) = sum_of_rows(vectors[i]);
    if (!exact) {
      sums.array().rowwise() *= shrinkage().transpose().array();
      return from_axes(sums);
    }
    sums *= static_cast<Scalar>(-penalty);  // H = I - penalty P
    for (Index i = 0; i < sums.rows(); ++i) {
      for (const auto [col, value] : vectors[i]) sums(i, col) += value;
    }
    return sums;
  }

  [[nodiscard]] Vector fit(const Row& y) const { return fit(std::span(&y, 1)).row(0); }

  /// P y. Its dot product with a column of X is that column's coefficient in the fit of y.
  [[nodiscard]] Vector solve(const Row& y) const {
    if (exact) return sum_of_rows(y);
    return from_axes(sum_of_rows(y).cwiseQuotient(eigenvalues()).transpose()).row(0);
  }

  /// x' P x, in O(entries^2) if exact, else O(entries x k).
  [[nodiscard]] Scalar leverage(const Row& x) const {
    if (!exact) return below_one(sum_of_rows(x).cwiseAbs2().cwiseQuotient(eigenvalues()).sum());
    double sum = 0;
    for (const auto [col, value] : x) sum += value * x.dot(values.row(col).data());
    return below_one(sum);
  }

  /// H(i, i), the leverage of row i where the rows of X are fitted by each other.
  [[nodiscard]] Scalar row_leverage(Index i) const {
    return below_one(exact ? 1 - penalty * values(i, i)
                           : values.row(i).cwiseAbs2().dot(shrinkage()));
  }

  /// It may have been loaded. Throws `InvalidArgument`.
  void require_size(Index rows) const {
    require_count("rows of the ridge model", size(), rows);
    require_count("columns of the ridge model", values.cols(), exact ? rows : squares.size());
    require_positive("the ridge penalty", penalty);
    if (!std::isfinite(values.sum() + squares.sum())) {
      throw InvalidArgument("the ridge model is not finite");
    }
  }

 private:
  [[nodiscard]] Vector eigenvalues() const {
    return squares.array() + static_cast<Scalar>(penalty);
  }

  [[nodiscard]] Vector shrinkage() const { return squares.cwiseQuotient(eigenvalues()); }

  /// Keeps 1 - leverage, which is a divisor, clear of rounding errors.
  static Scalar below_one(double leverage) {
    return static_cast<Scalar>(std::min(leverage, 0.999));
  }

  [[nodiscard]] Vector sum_of_rows(const Row& weights) const {
    Vector sum = Vector::Zero(values.cols());
    for (const auto [row, weight] : weights) sum += weight * values.row(row).transpose();
    return sum;
  }

  /// `coordinates` U'.
  [[nodiscard]] DenseValues<Scalar> from_axes(const DenseValues<Scalar>& coordinates) const {
    constexpr Index band = 64;  // rows of U that stay in the cache
    DenseValues<Scalar> result = DenseValues<Scalar>::Zero(coordinates.rows(), size());
    for (Index first = 0; first < size() && values.cols() > 0; first += band) {
      const Index count = std::min(band, size() - first);
      add_dots<Scalar>(panel_of(coordinates), panel_of(values.middleRows(first, count)),
                       panel_of(result.middleCols(first, count)));
    }
    return result;
  }
};

}  // namespace semspace::detail
