#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/vsa/detail/column_scaler.hpp>

namespace semspace::detail {

/// Some of the training points, such that every training point is within `radius` of one. A point
/// that is not is novel. Cosines with the classes cannot tell that: noise often lies between two
/// classes, and scores as well as a hard but real sample does.
struct Exemplars {
  static constexpr Index sample_size = 1024;
  static constexpr Index least_per_class = 32;

  double radius = 0;
  std::vector<float> values;  // A point after another.
  std::vector<Index> classes;

  [[nodiscard]] Index size() const noexcept { return std::ssize(classes); }

  [[nodiscard]] Eigen::Map<const ScaledRow> operator[](Index i) const {
    const Index columns = std::ssize(values) / size();
    return {values.data() + i * columns, columns};
  }

  [[nodiscard]] double squared_distance(Index i, const ScaledRow& point) const {
    return (Eigen::Map<const ScaledRow>(&values[i * point.size()], point.size()) - point)
        .square()
        .sum();
  }

  /// An ordinary point meets a near exemplar early, so it costs far less than a novel one.
  [[nodiscard]] bool is_novel(const ScaledRow& point) const {
    for (Index i = 0; i < size(); ++i)
      if (squared_distance(i, point) <= radius * radius) return false;
    return true;
  }

  /// Keeps the point if it is novel, or if its class has few exemplars.
  void offer(const ScaledRow& point, Index own, Index kept_of_class) {
    if (size() >= sample_size && kept_of_class >= least_per_class && !is_novel(point)) return;
    values.insert(values.end(), point.begin(), point.end());
    classes.push_back(own);
  }
};

/// The distance to its nearest other exemplar that one exemplar in 200 exceeds. Equal points do not
/// count as others. A search ends as soon as it cannot be among the longest.
inline double outlying_distance(const Exemplars& exemplars, int requested_threads) {
  const int threads = threads_for(std::ssize(exemplars.values), requested_threads);
  std::vector longest(threads, TopN(1 + exemplars.size() / 200));
  parallel_shares(exemplars.size(), threads, [&](Share share) {
    TopN& own = longest[share.part];
    for (Index i = share.begin; i < share.end; ++i) {
      const ScaledRow point = exemplars[i];
      double nearest = std::numeric_limits<double>::infinity();
      for (Index other = 0; other < exemplars.size() && nearest >= own.threshold(); ++other) {
        const double square = exemplars.squared_distance(other, point);
        if (square > 0) nearest = std::min(nearest, square);
      }
      own.offer(i, std::isfinite(nearest) ? nearest : 0);
    }
  });
  for (int part = 1; part < threads; ++part) longest[0].merge(longest[part]);
  return std::sqrt(std::move(longest[0]).ranked().back().score);
}

/// The points must be in random order.
inline Exemplars choose_exemplars(const Points& points, std::span<const Index> classes,
                                  Index class_count, int threads) {
  Exemplars exemplars;
  std::vector<Index> kept(class_count);
  const Index sample = std::min(points.cols(), Exemplars::sample_size);
  exemplars.values.reserve(sample * points.rows());
  for (Index i = 0; i < points.cols(); ++i) {
    exemplars.offer(points.col(i), classes[i], kept[classes[i]]++);
    // Few points seldom include the outlying ones, so they get more slack.
    if (i + 1 == sample)
      exemplars.radius =
          outlying_distance(exemplars, threads) * (1.02 + 10 / static_cast<double>(sample));
  }
  return exemplars;
}

}  // namespace semspace::detail
