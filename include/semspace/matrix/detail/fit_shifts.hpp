#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/laplacian_solver.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// The shifts x and y that minimise the sum over stored cells of (a(i, j) - mean - x(i) - y(j))^2,
// plus damping (|x|^2 + |y|^2).

namespace semspace::detail {

/// The shifts of one side alone, which are damped means.
template <Lines lines, Real Scalar>
Eigen::VectorXd fit_shifts(const SparseValues<Scalar>& a, double mean, double damping,
                           int threads) {
  Eigen::VectorXd shifts =
      line_sums<lines>(a, threads, [mean](Index, Index, double value) { return value - mean; });
  for (Index line = 0; const int size : line_sizes<lines>(a)) {
    shifts[line++] /= std::max(size, 1) + damping;
  }
  return shifts;
}

/// The lower triangle of [I, C; C', I], where C(i, j) = s(i) s(rows + j) if `a` stores (i, j).
template <Real Scalar, Real Wide>
GraphMatrix<Wide> scaled_normal_matrix(const SparseValues<Scalar>& a,
                                       const Eigen::VectorX<Wide>& s) {
  GraphMatrix<Wide> lower(s.size(), s.size());
  lower.reserve(s.size() + a.nonZeros());
  for (Index i = 0; i < s.size(); ++i) {
    lower.startVec(i);
    lower.insertBack(i, i) = 1;
    if (i >= a.rows()) continue;
    for (const int j : stored_cols(a, i))
      lower.insertBack(a.rows() + j, i) = s[i] * s[a.rows() + j];
  }
  lower.finalize();
  return lower;
}

/// x and then y, from the normal equations scaled to a unit diagonal.
///
/// Without damping, the rows of a connected component can gain what its columns lose. The solution
/// of least norm gives each side half.
template <Real Scalar, Real Wide = double>
Eigen::VectorX<Wide> fit_both_shifts(const SparseValues<Scalar>& a, double mean, double damping,
                                     int threads) {
  using Values = Eigen::VectorX<Wide>;
  const Index size = a.rows() + a.cols();
  const auto deviations = stored_values(a).template cast<Wide>() - mean;
  const Wide unit = a.nonZeros() == 0 ? 0 : deviations.abs().maxCoeff();  // keeps squares in range
  if (unit == 0) return Values::Zero(size);

  const auto deviation = [=](Index, Index, double value) { return (value - mean) / unit; };
  Values sums(size);
  Values counts(size);
  sums << line_sums<Lines::rows>(a, threads, deviation),
      line_sums<Lines::cols>(a, threads, deviation);
  counts << line_sizes<Lines::rows>(a).template cast<Wide>(),
      line_sizes<Lines::cols>(a).template cast<Wide>();
  const Values scales = (counts.array().max(1) + damping).sqrt().inverse();

  Values null_vector = Values::Zero(size);
  if (damping == 0) null_vector = counts.cwiseSqrt();
  null_vector.tail(a.cols()) *= -1;

  constexpr double tolerance = std::same_as<Scalar, float> ? 1e-7 : 1e-10;
  const Wide allowed = tolerance * (deviations / unit).matrix().norm();
  const Values scaled = solve_laplacian<Wide>(scaled_normal_matrix(a, scales),
                                              scales.cwiseProduct(sums), null_vector, allowed);
  return scales.cwiseProduct(scaled) * unit;
}

}  // namespace semspace::detail
