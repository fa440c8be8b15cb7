#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/workspace.hpp>

// Threaded algebra on a few long vectors. Threads share out the components, never the vectors, so
// each core keeps meeting the same memory.

namespace semspace::detail {

/// Counts eight multiply-adds to the nanosecond: these products wait on memory.
inline int threads_for_product(Index multiply_adds, int threads) {
  return threads_for(multiply_adds / 8, threads);
}

/// The sum of the rows x cols matrices that `add(share, sum)` fills for each share of [0, length).
template <std::invocable<Share, Panel<double>> Add>
SmallMatrix sum_over_shares(Index rows, Index cols, Index length, int threads, const Add& add) {
  const int parts = threads_for_product(rows * (cols + 4) * length, threads);
  std::vector<SmallMatrix> sums(parts);
  const auto add_share = [&](Share share) {
    sums[share.part] = zero_matrix(rows, cols);
    add(share, panel_of(sums[share.part]));
  };
  parallel_shares(length, parts, add_share, max_block);
  for (int part = 1; part < parts; ++part) {
    add_scaled(sums[part].data(), 1, sums.front().data(), rows * cols);
  }
  return std::move(sums.front());
}

/// Adds a random number of mean 0 and variance `deviation`^2 to each entry.
template <Real Scalar>
void add_noise(Panel<Scalar> panel, double deviation, Random& random) {
  const double width = deviation * std::sqrt(12.0);
  for (Index i = 0; i < panel.rows; ++i) {
    for (Index j = 0; j < panel.cols; ++j) {
      panel.row(i)[j] += static_cast<Scalar>(width * (random.uniform() - 0.5));
    }
  }
}

/// Vectors that are the rows of a panel. Rows are padded with zeros to whole registers.
template <Real Scalar>
struct RowVectors {
  Panel<Scalar> padded;
  Index length;
  int threads;

  /// Room for `count` vectors, of which nothing is touched until `clear` is called on it.
  static RowVectors allocate(Workspace<Scalar>& memory, Index count, Index length, int threads) {
    const Index cols = round_up(length, max_block);
    // An odd number of lines, so that the same component of each vector is in another cache set.
    return {memory.panel(count, cols, cols | max_block), length, threads};
  }

  [[nodiscard]] Index count() const { return padded.rows; }
  [[nodiscard]] Scalar* operator[](Index i) const { return padded.row(i); }

  /// The vectors from `first` on, without their padding.
  [[nodiscard]] Panel<Scalar> panel(Index first = 0) const {
    return padded.middle_rows(first, count() - first).middle_cols(0, length);
  }

  [[nodiscard]] RowVectors range(Index first, Index size) const {
    return {padded.middle_rows(first, size), length, threads};
  }

  void clear() const { set_zero(padded); }
  void clear_padding() const { set_zero(padded.middle_cols(length, padded.cols - length)); }

  /// Entry (i, j) is the dot product of vector i with vector j of `few`.
  [[nodiscard]] SmallMatrix dots(const RowVectors& few) const {
    return sum_over_shares(count(), few.count(), padded.cols, threads,
                           [&](Share share, Panel<double> sum) {
                             add_dots<Scalar>(part(share), few.part(share), sum);
                           });
  }

  [[nodiscard]] SmallMatrix gram() const { return dots(*this); }

  /// Takes from each vector its components along the orthonormal `basis`. Returns them, a column
  /// for each vector.
  SmallMatrix project_out(const RowVectors& basis) const {
    if (basis.count() == 0) return SmallMatrix(0, count());
    SmallMatrix components = basis.dots(*this);
    DenseValues<Scalar> weights(count(), basis.count());
    for (Index i = 0; i < basis.count(); ++i) {
      for (Index j = 0; j < count(); ++j) weights(j, i) = static_cast<Scalar>(-components(i, j));
    }
    add_combinations(panel_of(weights), basis);
    return components;
  }

  /// Adds to each vector the combination of `others` that its row of `weights` gives.
  void add_combinations(Panel<const Scalar> weights, const RowVectors& others) const {
    for_shares(others.count() * (count() + 4),
               [&](Share share) { add_product(weights, others.part(share), part(share)); });
  }

  /// Replaces the first vectors by the combinations of all that the rows of `weights` give.
  void combine(Panel<const double> weights) const {
    DenseValues<Scalar> rounded(weights.rows, weights.cols);
    copy_panel(weights, panel_of(rounded));
    for_shares(rounded.size(), [&](Share share) {
      constexpr Index piece = 384;
      Workspace<Scalar> scratch;
      for (Index at = share.begin; at < share.end; at += piece) {
        const Panel<Scalar> old = padded.middle_cols(at, std::min(piece, share.end - at));
        const Panel<Scalar> combined = scratch.panel(weights.rows, old.cols);
        set_zero(combined);
        add_product(panel_of(rounded), old, combined);
        copy_panel(combined, old);
      }
    });
  }

 private:
  [[nodiscard]] Panel<Scalar> part(Share share) const {
    return padded.middle_cols(share.begin, share.size());
  }

  template <std::invocable<Share> Body>
  void for_shares(Index work_per_component, const Body& body) const {
    parallel_shares(padded.cols, threads_for_product(work_per_component * padded.cols, threads),
                    body, max_block);
  }
};

/// Vectors that are the columns of a panel, as in the factors that users get.
template <Real Scalar>
struct ColumnVectors {
  Panel<Scalar> columns;
  Index length;
  int threads;

  ColumnVectors(DenseValues<Scalar>& matrix, int thread_limit)
      : columns(panel_of(matrix)), length(matrix.rows()), threads(thread_limit) {}

  [[nodiscard]] Index count() const { return columns.cols; }

  /// The vectors from `first` on.
  [[nodiscard]] Panel<Scalar> panel(Index first = 0) const {
    return columns.middle_cols(first, count() - first);
  }

  [[nodiscard]] SmallMatrix gram() const {
    const auto add_lower_half = [&](Share share, Panel<double> sum) {
      for_pieces(share, 1024, [&](Panel<Scalar> rows, Workspace<Scalar>& scratch) {
        const Panel<Scalar> turned = scratch.panel(count(), rows.rows, rows.rows + max_block);
        copy_transposed(rows, turned);
        for (Index first = 0; first < count(); first += max_block) {
          const Index width = std::min(max_block, count() - first);
          add_dots<Scalar>(turned.middle_rows(first, count() - first),
                           turned.middle_rows(first, width),
                           sum.middle_rows(first, count() - first).middle_cols(first, width));
        }
      });
    };
    SmallMatrix sum = sum_over_shares(count(), count(), length, threads, add_lower_half);
    mirror_lower_half(panel_of(sum));
    return sum;
  }

  /// Replaces the vectors by the combinations that the rows of the square `weights` give.
  void combine(Panel<const double> weights) const {
    DenseValues<Scalar> right = zero_matrix<Scalar>(count(), round_up(count(), max_block));
    for (Index i = 0; i < count(); ++i) {
      for (Index j = 0; j < count(); ++j) right(j, i) = static_cast<Scalar>(weights.row(i)[j]);
    }
    parallel_shares(length, threads_for_product(right.size() * length, threads), [&](Share share) {
      for_pieces(share, 128, [&](Panel<Scalar> rows, Workspace<Scalar>& scratch) {
        const Panel<Scalar> combined = scratch.panel(rows.rows, right.cols());
        set_zero(combined);
        add_product(rows, panel_of(right), combined);
        copy_panel(combined.middle_cols(0, count()), rows);
      });
    });
  }

 private:
  template <std::invocable<Panel<Scalar>, Workspace<Scalar>&> Body>
  void for_pieces(Share share, Index piece, const Body& body) const {
    Workspace<Scalar> scratch;
    for (Index at = share.begin; at < share.end; at += piece) {
      body(columns.middle_rows(at, std::min(piece, share.end - at)), scratch);
    }
  }
};

}  // namespace semspace::detail
