#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/lanczos_plan.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/symmetric_eigen.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// One pass of block Lanczos with thick restarts, on G with the vectors found so far projected out.
///
/// It keeps an orthonormal basis Q, the projection T = Q G Q', and the next block N, such that
/// G Q' = Q' T + N' L' in the last block's columns. An eigenpair (value, y) of T then gives the
/// vector Q' y with the residual |L' y_last|, at no further product.
template <Real Scalar>
class BlockLanczos {
 public:
  /// `room` begins with the vectors of the `found` values, which fall. The rest is for the basis.
  BlockLanczos(SvdProblem<Scalar>& problem, const LanczosPlan& plan, RowVectors<Scalar> room,
               std::span<const double> found)
      : problem_(problem),
        room_(room),
        found_(found),
        block_(plan.block),
        capacity_((room.count() - std::ssize(found)) / block_ * block_ - block_),
        schedule_(plan, std::max<Index>(problem.k - std::ssize(found), 1)),
        projection_(capacity_, capacity_) {}

  /// Returns at least one converged value, falling. Their vectors follow the found ones in `room`.
  std::vector<double> run() {
    start();
    for (;;) {
      do {
        extend();
      } while (size_ < capacity_ && !schedule_.check_is_due(work()));

      const SymmetricEigen ritz(panel_of(projection_.topLeftCorner(size_, size_)), room_.threads);
      problem_.largest_value = std::max(problem_.largest_value, ritz.values()[0]);
      const Index wanted = count_wanted(ritz.values());
      const bool full = size_ == capacity_;
      const SmallMatrix weights = ritz.vectors(full ? count_kept(wanted) : wanted);
      const Index missing = wanted - count_converged(ritz.values().head(wanted), weights);
      if (missing == 0 || problem_.largest_value == 0) {
        basis(0, size_).combine(weights.topRows(wanted));
        next_value_ = ritz.values()[std::min(wanted, size_ - 1)];
        return {ritz.values().data(), ritz.values().data() + wanted};
      }
      if (full) restart(ritz.values(), weights);
      problem_.expected_products = first_product_ + schedule_.plan_next(work(), size_, missing);
    }
  }

  /// After `run`: an estimate, from below, of the largest value that it did not return.
  [[nodiscard]] double next_value() const { return next_value_; }

 private:
  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();

  [[nodiscard]] Index work() const { return problem_.products - first_product_; }

  [[nodiscard]] RowVectors<Scalar> basis(Index first, Index count) const {
    return room_.range(std::ssize(found_) + first, count);
  }

  SmallMatrix orthonormalize_next(double rounding) {
    return orthonormalize(basis(size_, block_), room_.range(0, std::ssize(found_) + size_),
                          rounding, problem_.random);
  }

  void start() {
    problem_.expected_products = first_product_ + schedule_.expected_work();
    basis(0, block_).clear();
    add_noise(basis(0, block_).panel(), 1, problem_.random);
    orthonormalize_next(0);
  }

  /// Takes the next block into the basis, and makes a new next block from G times it.
  void extend() {
    const Index newest = size_;
    size_ += block_;
    const RowVectors<Scalar> next = basis(size_, block_);
    problem_.multiply_gram(basis(newest, block_), next);
    next.project_out(room_.range(0, std::ssize(found_)));

    // In exact arithmetic, G times a block has no components along any but these.
    const SmallMatrix along = next.project_out(basis(coupled_, size_ - coupled_));
    auto column = projection_.block(0, newest, size_, block_);
    column.topRows(coupled_).setZero();
    column.bottomRows(along.rows()) = along;
    column.bottomRows(block_) =
        (along.bottomRows(block_) + along.bottomRows(block_).transpose()) / 2;
    projection_.block(newest, 0, block_, newest) = column.topRows(newest).transpose();
    coupled_ = newest;

    scale_ = std::max(scale_, along.cwiseAbs().maxCoeff());
    coupling_ = orthonormalize_next(epsilon * scale_);
  }

  /// How many Ritz values belong among the k largest, and stand clear of this pass's rounding
  /// errors. Smaller ones are left to a pass from which the large ones are projected out.
  [[nodiscard]] Index count_wanted(const Eigen::VectorXd& values) const {
    const double rounding = 8 * epsilon * values[0];
    Index wanted = 1;
    for (; wanted < values.size(); ++wanted) {
      const double allowed = problem_.allowed_residual(values[wanted]);
      const auto ahead = std::ranges::count_if(
          found_, [&](double value) { return value + allowed >= values[wanted]; });
      if (ahead + wanted >= problem_.k || allowed < rounding) break;
    }
    return wanted;
  }

  [[nodiscard]] Index count_converged(const Eigen::VectorXd& values,
                                      const SmallMatrix& weights) const {
    const SmallMatrix residuals = weights.topRightCorner(values.size(), block_) * coupling_;
    Index converged = 0;
    for (Index i = 0; i < values.size(); ++i) {
      if (residuals.row(i).norm() <= problem_.allowed_residual(values[i])) ++converged;
    }
    return converged;
  }

  /// Vectors beyond the wanted ones are kept too: they hold off the values just below.
  [[nodiscard]] Index count_kept(Index wanted) const {
    const Index kept = round_up(wanted + (capacity_ - wanted) / 3, block_);
    return std::max(wanted, std::min(kept, capacity_ - block_));
  }

  /// Shrinks the basis to the best Ritz vectors, all of which are coupled to the next block.
  void restart(const Eigen::VectorXd& values, const SmallMatrix& weights) {
    const Index kept = std::min(weights.rows(), capacity_ - block_);
    basis(0, size_).combine(weights.topRows(kept));
    copy_panel(basis(size_, block_).padded, basis(kept, block_).padded);
    projection_.topLeftCorner(kept, kept) = values.head(kept).asDiagonal();
    size_ = kept;
    coupled_ = 0;
  }

  SvdProblem<Scalar>& problem_;
  RowVectors<Scalar> room_;
  std::span<const double> found_;
  Index block_;
  Index capacity_;
  CheckSchedule schedule_;
  SmallMatrix projection_;  // T
  SmallMatrix coupling_;    // L
  Index first_product_ = problem_.products;
  Index size_ = 0;
  Index coupled_ = 0;       // the first basis vector that the next product has components along
  double scale_ = epsilon;  // about the norm of the projected G, and never 0
  double next_value_ = 0;
};

}  // namespace semspace::detail
