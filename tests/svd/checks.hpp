#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/random.hpp>
#include <semspace/svd/svd.hpp>

#include "support/test.hpp"

template <ss::Real Scalar>
inline constexpr double promised_tolerance = std::same_as<Scalar, float> ? 1e-4 : 1e-8;

inline Eigen::MatrixXd gaussian_matrix(ss::Index rows, ss::Index cols, ss::Random& random) {
  return Eigen::MatrixXd::NullaryExpr(rows, cols, [&] { return random.normal(); });
}

/// A matrix with these singular values, and zeros after them, hidden by random reflections.
inline Eigen::MatrixXd matrix_with_values(ss::Index rows, ss::Index cols,
                                          const Eigen::VectorXd& values, ss::Random& random) {
  Eigen::MatrixXd a = Eigen::MatrixXd::Zero(rows, cols);
  a.diagonal().head(values.size()) = values;
  for (int i = 0; i < 12; ++i) {
    const Eigen::VectorXd left = gaussian_matrix(rows, 1, random).normalized();
    const Eigen::VectorXd right = gaussian_matrix(cols, 1, random).normalized();
    a -= 2 * left * (left.transpose() * a);
    a -= 2 * (a * right) * right.transpose();
  }
  return a;
}

/// Checks all that `svd` promises of `f`, given the matrix and its true values in any order.
template <ss::Real Scalar>
void check_factors(const ss::Svd<int, int, Scalar>& f, const Eigen::MatrixXd& a,
                   Eigen::VectorXd values, ss::Index k,
                   double tolerance = promised_tolerance<Scalar>) {
  k = std::min({k, a.rows(), a.cols()});
  INFO(a.rows() << " by " << a.cols() << ", k = " << k << ", products " << f.report.products);
  REQUIRE(f.s.size() == k);
  std::sort(values.begin(), values.end(), std::greater{});
  values.conservativeResizeLike(Eigen::VectorXd::Zero(k));
  const double unit = values[0] > 0 ? values[0] : 1;
  const Eigen::MatrixXd u = f.u.values().template cast<double>();
  const Eigen::MatrixXd v = f.v.values().template cast<double>();
  const Eigen::VectorXd s = f.s.template cast<double>() / unit;
  const Eigen::MatrixXd scaled = a / unit;
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(k, k);

  REQUIRE((u.allFinite() && s.allFinite() && v.allFinite()));
  CHECK(std::is_sorted(s.begin(), s.end(), std::greater{}));
  CHECK((s - values / unit).cwiseAbs().maxCoeff() <= tolerance);
  CHECK((u.transpose() * u - identity).cwiseAbs().maxCoeff() <= tolerance);
  CHECK((v.transpose() * v - identity).cwiseAbs().maxCoeff() <= tolerance);
  const double residual =
      std::max((scaled * v - u * s.asDiagonal()).colwise().norm().maxCoeff(),
               (scaled.transpose() * u - v * s.asDiagonal()).colwise().norm().maxCoeff());
  CHECK(residual <= tolerance);
  CHECK(f.report.residual == Approx(residual).margin(tolerance / 10));
  for (ss::Index j = 0; j < k; ++j) {
    REQUIRE(u.col(j).maxCoeff() >= 0.998 * u.col(j).cwiseAbs().maxCoeff());
  }
}

/// A sparse matrix whose entries `svd` cannot see, so that it is not split into components.
template <ss::Real T>
struct HiddenEntries {
  using Scalar = T;
  ss::SparseValues<T> a;

  [[nodiscard]] ss::Index rows() const { return a.rows(); }
  [[nodiscard]] ss::Index cols() const { return a.cols(); }
  [[nodiscard]] ss::Index entry_count() const { return a.nonZeros(); }
  void multiply(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const { y = a * x; }
  void multiply_transposed(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const {
    y = a.transpose() * x;
  }
};

/// Runs `svd` on `a` and its transpose, dense and sparse, by each method, and checks each result.
/// Returns that of the sparse `a` by default.
template <ss::Real Scalar>
ss::Svd<int, int, Scalar> check_svd(const Eigen::MatrixXd& a, const Eigen::VectorXd& values,
                                    ss::Index k, const ss::SvdOptions& options = {}) {
  const Eigen::MatrixX<Scalar>& dense = a.cast<Scalar>();
  const ss::SparseValues<Scalar> sparse = dense.sparseView(0, 0);
  const double tolerance = options.tolerance > 0 ? options.tolerance : promised_tolerance<Scalar>;
  const auto check = [&](const auto& input, const Eigen::MatrixXd& exact, ss::SvdMethod method) {
    INFO("method " << static_cast<int>(method));
    ss::SvdOptions chosen = options;
    chosen.method = method;
    auto f = ss::svd(input, k, chosen);
    check_factors(f, exact, values, k, tolerance);
    if (method == ss::SvdMethod::spectra) CHECK(f.report.method == method);
    return f;
  };
  using enum ss::SvdMethod;
  check(sparse.transpose(), a.transpose(), spectra);
  check(dense, a, block_lanczos);
  check(dense.transpose(), a.transpose(), automatic);
  // Eigen's own long sums of floats are not accurate enough for an operator.
  if (a.rows() < 10'000) {
    for (const auto method : {spectra, block_lanczos})
      check(HiddenEntries<Scalar>{sparse}, a, method);
  }
  return check(sparse, a, automatic);
}
