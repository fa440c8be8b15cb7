#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/byte_products.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/product_bounds.hpp>
#include <semspace/kernels/quantize.hpp>
#include <semspace/space/detail/row_scale.hpp>

namespace semspace::detail {

/// Roughly the first right singular vectors of `rows`, one after another, by a few steps of the
/// power method on a sample. They are orthogonal, and each has length 1 or 0.
template <Real Scalar>
std::vector<double> find_main_directions(Panel<const Scalar> rows) {
  using Values = std::vector<double>;
  const Index size = rows.cols;
  const auto dot = [&](const Values& a, const Values& b) {
    return dot_of(a.data(), b.data(), size);
  };
  const auto add = [&](Values& sum, double weight, const Values& term) {
    for (Index at = 0; at < size; ++at) sum[at] += weight * term[at];
  };
  const auto normalize = [&](Values& vector, double least_length) {
    const double length = norm_of(vector.data(), size);
    const bool usable = length > least_length && std::isfinite(length);
    for (double& value : vector) value = usable ? value / length : 0;
  };

  std::vector<Values> samples(128);
  for (Index i = 0; Values & sample : samples) {
    const Scalar* const row = rows.row(i++ * rows.rows / std::ssize(samples));
    sample.assign(row, row + size);
    normalize(sample, 0);
  }
  std::vector<Values> found(main_directions);
  Values all;
  for (Index k = 0; k < main_directions; ++k) {
    Values& direction = found[k];
    direction = *std::ranges::max_element(samples, {}, [&](const Values& x) { return dot(x, x); });
    for (int step = 0; step < 3; ++step) {
      Values next(direction.size());
      for (const Values& sample : samples) add(next, dot(sample, direction), sample);
      normalize(next, 1e-100);
      direction = std::move(next);
    }
    for (Index j = 0; j < k; ++j) add(direction, -dot(direction, found[j]), found[j]);
    normalize(direction, 0.5);  // less means that the samples are used up, but for rounding
    for (Values& sample : samples) add(sample, -dot(sample, direction), direction);
    all.insert(all.end(), direction.begin(), direction.end());
  }
  return all;
}

/// An 8-bit copy of scaled rows, which gives upper bounds on their dot products with a query.
/// The bounds hold for any main directions, and are tight for those that suit the rows.
template <Real Scalar>
class QuantizedIndex {
 public:
  /// Longer rows could overflow a 32-bit product.
  static constexpr Index max_dimensions = 65'536;

  /// `scales` is empty or has one for each row, of which there must be at least one.
  QuantizedIndex(Panel<const Scalar> rows, std::span<const RowScale> scales, int threads)
      : dimensions_(rows.cols), directions_(find_main_directions(rows)) {
    const Index blocks = (rows.rows + block_rows - 1) / block_rows;
    // Spare room costs nothing until it is written, and saves the first new rows a copy.
    words_.reserve(static_cast<std::size_t>((blocks + blocks / 2 + 1) * words_per_block()));
    summaries_.reserve(static_cast<std::size_t>(blocks + blocks / 2));
    grow(blocks);
    const auto quantize_share = [&](Share share) {
      Quantizer quantizer(directions(), row_range);
      for (Index i = share.begin; i < share.end; ++i) {
        store(quantizer, i, rows.row(i), scales.empty() ? RowScale{} : scales[i]);
      }
    };
    parallel_shares(rows.rows, threads_for(rows.rows * rows.cols / 4, threads), quantize_share,
                    block_rows);
  }

  /// Replaces a row, or appends one, in amortised O(dimensions).
  void assign(Index row, const Scalar* values, RowScale scale) {
    grow(row / block_rows + 1);
    Quantizer quantizer(directions(), row_range);
    store(quantizer, row, values, scale);
  }

  /// `vector` should have a length of about 1, or 0.
  [[nodiscard]] QuantizedQuery quantize(const std::vector<double>& vector) const {
    return quantize_query(directions(), vector.data());
  }

  /// Fills one of `bounds` for each of `queries`, for the block that begins at row `first`.
  /// Bounds past the last row mean nothing.
  void bound(Index first, std::span<const QuantizedQuery> queries, BlockBounds* bounds) const {
    const Index block = first / block_rows;
    bound_block(&words_[block * words_per_block()], words_per_row(), summaries_[block], queries,
                bounds);
  }

 private:
  [[nodiscard]] Index words_per_row() const noexcept {
    return (dimensions_ + axes_per_word - 1) / axes_per_word;
  }

  [[nodiscard]] Index words_per_block() const noexcept { return words_per_row() * block_rows; }

  [[nodiscard]] Panel<const double> directions() const noexcept {
    return {directions_.data(), main_directions, dimensions_, dimensions_};
  }

  /// Clears the last block, which rows may not fill. The kernel prefetches one more.
  void grow(Index blocks) {
    if (blocks <= std::ssize(summaries_)) return;
    words_.resize(static_cast<std::size_t>((blocks + 1) * words_per_block()));
    std::fill_n(&words_[(blocks - 1) * words_per_block()], words_per_block(), 0);
    summaries_.resize(static_cast<std::size_t>(blocks));
    summaries_.back() = {};
  }

  void store(Quantizer& quantizer, Index row, const Scalar* values, RowScale scale) {
    const Index block = row / block_rows;
    const Index lane = row % block_rows;
    summaries_[block].set(lane, quantizer.quantize(values, scale.factor / scale.divisor));
    std::int32_t* const words = &words_[block * words_per_block() + lane];
    const std::uint8_t* const codes = quantizer.codes().data();
    for (Index word = 0, count = words_per_row(); word < count; ++word) {
      std::memcpy(words + word * block_rows, codes + word * axes_per_word, axes_per_word);
    }
  }

  Index dimensions_;
  std::vector<double> directions_;
  AlignedBuffer<std::int32_t> words_;  // laid out as byte_products.hpp describes
  AlignedBuffer<BlockSummaries> summaries_;
};

}  // namespace semspace::detail
