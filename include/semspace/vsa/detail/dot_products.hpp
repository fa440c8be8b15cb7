#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <semspace/kernels/bit_counts.hpp>
#include <semspace/kernels/bit_logic.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/hypervector.hpp>

// Dot products by popcount. Each is summed exactly in integers, and only then made a double.
namespace semspace::detail::bits {

/// Whether every partial sum of a dot product fits 64 bits, for so many planes in both operands.
inline bool fits_one_word(Index planes, int dimensions) {
  return planes + static_cast<Index>(std::bit_width(static_cast<unsigned>(dimensions))) < 63;
}

/// Where it does not: the high and low halves of each product are summed apart.
inline double wide_dot(Rows a, Rows b) {
  std::vector<std::int64_t> left(a.dimensions);
  std::vector<std::int64_t> right(b.dimensions);
  unpack_planes(a, left.data());
  unpack_planes(b, right.data());
  __int128_t high = 0;
  __int128_t low = 0;
  for (Index i = 0; i < a.dimensions; ++i) {
    const __int128_t product = __int128_t{left[i]} * right[i];
    high += product >> 64;
    low += static_cast<Word>(product);
  }
  const auto signed_low = static_cast<std::int64_t>(low);
  high += (low - signed_low) >> 64;
  return std::ldexp(static_cast<double>(high), 64) + static_cast<double>(signed_low);
}

using BlockSums = std::array<std::int64_t, block_items>;

/// A bundle, prepared for dot products with many others.
class PlaneProbe {
 public:
  explicit PlaneProbe(Rows planes) : planes_(planes) {
    for (Index k = 0; k < planes.count; ++k) {
      if (is_zero(planes, k)) continue;  // As the lowest is in any sum of an even number of terms.
      rows_[count_] = planes[k];
      weights_[count_++] = plane_weight(k, planes.count);
    }
  }

  [[nodiscard]] double dot(Rows planes) const {
    static_assert(max_planes <= block_items);
    if (!fits_one_word(planes_.count + planes.count, planes.dimensions))
      return wide_dot(planes_, planes);
    BlockSums sums;
    sum_where_set(planes, sums);
    std::int64_t total = 0;
    for (Index k = 0; k < planes.count; ++k) total += plane_weight(k, planes.count) * sums[k];
    return static_cast<double>(total);
  }

  /// Calls `take(item, dot)` for every row of signs.
  template <std::invocable<Index, double> Take>
  void scan(Rows items, const Take& take) const {
    if (!fits_one_word(planes_.count + 2, items.dimensions)) {
      for (Index item = 0; item < items.count; ++item)
        take(item, dot(planes_of_signs(items.slice(item, 1)).rows()));
      return;
    }
    std::int64_t sum = 0;
    for (Index k = 0; k < count_; ++k) sum += weights_[k] * count_ones(items.dimensions, rows_[k]);
    BlockSums at_minus_ones;
    for (Index first = 0; first < items.count; first += block_items) {
      const Rows block = items.slice(first, block_items);
      sum_where_set(block, at_minus_ones);
      for (Index i = 0; i < block.count; ++i)
        take(first + i, static_cast<double>(sum - 2 * at_minus_ones[i]));
    }
  }

 private:
  /// For each of at most `block_items` rows, the sum of the components at which it is set.
  void sum_where_set(Rows masks, BlockSums& sums) const {
    std::array<BlockCounts, max_planes> counts;
    count_pairs<Pairing::shared>(std::span(rows_.data(), count_), masks, counts.data());
    std::fill_n(sums.begin(), masks.count, 0);
    for (Index k = 0; k < count_; ++k)
      for (Index i = 0; i < masks.count; ++i) sums[i] += weights_[k] * counts[k][i];
  }

  Rows planes_;
  Index count_ = 0;
  std::array<const Word*, max_planes> rows_;
  std::array<std::int64_t, max_planes> weights_;
};

/// A hypervector, prepared for dot products with many bundles.
class SignProbe {
 public:
  explicit SignProbe(Rows signs)
      : row_(signs[0]), minus_ones_(count_ones(signs.dimensions, row_)) {}

  [[nodiscard]] double sum(int dimensions) const {
    return static_cast<double>(dimensions - 2 * minus_ones_);
  }

  /// The signs at which a plane is set sum to the plane's Hamming distance less `minus_ones_`.
  [[nodiscard]] double dot(Rows planes) const {
    if (!fits_one_word(planes.count, planes.dimensions))
      return wide_dot(planes_of_signs({row_, 1, planes.dimensions}).rows(), planes);
    BlockCounts distances;
    count_pairs<Pairing::differing>(std::span(&row_, 1), planes, &distances);
    std::int64_t total = 0;
    for (Index k = 0; k < planes.count; ++k)
      total += plane_weight(k, planes.count) * (distances[k] - minus_ones_);
    return static_cast<double>(total);
  }

 private:
  const Word* row_;
  Index minus_ones_;
};

inline SignProbe probe_of(const Hypervector& vector) {
  return SignProbe(storage_of(vector).rows());
}
inline PlaneProbe probe_of(const Bundle& sum) { return PlaneProbe(storage_of(sum).rows()); }

/// Whether every count is above `limit`. It has no branches and a fixed length, so it vectorises.
inline bool all_above(const BlockCounts& counts, std::int32_t limit) {
  std::int32_t signs = 0;
  for (const std::int32_t count : counts) signs |= count - limit - 1;
  return signs >= 0;
}

/// Calls `take(query, item, dot)` for every pair of a query and a bipolar row, except that it may
/// skip those whose dot product is below `least(query)`.
template <class Take, class Least>
void scan(std::span<const Hypervector> queries, Rows items, const Take& take, const Least& least) {
  constexpr Index group = 16;  // Queries that stay in the first-level cache together.
  const double size = items.dimensions;
  std::array<const Word*, group> probes;
  std::array<BlockCounts, group> distances;
  for (Index start = 0; start < std::ssize(queries); start += group) {
    const Index count = std::min(group, std::ssize(queries) - start);
    for (Index q = 0; q < count; ++q) probes[q] = storage_of(queries[start + q])[0];
    for (Index first = 0; first < items.count; first += block_items) {
      const Rows block = items.slice(first, block_items);
      count_pairs<Pairing::differing>(std::span(probes.data(), count), block, distances.data());
      for (Index q = 0; q < count; ++q) {
        const double farthest = (size - std::clamp(least(start + q), -size, size)) / 2;
        if (block.count == block_items && all_above(distances[q], static_cast<int>(farthest)))
          continue;
        for (Index i = 0; i < block.count; ++i)
          take(start + q, first + i, size - 2 * distances[q][i]);
      }
    }
  }
}

template <class Take, class Least>
void scan(std::span<const Bundle> queries, Rows items, const Take& take, const Least& /*least*/) {
  for (Index q = 0; q < std::ssize(queries); ++q)
    probe_of(queries[q]).scan(items, [&](Index item, double dot) { take(q, item, dot); });
}

/// Calls `take(item, dot)` for every row.
template <AnyHypervector Query, class Take>
void scan_one(const Query& query, Rows items, const Take& take) {
  scan(
      std::span(&query, 1), items, [&](Index, Index item, double dot) { take(item, dot); },
      [](Index) { return -std::numeric_limits<double>::infinity(); });
}

/// About how many nanoseconds a query takes on `items` rows.
template <AnyHypervector Query>
Index scan_cost(const Query& query, Index items) {
  return items * (4 + storage_of(query).count() * row_words(query.dimensions()) / 8);
}

}  // namespace semspace::detail::bits
