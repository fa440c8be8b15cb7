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

/// Runs `svd` on `a` and its transpose, dense and sparse, and checks each. Returns the first.
template <ss::Real Scalar>
ss::Svd<int, int, Scalar> check_svd(const Eigen::MatrixXd& a, const Eigen::VectorXd& values,
                                    ss::Index k, const ss::SvdOptions& options = {}) {
  const Eigen::MatrixX<Scalar>& dense = a.cast<Scalar>();
  const ss::SparseValues<Scalar> sparse = dense.sparseView(0, 0);
  const double tolerance = options.tolerance > 0 ? options.tolerance : promised_tolerance<Scalar>;
  auto f = ss::svd(sparse, k, options);
  check_factors(f, a, values, k, tolerance);
  check_factors(ss::svd(sparse.transpose(), k, options), a.transpose(), values, k, tolerance);
  check_factors(ss::svd(dense, k, options), a, values, k, tolerance);
  check_factors(ss::svd(dense.transpose(), k, options), a.transpose(), values, k, tolerance);
  return f;
}
