#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>

namespace semspace::detail {

/// Turns ratings into standard scores, so that no penalty depends on their unit, and back.
struct RatingScale {
  double mean = 0;
  double deviation = 0;
  double lowest = 0;
  double highest = 0;

  template <Real Scalar>
  static RatingScale of(const SparseValues<Scalar>& ratings) {
    const Eigen::ArrayXd values = ratings.coeffs().template cast<double>();
    RatingScale scale{.lowest = values.minCoeff(), .highest = values.maxCoeff()};
    scale.mean = scale.lowest;
    if (scale.lowest == scale.highest) return scale;
    const double unit = values.abs().maxCoeff();  // keeps the squares in range
    const double mean = (values / unit).mean();
    scale.mean = unit * mean;
    scale.deviation = unit * std::sqrt((values / unit - mean).square().mean());
    return scale;
  }

  [[nodiscard]] double standardize(double rating) const {
    return deviation > 0 ? rating / deviation - mean / deviation : 0;
  }

  [[nodiscard]] double restore(double score) const {
    return std::clamp(mean + deviation * score, lowest, highest);
  }
};

/// Matrix factorisation with biases, by alternating least squares. A user's row is (bias, 1, p) and
/// an item's is (1, bias, q), so their dot product is the predicted standard score.
template <Real Scalar>
struct RatingFactors {
  static constexpr int width = 32;
  static constexpr int user_bias = 0;
  static constexpr int item_bias = 1;
  using Row = Eigen::Matrix<Scalar, 1, width, Eigen::RowMajor | Eigen::DontAlign>;

  DenseValues<Scalar> users{};
  DenseValues<Scalar> items{};
  double penalty = 1;  ///< On the squared lengths of p and q.

  /// The row of a user or an item without ratings.
  static Row blank(int bias) { return Row::Unit(1 - bias); }

  static RatingFactors blank(Index users, Index items) {
    return {blank(user_bias).replicate(users, 1), blank(item_bias).replicate(items, 1)};
  }

  /// Moves each q a little at random, since no step leaves p = q = 0.
  void perturb(Random& random) {
    for (Index item = 0; item < items.rows(); ++item) {
      for (int k = 2; k < width; ++k)
        items(item, k) += static_cast<Scalar>((random.uniform() - 0.5) / 10);
    }
  }

  /// Improves every user and then every item, in O(ratings x width).
  void sweep(const SparseValues<Scalar>& by_user, const SparseValues<Scalar>& by_item,
             int threads) {
    const auto improve = [&](DenseValues<Scalar>& own, const SparseValues<Scalar>& ratings,
                             int bias) {
      share_rows(ratings.rows(), running_total(ratings.outerIndexPtr()),
                 threads_for(10 * ratings.nonZeros(), threads), [&](Share share) {
                   for (Index i = share.begin; i < share.end; ++i) {
                     own.row(i) = solve(own.row(i), sparse_row(ratings, i), bias, 2);
                   }
                 });
    };
    improve(users, by_user, user_bias);
    improve(items, by_item, item_bias);
  }

  /// Steps of conjugate gradients from `x` towards the row that best fits `ratings`, while the
  /// other side stays fixed. A few are enough within a sweep (Takacs et al. 2011).
  [[nodiscard]] Row solve(Row x, const SparseRow<Scalar>& ratings, int bias, int steps) const {
    if (ratings.size() == 0) return blank(bias);
    const DenseValues<Scalar>& others = bias == user_bias ? items : users;
    const auto other = [&](int i) { return Eigen::Map<const Row>(others.row(i).data()); };
    Row penalties = Row::Constant(static_cast<Scalar>(penalty));
    penalties[bias] = 4;  // as if there were so many more ratings at the mean

    Row residual = -penalties.cwiseProduct(x);
    for (const auto [i, rating] : ratings) residual += (rating - other(i).dot(x)) * other(i);
    residual[1 - bias] = 0;
    Row direction = residual;
    for (Scalar squares = residual.squaredNorm(); steps-- > 0 && squares > Scalar(1e-10);) {
      Row image = penalties.cwiseProduct(direction);
      for (const int i : ratings.cols) image += other(i).dot(direction) * other(i);
      image[1 - bias] = 0;
      const Scalar length = squares / direction.dot(image);
      x += length * direction;
      residual -= length * image;
      const Scalar before = std::exchange(squares, residual.squaredNorm());
      direction = residual + squares / before * direction;
    }
    return x;
  }
};

}  // namespace semspace::detail
