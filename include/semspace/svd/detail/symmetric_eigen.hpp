#pragma once

#include <algorithm>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/orthogonal_updates.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/tridiagonal.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// The eigenvalues of a dense symmetric matrix, and the eigenvectors that are asked for.
///
/// Eigen's `SelfAdjointEigenSolver` forms every eigenvector, with the instructions that the user
/// compiles for. For 300 vectors of 700 it takes 3.7 times as long (-O2, one thread).
class SymmetricEigen {
 public:
  SymmetricEigen(Panel<const double> a, int threads)
      : reflectors_(memory_.panel(a.rows, round_up(a.rows, max_block) | max_block / 2)),
        values_(a.rows),
        threads_(threads) {
    set_zero(reflectors_);
    copy_panel(a, reflectors_);
    Tridiagonal t = tridiagonalize(reflectors_, threads);
    rotations_ = diagonalize(t);
    order_ = descending_order(t.diagonal);
    for (Index i = 0; i < a.rows; ++i) values_[i] = t.diagonal[order_[i]];
  }

  SymmetricEigen(const SymmetricEigen&) = delete;
  SymmetricEigen& operator=(const SymmetricEigen&) = delete;

  /// In descending order.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// The eigenvectors [begin, end), a row each.
  [[nodiscard]] SmallMatrix vectors(Index begin, Index end) const {
    const Index count = end - begin;
    constexpr Index width = back_transform_width;
    const Index n = std::ssize(values_);
    SmallMatrix result(count, n);
    const Index panels = (count + width - 1) / width;
    parallel_tasks(panels, threads_for(2 * panels * n * n, threads_), [&](Index panel) {
      const Index first = panel * width;
      const Index size = std::min(width, count - first);
      Workspace<double> scratch;
      const Panel<double> z = scratch.panel(n, width);
      // Not quite zero, or the products of many sines would become slow subnormal numbers.
      std::fill_n(z.data, n * width, 1e-100);
      for (Index j = 0; j < size; ++j) z.row(order_[begin + first + j])[j] = 1;
      back_transform(rotations_, reflectors_, z);
      copy_transposed(z.middle_cols(0, size), panel_of(result).middle_rows(first, size));
    });
    return result;
  }

 private:
  Workspace<double> memory_;
  Panel<double> reflectors_;
  Rotations rotations_;
  std::vector<Index> order_;
  std::vector<double> values_;
  int threads_;
};

}  // namespace semspace::detail
