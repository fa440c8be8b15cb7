#pragma once

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// Adds `factor` diag(`scales`) to `sum`, where `factor` is U or V of A = U diag(s) V'.
///
/// It leaves out each row that holds next to nothing of its line of A, whose length is given.
/// What truncation keeps of such a line is rounding error, which a cosine would scale up.
template <Real Scalar>
void add_scaled_factor(DenseValues<Scalar>& sum, const DenseValues<Scalar>& factor,
                       const Eigen::VectorX<Scalar>& scales, const Eigen::VectorX<Scalar>& s,
                       const Eigen::VectorXd& line_lengths, int threads) {
  constexpr double least_share = 1e-4;
  parallel_shares(factor.rows(), threads_for(factor.size(), threads), [&](Share share) {
    for (Index i = share.begin; i < share.end; ++i) {
      const double kept = factor.row(i).cwiseProduct(s.transpose()).norm();
      if (line_lengths[i] == 0 || kept < least_share * line_lengths[i]) continue;
      sum.row(i) += factor.row(i).cwiseProduct(scales.transpose());
    }
  });
}

}  // namespace semspace::detail
