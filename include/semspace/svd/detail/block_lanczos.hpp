#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/basis_sketch.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/eigenpairs.hpp>
#include <semspace/svd/detail/lanczos_plan.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/symmetric_eigen.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// One pass of block Lanczos with thick restarts, on G with the vectors found so far projected out.
///
/// With vectors as rows, it keeps an orthonormal basis Q, the projection T = Q G Q' and the next
/// block N, such that Q G = T Q + E L N, where E selects the last block. An eigenpair (value, y) of
/// T then gives the Ritz vector y Q with the residual |y E L|, at no further product.
template <Real Scalar>
class BlockLanczos {
 public:
  /// The basis takes the spare room of `found`. The pass looks for what belongs in the top `k`.
  BlockLanczos(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g, const LanczosPlan& plan,
               const Eigenpairs<Scalar>& found, Index k)
      : problem_(problem),
        g_(g),
        found_(found),
        k_(k),
        block_(plan.block),
        capacity_((plan.room - found.count()) / block_ * block_ - block_),
        schedule_(plan, std::max<Index>(k - found.count(), 1)),
        projection_(capacity_, capacity_),
        sketch_(found.room) {}

  LanczosPass run() {
    start();
    for (;;) {
      do {
        extend();
      } while (size_ < capacity_ && !schedule_.check_is_due(work()));

      // The Rayleigh-Ritz step.
      const SymmetricEigen ritz(projection(), found_.room.threads);
      const std::vector<double>& values = ritz.values();
      problem_.largest_value = std::max(problem_.largest_value, values[0]);
      const Index wanted = count_wanted(values);
      const bool full = size_ == capacity_;
      const SmallMatrix y = ritz.vectors(0, full ? count_kept(wanted) : wanted);
      const Index missing = count_unconverged(values, panel_of(y).middle_rows(0, wanted));
      if (missing == 0 || problem_.largest_value == 0) {
        basis(0, size_).combine(panel_of(y).middle_rows(0, wanted));
        return {{values.begin(), values.begin() + wanted}, values[std::min(wanted, size_ - 1)]};
      }
      if (full) restart(values, panel_of(y));
      problem_.expected_products = first_product_ + schedule_.plan_next(work(), size_, missing);
    }
  }

 private:
  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();

  [[nodiscard]] Index work() const { return problem_.products - first_product_; }

  [[nodiscard]] RowVectors<Scalar> basis(Index first, Index count) const {
    return found_.spare(first, count);
  }

  Panel<double> projection() { return {projection_.data(), size_, size_, capacity_}; }

  /// Q and the vectors found before.
  [[nodiscard]] RowVectors<Scalar> earlier(Index size) const {
    return found_.room.range(0, found_.count() + size);
  }

  /// How far N may be from orthogonal to Q. The errors add up over restarts.
  [[nodiscard]] double allowed_loss() const {
    return std::min(problem_.tolerance, default_svd_tolerance<Scalar>) / (16 * (1 + restarts_));
  }

  /// Makes the next block orthonormal and orthogonal to Q, and returns L.
  ///
  /// Rounding errors take some steps to grow, so in double most steps need not read all of Q
  /// (partial reorthogonalisation). A step that does also corrects the block before, whose errors
  /// would otherwise come straight back.
  SmallMatrix orthonormalize_next() {
    const RowVectors<Scalar> next = basis(size_, block_);
    if (allowed_loss() < 1e5 * epsilon)
      return orthonormalize(next, earlier(size_), epsilon * norm_, problem_.random);

    const Index newest = size_ - block_;
    SmallMatrix lower =
        orthonormalize(next, basis(newest, block_), epsilon * norm_, problem_.random);
    const double loss = sketch_.largest_component(next, earlier(size_), problem_.random);
    // Residuals must be small beside the lower values too, for which L stands in.
    const double share = std::sqrt(largest_magnitude(lower.data(), lower.size()) / norm_);
    const bool was_skipped = std::exchange(skipped_, loss <= allowed_loss() * std::min(share, 1.0));
    if (skipped_) return lower;
    if (loss > std::sqrt(epsilon) * 8) {  // enough to change the lengths
      const SmallMatrix again = orthonormalize(next, earlier(size_), epsilon, problem_.random);
      return product_of(panel_of(lower), panel_of(again));
    }
    const Index first = was_skipped ? newest : size_;
    basis(first, size_ + block_ - first).project_out(earlier(first));
    return lower;
  }

  /// N = a random orthonormal block.
  void start() {
    problem_.expected_products = first_product_ + schedule_.expected_work();
    basis(0, block_).clear();
    add_noise(basis(0, block_).panel(), 1, problem_.random);
    orthonormalize(basis(0, block_), found_.vectors(), 0, problem_.random);
  }

  /// Q takes in N. Then W = N G, T takes in the rows C = W Q', and L N = W - C Q.
  void extend() {
    const Index newest = size_;
    size_ += block_;
    const RowVectors<Scalar> w = basis(size_, block_);
    problem_.multiply(g_, basis(newest, block_), w);
    w.project_out(found_.vectors());

    // In exact arithmetic, C is zero before `coupled_`.
    const SmallMatrix c = w.project_out(basis(coupled_, size_ - coupled_));
    const Panel<double> new_rows = projection().middle_rows(newest, block_);
    set_zero(new_rows);
    copy_transposed(panel_of(c), new_rows.middle_cols(coupled_, c.rows()));
    copy_transposed(new_rows.middle_cols(0, newest), projection().middle_cols(newest, block_));
    mirror_lower_half(new_rows.middle_cols(newest, block_));
    coupled_ = newest;

    norm_ = std::max(norm_, largest_magnitude(c.data(), c.size()));
    coupling_ = orthonormalize_next();
  }

  /// Q = Y Q, the best Ritz vectors, and T = diag(values). All of them are coupled to N.
  void restart(const std::vector<double>& values, Panel<const double> y) {
    const Index kept = std::min(y.rows, capacity_ - block_);
    basis(0, size_).combine(y.middle_rows(0, kept));
    copy_panel(basis(size_, block_).padded, basis(kept, block_).padded);
    size_ = kept;
    coupled_ = 0;
    ++restarts_;
    sketch_.reset();
    set_zero(projection());
    for (Index i = 0; i < kept; ++i) projection_(i, i) = values[i];
  }

  /// How many Ritz values belong among the k largest, and stand clear of this pass's rounding
  /// errors. Smaller ones are left to a pass from which the large ones are projected out.
  [[nodiscard]] Index count_wanted(const std::vector<double>& values) const {
    Index wanted = 1;
    for (; wanted < size_ && problem_.resolves(values[wanted], values[0]); ++wanted) {
      const double least = values[wanted] - problem_.allowed_residual(values[wanted]);
      if (found_.count_from(least) + wanted >= k_) break;
    }
    return wanted;
  }

  [[nodiscard]] Index count_unconverged(const std::vector<double>& values,
                                        Panel<const double> y) const {
    const SmallMatrix residuals =
        product_of(y.middle_cols(size_ - block_, block_), panel_of(coupling_));
    Index count = 0;
    for (Index i = 0; i < y.rows; ++i) {
      if (!(norm_of(&residuals(i, 0), block_) <= problem_.allowed_residual(values[i]))) ++count;
    }
    return count;
  }

  /// Vectors beyond the wanted ones are kept too, which widens the gap to the rest of the spectrum.
  [[nodiscard]] Index count_kept(Index wanted) const {
    const Index kept = round_up(wanted + (capacity_ - wanted) / 3, block_);
    return std::max(wanted, std::min(kept, capacity_ - block_));
  }

  SvdProblem<Scalar>& problem_;
  GramOperator<Scalar>& g_;
  const Eigenpairs<Scalar>& found_;
  Index k_;
  Index block_;
  Index capacity_;
  CheckSchedule schedule_;
  SmallMatrix projection_;  // T
  SmallMatrix coupling_;    // L
  BasisSketch<Scalar> sketch_;
  bool skipped_ = false;  // whether the last step left N as it was
  int restarts_ = 0;
  Index first_product_ = problem_.products;
  Index size_ = 0;
  Index coupled_ = 0;      // the first basis vector that the next product has components along
  double norm_ = epsilon;  // about that of the projected G, and never 0
};

}  // namespace semspace::detail
