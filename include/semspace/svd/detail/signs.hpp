#pragma once

#include <cmath>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// The sign of each column's largest entry. Near ties go to the first, because symmetric data has
/// exact ones, which rounding would otherwise decide.
template <Real Scalar>
Eigen::RowVectorX<Scalar> leading_signs(const DenseValues<Scalar>& u) {
  using Row = Eigen::RowVectorX<Scalar>;
  Row bars = Row::Zero(u.cols());
  for (Index i = 0; i < u.rows(); ++i) bars = bars.cwiseMax(u.row(i).cwiseAbs());
  bars *= static_cast<Scalar>(0.999);

  Row signs = Row::Ones(u.cols());
  for (Index i = 0, open = u.cols(); i < u.rows() && open > 0; ++i) {
    if ((u.row(i).cwiseAbs() - bars).maxCoeff() < 0) continue;
    for (Index j = 0; j < u.cols(); ++j) {
      if (std::abs(u(i, j)) < bars[j]) continue;
      signs[j] = u(i, j) < 0 ? -1 : 1;
      bars[j] = 2;  // out of a unit vector's reach
      --open;
    }
  }
  return signs;
}

template <Real Scalar>
void apply_signs(DenseValues<Scalar>& factor, const Eigen::RowVectorX<Scalar>& signs, int threads) {
  if (signs.minCoeff() > 0) return;
  parallel_shares(factor.rows(), threads_for(factor.size() / 4, threads), [&](Share share) {
    factor.middleRows(share.begin, share.size()).array().rowwise() *= signs.array();
  });
}

}  // namespace semspace::detail
