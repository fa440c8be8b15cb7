#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <optional>
#include <utility>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Threaded products with a dense matrix that is already tall and scaled as `info` says.
template <Real Scalar>
class DenseOperator final : public TallOperator<Scalar> {
 public:
  DenseOperator(const OperatorInfo& info, DenseValues<Scalar> tall, int threads)
      : TallOperator<Scalar>(info),
        matrix_(std::move(tall)),
        threads_(threads_for(matrix_.size() / 4, threads)) {
    this->info().squared_norm = dot_of(matrix_.data(), matrix_.data(), matrix_.size());
  }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override {
    parallel_shares(this->rows(), threads_, [&](Share share) {
      const Panel<Scalar> out = u.middle_rows(share.begin, share.size());
      set_zero(out);
      add_dots<Scalar>(panel_of(matrix_).middle_rows(share.begin, share.size()), x, out);
    });
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    sum_over_bands(y, [&](Index first, Panel<const Scalar>, Panel<Scalar> weights) {
      copy_transposed(u.middle_rows(first, weights.cols), weights);
    });
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    sum_over_bands(y, [&](Index, Panel<const Scalar> band, Panel<Scalar> weights) {
      set_zero(weights);
      add_dots<Scalar>(x, band, weights);
    });
  }

  std::optional<SmallMatrix> gram() override {
    return ColumnVectors<Scalar>(matrix_, threads_).gram();
  }

  std::optional<Components> components() override {
    return find_components(this->rows(), this->cols(), [&](Index row, const auto& visit) {
      for (Index col = 0; col < this->cols(); ++col) visit(col, matrix_(row, col));
    });
  }

  std::unique_ptr<GramOperator<Scalar>> submatrix(Submatrix part) override {
    DenseValues<Scalar> copy(std::ssize(part.rows), std::ssize(part.cols));
    Scalar* to = copy.data();
    for (const int row : part.rows) {
      for (const int col : part.cols) *to++ = matrix_(row, col);
    }
    const auto shape = OperatorInfo::untransposed(copy.rows(), copy.cols());
    return std::make_unique<DenseOperator>(shape, std::move(copy), threads_);
  }

 private:
  /// y is the sum of weights times band, over bands of rows that stay in cache while `weigh`
  /// fills in their weights. Runs of bands are added up in double, to keep a tall matrix accurate.
  template <std::invocable<Index, Panel<const Scalar>, Panel<Scalar>> Weigh>
  void sum_over_bands(Panel<Scalar> y, const Weigh& weigh) {
    constexpr Index height = 32;
    constexpr Index run = 16 * height;
    const Panel<Scalar> sums = sums_.panel(threads_ * y.rows, this->cols());
    const Panel<double> totals = totals_.panel(sums.rows, sums.cols);
    parallel_shares(this->rows(), threads_, [&](Share share) {
      const Panel<Scalar> sum = sums.middle_rows(share.part * y.rows, y.rows);
      const Panel<double> total = totals.middle_rows(share.part * y.rows, y.rows);
      set_zero(total);
      Workspace<Scalar> scratch;
      for (Index start = share.begin; start < share.end; start += run) {
        const Index end = std::min(start + run, share.end);
        set_zero(sum);
        for (Index first = start; first < end; first += height) {
          const auto band = panel_of(matrix_).middle_rows(first, std::min(height, end - first));
          const Panel<Scalar> weights = scratch.panel(y.rows, band.rows);
          weigh(first, band, weights);
          add_product(weights, band, sum);
        }
        for (Index i = 0; i < y.rows * y.cols; ++i) total.data[i] += sum.data[i];
      }
    });
    for (Index part = 1; part < threads_; ++part) {
      add_scaled(totals.row(part * y.rows), 1, totals.data, y.rows * y.cols);
    }
    copy_panel(totals.middle_rows(0, y.rows), y);
  }

  DenseValues<Scalar> matrix_;
  int threads_;
  Workspace<Scalar> sums_;
  Workspace<double> totals_;
};

}  // namespace semspace::detail
