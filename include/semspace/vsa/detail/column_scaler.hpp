#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/number_range.hpp>

// From the rows of a table to points whose distances mean something.
namespace semspace::detail {

using ScaledRow = Eigen::ArrayXf;
using Points = Eigen::ArrayXXf;  // A point a column.

/// For messages about a row that is not part of a table.
inline constexpr Index single_row = -1;

[[noreturn]] inline void throw_not_finite(Index row, Index column, double value) {
  throw InvalidArgument((row == single_row ? "" : "row " + number_text(row) + ", ") + "column " +
                        number_text(column) + " (counted from 0) is " + number_text(value) +
                        ", but a sample can have no missing or infinite value");
}

/// x -> weight * asinh((x - median) / (2 deviation)) in each column, where the deviation is the
/// median distance from the median. That is nearly linear over ordinary values and logarithmic
/// beyond, so neither units, skew nor outliers let one column decide every distance.
struct ColumnScaler {
  std::vector<double> half_medians;     // Halves, whose differences cannot overflow.
  std::vector<double> half_deviations;  // Infinite for a constant column, which so becomes 0.
  std::vector<float> weights;

  [[nodiscard]] Index size() const noexcept { return std::ssize(weights); }

  /// Throws `InvalidArgument` unless each column has a finite value.
  template <NumberRange Values>
  [[nodiscard]] ScaledRow operator()(const Values& values, Index row = single_row) const {
    constexpr double largest = 1e18;  // whose square is a float
    require_count("columns", std::ssize(values), size());
    ScaledRow point(size());
    for (Index j = 0; const auto number : values) {
      const auto value = static_cast<double>(number);
      if (!std::isfinite(value)) throw_not_finite(row, j, value);
      const double deviations = (value / 2 - half_medians[j]) / half_deviations[j];
      point[j++] = static_cast<float>(std::clamp(deviations / 2, -largest, largest));
    }
    const ScaledRow magnitudes = (point.abs() + (point.square() + 1).sqrt()).log() *
                                 Eigen::Map<const ScaledRow>(weights.data(), size());
    for (Index j = 0; j < size(); ++j) point[j] = std::copysign(magnitudes[j], point[j]);
    return point;
  }
};

inline double median_in_place(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// With every weight 1. `order` is the rows shuffled, of which the first few are enough.
template <class Table>
ColumnScaler fit_medians(const Table& table, std::span<const Index> order, int threads) {
  const auto sample = order.first(std::min<std::size_t>(order.size(), 127));
  const std::vector<double> zeros(table.cols());
  ColumnScaler scaler{zeros, zeros, std::vector<float>(table.cols(), 1)};
  parallel_shares(table.cols(), threads_for(table.cols() * 3000, threads), [&](Share share) {
    std::vector<double> values;
    for (Index j = share.begin; j < share.end; ++j) {
      const auto half = [&](Index row) {  // What is not finite is refused later, in order.
        const auto value = static_cast<double>(table(row, j));
        return std::isfinite(value) ? value / 2 : 0;
      };
      values.resize(sample.size());
      std::ranges::transform(sample, values.begin(), half);
      const double median = scaler.half_medians[j] = median_in_place(values);
      // Without the values at the median, so that a column that is mostly one value has a scale.
      values.clear();
      for (auto row = order.begin(); row != order.end() && values.size() < sample.size(); ++row)
        if (half(*row) != median) values.push_back(std::abs(half(*row) - median));
      scaler.half_deviations[j] =
          values.empty() ? std::numeric_limits<double>::infinity() : median_in_place(values);
    }
  });
  return scaler;
}

/// Two sets of weights for the columns, under each of which the points have a total variance of 1.
struct ColumnWeights {
  ScaledRow plain;  ///< Equal, except that a column with long tails is reduced to a normal spread.
  ScaledRow
      relevant;  ///< Also times the correlation ratio, which says how far the class means differ.
};

inline ColumnWeights column_weights(const Points& points, std::span<const Index> classes,
                                    Index class_count) {
  constexpr double normal_variance = 0.42;  // of a normal column, once it is scaled
  constexpr double tiny = 1e-30;
  const auto rows = static_cast<double>(points.cols());
  Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(points.rows(), class_count);
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(points.rows());
  std::vector<double> counts(class_count);
  for (Index i = 0; i < points.cols(); ++i) {
    ++counts[classes[i]];
    for (Index j = 0; j < points.rows(); ++j) {
      sums(j, classes[i]) += points(j, i);
      squares[j] += double{points(j, i)} * points(j, i);
    }
  }
  const Eigen::ArrayXd mean = sums.rowwise().sum() / rows;
  const Eigen::ArrayXd variance = (squares / rows - mean.square()).max(0);
  Eigen::ArrayXd explained = Eigen::ArrayXd::Zero(points.rows());
  for (Index c = 0; c < class_count; ++c)
    explained += counts[c] / rows * (sums.col(c) / counts[c] - mean).square() / (variance + tiny);

  // The floor is ten times what chance moves that share by. It keeps the weights equal where the
  // class means say nothing, as when only a product of columns matters.
  const double floor =
      0.1 * explained.mean() + 10 * std::sqrt(2 * static_cast<double>(class_count)) / rows;
  const auto normalized = [&](const Eigen::ArrayXd& squared_weights) -> ScaledRow {
    const double total = (squared_weights * variance).sum();
    return (squared_weights / (total > 0 ? total : 1)).sqrt().cast<float>();
  };
  const Eigen::ArrayXd plain = variance.max(normal_variance).inverse();
  return {normalized(plain), normalized(plain * (explained + floor))};
}

}  // namespace semspace::detail
