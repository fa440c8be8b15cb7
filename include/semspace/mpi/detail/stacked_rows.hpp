#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/svd/detail/sparse_multiplier.hpp>

namespace semspace::detail {

/// The `LinearOperator` of every rank's rows, stacked in the order of the ranks.
///
/// Rank 0 asks for products and the others `serve` them. Were each rank to run the solver, they
/// would fall out of step as soon as two CPUs rounded differently.
template <Real T>
class StackedRows {
 public:
  using Scalar = T;
  using Block = DenseValues<T>;

  StackedRows(mpi::Ranks& ranks, const SparseValues<T>& own, int threads)
      : ranks_(ranks),
        own_(own),
        rows_(transfer::total(ranks, own.rows())),
        entries_(transfer::total(ranks, own.nonZeros())),
        squared_norm_(own.coeffs().template cast<double>().square().sum()),
        multiplier_(own, threads) {
    transfer::sum_on_first(ranks, std::span(&squared_norm_, 1));
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return own_.cols(); }
  [[nodiscard]] Index entry_count() const { return entries_; }

  /// NaN if the squares are out of a double's range.
  [[nodiscard]] double squared_norm() const {
    return std::isnormal(squared_norm_) ? squared_norm_ : std::numeric_limits<double>::quiet_NaN();
  }

  void multiply(const Block& x, Block& y) const { lead(SparseProduct::plain, x, y); }
  void multiply_transposed(const Block& x, Block& y) const {
    lead(SparseProduct::transposed, x, y);
  }
  void multiply_gram(const Block& x, Block& y) const { lead(SparseProduct::gram, x, y); }

  /// On the other ranks: takes part in products until rank 0 calls `dismiss`.
  void serve() const {
    Block unused;
    for (Request request = announce({}); request.vectors > 0; request = announce({})) {
      compute(request, unused, unused);
    }
  }

  void dismiss() const { announce({}); }

 private:
  enum class SparseProduct : std::uint8_t { plain, transposed, gram };

  struct Request {
    SparseProduct product = SparseProduct::plain;
    Index vectors = 0;
  };

  /// Rank 0's request, on every rank.
  Request announce(Request request) const {  // NOLINT(modernize-use-nodiscard)
    transfer::broadcast(ranks_, std::span(&request, 1));
    return request;
  }

  void lead(SparseProduct product, const Block& x, Block& y) const {
    compute(announce({product, x.cols()}), x, y);
  }

  /// Only rank 0 has an x and a y.
  void compute(Request request, const Block& x, Block& y) const {
    using transfer::elements;
    const bool first = ranks_.rank() == 0;
    by_col_in_.resize(request.vectors, cols());
    by_col_out_.resize(request.vectors, cols());
    by_row_.resize(own_.rows(), request.vectors);

    if (request.product == SparseProduct::transposed) {
      transfer::scatter(ranks_, elements(x), elements(by_row_));
      multiplier_.multiply_transposed(panel_of(by_row_), panel_of(by_col_out_));
    } else {
      if (first) copy_transposed(panel_of(x), panel_of(by_col_in_));
      transfer::broadcast(ranks_, elements(by_col_in_));
      if (request.product == SparseProduct::plain) {
        multiplier_.multiply(panel_of(by_col_in_), panel_of(by_row_));
        transfer::gather<T>(ranks_, elements(by_row_), elements(y));
        return;
      }
      multiplier_.multiply_gram(panel_of(by_col_in_), panel_of(by_col_out_));
    }
    transfer::sum_on_first(ranks_, elements(by_col_out_));
    if (first) copy_transposed(panel_of(by_col_out_), panel_of(y));
  }

  mpi::Ranks& ranks_;
  const SparseValues<T>& own_;
  Index rows_;
  Index entries_;
  double squared_norm_;
  mutable SparseMultiplier<T> multiplier_;
  mutable Block by_col_in_;   // a vector to each row, as the multiplier takes them
  mutable Block by_col_out_;  // the same
  mutable Block by_row_;      // a vector to each column
};

}  // namespace semspace::detail
