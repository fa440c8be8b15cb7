#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/poincare/detail/thresholds.hpp>
#include <semspace/poincare/geometry.hpp>

namespace semspace::detail {

enum class BallSearch : std::uint8_t { nearest, ancestors, parents, descendants };

struct BallQuery {
  const double* point;
  double gap;      ///< 1 - |point|²
  Index row = -1;  ///< -1 if the point is not one of the ball's own.
};

/// The scores and scans of a `PoincareEmbedding`, by position. It views the points, and keeps their
/// gaps, depths and thresholds. A scan compares cosh d - 1, the excess, and takes a logarithm only
/// for the few rows that may be returned.
class BallIndex {
 public:
  BallIndex() = default;

  BallIndex(Panel<const double> points, std::vector<double> thresholds)
      : points_(points),
        gaps_(points.rows),
        inverse_gaps_(points.rows),
        depths_(points.rows),
        thresholds_(std::move(thresholds)) {
    for (Index i = 0; i < points.rows; ++i) {
      const std::span row(points.row(i), points.cols);
      gaps_[i] = gap_of(row);
      inverse_gaps_[i] = 1 / gaps_[i];
      depths_[i] = depth_of(row, gaps_[i]);
    }
    for (const double threshold : thresholds_) {
      if (!std::isfinite(threshold)) throw InvalidArgument("a threshold is not finite");
    }
    if (!thresholds_.empty()) require_count("thresholds", std::ssize(thresholds_), points.rows);
  }

  [[nodiscard]] double gap(Index row) const { return gaps_[row]; }
  [[nodiscard]] double depth(Index row) const { return depths_[row]; }
  [[nodiscard]] const std::vector<double>& thresholds() const noexcept { return thresholds_; }
  [[nodiscard]] BallQuery query(Index row) const { return {points_.row(row), gaps_[row], row}; }

  [[nodiscard]] double distance(Index a, Index b) const { return distance_of_excess(excess(a, b)); }
  [[nodiscard]] double kind_of(Index u, Index v) const { return kind_of(u, v, distance(u, v)); }

  void write_distances(const BallQuery& from, Share rows, double* out) const {
    scan(from, rows, [out](Index i, double excess) { out[i] = distance_of_excess(excess); });
  }

  /// How many of `rows`, other than a, come before b in the order of their distance from a.
  [[nodiscard]] Index count_before(Index a, Index b, Share rows) const {
    const double limit = excess(a, b);
    const std::pair place(distance_of_excess(limit), b);
    Index count = 0;
    scan(query(a), rows, [&](Index i, double excess) {
      const bool may_tie = std::abs(excess - limit) <= slack * limit;
      const bool before =
          may_tie ? std::pair(distance_of_excess(excess), i) < place : excess < limit;
      count += static_cast<Index>(before && i != a);
    });
    return count;
  }

  template <class = void>
  void offer(BallSearch kind, const BallQuery& from, Share rows, Collector& best) const {
    if (kind == BallSearch::parents && thresholds_.empty()) {
      offer_parents_by_depth(from, rows, best);
    } else if (kind == BallSearch::parents) {
      offer_parents(from, rows, best);
    } else if (kind == BallSearch::descendants) {
      offer_descendants(from, rows, best);
    } else {
      const double least_gap = kind == BallSearch::ancestors ? from.gap : 0;
      const auto wanted = [&](Index i) { return gaps_[i] > least_gap; };
      scan_within(from, rows, -best.threshold(), wanted, [&](Index i, double distance) {
        best.offer(i, -distance);
        return -best.threshold();
      });
    }
  }

 private:
  static constexpr double slack = 1e-9;  // relative, and far above any rounding

  [[nodiscard]] double excess(Index a, Index b) const {
    double squared = 0;
    squared_distances(points_.middle_rows(b, 1), points_.row(a), &squared);
    return squared * (2 * inverse_gaps_[a] * inverse_gaps_[b]);
  }

  [[nodiscard]] double kind_of(Index u, Index v, double distance) const {
    const double threshold = thresholds_.empty() ? depths_[u] + 1 : thresholds_[u];
    return threshold - directed_distance(distance, depths_[u], depths_[v]);
  }

  template <std::invocable<Index, double> Take>
  void scan(const BallQuery& from, Share rows, const Take& take) const {
    constexpr Index block = 256;
    std::array<double, block> squared;  // NOLINT(*-member-init): filled below
    const double scale = 2 * (1 / from.gap);
    const double* const inverse_gaps = inverse_gaps_.data();
    for (Index first = rows.begin; first < rows.end; first += block) {
      const Index count = std::min(block, rows.end - first);
      squared_distances(points_.middle_rows(first, count), from.point, squared.data());
      for (Index i = 0; i < count; ++i) {
        take(first + i, squared[i] * (scale * inverse_gaps[first + i]));
      }
    }
  }

  // Calls `take(row, distance)` for the wanted rows within `radius`, which its result replaces.
  template <std::predicate<Index> Wanted, std::invocable<Index, double> Take>
  void scan_within(const BallQuery& from, Share rows, double radius, const Wanted& wanted,
                   const Take& take) const {
    const auto excess_at = [](double distance) {
      const double sinh = std::sinh(std::max(distance, 0.0) / 2);
      return 2 * sinh * sinh * (1 + slack);
    };
    double limit = excess_at(radius);
    scan(from, rows, [&](Index i, double excess) {
      if (excess > limit || i == from.row || !wanted(i)) return;
      const double next = take(i, distance_of_excess(excess));
      if (std::exchange(radius, next) != next) limit = excess_at(radius);
    });
  }

  void offer_descendants(const BallQuery& from, Share rows, Collector& best) const {
    // exp(depth) < 4 / gap and exp(d) > 2 excess, so exp(score) < 2 / (gap excess).
    double limit = 2.001 * std::exp(-best.threshold());
    scan(from, rows, [&](Index i, double excess) {
      if (gaps_[i] * excess > limit || gaps_[i] >= from.gap) return;
      best.offer(i, depths_[i] - distance_of_excess(excess));
      limit = 2.001 * std::exp(-best.threshold());
    });
  }

  void offer_parents_by_depth(const BallQuery& from, Share rows, Collector& best) const {
    const auto radius = [&] { return depths_[from.row] / 2 - best.threshold(); };
    const auto is_above = [&](Index v) { return gaps_[v] > from.gap; };
    scan_within(from, rows, radius(), is_above, [&](Index v, double distance) {
      best.offer(v, depths_[v] / 2 - distance);
      return radius();
    });
  }

  template <class = void>
  void offer_parents(const BallQuery& from, Share rows, Collector& best) const {
    const Index u = from.row;
    Ranking<Index> ancestors;
    const auto radius = [&] { return thresholds_[u] - std::min(best.threshold(), 0.0); };
    const auto any = [](Index) { return true; };
    scan_within(from, rows, radius(), any, [&](Index v, double distance) {
      const double score = kind_of(u, v, distance);
      if (score > 0) {
        ancestors.push_back({v, score});
      } else if (gaps_[v] > from.gap) {
        best.offer(v, score);
      }
      return radius();
    });

    // Deepest first, since the deepest are below most others. Trying no more than these keeps the
    // cost linear where thousands of nodes pass for ancestors.
    constexpr Index most_tried = 128;
    std::ranges::sort(ancestors, {},
                      [&](const auto& a) { return std::pair(gaps_[a.label], a.label); });
    const auto tried = std::span(ancestors).first(std::min(most_tried, std::ssize(ancestors)));
    for (const auto& entry : ancestors) {
      const Index v = entry.label;
      const bool indirect = std::ranges::any_of(tried, [&](const auto& other) {
        const double between = distance(other.label, v);
        return kind_of(other.label, v, between) > std::max(kind_of(v, other.label, between), 0.0);
      });
      best.offer(v, indirect ? depths_[v] - depths_[ancestors[0].label] : entry.score);
    }
  }

  Panel<const double> points_;
  std::vector<double> gaps_;
  std::vector<double> inverse_gaps_;  // so that a scan does not divide
  std::vector<double> depths_;
  std::vector<double> thresholds_;
};

}  // namespace semspace::detail
