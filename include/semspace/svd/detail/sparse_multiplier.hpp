#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/sparse_kernel.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Threaded products with a compressed sparse matrix of any shape, which must outlive this object.
/// The panels lie as they do for a `TallOperator`.
template <Real Scalar>
class SparseMultiplier {
 public:
  SparseMultiplier(const SparseValues<Scalar>& a, int threads) : matrix_(a) { split_rows(threads); }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) {
    run<SparseProduct::plain>(x.rows, x, u, {});
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) {
    run<SparseProduct::transposed>(y.rows, {}, u, y);
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) {
    run<SparseProduct::gram>(x.rows, x, Panel<const Scalar>{}, y);
  }

 private:
  [[nodiscard]] int parts() const { return static_cast<int>(first_rows_.size()) - 1; }

  // Each part has its own copies of x and y, so parts are few enough for that to stay the lesser
  // cost. They are balanced by cost, in which a row counts for several entries.
  void split_rows(int threads) {
    const auto cost_before = [&](Index row) { return matrix_.outerIndexPtr()[row] + 2 * row; };
    const Index cost = cost_before(matrix_.rows());
    const Index count = std::clamp<Index>(cost / std::max<Index>(2 * matrix_.cols(), 1), 1,
                                          threads_for(cost, threads));
    const auto rows = std::views::iota(0, static_cast<int>(matrix_.rows()));
    for (Index part = 0; part < count; ++part) {
      first_rows_.push_back(std::ranges::lower_bound(rows, cost * part / count, {}, cost_before) -
                            rows.begin());
    }
    first_rows_.push_back(matrix_.rows());
    order_.resize(matrix_.rows());
    parallel_tasks(parts(), parts(), [&](Index part) {
      order_by_length(matrix_, first_rows_[part], first_rows_[part + 1], order_.data());
    });
  }

  template <SparseProduct Product, class Long>
  void run(Index vectors, Panel<const Scalar> x, Panel<Long> u, Panel<Scalar> y) {
    if (vectors > 8) return run_width<Product, 16>(x, u, y);
    if (vectors > 4) return run_width<Product, 8>(x, u, y);
    if (vectors > 2) return run_width<Product, 4>(x, u, y);
    if (vectors > 1) return run_width<Product, 2>(x, u, y);
    run_width<Product, 1>(x, u, y);
  }

  template <SparseProduct Product, int Width, class Long>
  void run_width(Panel<const Scalar> x, Panel<Long> u, Panel<Scalar> y) {
    const Index n = matrix_.cols();
    const Panel<Scalar> inputs = inputs_.panel(parts(), round_up(n * Width, max_block));
    const Panel<Scalar> sums = sums_.panel(parts(), inputs.cols);
    parallel_tasks(parts(), parts(), [&](Index part) {
      // Each part interleaves x for itself: random reads of what another core wrote are slow.
      if constexpr (Product != SparseProduct::transposed) {
        if (x.rows < Width) set_zero(inputs.middle_rows(part, 1));
        copy_transposed(x, Panel<Scalar>{inputs.row(part), n, Width, Width});
      }
      if constexpr (Product != SparseProduct::plain) set_zero(sums.middle_rows(part, 1));
      const std::span<const int> rows(order_.data() + first_rows_[part],
                                      order_.data() + first_rows_[part + 1]);
      dispatch([&]<class Isa>(Isa) {
        multiply_rows<Product, Width, Isa>(matrix_, rows, inputs.row(part), u, sums.row(part));
      });
    });
    if constexpr (Product != SparseProduct::plain) collect(sums, Width, y);
  }

  /// Adds up the parts' interleaved sums, and separates the vectors again.
  void collect(Panel<Scalar> sums, Index width, Panel<Scalar> y) const {
    const auto add_up = [&](Share share) {
      constexpr Index piece = 256;
      for (Index at = share.begin; at < share.end; at += piece) {
        const Index size = std::min(piece, share.end - at);
        auto all = as_eigen(sums.middle_cols(at * width, size * width));
        for (Index part = 0; part < sums.rows; ++part) {
          if (part != share.part) all.row(share.part) += all.row(part);
        }
        copy_transposed({all.row(share.part).data(), size, y.rows, width}, y.middle_cols(at, size));
      }
    };
    parallel_shares(matrix_.cols(), parts(), add_up, max_block);
  }

  const SparseValues<Scalar>& matrix_;
  std::vector<int> first_rows_;
  Eigen::VectorXi order_;
  Workspace<Scalar> inputs_;
  Workspace<Scalar> sums_;
};

}  // namespace semspace::detail
