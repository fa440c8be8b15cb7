#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/pair_counts.hpp>
#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/detail/row_kernels.hpp>
#include <semspace/vsa/hypervector.hpp>

// Dot products by popcount. They are doubles, so they cannot wrap, and exact below 2^53.
namespace semspace::detail::bits {

/// A bundle, ready to meet other rows.
class PlaneProbe {
 public:
  explicit PlaneProbe(Rows planes) {
    for (Index k = 0; k < planes.count; ++k) {
      if (is_zero(planes, k)) continue;  // As the lowest is in any sum of an even number of terms.
      rows_[count_] = planes[k];
      weights_[count_++] = plane_weight(k, planes.count);
    }
  }

  /// For each of at most `block_items` rows, the sum of the components at which it is set.
  void sum_where_set(Rows masks, std::array<double, block_items>& sums) const {
    std::array<BlockCounts, max_planes> counts;
    count_pairs<Pairing::shared>(std::span(rows_.data(), count_), masks, counts.data());
    std::fill_n(sums.begin(), masks.count, 0.0);
    for (Index k = 0; k < count_; ++k)
      for (Index i = 0; i < masks.count; ++i) sums[i] += weights_[k] * counts[k][i];
  }

  /// The dot product with another bundle.
  [[nodiscard]] double dot(Rows planes) const {
    static_assert(max_planes <= block_items);
    std::array<double, block_items> sums;
    sum_where_set(planes, sums);
    double total = 0;
    for (Index k = 0; k < planes.count; ++k) total += plane_weight(k, planes.count) * sums[k];
    return total;
  }

  /// The sum of all components.
  [[nodiscard]] double sum(int dimensions) const {
    double total = 0;
    for (Index k = 0; k < count_; ++k)
      total += weights_[k] * static_cast<double>(count_ones(dimensions, rows_[k]));
    return total;
  }

 private:
  Index count_ = 0;
  std::array<const Word*, max_planes> rows_;
  std::array<double, max_planes> weights_;
};

/// A hypervector, ready to meet bundles.
class SignProbe {
 public:
  explicit SignProbe(Rows signs)
      : row_(signs[0]), minus_ones_(count_ones(signs.dimensions, row_)) {}

  /// The signs at which a plane is set sum to the plane's Hamming distance less `minus_ones_`.
  [[nodiscard]] double dot(Rows planes) const {
    BlockCounts distances;
    count_pairs<Pairing::differing>(std::span(&row_, 1), planes, &distances);
    double total = 0;
    for (Index k = 0; k < planes.count; ++k)
      total += plane_weight(k, planes.count) * static_cast<double>(distances[k] - minus_ones_);
    return total;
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
  std::array<double, block_items> at_minus_ones;
  for (Index q = 0; q < std::ssize(queries); ++q) {
    const PlaneProbe probe(storage_of(queries[q]).rows());
    const double sum = probe.sum(items.dimensions);
    for (Index first = 0; first < items.count; first += block_items) {
      const Rows block = items.slice(first, block_items);
      probe.sum_where_set(block, at_minus_ones);
      for (Index i = 0; i < block.count; ++i) take(q, first + i, sum - 2 * at_minus_ones[i]);
    }
  }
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
  return items * (2 + storage_of(query).count() * row_words(query.dimensions()) / 32);
}

}  // namespace semspace::detail::bits
