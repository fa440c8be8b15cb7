#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/interleaved.hpp>
#include <semspace/svd/detail/tridiagonal.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// The eigenvalues of a dense symmetric matrix, and the eigenvectors that are asked for.
///
/// Eigen's solver forms every eigenvector on one thread, which at k = 300 takes longer than all
/// the rest of the SVD. This one carries only the wanted vectors back, 16 at a time.
class SymmetricEigen {
 public:
  SymmetricEigen(Panel<const double> a, int threads)
      : reflectors_(memory_.panel(a.rows, round_up(a.rows, max_block) | max_block / 2)),
        order_(a.rows),
        threads_(threads) {
    set_zero(reflectors_);
    copy_panel(a, reflectors_);
    Tridiagonal t = tridiagonalize(reflectors_, threads);
    rotations_ = diagonalize(t);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, std::greater{}, [&](Index i) { return t.diagonal[i]; });
    values_ = t.diagonal(order_);
  }

  SymmetricEigen(const SymmetricEigen&) = delete;
  SymmetricEigen& operator=(const SymmetricEigen&) = delete;

  /// Falling.
  [[nodiscard]] const Eigen::VectorXd& values() const { return values_; }

  /// The first `count` eigenvectors, a row each.
  [[nodiscard]] SmallMatrix vectors(Index count) const {
    const Index n = values_.size();
    SmallMatrix result(count, n);
    const Index panels = (count + width - 1) / width;
    parallel_tasks(panels, threads_for(2 * panels * n * n, threads_), [&](Index panel) {
      const Index first = panel * width;
      const Index size = std::min<Index>(width, count - first);
      Workspace<double> scratch;
      const Panel<double> z = scratch.panel(n, width);
      // Not quite zero, or the products of many sines would become slow subnormal numbers.
      std::fill_n(z.data, n * width, 1e-100);
      for (Index j = 0; j < size; ++j) z.row(order_[first + j])[j] = 1;
      dispatch([&]<class Isa>(Isa) {
        undo_rotations<Interleaved<double, width, Isa::bytes>>(z);
        undo_reflections<Interleaved<double, width, Isa::bytes>>(z);
      });
      copy_transposed(z.middle_cols(0, size), panel_of(result).middle_rows(first, size));
    });
    return result;
  }

 private:
  static constexpr int width = 16;

  template <class Lanes>
  [[gnu::always_inline]] void undo_rotations(Panel<double> z) const {
    const Rotations::Angle* angle = rotations_.angles.data() + rotations_.angles.size();
    for (auto sweep = rotations_.sweeps.size(); sweep-- > 0;) {
      const auto [first, last] = rotations_.sweeps[sweep];
      Lanes below = Lanes::load(z.row(last));
      for (Index i = last - 1; i >= first; --i) {
        const auto [c, s] = *--angle;
        const Lanes above = Lanes::load(z.row(i));
        above.times(s).plus(below, c).store(z.row(i + 1));
        below = above.times(c).plus(below, -s);
      }
      below.store(z.row(first));
    }
  }

  template <class Lanes>
  [[gnu::always_inline]] void undo_reflections(Panel<double> z) const {
    for (Index size = 1; size < z.rows; ++size) {
      const double* u = reflectors_.row(size);
      Lanes along{};
      for (Index i = 0; i < size; ++i) along = along.plus(Lanes::load(z.row(i)), -u[i]);
      for (Index i = 0; i < size; ++i) Lanes::load(z.row(i)).plus(along, u[i]).store(z.row(i));
    }
  }

  Workspace<double> memory_;
  Panel<double> reflectors_;
  Rotations rotations_;
  std::vector<Index> order_;
  Eigen::VectorXd values_;
  int threads_;
};

}  // namespace semspace::detail
