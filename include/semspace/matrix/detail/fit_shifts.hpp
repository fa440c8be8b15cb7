#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/shift_system.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// The shifts x and y that minimise the sum over stored cells of (a(i, j) - mean - x(i) - y(j))^2,
// plus damping (|x|^2 + |y|^2).

namespace semspace::detail {

/// The shifts of lines whose entries, less all else, add up to `sums`.
inline Eigen::VectorXd damped_means(Eigen::VectorXd sums, const Eigen::VectorXi& counts,
                                    double damping) {
  for (Index i = 0; i < sums.size(); ++i) sums[i] /= std::max(counts[i], 1) + damping;
  return sums;
}

/// The shifts of one side alone.
template <Lines lines, Real Scalar>
Eigen::VectorXd fit_shifts(const SparseValues<Scalar>& a, double mean, double damping,
                           int threads) {
  const auto departure = [mean](Index, Index, double value) { return value - mean; };
  return damped_means(line_sums<lines>(a, threads, departure), line_sizes<lines>(a), damping);
}

/// Without damping, the rows of a connected part can gain what its columns lose. This moves `y` so
/// that it accounts for half of the part's `departures`, whichever side was eliminated.
inline void share_evenly(Eigen::VectorXd& y, const std::vector<int>& parts,
                         const Eigen::VectorXi& counts, const Eigen::VectorXd& departures) {
  Eigen::VectorXd missing = Eigen::VectorXd::Zero(y.size());
  Eigen::VectorXd entries = missing;
  for (Index i = 0; i < y.size(); ++i) {
    missing[parts[i]] += departures[i] / 2 - counts[i] * y[i];
    entries[parts[i]] += counts[i];
  }
  for (Index i = 0; i < y.size(); ++i) {
    if (counts[i] > 0) y[i] += missing[parts[i]] / entries[parts[i]];
  }
}

/// The shifts of both sides. `groups` should be the side with more lines.
template <Lines groups, Real Scalar>
void fit_both_shifts(const SparseValues<Scalar>& a, double mean, double damping, int threads,
                     Eigen::VectorXd& group_shifts, Eigen::VectorXd& member_shifts) {
  constexpr Lines members = groups == Lines::rows ? Lines::cols : Lines::rows;
  const auto departures = stored_values(a).template cast<double>() - mean;
  const double unit =
      a.nonZeros() == 0 ? 0 : departures.abs().maxCoeff();  // keeps squares in range
  if (unit == 0) return;
  const Eigen::VectorXi sizes = line_sizes<groups>(a);
  const Eigen::VectorXi counts = line_sizes<members>(a);
  const auto fit_groups = [&] {
    const auto rest = [&](Index, Index member, double value) {
      return value - mean - member_shifts[member];
    };
    group_shifts = damped_means(line_sums<groups>(a, threads, rest), sizes, damping);
  };
  const auto for_each_cell = [&](const auto& visit) { for_each_crossing<groups>(a, visit); };
  const ShiftSystem system(sizes, counts, for_each_cell, damping, threads);

  fit_groups();
  const auto rest = [&](Index, Index group, double value) {
    return value - mean - group_shifts[group];
  };
  constexpr double tolerance = std::same_as<Scalar, float> ? 1e-7 : 1e-10;
  const double allowed = tolerance * tolerance * (departures / unit).square().sum();
  member_shifts = unit * system.solve(line_sums<members>(a, threads, rest) / unit, allowed);
  if (damping == 0) {
    const auto departure = [mean](Index, Index, double value) { return value - mean; };
    share_evenly(member_shifts, system.components(), counts,
                 line_sums<members>(a, threads, departure));
  }
  fit_groups();
}

}  // namespace semspace::detail
