#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/kernels/sparse_gram_product.hpp>
#include <semspace/kernels/sparse_panel_product.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Threaded products with a compressed sparse matrix of any shape, which must outlive this object.
/// The panels lie as they do for a `TallOperator`.
template <Real Scalar>
class SparseMultiplier {
 public:
  SparseMultiplier(const SparseValues<Scalar>& a, int threads) : cols_(a.cols()), order_(a.rows()) {
    // Each part has its own copies of x and y, so parts are few enough for that to stay the lesser
    // cost. They are balanced by cost, in which a row counts for several entries.
    const auto cost_before = [&](Index row) { return a.outerIndexPtr()[row] + 2 * row; };
    const Index cost = cost_before(a.rows());
    parts_.resize(
        std::clamp<Index>(cost / std::max<Index>(2 * cols_, 1), 1, threads_for(cost, threads)));
    share_rows(a.rows(), cost_before, part_count(), [&](Share share) {
      SparsePanel<Scalar>& part = parts_[share.part] = sparse_panel_of(a, share.begin, share.end);
      order_by_length(part, order_.data());
      part.order = order_.data();
    });
  }

  SparseMultiplier(const SparseMultiplier&) = delete;
  SparseMultiplier& operator=(const SparseMultiplier&) = delete;

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) {
    const Panel<Scalar> inputs = row_for_each_part(inputs_, x.rows);
    parallel_tasks(part_count(), part_count(), [&](Index part) {
      multiply_sparse(parts_[part], interleave(x, inputs.row(part), x.rows), u);
    });
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) {
    sum_parts(y, [&](auto width, Index part, Scalar* sum) {
      add_transposed_product<width()>(parts_[part], u, sum);
    });
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) {
    const Panel<Scalar> inputs = row_for_each_part(inputs_, width_for(x.rows));
    sum_parts(y, [&](auto width, Index part, Scalar* sum) {
      add_gram_product<width()>(parts_[part], interleave(x, inputs.row(part), width()).data, sum);
    });
  }

 private:
  static Index width_for(Index vectors) { return vectors == 1 ? 1 : round_up(vectors, 8); }

  [[nodiscard]] int part_count() const { return static_cast<int>(parts_.size()); }

  Panel<Scalar> row_for_each_part(Workspace<Scalar>& memory, Index width) const {
    return memory.panel(part_count(), round_up(cols_ * width, max_block));
  }

  /// The vectors as columns. Each part makes its own copy, because random reads of what another
  /// core wrote are slow.
  Panel<const Scalar> interleave(Panel<const Scalar> x, Scalar* to, Index width) const {
    const Panel<Scalar> columns{to, cols_, width, width};
    if (x.rows < width) set_zero(columns);
    copy_transposed(x, columns);
    return columns;
  }

  /// y is the total of the interleaved vectors that `add(width, part, sum)` adds up for each part.
  template <class Add>
  void sum_parts(Panel<Scalar> y, const Add& add) {
    const Index width = width_for(y.rows);
    const Panel<Scalar> sums = row_for_each_part(sums_, width);
    parallel_tasks(part_count(), part_count(), [&](Index part) {
      set_zero(sums.middle_rows(part, 1));
      if (width == 1) {
        add(std::integral_constant<int, 1>{}, part, sums.row(part));
      } else if (width == 8) {
        add(std::integral_constant<int, 8>{}, part, sums.row(part));
      } else {
        add(std::integral_constant<int, 16>{}, part, sums.row(part));
      }
    });
    collect(sums, width, y);
  }

  void collect(Panel<Scalar> sums, Index width, Panel<Scalar> y) const {
    const auto add_up = [&](Share share) {
      constexpr Index piece = 256;
      for (Index at = share.begin; at < share.end; at += piece) {
        const Index size = std::min(piece, share.end - at);
        Scalar* const total = sums.row(share.part) + at * width;
        for (Index part = 0; part < sums.rows; ++part) {
          if (part != share.part) add_scaled(sums.row(part) + at * width, 1, total, size * width);
        }
        copy_transposed({total, size, y.rows, width}, y.middle_cols(at, size));
      }
    };
    parallel_shares(cols_, part_count(), add_up, max_block);
  }

  Index cols_;
  std::vector<int> order_;
  std::vector<SparsePanel<Scalar>> parts_;
  Workspace<Scalar> inputs_;
  Workspace<Scalar> sums_;
};

}  // namespace semspace::detail
