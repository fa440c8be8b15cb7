#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>
#include <Eigen/SVD>

#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// An SVD without labels.
template <Real Scalar>
struct Triplets {
  DenseValues<Scalar> u;
  Eigen::VectorXd s;
  DenseValues<Scalar> v;
};

/// The SVD by Eigen. A template only so that just its callers compile Eigen's SVD.
template <std::same_as<Eigen::MatrixXd> Matrix>
Triplets<double> dense_svd(const Matrix& a, [[maybe_unused]] double tolerance) {
  const auto triplets = [](const auto& svd) -> Triplets<double> {
    return {svd.matrixU(), svd.singularValues(), svd.matrixV()};
  };
  constexpr int thin = Eigen::ComputeThinU | Eigen::ComputeThinV;
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  return triplets(Eigen::BDCSVD<Matrix, thin>(a));
#else
  // Divide and conquer in Eigen 3.4.0 can be wrong on repeated values, and not say so. The slow
  // Jacobi method is not.
  const Eigen::BDCSVD<Matrix> fast(a, thin);
  const Matrix& u = fast.matrixU();
  const Matrix& v = fast.matrixV();
  const Matrix scaled = u * fast.singularValues().asDiagonal();
  const double precision = std::min(1e-12, tolerance / 10);
  const bool right = Matrix(scaled * v.transpose()).isApprox(a, precision) &&
                     Matrix(u.transpose() * u).isIdentity(precision) &&
                     Matrix(v.transpose() * v).isIdentity(precision);
  return right ? triplets(fast) : triplets(Eigen::JacobiSVD<Matrix>(a, thin));
#endif
}

}  // namespace semspace::detail
